/* Takes the place of libudev for a static hwloc, so that the command needs no library but libc.
 * hwloc asks udev only for the names of disks, and does without them when udev_new fails. */
#include <stddef.h>

#define FAILING(call)                                                                              \
    void *call(void);                                                                              \
    void *call(void)                                                                               \
    {                                                                                              \
        return NULL;                                                                               \
    }

FAILING(udev_new)
FAILING(udev_unref)
FAILING(udev_device_new_from_subsystem_sysname)
FAILING(udev_device_get_property_value)
FAILING(udev_device_unref)
