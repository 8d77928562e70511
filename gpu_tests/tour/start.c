#include "gpu_tests/tour/start.h"

#include <stdlib.h>

#include "src/base/text/terminal.h"

started_kokkos start_kokkos(void)
{
    int count = tour_device_count();
    if (count == 0) {
        dc_say("Kokkos's runtime has no device");
        exit(3);
    }
    started_kokkos kokkos = {.reach = tour_describe().drives_many_devices ? count : 1};
    /* Device 0 hides a missing device number, so it is left out if the others are enough. */
    bool can_leave_zero = count > 2 || (count == 2 && kokkos.reach == 1);
    char name[] = "tour", zero[] = "--kokkos-device-id=0", one[] = "--kokkos-device-id=1";
    char quiet[] = "--kokkos-disable-warnings";
    kokkos.home = tour_initialize((char *[]){name, can_leave_zero ? one : zero, quiet, NULL});
    kokkos.default_instance = tour_default_instance();
    return kokkos;
}

int started_device(const started_kokkos *kokkos, int offset)
{
    return kokkos->reach == 1 ? kokkos->home : (kokkos->home + offset) % kokkos->reach;
}
