/* Reads what a tool printed and wrote in its scratch directory. For one thread. */
#ifndef DC_CONFORM_OUTPUT_H
#define DC_CONFORM_OUTPUT_H

#include "ref/tool/trial.h"

#define DC_QUOTE_MAX 160

/* The last line on standard error, or else on standard output; "" if there is none. */
void dc_output_last_line(const char *directory, char line[DC_QUOTE_MAX]);

typedef struct {
    size_t files;
    char name[DC_QUOTE_MAX]; /* of the first that does not parse, or "" */
    char error[2 * DC_QUOTE_MAX];
} dc_json_survey;

/* Files named *.json and *.jsonl; each may hold several documents. */
dc_json_survey dc_output_check_json(const char *directory);

typedef struct {
    dc_trial_mention seen;
    char line[DC_QUOTE_MAX];
} dc_mention;

typedef struct {
    dc_mention of[DC_TRIAL_MENTIONS];
    size_t count;
} dc_mentions;

/* Each distinct number that follows the word "device", in any file. */
void dc_output_find_devices(const char *directory, dc_mentions *out);

#endif
