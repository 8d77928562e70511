/* A stand-in for libze_loader, built against Level Zero's own header: two cards of two tiles, each
 * tile shown as a device, as under ZE_FLAT_DEVICE_HIERARCHY=FLAT. The UUIDs are laid out as in
 * Intel's compute-runtime, Device::generateUuidFromPciBusInfo. */
#include <level_zero/ze_api.h>
#include <stdlib.h>
#include <string.h>

#define TILES 4

static char tiles[TILES];

static unsigned tile_of(ze_device_handle_t device)
{
    return (unsigned)((char *)device - tiles);
}

static uint8_t bus_of(ze_device_handle_t device)
{
    return tile_of(device) < 2 ? 0x18 : 0x42;
}

/* The mask holds single digits. */
static uint32_t list_tiles(ze_device_handle_t *out)
{
    const char *mask = getenv("ZE_AFFINITY_MASK");
    uint32_t count = 0;
    for (int tile = 0; tile < TILES; tile++)
        if (!mask || strchr(mask, '0' + tile))
            out[count++] = (ze_device_handle_t)&tiles[tile];
    return count;
}

ze_result_t zeInit(ze_init_flags_t flags)
{
    return flags == ZE_INIT_FLAG_GPU_ONLY ? ZE_RESULT_SUCCESS : ZE_RESULT_ERROR_INVALID_ENUMERATION;
}

ze_result_t zeDriverGet(uint32_t *pCount, ze_driver_handle_t *phDrivers)
{
    *pCount = 1;
    *phDrivers = (ze_driver_handle_t)tiles;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGet(ze_driver_handle_t hDriver, uint32_t *pCount, ze_device_handle_t *phDevices)
{
    if (hDriver != (ze_driver_handle_t)tiles || *pCount < TILES)
        return ZE_RESULT_ERROR_INVALID_ARGUMENT;
    *pCount = list_tiles(phDevices);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetProperties(ze_device_handle_t hDevice,
                                  ze_device_properties_t *pDeviceProperties)
{
    if (pDeviceProperties->stype != ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES)
        return ZE_RESULT_ERROR_INVALID_ARGUMENT;
    *pDeviceProperties = (ze_device_properties_t){
        .type = ZE_DEVICE_TYPE_GPU,
        .uuid.id = {0x86, 0x80, 0xd6, 0x0b,
                    0x2f, [8] = bus_of(hDevice), [15] = tile_of(hDevice) % 2 + 1},
        .name = "Stand-in tile"};
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDevicePciGetPropertiesExt(ze_device_handle_t hDevice,
                                        ze_pci_ext_properties_t *pPciProperties)
{
    if (pPciProperties->stype != ZE_STRUCTURE_TYPE_PCI_EXT_PROPERTIES)
        return ZE_RESULT_ERROR_INVALID_ARGUMENT;
    *pPciProperties = (ze_pci_ext_properties_t){.address = {.domain = 1, .bus = bus_of(hDevice)}};
    return ZE_RESULT_SUCCESS;
}
