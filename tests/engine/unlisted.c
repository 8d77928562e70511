/* Built with only the first in DC_LISTED, for the test that the second is missed. */
#include "src/conform/cases/case.h"

DC_PROPERTY(listed, 1)
{
    DC_CHECK(c, dc_draw(c, "value", 1) <= 1);
}

DC_PROPERTY(forgotten, 1)
{
    DC_CHECK(c, dc_draw(c, "value", 1) <= 1);
}
