/* Cuts long labels, such as the types of C++ functors, where they do not differ. */
#ifndef DC_SHORTEN_H
#define DC_SHORTEN_H

#include <stddef.h>

/* labels[index] with "..." for what is left out, for free(). It keeps the start, the end, and the
 * place where each other label parts from it, so it may still be longer than `width`. */
char *dc_shorten_label(const char *const *labels, size_t count, size_t index, size_t width);

#endif
