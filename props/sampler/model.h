/* The kokkos-tools sampler as it was seen to behave, written naively on the C library's own
 * generator and number readers. */
#ifndef DC_SAMPLE_MODEL_H
#define DC_SAMPLE_MODEL_H

#include <stdbool.h>
#include <stddef.h>

/* The first `count` results of rand() after srand(seed). */
void model_draws(bool macos, unsigned seed, size_t count, long *out);

bool model_takes(long draw, double percent);

/* Each is false for a text that means no such thing. */
bool model_integer(const char *text, long long *out);
bool model_switch(const char *text, bool *out);
bool model_percent(const char *text, double *out);
bool model_is_word(const char *text, const char *word);

#endif
