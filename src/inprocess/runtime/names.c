#include "src/inprocess/runtime/names.h"

#include <stdio.h>
#include <stdlib.h>

void dc_gpu_name_uuid(dc_gpu *gpu, const char bytes[16])
{
    char *end = gpu->uuid + sprintf(gpu->uuid, "GPU");
    for (int i = 0; i < 16; i++) {
        bool starts_group = i == 0 || (i >= 4 && i <= 10 && i % 2 == 0);
        end += sprintf(end, "%s%02x", starts_group ? "-" : "", (unsigned char)bytes[i]);
    }
}

void dc_gpu_name_pci(dc_gpu *gpu, const char *address)
{
    unsigned long fields[4] = {0};
    for (int i = 0; i < 4 && *address; i++) {
        char *end;
        fields[i] = strtoul(address, &end, 16);
        address = *end ? end + 1 : end;
    }
    snprintf(gpu->pci, sizeof gpu->pci, "%04lx:%02lx:%02lx.%lx", fields[0] & 0xFFFFFFF,
             fields[1] & 0xFF, fields[2] & 0x1F, fields[3] & 7);
}
