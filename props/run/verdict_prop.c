/* A job with a planted error is never clean, whatever else befalls it. The real command, checker
 * and CUDA witness run it. Its script always ends with status 0, as one that tidies up does. */
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "props/run/job.h"
#include "ref/status.h"
#include "src/base/text/format.h"
#include "src/conform/cases/case.h"

typedef struct {
    char options[256], text[2048];
} script;

#define ADD(to, ...) DC_APPEND_TO((to)->text, __VA_ARGS__)

enum {
    OVERFLOW,
    WRONG_END,
    WRONG_DEVICE,
    DEFAULT_INSTANCE,
    SHARED_GPU
};

static void draw_starts(dc_case *c, script *job)
{
    static const char *const ways[] = {
        "start",
        "start kernels=1 finalize start", /* it starts again */
        "start start finalize",           /* one of two runtimes has ended */
        "start start",
    };
    uint32_t way = dc_draw(c, "starts", DC_COUNT(ways) - 1);
    dc_cover(c, "the error comes after a finalisation", way == 1 || way == 2);
    ADD(job, " %s", ways[way]);
}

static void draw_trouble(dc_case *c, script *job, const char *name)
{
    uint32_t trouble = dc_draw(c, name, 6);
    if (trouble == 1 || trouble == 2)
        ADD(job, " limit=%d", trouble == 1 ? RLIMIT_FSIZE : RLIMIT_NOFILE);
    else if (trouble == 3)
        ADD(job, " close=3");
    else if (trouble == 4)
        ADD(job, " fork=1");
}

static void draw_ending(dc_case *c, script *job)
{
    uint32_t ending = dc_draw(c, "ending", 7);
    if (ending == 1 || ending == 2)
        ADD(job, " kill=%d", ending == 1 ? SIGKILL : SIGTERM);
    else if (ending == 3 || ending == 4)
        ADD(job, ending == 3 ? " exit=0" : " _exit=0");
    else if (ending == 5)
        ADD(job, " interrupt=%u", dc_draw(c, "interruption", 400));
    else if (ending == 6)
        ADD(job, " kill-job=%d", SIGHUP);
    ADD(job, " finalize");
}

static void draw_surroundings(dc_case *c, script *job, uint32_t error)
{
    static const char *const blinds[] = {"", "DEVCHECK_WITNESS=off ", "DEVCHECK_CUPTI=/dev/null "};
    uint32_t blind = dc_draw(c, "no witness", DC_COUNT(blinds) - 1);
    ADD(job, "%s", blinds[blind]);
    /* Without that, such a run is clean and counts the rules that it could not check. */
    if (blind && (error == WRONG_DEVICE || error == SHARED_GPU))
        DC_APPEND_TO(job->options, " --require witness");
    dc_cover(c, "only a witness could see the error, and there is none",
             blind && error == WRONG_DEVICE);
    if (dc_draw(c, "out of reach", 7) == 1)
        ADD(job, "DEVCHECK_OUT=/dev/null/out ");
}

static void draw_culprit(dc_case *c, script *job, uint32_t error)
{
    static const char *const plants[] = {"overflow", "wrong-end", "wrong-device",
                                         "default-instance", "kernels=1"};
    draw_surroundings(c, job, error);
    ADD(job, "actor device=1");
    draw_starts(c, job);
    ADD(job, " kernels=%u", dc_draw(c, "kernels before", 3));
    draw_trouble(c, job, "trouble before");
    ADD(job, " %s", plants[error]);
    draw_trouble(c, job, "trouble after");
    draw_ending(c, job);
}

static void draw_damage(dc_case *c, script *job)
{
    static const char *const damages[] = {
        ":",
        "rm -rf \"$DEVCHECK_OUT\"",
        "rm -f \"$DEVCHECK_OUT\"/*",
        "rm -f \"$DEVCHECK_OUT\"/*.jsonl",
        "truncate -cs 0 \"$DEVCHECK_OUT\"/*.jsonl",
        "sed -i /finding/d \"$DEVCHECK_OUT\"/*.jsonl",
        "sed -i /gpus/d \"$DEVCHECK_OUT\"/*.jsonl",
        "sed -i 3,\\$d \"$DEVCHECK_OUT\"/*.jsonl",
    };
    uint32_t damage = dc_draw(c, "damage", 2 * DC_COUNT(damages) - 1);
    ADD(job, "; %s", damages[damage < DC_COUNT(damages) ? damage : 0]);
}

static void add_rank(script *job, int rank)
{
    ADD(job, "OMPI_COMM_WORLD_SIZE=2 OMPI_COMM_WORLD_RANK=%1$d OMPI_COMM_WORLD_LOCAL_RANK=%1$d ",
        rank);
}

DC_PROPERTY(run_never_clean, 150)
{
    script job = {0};
    uint32_t error = dc_draw(c, "error", SHARED_GPU);
    if (error == DEFAULT_INSTANCE)
        DC_APPEND_TO(job.options,
                     " --forbid-default-instance=solve --forbid-default-instance=output");
    if (dc_draw(c, "trace", 3) == 1)
        DC_APPEND_TO(job.options, " --trace");
    ADD(&job, "trap : HUP; ");
    if (dc_draw(c, "a sound program before", 1))
        ADD(&job, "actor start kernels=2 finalize; ");
    if (error == SHARED_GPU) {
        add_rank(&job, 0);
        ADD(&job, "actor device=1 start kernels=1 finalize; ");
        add_rank(&job, 1);
    }
    draw_culprit(c, &job, error);
    draw_damage(c, &job);
    if (dc_draw(c, "a sound program after", 1))
        ADD(&job, "; actor start kernels=2 finalize");

    char command[sizeof job + 64] = "";
    DC_APPEND_TO(command, "exec devcheck run%s -- sh -c '%s; true'", job.options, job.text);
    static job_outcome outcome;
    job_run(command, &outcome);
    int status = WIFEXITED(outcome.status) ? WEXITSTATUS(outcome.status) : DC_NONE;
    bool is_reported =
        strstr(outcome.errors, "\nverdict: ") && !strstr(outcome.errors, "\nverdict: clean");
    if (!is_reported || (status != 1 && status != 3))
        job_print(command, &outcome);
    DC_CHECK(c, is_reported);
    DC_CHECK(c, status == 1 || status == 3);
    dc_cover(c, "the error is found", status == 1);
    dc_cover(c, "only the loss is found", status == 3);
}
