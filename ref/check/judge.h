/* Within the checker: instances.c follows the instances, and judge.c has the rules. */
#ifndef DC_JUDGE_H
#define DC_JUDGE_H

#include "ref/check.h"

/* The release's dialect, unless the word can only be 3.6.00's. */
static inline dc_dialect dc_judge_dialect(const dc_check *check, dc_call call, uint32_t devid)
{
    dc_dialect dialect = check->options.release.series->dialect;
    uint32_t lifted = dc_devid_lift_type(devid, call == DC_CALL_FENCE);
    bool shifted = lifted != devid && lifted >> DC_TYPE_SHIFT < DC_TYPE_COUNT;
    return shifted && dialect == DC_DIALECT_FULL ? DC_DIALECT_TYPE_IN_DEVICE : dialect;
}

static inline dc_devid_reading dc_judge_read(const dc_check *check, dc_call call, uint32_t devid)
{
    return dc_devid_decode(dc_judge_dialect(check, call, devid), devid, call == DC_CALL_FENCE);
}

static inline void dc_check_note(dc_check *check, bool *fact)
{
    check->news |= !*fact;
    *fact = true;
}

void dc_instances_read_id(dc_check *check, dc_open *open);
void dc_instances_note_work(dc_check *check, const dc_open *open);
void dc_instances_note_wait(dc_check *check, const dc_work *work);

/* True if the id alone raises nothing. */
bool dc_judge_id(dc_check *check, dc_open *open);
void dc_judge_default_instance(dc_check *check, const dc_thread *thread, const dc_open *open,
                               const char *label);
void dc_judge_work(dc_check *check, dc_open *open);
void dc_judge_suspect(dc_check *check, dc_instance *instance);
void dc_judge_end(dc_check *check, const dc_open *open, dc_call call);
void dc_judge_stray_end(dc_check *check, dc_call call, uint64_t handle);
void dc_judge_never_ended(dc_check *check, const dc_open *open);

#endif
