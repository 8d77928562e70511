/* Builds one small job for each test, judges it, and spells the outcome. */
#ifndef DC_TEST_JOBS_H
#define DC_TEST_JOBS_H

#include <criterion/criterion.h>

#include "ref/job/complete.h"

#define GPUS 4
#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

extern dc_job job;
extern dc_leniency leniency;
extern dc_job_gpu gpus[GPUS]; /* those of every node; their names are too short to join hosts */
extern dc_job_finding findings[];
extern size_t finding_count;

void reset(void);

/* A healthy process of Kokkos 4.6 on host "a", in the launch "x", from time 10 to 20. It sees every
 * GPU, and its default instance uses `used`, which may be DC_NONE. */
dc_job_process *add_rank(int64_t rank, int32_t used);

/* The same with no launcher, and at other times. */
dc_job_process *add_lone(int32_t used, int64_t started, int64_t ended);

const dc_cpus *cpus(const char *list);
const dc_surroundings *around(const char *beside, const char *package);

void judge(void);

/* Judges, and spells the findings of one rule as "PROCESS:SEVERITY:COUNT ...", such as "0:e:1". */
const char *raised(dc_rule rule);

/* The first finding of a rule, which must have one. */
const dc_job_finding *first_of(dc_rule rule);

#define EXPECT_RAISED(rule, text) cr_expect_str_eq(raised(DC_RULE_##rule), text)

#endif
