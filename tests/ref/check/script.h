/* A few words in which to tell the checker a story. */
#ifndef DC_SCRIPT_H
#define DC_SCRIPT_H

#include <criterion/criterion.h>

#include "ref/pairing.h"

extern dc_check check;
extern dc_thread thread;

/* On memory that is not zero, since the checker promises not to need that. */
void start(const char *release);

uint64_t send(dc_event event);
uint64_t begin(dc_call call, const char *label, uint32_t devid);
void end(dc_call call, uint64_t handle);
void push(const char *label);
void pop(void);
void cuda(dc_work_kind kind, uint32_t ordinal, uint64_t stream);

/* A whole callback labelled "k" or "f": unwitnessed, or around one launch or wait. */
void kernel(uint32_t devid);
void fence(uint32_t devid);
void kernel_on(uint32_t devid, uint32_t ordinal, uint64_t stream);
void fence_on(uint32_t devid, uint32_t ordinal, uint64_t stream);

/* Finalises, and gives each finding as "rule count reported>expected", with "; " between. */
const char *verdict(void);
#define EXPECT_VERDICT(text) cr_expect_str_eq(verdict(), text, "got \"%s\"", verdict())

const dc_finding *first(dc_rule rule);

/* Whether there was news since the last call. */
bool take_news(void);

#endif
