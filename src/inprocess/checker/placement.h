/* Records where this process runs and what it was told, for the job's verdict. Of the environment
 * and the command line it keeps only what is judged. Calls must not overlap. */
#ifndef DC_CHECKER_PLACEMENT_H
#define DC_CHECKER_PLACEMENT_H

#include "src/inprocess/checker/record.h"

/* The `placement` and `gpus` records. Kokkos has chosen its device by now. */
void dc_placement_record_start(dc_record_file *file);

/* The `contexts` record. It lists none unless the GPU runtime is known to be still alive. */
void dc_placement_record_end(dc_record_file *file, bool runtime_lives);

#endif
