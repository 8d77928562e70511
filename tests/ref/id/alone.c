/* Built as strict C11 and as C++11 with devid.h and nothing else, as in a tool author's tree. */
#include "ref/devid.h"

int main(void)
{
    dc_dialect dialect = dc_dialect_guess(20211015, "3.6.0");
    dc_devid_reading read = dc_devid_decode(dialect, 393217, false);
    bool is_hip = !strcmp(dc_devid_type_name(read.id.type), "HIP") && !read.states_device;
    return is_hip && dc_devid_repair(dialect, 393217, false, 0) == 50331649 ? 0 : 1;
}
