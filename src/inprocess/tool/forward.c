/* The exports that a chaining library gets unless it defines its own. */
#include "src/inprocess/tool/chain.h"

__attribute__((weak)) void dc_chain_enter_next(void)
{
}

__attribute__((weak)) void dc_chain_leave_next(void)
{
}

#define PASS_ON(name, parameters, arguments)                                                       \
    __attribute__((weak)) void kokkosp_##name parameters                                           \
    {                                                                                              \
        if (!dc_next.name)                                                                         \
            return;                                                                                \
        dc_chain_enter_next();                                                                     \
        dc_next.name arguments;                                                                    \
        dc_chain_leave_next();                                                                     \
    }

DC_CALLBACKS(PASS_ON)
