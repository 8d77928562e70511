/* The list of a Kokkos release's known defects, as a file. docs/tour.md shows the format. */
#ifndef TOUR_KNOWN_FILE_H
#define TOUR_KNOWN_FILE_H

#include "ref/tour/known.h"

/* Names the file for the fuzzer. */
#define KNOWN_VARIABLE "DEVCHECK_TOUR_KNOWN"

/* The list lasts as long as the process. On a file that cannot be read, says why and exits with 2.
 */
dc_known known_file_read(const char *path);

/* The symptoms' names with commas between them, as the file has them. */
typedef struct {
    char text[400];
} symptom_list;
symptom_list known_file_spell(dc_symptoms symptoms);

#endif
