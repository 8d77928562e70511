/* This process's command line. Kokkos takes its flags out of argv and shows a tool none of them,
 * but the kernel still has the words. */
#ifndef DC_ARGUMENTS_H
#define DC_ARGUMENTS_H

#include <stdbool.h>

/* Calls `visit` with each word after the program's name, in order; the word is borrowed. False if
 * they could not all be read. */
bool dc_arguments_visit(void (*visit)(const char *word, void *context), void *context);

#endif
