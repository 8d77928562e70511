/* What was seen in a trial: one process in which a tool was given Kokkos's calls. */
#ifndef DC_TRIAL_H
#define DC_TRIAL_H

#include "ref/devid.h"
#include "ref/tool/pair.h"

typedef enum {
    DC_LOADING,
    DC_STARTING,
    DC_PLAYING,
    DC_FINALIZING,
    DC_EXITING
} dc_trial_phase;

typedef enum {
    DC_EXITED,
    DC_SIGNALLED,
    DC_SPINS,  /* it used CPU time, and no callback began or returned */
    DC_BLOCKS, /* likewise, but asleep */
    DC_FLOODS, /* a file grew past the limit */
    DC_OUT_OF_MEMORY,
    DC_TOO_SLOW, /* it was still making progress */
} dc_trial_ending;

/* Checks that cost time or need a scenario made for them; the others are always on. */
typedef enum {
    DC_WATCH_NOTHING_MORE,
    DC_WATCH_MEMORY,
    DC_WATCH_FORWARDING,
    DC_WATCH_DEVICES,
    DC_WATCH_IDS,
} dc_trial_watch;

typedef enum {
    DC_ROLE_OTHER,
    DC_ROLE_KERNEL_BEGIN,
    DC_ROLE_KERNEL_END,
    DC_ROLE_FENCE_BEGIN,
    DC_ROLE_FENCE_END,
    DC_ROLE_OTHER_BEGIN, /* of a region, a copy, a section or a tuning context */
} dc_trial_role;

/* The rows of a trial have each end directly after its begin. Findings name rows by index. */
#define DC_TRIAL_CALLBACKS 34
typedef struct {
    dc_trial_role role;
    bool exported;
    bool misspelt, mangled; /* a symbol comes near its name, or holds it as C++ does */
    bool child_lacks;
    uint64_t raised;    /* whether or not the tool exports it */
    uint64_t forwarded; /* to the child, which is the next tool in the list */
} dc_trial_callback;

/* The kernel ids that the tool gave. */
typedef struct {
    uint64_t lowest, highest, repeated;
} dc_trial_ids;

/* A number that followed the word "device" in the tool's output. */
typedef struct {
    uint64_t number;
    bool called_id; /* "device id", which Kokkos itself calls the whole word */
    size_t count;
} dc_trial_mention;

#define DC_TRIAL_MENTIONS 32

typedef struct {
    /* What was played. */
    dc_trial_watch watch;
    bool is_large;       /* a sound tool may well need much time, memory or disk for it */
    bool invites_exit;   /* a bad setting, no child, an unwritable directory or a call for help */
    bool listed_by_flag; /* so that no variable holds the list of tools */
    bool threads_race;
    bool is_one_kernel; /* then `devid` was sent for it, and `device` is the truth */
    uint32_t devid, device;

    /* How it ended. */
    dc_trial_ending ending;
    int code; /* the exit status or the signal */
    dc_trial_phase phase;
    size_t inside;       /* the callback that was running, or DC_TRIAL_CALLBACKS */
    uint64_t crash_site; /* an offset in the tool, or 0 */
    bool stack_overflowed;

    /* What the tool did. */
    dc_trial_callback callbacks[DC_TRIAL_CALLBACKS];
    bool chains; /* it loaded the child */
    bool exports_internals;
    bool changed_rand, changed_locale, changed_directory, changed_signals;
    dc_pair_fault pair_fault; /* the first that the child saw, and the end that is at fault */
    size_t pair_fault_end;
    uint64_t memory[3]; /* bytes after n/4, n/2 and n rounds; 0 if unknown */
    uint32_t memory_rounds;
    size_t json_files;
    bool has_bad_json;
    dc_trial_ids ids;
    dc_trial_mention mentions[DC_TRIAL_MENTIONS];
    size_t mention_count;
} dc_trial;

#endif
