/* The exports that a chaining library gets unless it defines its own. */
#include "src/inprocess/tool/chain.h"

#define PASS_ON(name, parameters, arguments)                                                       \
    __attribute__((weak)) void kokkosp_##name parameters                                           \
    {                                                                                              \
        if (dc_next.name)                                                                          \
            dc_next.name arguments;                                                                \
    }

DC_CALLBACKS(PASS_ON)
