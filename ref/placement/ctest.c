/* Follows ctest(1) of CMake 3.25, "Resource Allocation": a group's variable lists its resources as
 * "id:0,slots:1;id:2,slots:1". */
#include "ref/placement/ctest.h"

#include <stdio.h>
#include <string.h>

#include "ref/number.h"

const char *dc_ctest_find_group(const dc_process *process, int32_t group, const char *type)
{
    char name[256];
    snprintf(name, sizeof name, "CTEST_RESOURCE_GROUP_%d_%s", group, type);
    for (char *c = name; *c; c++)
        if (*c >= 'a' && *c <= 'z')
            *c += 'A' - 'a';
    return dc_process_find(process, name);
}

static const char *find_gpus(const dc_process *process, int32_t group)
{
    const char *type = dc_process_value(dc_process_find(process, "CTEST_KOKKOS_DEVICE_TYPE"));
    const char *entry = dc_ctest_find_group(process, group, type ? type : "gpus");
    return entry || type ? entry : dc_ctest_find_group(process, group, "gpu");
}

static bool has_group(const dc_process *process, int32_t group)
{
    char name[64];
    snprintf(name, sizeof name, "CTEST_RESOURCE_GROUP_%d", group);
    return dc_process_find(process, name);
}

static int32_t read_id(const char *resource)
{
    dc_number id = dc_number_read(!strncmp(resource, "id:", 3) ? resource + 3 : "");
    return id.fits_int && *id.end == ',' ? id.value : DC_NONE;
}

dc_ctest_gpu dc_ctest_gpu_at(const dc_process *process, uint32_t index)
{
    const char *count = dc_process_value(dc_process_find(process, "CTEST_RESOURCE_GROUP_COUNT"));
    int32_t groups = count ? dc_number_read(count).value : 0;
    for (int32_t group = 0; group < groups; group++) {
        const char *entry = find_gpus(process, group);
        if (!entry && !has_group(process, group))
            break;
        for (const char *before = entry ? strchr(entry, '=') : NULL; before;
             before = strchr(before + 1, ';'))
            if (index-- == 0)
                return (dc_ctest_gpu){entry, read_id(before + 1)};
    }
    return (dc_ctest_gpu){NULL, DC_NONE};
}

uint32_t dc_ctest_gpu_count(const dc_process *process)
{
    uint32_t count = 0;
    while (dc_ctest_gpu_at(process, count).entry)
        count++;
    return count;
}
