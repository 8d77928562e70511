#include "src/command/conform/failure.h"

#include <inttypes.h>

#include "src/base/text/format.h"
#include "src/command/conform/stage.h"
#include "src/command/conform/supervise.h"

#define SAY(...) DC_APPEND_TO(message->text, __VA_ARGS__)

static void say_place(const dc_defect *defect, dc_failure_text *message)
{
    if (defect->callback < DC_CALLBACK_COUNT)
        SAY(" in %s", dc_callback_names[defect->callback]);
    else if (defect->phase == DC_LOADING)
        SAY(" while it is loaded");
    else
        SAY(defect->phase == DC_EXITING ? " as the program exits" : " between callbacks");
    if (defect->site)
        SAY(", at offset %#" PRIx64, defect->site);
}

static void say_signal(int number, dc_failure_text *message)
{
    static const char *const names[] = {
        [SIGSEGV] = "SIGSEGV", [SIGBUS] = "SIGBUS",   [SIGFPE] = "SIGFPE",
        [SIGILL] = "SIGILL",   [SIGABRT] = "SIGABRT", [SIGTRAP] = "SIGTRAP"};
    if ((size_t)number < DC_COUNT(names) && names[number])
        SAY("the tool dies of %s", names[number]);
    else
        SAY("the tool dies of signal %d (%s)", number, strsignal(number));
}

static void say_stop(const dc_defect *defect, dc_failure_text *message)
{
    bool is_stuck = defect->kind == DC_DEFECT_SPIN || defect->kind == DC_DEFECT_BLOCK;
    if (defect->kind == DC_DEFECT_SIGNAL)
        say_signal(defect->signal, message);
    else if (defect->kind == DC_DEFECT_STACK_OVERFLOW)
        SAY("the tool dies of a stack overflow");
    else if (defect->kind == DC_DEFECT_FLOOD)
        SAY("the tool writes more than %d MiB", DC_FILE_LIMIT_MIB);
    else if (is_stuck)
        SAY("the tool is stuck");
    else
        SAY("the tool ends the program with status %d", defect->status);
    say_place(defect, message);
    if (is_stuck)
        SAY(defect->kind == DC_DEFECT_SPIN ? ", busy" : ", asleep");
}

static void say_callbacks(const dc_defect *defect, dc_failure_text *message)
{
    const char *comma = "";
    for (dc_callback callback = 0; callback < DC_CALLBACK_COUNT; callback++) {
        if (!(defect->callbacks & DC_ONLY(callback)))
            continue;
        SAY("%s%s%s", comma, defect->kind == DC_DEFECT_MANGLED ? "kokkosp_" : "",
            dc_callback_names[callback]);
        if (defect->kind == DC_DEFECT_UNENDED)
            SAY(" without %s", dc_callback_names[callback + 1]);
        comma = ", ";
    }
}

static void say_defect(const dc_failure *failure, dc_failure_text *message)
{
    /* Each %s stands for the failure's names. */
    static const char *const words[DC_DEFECTS] = {
        [DC_DEFECT_MISSPELT] = "the tool exports %s",
        [DC_DEFECT_INTERNALS] = ("the tool exports internals such as %s; a later tool in the list "
                                 "that has the same names, like a second copy, runs on this one's"),
        [DC_DEFECT_REPEATED_IDS] =
            "the tool's counter gives kernels an id that it has given before",
        [DC_DEFECT_RAND] = "the tool changes the numbers that rand() gives the application",
        [DC_DEFECT_LOCALE] = "the tool changes the application's locale",
        [DC_DEFECT_DIRECTORY] = "the tool changes the application's working directory",
        [DC_DEFECT_HANDLERS] = "the tool changes the application's signal handlers",
        [DC_DEFECT_BAD_JSON] = "the tool writes '%s', which is not JSON"};
    static const char *const unpaired[DC_PAIR_FAULTS] = {
        [DC_PAIR_END_WITHOUT_BEGIN] = "the child gets %s for a kernel whose begin it did not get",
        [DC_PAIR_END_OF_OTHER_KIND] = "%s reaches the child as the end of another kind",
        [DC_PAIR_END_WITH_OTHER_ID] = "the child gets %s with another id than it gave at the begin",
        [DC_PAIR_NO_END] = "the child gets a begin but not its %s"};
    const dc_defect *defect = &failure->defect;
    switch (defect->kind) {
    case DC_DEFECT_MANGLED:
        SAY("only C++ names, which Kokkos does not look up, are exported for ");
        say_callbacks(defect, message);
        break;
    case DC_DEFECT_UNENDED:
    case DC_DEFECT_DROPS_CALLBACKS:
        SAY(defect->kind == DC_DEFECT_UNENDED ? "the tool exports " : "the child never gets ");
        say_callbacks(defect, message);
        break;
    case DC_DEFECT_GROWTH:
        if (defect->out_of)
            SAY("memory grows by %.1f bytes with each round of these calls",
                (double)defect->amount / (double)defect->out_of);
        else
            SAY("the tool takes more than %d MiB", DC_MEMORY_LIMIT_MIB);
        break;
    case DC_DEFECT_WRONG_DEVICE:
        SAY("the tool prints device %" PRIu64 " for a kernel on %s", defect->amount,
            failure->names);
        break;
    case DC_DEFECT_DROPS_A_KIND:
        SAY("the child gets other kernels but never %s", dc_callback_names[defect->callback]);
        break;
    case DC_DEFECT_DROPS_A_FEW:
        SAY("the child gets all but %" PRIu64 " of %" PRIu64 " kernels", defect->amount,
            defect->out_of);
        break;
    case DC_DEFECT_UNPAIRED:
        SAY(unpaired[defect->pair_fault], dc_callback_names[defect->callback]);
        break;
    default:
        if (words[defect->kind])
            SAY(words[defect->kind], failure->names);
        else
            say_stop(defect, message);
    }
}

dc_failure_text dc_failure_message(const dc_failure *failure)
{
    dc_failure_text message = {""};
    if (failure->defect.needs_threads)
        DC_APPEND_TO(message.text, "only with several threads, ");
    say_defect(failure, &message);
    return message;
}

const char *dc_failure_remedy(const dc_failure *failure)
{
    static const char *const remedies[DC_DEFECTS] = {
        [DC_DEFECT_EXIT_FOR_FLAG] =
            ("Kokkos does not copy --kokkos-tools-libs into the environment. "
             "Go on without a child, or say which variable to set."),
        [DC_DEFECT_UNENDED] = ("Kokkos allows this, but the tool has other ends. Export this one "
                               "too if it was meant to be there."),
        [DC_DEFECT_INTERNALS] =
            "Export only the callbacks: use -fvisibility=hidden or a version script."};
    const char *remedy = remedies[failure->defect.kind];
    return remedy ? remedy : dc_rules[failure->defect.rule].remedy;
}
