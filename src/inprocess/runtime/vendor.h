/* What each vendor's half of the witness and of the GPU list provides. Internal. */
#ifndef DC_VENDOR_H
#define DC_VENDOR_H

#include "src/inprocess/runtime/gpus.h"
#include "src/inprocess/runtime/witness.h"

typedef struct {
    /* False, with `why_not` filled in, if it cannot watch. */
    bool (*start)(dc_witness *witness);
    void (*stop)(void);
    bool (*current)(uint32_t *ordinal);
} dc_watcher;

extern const dc_watcher dc_cupti_watcher, dc_hip_watcher;

void dc_witness_saw(const dc_work *work);
void dc_witness_could_not_place(void);

/* Each leaves `out` untouched if its runtime is absent. */
void dc_cuda_list(dc_gpus_access access, dc_gpus *out);
void dc_hip_list(dc_gpus_access access, dc_gpus *out);

bool dc_cuda_select(const dc_gpus *gpus, uint32_t ordinal);
bool dc_hip_select(uint32_t ordinal);

#endif
