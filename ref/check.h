/* The checker: a state machine that judges callbacks against each other and against the work that
 * the witnesses saw. It is pure, and its memory is fixed. Calls on one dc_check must not overlap.
 *
 *     dc_check_start(&check, options);
 *     for (each event)
 *         dc_check_event(&check, &threads[its thread], &event);
 *     read check.findings, check.totals and dc_check_limit();
 */
#ifndef DC_CHECK_H
#define DC_CHECK_H

#include "findings.h"
#include "release.h"

#define DC_OPEN_MAX 32768u     /* callbacks that have begun and not ended */
#define DC_INSTANCES_MAX 4096u /* the oldest gives way to a new one; so too for streams */
#define DC_REGION_NAMES 16u    /* deeper regions count, but go by the name of this one */
#define DC_REGIONS_MAX 64u     /* forbidden ones */
#define DC_ORDINALS_MAX 256u
#define DC_RUNTIME_TYPES 16u    /* a runtime's type is below this */
#define DC_UNTRACKED UINT64_MAX /* the handle of a callback past DC_OPEN_MAX */
#define DC_RECENT_MAX 256u      /* released, and no longer used */

/* A backend and an instance number. Kokkos gives a dead instance's number to a new one. */
typedef struct {
    uint32_t type, number;
    int64_t device;  /* as its last kernel stated it */
    int64_t ordinal; /* as last witnessed */
    uint64_t stream; /* of its last launch, or 0 */
    uint64_t begun[DC_CALL_COUNT];
    uint64_t launched_at; /* by the check's clock */
    bool reused;          /* it has launched on more than one stream */
    dc_finding suspect;   /* fences that waited elsewhere; the number may yet prove to be reused */
} dc_instance;

/* A kernel or fence between its begin and its end. */
typedef struct dc_open {
    uint64_t handle;       /* 0 while the slot is free */
    uint64_t outer, inner; /* the handles of its neighbours on its thread */
    struct dc_open *next_free;
    dc_call call;
    uint32_t devid;
    uint32_t in_a_row; /* its place among its thread's begins of this kind since the last end */
    bool has_instance; /* `id` names one */
    dc_devid id;
    bool witnessed;
    bool faulted;  /* its id has been reported, which happens once */
    bool must_end; /* false in the child of a fork, and once its thread has been interrupted */
    bool ended;    /* on another thread; it stays until its own has moved on */
    dc_work work;  /* the last, if witnessed */
    /* What its work has shown, or DC_RULE_LIMIT. It is raised at the end, since a kernel that an
     * exception has cut off stays open, and later work is not its own. */
    dc_rule broken;
    dc_work breaking_work;
    dc_label label;
} dc_open;

/* One for each thread, zeroed to begin with. */
typedef struct {
    uint64_t innermost;       /* a handle */
    uint64_t depth;           /* of regions */
    uint64_t forbidden_depth; /* at which a forbidden region was entered, or 0 */
    dc_label *regions;        /* NULL, or room for DC_REGION_NAMES, which findings then name */
    uint32_t begins_in_a_row[DC_CALL_COUNT];
    bool sets_up_instance; /* Kokkos has just allocated an instance's scratch memory */
    struct {
        bool is_open, is_reported;
        dc_label to, from;
    } deep_copy;
} dc_thread;

/* Pointers are borrowed. With no region named, the default instance is forbidden everywhere. */
typedef struct {
    dc_release release;
    bool gpu_build; /* the default execution space is a GPU's */
    bool forbid_default_instance;
    const char *forbidden_region;          /* matched to the letter, or NULL */
    int64_t home_ordinal;                  /* for a runtime that has had no DC_EVENT_HOME */
    const char *const *forbidden_patterns; /* `*` stands for any text */
    uint32_t forbidden_pattern_count;      /* at most DC_REGIONS_MAX */

    /* Each may be NULL. `locate` is asked for the site of the current call, in place of the
     * event's, and only where a finding needs it. `on_finding` is told of each, repeats too. */
    uint64_t (*locate)(void *context);
    void (*on_finding)(void *context, const dc_finding *finding);
    void *context;
} dc_check_options;

typedef struct {
    uint64_t events, begun[DC_CALL_COUNT];
    uint64_t witnessed;         /* kernels with a launch or a memset */
    uint64_t launches, outside; /* all, and those in no kernel */
    bool types[DC_TYPE_MAX + 1];
    bool stated[DC_ORDINALS_MAX], worked[DC_ORDINALS_MAX]; /* by GPU kernels; as witnessed */
    bool too_many_open;
    bool too_many_instances; /* one that had given way was fenced */
    bool instances_spilt;    /* the instance counter has been seen to overflow */
    bool entered_forbidden_region;

    bool entered_named_region, entered_patterns[DC_REGIONS_MAX];
    bool witnessed_types[DC_RUNTIME_TYPES]; /* its own witness saw work in a kernel */
    bool compared_streams;    /* a fence waited while its instance's stream was known */
    bool fenced_off_device_0; /* an instance on another device was fenced */
    bool callbacks_replaced;  /* the program has set some of its own */
    bool numbers_shared;      /* several Kokkos runtimes numbered instances at once */
    uint64_t raised[DC_RULE_LIMIT];
} dc_totals;

/* What one GPU runtime was seen to do. */
typedef struct {
    int64_t home;            /* the current device when Kokkos had started, or DC_NONE */
    uint64_t default_stream; /* that of Kokkos's default instance, or 0 */
    bool worked[DC_ORDINALS_MAX], has_memory[DC_ORDINALS_MAX];
    uint64_t launches[DC_ORDINALS_MAX];
    uint64_t waited_at[DC_ORDINALS_MAX]; /* for the whole device */
} dc_runtime_work;

/* Ends whose handles name no open callback. */
typedef struct {
    dc_finding finding;
    uint64_t begun; /* how many of the kind had begun by the last of them */
    uint32_t in_a_row;
} dc_stray_ends;

typedef struct {
    uint64_t size;
    dc_label label;
} dc_view;

/* About 30 MB, of which a run touches little. */
typedef struct {
    dc_check_options options; /* may be changed between events */
    dc_totals totals;
    bool news;         /* there is more to tell than counts; whoever tells it clears this */
    uint64_t revision; /* grows whenever the same callback might next be judged otherwise */
    uint64_t clock;    /* counts launches and waits, to put them in order */
    uint64_t site;     /* of the event in hand */
    uint32_t kokkos_starts, kokkos_running;
    uint32_t kokkos_on_gpus; /* started since none was running, less the host-only ones */
    uint32_t instance_count, slots_used;
    uint64_t handles_issued, instances_dropped, streams_dropped;
    dc_open *free;
    dc_stray_ends stray_ends[DC_CALL_COUNT];
    dc_runtime_work runtimes[DC_RUNTIME_TYPES];
    uint8_t dropped_numbers[(DC_INSTANCE_MAX + 1) / 8]; /* a bit each */
    dc_map instance_map, stream_map, view_map, peer_map;
    uint64_t stream_waited_at[DC_INSTANCES_MAX];
    dc_findings findings;
    dc_instance instances[DC_INSTANCES_MAX];
    dc_open open[DC_OPEN_MAX];
    dc_view views[DC_MAP_MAX];
} dc_check;

/* `check` need not be zeroed. */
void dc_check_start(dc_check *check, dc_check_options options);

/* Calls the function that fits, below or in pairing.h. Returns a begin's handle, otherwise 0. */
uint64_t dc_check_event(dc_check *check, dc_thread *thread, const dc_event *event);

/* Takes the release, and whether this is a GPU build, from Kokkos's metadata. */
void dc_check_metadata(dc_check *check, const char *key, const char *value);

void dc_check_work(dc_check *check, const dc_thread *thread, const dc_work *work);
void dc_check_push_region(dc_check *check, dc_thread *thread, const char *label);
void dc_check_pop_region(dc_check *check, dc_thread *thread);

/* Raises what only the end of a run shows, such as each callback that is still open. */
void dc_check_finalize(dc_check *check);

/* For the child of a fork: forgets what the parent did. What is open may end, but need not. */
void dc_check_disinherit(dc_check *check);

/* Whether a backend calls its vendor's runtime itself, and numbers devices as that does. */
bool dc_work_is_native(uint32_t type);

/* The id that a callback about to begin should have had, as far as is known by now. */
uint32_t dc_check_repair(dc_check *check, dc_call call, uint32_t devid);

/* Why these events could not show every break of a rule, or NULL. */
const char *dc_check_limit(const dc_check *check, dc_rule rule);

/* The instance that a callback names, or NULL. */
dc_instance *dc_check_instance(dc_check *check, const dc_open *open);

/* When a stream was last waited for; NULL unless an instance has launched on it. */
uint64_t *dc_check_stream_wait(dc_check *check, uint32_t type, uint64_t stream);

#endif
