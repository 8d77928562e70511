/* Plays Kokkos against libdevcheck.so, and reads what it stores. Each test has its own process. */
#ifndef DC_CHECKER_HOST_H
#define DC_CHECKER_HOST_H

#include <criterion/criterion.h>
#include <jansson.h>
#include <unistd.h>

#include "src/inprocess/tool/table.h"
#include "tests/inprocess/checker/next_tool.h"

#define CHECKER "src/checker/libdevcheck.so"
#define NEXT "tests/inprocess/checker/libnext.so"
#define THIRD "tests/inprocess/checker/libthird.so"

extern dc_tool tool;
extern next_tool *next; /* if NEXT is in the list */
extern char directory[4096];
extern int child_status;

void choose_directory(void);

/* Starts a Kokkos of this version with this list of tools. */
void load(const char *list, const char *version);

void kernel(const char *label, uint32_t devid);
void fence(const char *label, uint32_t devid);

/* Waits for the child, and leaves how it ended in child_status. */
pid_t in_child(void (*body)(void));

size_t file_count(void);

/* The last record of a kind, or of any for NULL, that a process stored; or NULL. */
json_t *stored_by(pid_t pid, const char *kind);

/* The same for this process, or one key of it. */
json_t *stored(const char *kind, const char *key);

bool has_ended(pid_t pid);

/* What has gone to a redirected standard error. */
const char *said(void);

#endif
