/* The OpenMP target witness, an OMPT tool. The types are those of OpenMP 5.1, section 4.4. */
#ifndef DC_OMPT_H
#define DC_OMPT_H

#include "src/inprocess/runtime/runtime.h"

typedef void dc_ompt_function(void);
typedef dc_ompt_function *dc_ompt_lookup(const char *name);

typedef struct {
    int (*initialize)(dc_ompt_lookup *lookup, int host_device, uint64_t *data);
    void (*finalize)(uint64_t *data);
    uint64_t data;
} dc_ompt_tool;

/* The runtime's ompt_start_tool(). A runtime has one tool, so this one also serves the first of the
 * others in OMP_TOOL_LIBRARIES that wants to run. */
dc_ompt_tool *dc_ompt_start(unsigned version, const char *runtime);

#endif
