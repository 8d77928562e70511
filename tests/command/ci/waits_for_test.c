/* The fences are as in ref/vectors/recordings, from real Kokkos on device 3. */
#include <criterion/criterion.h>

#include "examples/default-stream/waits_for.h"

Test(default_stream, the_comparison_holds_on_every_device)
{
    for (uint32_t device = 0; device < 128; device++) {
        uint32_t default_instance = 0x02000001 + device * 0x20000;
        cr_assert(waits_for(DC_DIALECT_FULL, 0x02000001, default_instance));
        cr_assert(waits_for(DC_DIALECT_FULL, default_instance, default_instance), "a repaired id");
        cr_assert(waits_for(DC_DIALECT_FULL, 0x02000000, default_instance), "a global fence");
        cr_assert(!waits_for(DC_DIALECT_FULL, 0x02000002, default_instance), "another stream");
        cr_assert(!waits_for(DC_DIALECT_FULL, 0x00000000, default_instance), "the host's fence");
    }
}
