/* The stand-in application's choice of a device. It is written from Kokkos's source and shares
 * nothing with ref/, so that a quiet assignment-mismatch in a test is two accounts that agree. */
#ifndef APP_DEVICE_H
#define APP_DEVICE_H

/* The ordinal among `count` visible devices, for a version as in KOKKOS_VERSION. Ends the program
 * where Kokkos would, and at a setting that is not modelled here. */
int app_choose_device(unsigned version, char **arguments, int count);

#endif
