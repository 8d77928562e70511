/* One life of a Kokkos process: a program, and the circumstances in which it is played. */
#ifndef DC_SCENARIO_H
#define DC_SCENARIO_H

#include "ref/tool/trial.h"
#include "src/conform/player/expand.h"
#include "src/conform/player/rounds.h"

typedef uint64_t dc_callback_set;
#define DC_ONLY(callback) ((dc_callback_set)1 << (callback))

enum {
    DC_LISTED_WITH_CHILD,
    DC_LISTED_ALONE,
    DC_LISTED_BY_FLAG, /* so no variable holds the list */
};

enum {
    DC_IDS_WIDE, /* distinct, and using all 64 bits */
    DC_IDS_FROM_ZERO,
    DC_IDS_ALL_ZERO,
};

/* Each number is simplest at 0, and has a row in dc_knobs. */
typedef struct {
    dc_program program;
    uint32_t repeats; /* rounds of the program after the first */
    uint32_t order;
    uint32_t depth; /* regions around the program */
    uint32_t regions_left_open;
    uint32_t label_length; /* shorter labels are padded to it */
    uint32_t numbered_labels;
    uint32_t asks_for_help;
    uint32_t unwritable_directory;
    uint32_t listing;
    uint32_t child_ids;
    uint32_t child_fences;
    uint32_t watch;
    dc_callback_set child_lacks;
    const char *trial_setting; /* NAME=VALUE, which the tool may refuse at start-up; or NULL */
} dc_scenario;

#define DC_LABEL_NUMBERS 1000

typedef struct {
    const char *name; /* in replay files and reproducers */
    size_t offset;
    uint32_t max;
    const char *const *choices; /* their names; NULL for a number or a switch */
    const char *meaning;        /* for a person, with %s for the value; NULL if it needs no word */
} dc_knob;

#define DC_KNOB_COUNT 12
extern const dc_knob dc_knobs[DC_KNOB_COUNT];

uint32_t dc_knob_get(const dc_scenario *scenario, const dc_knob *knob);
void dc_knob_set(dc_scenario *scenario, const dc_knob *knob, uint32_t value);

/* Whether a sound tool may well need much time, memory or disk for it. */
bool dc_scenario_is_large(const dc_scenario *scenario);

#define DC_SETTINGS_MAX 64

/* The tool, and what it needs in every scenario. Strings are borrowed. */
typedef struct {
    const char *path;                      /* absolute */
    const char *settings[DC_SETTINGS_MAX]; /* NAME=VALUE; of two with one name the later holds */
    size_t setting_count;
    const char *arguments; /* as after --kokkos-tools-args=, or NULL */
    bool chains;           /* whether it has been seen to load the next tool */
} dc_subject;

/* The calls of a scenario, in one block for free(); NULL if memory is short. */
dc_expansion *dc_scenario_expand(const dc_scenario *scenario, const dc_subject *subject);

#endif
