/* The library that stands behind a chaining tool. It has no callbacks of its own: each look-up is
 * put to the harness, which so learns that the tool chains, and can leave a callback out. */
#include "src/conform/player/player.h"

void *(*dc_child_look_up)(dc_callback callback);

#define EXPORT(name, parameters, arguments)                                                        \
    __attribute__((used)) static __typeof__(kokkosp_##name) *find_##name(void)                     \
    {                                                                                              \
        return (__typeof__(kokkosp_##name) *)dc_child_look_up(DC_ON_##name);                       \
    }                                                                                              \
    void kokkosp_##name parameters __attribute__((ifunc("find_" #name)));

DC_CALLBACKS(EXPORT)
