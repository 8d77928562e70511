/* A definition for each call that the vendor's headers name, which stops the program. They are
 * weak, so the calls that are simulated replace them. The build lists the names. */
#include "src/sim/model/process.h"

#define CALL(name)                                                                                 \
    __attribute__((weak)) void name(void)                                                          \
    {                                                                                              \
        sim_stop_for_call(#name);                                                                  \
    }
#include SIM_CALL_LIST
