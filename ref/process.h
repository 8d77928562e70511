/* What a process was started with. All pure; results borrow from the process. */
#ifndef DC_PROCESS_H
#define DC_PROCESS_H

#include <stdbool.h>
#include <stdint.h>

#include "status.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    const char *const *environment; /* "NAME=VALUE" entries, then NULL, like environ */
    const char *const *arguments;   /* without the program's name, then NULL; or NULL for none */
    uint32_t pid;                   /* seeds Kokkos's `random` mapping; 0 if it is not known */
} dc_process;

/* The whole entry, "NAME=VALUE", or NULL. As with getenv(), the first of a name counts. */
const char *dc_process_find(const dc_process *process, const char *name);

/* What follows the first '=' of an entry or a flag; NULL for NULL or if there is none. */
const char *dc_process_value(const char *setting);

/* Whether an entry ("NAME=VALUE") or an argument bears on placement. Nothing else need be kept. */
bool dc_process_affects_placement(const char *entry);
bool dc_process_flag_affects_placement(const char *argument);

/* Of those, the ones that choose the GPU, without which it cannot be predicted. */
bool dc_process_selects_gpu(const char *entry);
bool dc_process_flag_selects_gpu(const char *argument);

/* The names that 1.0.0 gave the last two. */
bool dc_process_judges_variable(const char *entry);
bool dc_process_judges_flag(const char *argument);

/* The variable that the entry's name misses by its case or by one slip, or NULL. */
const char *dc_process_near_miss(const char *entry);

/* The host threads that the settings ask for: Kokkos's count, else OpenMP's; or DC_NONE. */
int32_t dc_process_threads(const dc_process *process);

#ifdef __cplusplus
}
#endif
#endif
