/* The properties of real Kokkos. A process can run only one of the two: the first starts Kokkos
 * and keeps it, and the second forks to start it anew. */
#ifndef TOUR_FUZZER_PROPERTIES_H
#define TOUR_FUZZER_PROPERTIES_H

#include "src/conform/cases/case.h"

/* No program shows a symptom that the known defects do not account for. One check is one call. */
extern const dc_property_info dc_property_kokkos_programs;

/* Under any flags and variables, Kokkos takes the device that the reference names, or stops where
 * the reference says so. */
extern const dc_property_info dc_property_kokkos_settings;

/* Has each case printed before it is played, since it may crash. */
extern bool properties_show_cases;

#endif
