#include <criterion/criterion.h>
#include <unistd.h>

#include "src/command/probe/view.h"
#include "src/inprocess/runtime/gpus.h"

Test(probe, creates_no_context)
{
    json_t *view = dc_view_take(&(dc_process){.environment = (const char *const *)environ});
    cr_assert_eq(json_array_size(json_object_get(view, "gpus")), 2);
    json_decref(view);

    static dc_gpus seen;
    dc_gpus_list(DC_GPUS_LOAD, &seen);
    cr_expect(!seen.gpus[0].has_context && !seen.gpus[1].has_context);

    cr_assert(dc_gpus_select(&seen, 1));
    dc_gpus_list(DC_GPUS_LOAD, &seen);
    cr_expect(seen.gpus[1].has_context, "a context would not have been noticed");
}
