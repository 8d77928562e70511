/* Reads what a tool printed and wrote in its scratch directory. For one thread. */
#ifndef DC_OUTPUT_H
#define DC_OUTPUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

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
    uint64_t number;
    bool called_id; /* "device id", which Kokkos itself calls the whole word */
    size_t count;
    char line[DC_QUOTE_MAX];
} dc_mention;

typedef struct {
    dc_mention of[32];
    size_t count;
} dc_mentions;

/* Each distinct number that follows the word "device", in any file. */
void dc_output_find_devices(const char *directory, dc_mentions *out);

#endif
