/* The records that say what this process is, where it runs and what it was told. Of the environment
 * and the command line they keep only what is judged. These functions read files, and call the
 * loader and the GPU runtimes, so hold no lock. */
#ifndef DC_DESCRIBE_H
#define DC_DESCRIBE_H

#include "ref/check.h"
#include "src/inprocess/checker/record.h"
#include "src/inprocess/runtime/witnesses.h"

typedef struct {
    const char *job, *trace;    /* may be NULL */
    uint64_t interface_version; /* 0 until Kokkos has started */
    bool repair, forked;
    const dc_check_options *options;
} dc_checked_process;

void dc_describe_process(dc_records *records, const dc_checked_process *process);
void dc_describe_placement(dc_records *records);
void dc_describe_ctest(dc_records *records);

/* The first runtime that has a witness, or else NULL with the best reason in `state`. */
const dc_runtime *dc_describe_first_witness(dc_witness_state *state);

void dc_describe_witness(dc_records *records, const dc_runtime *runtime);

/* For NULL, the record of a process with no runtime. */
void dc_describe_gpus(dc_records *records, const dc_runtime *runtime);

/* It lists none unless the runtime is known to be still alive. */
void dc_describe_contexts(dc_records *records, const dc_runtime *runtime, bool runtime_lives);

#endif
