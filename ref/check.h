/* The checker: a state machine that judges callbacks against each other and against the work that
 * a witness saw. It is pure, and its memory is fixed. Calls on one dc_check must not overlap. */
#ifndef DC_CHECK_H
#define DC_CHECK_H

#include "findings.h"
#include "release.h"

#define DC_OPEN_MAX 32768u /* callbacks that have begun and not ended */
#define DC_INSTANCES_MAX 4096u
#define DC_REGION_NAMES 16u /* deeper regions count, but go by the name of this one */
#define DC_RECENT_MAX 256u
#define DC_ORDINALS_MAX 256u
#define DC_UNTRACKED UINT64_MAX /* the handle of a callback past DC_OPEN_MAX */

/* A backend and an instance number. Kokkos gives a dead instance's number to a new one. */
typedef struct {
    uint32_t type, number;
    int64_t device;  /* as its last kernel stated it */
    int64_t ordinal; /* as last witnessed */
    uint64_t stream; /* of its last launch, or 0 */
    uint64_t begun[DC_CALL_COUNT];
    int64_t sound_ids[2]; /* of its last kernel and its last fence, if they raised nothing */
    bool busy;            /* nothing has waited for that launch yet */
    bool reused;          /* it has launched on more than one stream */
    dc_finding suspect;   /* fences that waited elsewhere; the number may yet prove to be reused */
} dc_instance;

/* A kernel or fence between its begin and its end. */
typedef struct dc_open {
    uint64_t handle;
    uint64_t outer; /* the handle of the callback around it on its thread */
    struct dc_open *next_free;
    dc_call call;
    uint32_t devid;
    dc_instance *instance; /* NULL if it names none */
    bool witnessed;
    bool faulted;  /* its id has been found wrong, which is said once */
    bool must_end; /* false once it has, and in the child of a fork */
    dc_work work;  /* if witnessed */
    dc_label label;
} dc_open;

/* One for each thread, zeroed to begin with. */
typedef struct {
    uint64_t innermost;       /* a handle */
    uint64_t depth;           /* of regions */
    uint64_t forbidden_depth; /* at which the forbidden region was entered, or 0 */
    dc_label *regions;        /* NULL, or room for DC_REGION_NAMES, which findings then name */
} dc_thread;

typedef struct {
    dc_release release;
    bool gpu_build; /* the default execution space is a GPU's */
    bool forbid_default_instance;
    const char *forbidden_region; /* NULL for everywhere; borrowed */
    int64_t home_ordinal;         /* the current device when Kokkos had started */
} dc_check_options;

typedef struct {
    uint64_t events, begun[DC_CALL_COUNT];
    uint64_t witnessed;         /* kernels with a launch or a memset */
    uint64_t launches, outside; /* all, and those in no kernel */
    bool types[DC_TYPE_MAX + 1];
    bool stated[DC_ORDINALS_MAX], worked[DC_ORDINALS_MAX]; /* by GPU kernels; as witnessed */
    bool too_many_open, too_many_instances;
    bool instances_spilt; /* the instance counter has been seen to pass its limit */
    bool entered_forbidden_region;
} dc_totals;

/* About 11 MB, of which a run touches little. */
typedef struct {
    dc_check_options options; /* may be changed between events */
    dc_totals totals;
    bool news; /* set when there is more to tell than a count that has not doubled */
    uint32_t instance_count, slots_used;
    dc_open *free;
    dc_instance *recent[DC_RECENT_MAX]; /* by the low bits of an id */
    dc_findings findings;
    dc_instance instances[DC_INSTANCES_MAX];
    dc_open open[DC_OPEN_MAX];
} dc_check;

/* `check` need not be zeroed. */
void dc_check_start(dc_check *check, dc_check_options options);

/* Takes the release, and whether this is a GPU build, from Kokkos's metadata. */
void dc_check_metadata(dc_check *check, const char *key, const char *value);

/* Calls the function that fits, below or in pairing.h. Returns a begin's handle, otherwise 0. */
uint64_t dc_check_event(dc_check *check, dc_thread *thread, const dc_event *event);

void dc_check_work(dc_check *check, const dc_thread *thread, const dc_work *work);
void dc_check_push_region(dc_check *check, dc_thread *thread, const char *label);
void dc_check_pop_region(dc_check *check, dc_thread *thread);

/* Raises what only the end of a run shows, such as each callback that is still open. */
void dc_check_finalize(dc_check *check);

/* For the child of a fork: forgets what the parent did. What is open may end, but need not. */
void dc_check_disinherit(dc_check *check);

/* The id that a callback about to begin should have had, as far as is known by now. */
uint32_t dc_check_repair(dc_check *check, dc_call call, uint32_t devid);

#endif
