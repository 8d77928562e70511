/* A correct program prints the same and ends the same way under `devcheck run` as without it, with
 * signals, forks and exits at any point. With --error-exitcode, a false error shows too. */
#include <signal.h>
#include <string.h>
#include <sys/wait.h>

#include "props/run/job.h"
#include "ref/status.h"
#include "src/base/text/format.h"
#include "src/conform/cases/case.h"

typedef struct {
    char text[1024];
    unsigned runtimes; /* that have started and not ended */
    bool has_thread;
} script;

#define ADD(to, ...) DC_APPEND_TO((to)->text, __VA_ARGS__)

static int draw_fatal_signal(dc_case *c)
{
    static const int signals[] = {SIGTERM, SIGINT, SIGHUP, SIGPIPE, SIGABRT, SIGXFSZ, SIGPWR};
    return signals[dc_draw(c, "signal", DC_COUNT(signals) - 1)];
}

/* Kokkos forbids work after the last finalisation, so none is drawn while a thread launches. */
static void draw_start_or_end(dc_case *c, script *program)
{
    if (!program->has_thread) {
        bool ends = dc_draw(c, "ends", 1);
        ADD(program, !ends ? " start" : program->runtimes > 1 ? " finalize" : " finalize start");
        program->runtimes += !ends;
        program->runtimes -= ends && program->runtimes > 1;
    }
}

static void draw_step(dc_case *c, script *program)
{
    uint32_t step = dc_draw(c, "step", 8);
    /* Beside another thread, no program can count on which descriptors are open. */
    if (program->has_thread && (step == 2 || step == 6))
        step = 1;
    if (step == 0)
        ADD(program, " kernels=%u", dc_draw(c, "kernels", 300));
    else if (step == 1)
        ADD(program, " fence");
    else if (step == 2)
        ADD(program, " show");
    else if (step == 3)
        ADD(program, " fork=%u", dc_draw(c, "the child finalises", 1));
    else if (step == 4)
        ADD(program, " interrupt=%u", 4 * dc_draw(c, "microseconds", 200));
    else if (step == 5)
        ADD(program, " signal-job");
    else if (step == 6)
        ADD(program, " close=3");
    else if (step == 7)
        draw_start_or_end(c, program);
    else if (!program->has_thread)
        ADD(program, " thread");
    program->has_thread |= step == 8;
}

static void draw_ending(dc_case *c, script *program)
{
    static const char *const kills[] = {"kill", "kill-job", "kill-leader"};
    uint32_t ending = dc_draw(c, "ending", 8);
    dc_cover(c, "a handler ends the program", ending >= 6);
    dc_cover(c, "it exits beside a launching thread", ending == 1 && program->has_thread);
    if (ending == 1 || ending == 2) {
        ADD(program, ending == 1 ? " exit=%u" : " _exit=%u", dc_draw(c, "status", 77));
    } else if (ending >= 3 && ending <= 5) {
        ADD(program, " %s=%d", kills[ending - 3], draw_fatal_signal(c));
    } else if (ending >= 6) {
        ADD(program, " interrupt=%u", 4 * dc_draw(c, "microseconds", 200) + ending - 5);
    } else {
        for (; program->runtimes > 0 && !program->has_thread; program->runtimes--)
            ADD(program, " finalize show");
    }
}

DC_PROPERTY(run_does_no_harm, 100)
{
    static const char *const options[] = {"", "--trace", "--witness sample", "--repair"};
    static const char sampled[] =
        "KOKKOS_TOOLS_LIBS=$SAMPLER KOKKOS_TOOLS_SAMPLER_PROB=50 DEVCHECK_SAMPLER_SUMMARY=1";
    script program = {.runtimes = 1};
    ADD(&program, "actor device=%u start", dc_draw(c, "device", 3));
    for (size_t count = 0; dc_draw_more(c, "another step", count, 8); count++)
        draw_step(c, &program);
    draw_ending(c, &program);

    char alone[2048] = "", checked[2048] = "";
    const char *tools = dc_draw(c, "with the sampler", 1) ? sampled : "";
    DC_APPEND_TO(alone, "exec %s", program.text);
    DC_APPEND_TO(checked, "%s exec devcheck run --error-exitcode 99 %s -- %s", tools,
                 options[dc_draw(c, "option", DC_COUNT(options) - 1)], program.text);
    static job_outcome expected, outcome;
    job_run(alone, &expected);
    job_run(checked, &outcome);
    bool ends_alike =
        !outcome.hung && (outcome.status | WCOREFLAG) == (expected.status | WCOREFLAG);
    bool prints_alike = !strcmp(outcome.output, expected.output);
    if (!ends_alike || !prints_alike) {
        job_print(alone, &expected);
        job_print(checked, &outcome);
    }
    DC_CHECK(c, !expected.hung);
    DC_CHECK(c, ends_alike);
    DC_CHECK(c, prints_alike);
    DC_CHECK(c, strstr(outcome.errors, "\nverdict: "));
}
