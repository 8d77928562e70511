#include "ref/devid.h"
#include "src/cases/case.h"

/* Literals and multiplication on purpose: nothing is shared with ref/. */
DC_PROPERTY(devid_fields, 2000)
{
    dc_devid id;
    id.type = dc_draw(c, "type", 256); /* each range reaches one past its limit */
    id.device = dc_draw(c, "device", 128);
    id.instance = dc_draw(c, "instance", 131072);
    bool fits = id.type < 256 && id.device < 128 && id.instance < 131072;
    dc_cover(c, "a field is too wide", !fits);
    uint32_t word = 0;
    DC_CHECK(c, dc_devid_pack(id, &word) == fits);
    DC_CHECK(c, !fits || word == (id.type * 128 + id.device) * 131072 + id.instance);
}
