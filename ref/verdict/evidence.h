/* Whether a rule was checked. Silence counts as a pass only on evidence that the rule could have
 * fired; a rule's row says what evidence it needs. All pure. */
#ifndef DC_VERDICT_EVIDENCE_H
#define DC_VERDICT_EVIDENCE_H

#include "ref/devid.h"
#include "ref/rules.h"

/* Why a rule could not have fired. */
typedef enum {
    DC_GAP_NONE,
    DC_GAP_NO_RECORD,
    DC_GAP_OTHER_COMMAND,
    DC_GAP_NO_KOKKOS,
    DC_GAP_NOT_ASKED_FOR,
    DC_GAP_NO_CALLBACKS,
    DC_GAP_HOST_ONLY,
    DC_GAP_NO_WITNESS,
    DC_GAP_BACKEND_UNWITNESSED,
    DC_GAP_NO_LAUNCH_IN_KERNEL,
    DC_GAP_IDS_ARE_ZERO,
    DC_GAP_IDS_LACK_INSTANCE,
    DC_GAP_IDS_LACK_DEVICE,
    DC_GAP_NO_STREAM_WAIT,
    DC_GAP_HOST_BACKEND,
    DC_GAP_ONLY_DEVICE_ZERO,
    DC_GAP_REGION_NOT_ENTERED,
    DC_GAP_ONE_DEVICE,
    DC_GAP_MEMORY_UNWITNESSED,
    DC_GAP_WITNESS_ENDED,
    DC_GAP_NO_GPU_WORK,
    DC_GAP_NO_GPU_SEEN,
    DC_GAP_UNDECIDED,
    DC_GAP_NO_PLACEMENT,
    DC_GAP_NO_GPU_LIST,
    DC_GAP_GPU_NOT_TOLD,
    DC_GAP_GPUS_NOT_COMPARABLE,
    DC_GAP_NUMBERED_BY_TASK,
    DC_GAP_ONE_RANK,
    DC_GAP_RANKS_ELSEWHERE,
    DC_GAP_FLAGS_LOST,
    DC_GAP_NO_SELECTION,
    DC_GAP_CONTEXTS_NOT_LISTED,
    DC_GAP_CONTEXTS_NOT_TOLD,
    DC_GAP_NO_CPUS,
    DC_GAP_NO_LOCALITY,
    DC_GAP_NO_ALLOCATION,
    DC_GAP_OUTSIDERS_NOT_LISTED,
    DC_GAP_ONLY_PREDICTED,
    DC_GAP_STATED, /* the checker met a limit, and said which */
    DC_GAP_LIMIT
} dc_gap;

/* What a gap in one process means for the job, from the weakest claim to the strongest. The job has
 * the greatest that any of its processes has. */
typedef enum {
    DC_NOT_APPLICABLE, /* the rule is not about such a process */
    DC_NO_OCCASION,    /* the process did nothing that could break it, but another may have */
    DC_CHECKED,
    DC_UNSEEN /* the process may have broken it unseen */
} dc_coverage;

dc_coverage dc_evidence_coverage(dc_gap gap);

/* What the checker could see of one process. */
typedef struct {
    bool has_kokkos, forbids_default;
    dc_dialect dialect;
    int64_t kernels, fences;   /* that Kokkos reported */
    int64_t witnessed_kernels; /* those with work seen inside */
    bool has_witness;
    bool has_gpu_work; /* by a witness or by the ids */
    uint32_t visible_devices;
    bool has_compared_streams, has_fenced_off_device_0;
    bool has_memory_witness;
    bool has_unwitnessed_backend;
    uint32_t unwitnessed_backend;
} dc_evidence;

/* Notes a backend that kernels named. `is_witnessed` says that its runtime had a witness. Call it
 * once the other fields are set. */
void dc_evidence_add_backend(dc_evidence *evidence, uint32_t type, bool is_witnessed);

/* For a rule of DC_GROUP_CALLS. */
dc_gap dc_evidence_gap(const dc_evidence *evidence, dc_rule rule);

/* Why work on a GPU went unwitnessed, which is what `--require witness` asks. */
dc_gap dc_evidence_witness_gap(const dc_evidence *evidence);

#endif
