/* Kokkos's identifiers and releases, said naively and by release number. It includes nothing from
 * ref/, and uses literals and arithmetic where ref/ uses names and bit operations. */
#ifndef DC_DEVID_MODEL_H
#define DC_DEVID_MODEL_H

#include <stdbool.h>
#include <stdint.h>

#define MODEL_RELEASE_COUNT 43
#define MODEL_UNSTATED (-1)

/* Every release, oldest first; 4.6.01 is 40601. */
extern const uint32_t model_releases[MODEL_RELEASE_COUNT];

typedef enum {
    MODEL_KERNEL,
    MODEL_INSTANCE_FENCE,
    MODEL_GLOBAL_FENCE,
    MODEL_DEEP_COPY_FENCE
} model_kind;

/* In a reading, a field may be MODEL_UNSTATED. */
typedef struct {
    model_kind kind;
    int64_t type, device, instance;
} model_event;

bool model_fits(model_event event);
bool model_equal(model_event a, model_event b);

/* What the release sends. Like Kokkos, it checks no range. */
uint32_t model_word(uint32_t release, model_event event);

/* All that a tool could learn of an event from what the release sends. */
model_event model_knowable(uint32_t release, model_event event);

/* What any word says, found without the event. */
model_event model_read(uint32_t release, uint32_t word, bool is_fence);

/* The two ways in which Kokkos has written its decoder. */
model_event model_split_by_masks(uint32_t word);
model_event model_split_by_shifts(uint32_t word);

bool model_is_release(uint32_t version);
uint32_t model_interface_version(uint32_t release);

#endif
