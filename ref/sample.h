/* Which kernels a sampler passes on. With one thread and a seed these are the choices of the
 * kokkos-tools sampler, common/kokkos-sampler/kp_sampler_skip.cpp. All pure: state is the caller's,
 * and may be copied. */
#ifndef DC_SAMPLE_H
#define DC_SAMPLE_H

#include <stdbool.h>
#include <stdint.h>

#include "event.h"
#include "status.h"

#ifdef __cplusplus
extern "C" {
#endif

#define DC_SAMPLE_KINDS 3            /* DC_CALL_FOR, DC_CALL_REDUCE and DC_CALL_SCAN */
#define DC_SAMPLE_MAX 2147483647u    /* the largest draw, seed and skip */
#define DC_SAMPLE_GENERATOR_WORDS 31 /* how far back glibc's recurrence reaches */

/* Whose rand() to imitate. */
typedef enum {
    DC_SAMPLE_GLIBC,
    DC_SAMPLE_MACOS
} dc_sample_libc;

typedef struct {
    dc_sample_libc libc;
    uint32_t oldest; /* the word that the next draw replaces; 0 after seeding */
    uint32_t words[DC_SAMPLE_GENERATOR_WORDS];
} dc_sample_generator;

/* srand() and rand(), for a seed up to DC_SAMPLE_MAX. */
void dc_sample_seed(dc_sample_libc libc, uint32_t seed, dc_sample_generator *out);
uint32_t dc_sample_draw(dc_sample_generator *generator);

/* Draws below this are sampled, for a `percent` from 0 to 100. At 100 that is every draw. */
uint32_t dc_sample_threshold(double percent);

/* A number such as 1.5, 1,5, 1e-3 or 50%, in any locale. It may lie outside 0 to 100. */
DC_MUST_USE dc_status dc_sample_percent(const char *text, double *out);

/* Of two spellings, the first that is usable wins. */
typedef enum {
    DC_SAMPLE_PROB,
    DC_SAMPLE_OLD_PROB,
    DC_SAMPLE_SKIP,
    DC_SAMPLE_SEED,
    DC_SAMPLE_OLD_SEED,
    DC_SAMPLE_FENCES,
    DC_SAMPLE_VERBOSE,
    DC_SAMPLE_GENERATOR,
    DC_SAMPLE_PER_LABEL,
    DC_SAMPLE_FIRST_CALLS,
    DC_SAMPLE_SUMMARY,
    DC_SAMPLE_VARIABLES
} dc_sample_variable;

extern const char *const dc_sample_names[DC_SAMPLE_VARIABLES];

typedef struct {
    uint32_t period;      /* every period-th kernel of each kind; 0 to sample by chance */
    double percent;       /* the share that is sampled, in either way */
    uint32_t first_calls; /* so many calls of each label are sampled besides */
    dc_sample_libc libc;
    uint32_t seed;
    bool has_seed; /* if not, the caller picks one */
    bool fences, fences_chosen;
    bool summary;
    uint32_t verbosity; /* 0, 1 or 2 */
    /* Not DC_OK for a text that was unusable. It counts as unset, except that a probability out
     * of range counts as the nearest limit. */
    dc_status problems[DC_SAMPLE_VARIABLES];
} dc_sample_settings;

/* `texts` holds each variable's value, or NULL where it is unset. */
void dc_sample_read(const char *const texts[DC_SAMPLE_VARIABLES], dc_sample_settings *out);

typedef struct {
    uint32_t period, threshold, first_calls;
    uint64_t calls[DC_SAMPLE_KINDS];
    dc_sample_generator generator;
} dc_sampler;

void dc_sample_start(const dc_sample_settings *settings, dc_sampler *out);

/* Whether to sample the next kernel, whose label has begun `earlier_calls` kernels before it. */
bool dc_sample_next(dc_sampler *sampler, dc_call kind, uint64_t earlier_calls);

#ifdef __cplusplus
}
#endif
#endif
