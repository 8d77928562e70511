/* One profile for a job, from the files that its samplers left in the run directory. */
#ifndef DC_PROFILE_H
#define DC_PROFILE_H

#include <jansson.h>
#include <stdio.h>

/* Sets the keys "profile" and "sampling" of a report, unless no directory holds a profile or a run
 * that asked for one. A file that cannot be read gets a warning there. */
void dc_profile_add(json_t *report, const char *const *directories, size_t count);

/* Both print nothing for a report without those keys. */
void dc_profile_print(const json_t *report, FILE *stream);
void dc_profile_print_html(const json_t *report, FILE *page);

#endif
