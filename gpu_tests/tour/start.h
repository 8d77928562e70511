/* Starts Kokkos as the tour and the fuzzer both want it. */
#ifndef TOUR_START_H
#define TOUR_START_H

#include "gpu_tests/tour/player.h"

typedef struct {
    int home;  /* the default instance's device */
    int reach; /* how many devices its instances may be on */
    tour_instance *default_instance;
} started_kokkos;

/* Exits if there is no device. */
started_kokkos start_kokkos(void);

/* The device that many places after the default instance's, among those within reach. */
int started_device(const started_kokkos *kokkos, int offset);

#endif
