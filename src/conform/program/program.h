/* A correct Kokkos program as plain data: what Kokkos would tell a tool between start-up and
 * finalisation, and the truth behind each id. Nothing here allocates or keeps state. */
#ifndef DC_PROGRAM_H
#define DC_PROGRAM_H

#include "ref/event.h"
#include "ref/release.h"

#define DC_STEPS_MAX 512
#define DC_THREADS_MAX 8
#define DC_BACKENDS_MAX 3
#define DC_BYTES_MAX 4096 /* of one allocation or copy */

typedef enum {
    DC_STEP_BEGIN, /* of a kernel or a fence */
    DC_STEP_END,
    DC_STEP_PUSH_REGION,
    DC_STEP_POP_REGION,
    DC_STEP_BEGIN_COPY,
    DC_STEP_END_COPY,
    DC_STEP_ALLOCATE,
    DC_STEP_DEALLOCATE,
    DC_STEP_START_SECTION, /* creates it too */
    DC_STEP_STOP_SECTION,  /* destroys it too */
    /* Those above are pairs of an opener and its closer; these stand alone. */
    DC_STEP_MARK,
    DC_STEP_SYNC_VIEW,
    DC_STEP_MODIFY_VIEW,
    DC_STEP_METADATA,
    DC_STEP_TUNE, /* one tuning context, from the declaration of its types to its end */
    DC_STEP_KINDS
} dc_step_kind;

/* A closer repeats every field of its opener but `kind` and `opener`. Strings are borrowed. */
typedef struct {
    dc_step_kind kind;
    uint32_t thread;
    const char *label;
    size_t opener; /* a closer's: the index of the step that it closes */

    /* Kernels and fences. */
    dc_call call;
    dc_devid_kind id_kind;
    dc_devid truth; /* (type, instance) keeps one device; a special fence has instance 0 */
    uint32_t devid; /* the word that the release sends, defects and all */

    /* Allocations and copies. */
    const char *space; /* a copy goes from Host to here */
    uint32_t bytes;
} dc_step;

/* On each thread kernels, fences, regions and copies close in the reverse of their order. */
typedef struct {
    dc_release release;
    uint32_t backends[DC_BACKENDS_MAX]; /* in the order of a global fence; Serial is always one */
    size_t backend_count;
    dc_devid default_instance;
    size_t count;
    dc_step steps[DC_STEPS_MAX];
} dc_program;

static inline bool dc_step_opens(dc_step_kind kind)
{
    return kind == DC_STEP_BEGIN || kind == DC_STEP_PUSH_REGION || kind == DC_STEP_BEGIN_COPY ||
           kind == DC_STEP_ALLOCATE || kind == DC_STEP_START_SECTION;
}

static inline bool dc_step_closes(dc_step_kind kind)
{
    return kind == DC_STEP_END || kind == DC_STEP_POP_REGION || kind == DC_STEP_END_COPY ||
           kind == DC_STEP_DEALLOCATE || kind == DC_STEP_STOP_SECTION;
}

bool dc_release_has_backend(dc_release release, uint32_t type);
bool dc_backend_is_host(uint32_t type);

/* The names of the memory spaces of a program's build, "Host" first; NULL past the end. */
const char *dc_program_space(const dc_program *program, size_t index);

/* Whether the release raises a step at all, and whether one process can use several devices. */
bool dc_program_raises(const dc_program *program, const dc_step *step);
bool dc_program_spans_devices(const dc_program *program);

/* Starts an empty program. `host` is DC_TYPE_SERIAL, or a host backend that a build for a device
 * has beside it. `device` is dropped where the backend has no device number. */
void dc_program_start(dc_program *program, dc_release release, uint32_t backend, uint32_t host,
                      uint32_t device);

/* The word for a kernel or a fence. `truth` must fit its fields. */
uint32_t dc_program_word(const dc_program *program, dc_devid_kind kind, dc_devid truth);

/* Appends a step, with its `devid` filled in, and returns its index. There must be room. */
size_t dc_program_add(dc_program *program, dc_step step);
void dc_program_close(dc_program *program, size_t opener);

/* Why Kokkos could not produce the program, with the index of the step at fault; or NULL. */
const char *dc_program_fault(const dc_program *program, size_t *step);

/* One more than the highest thread that has a step. */
uint32_t dc_program_threads(const dc_program *program);

#endif
