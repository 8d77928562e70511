#include "props/engine/replay.h"

#include <err.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "props/engine/runner.h"

static const char usage[] =
    "Usage: bazel run //fuzz:%1$s -- [OPTION...] [FILE|DIRECTORY...]\n"
    "Plays tapes to the property. Given none, plays its corpus.\n\n"
    "  --tape HEX    play this tape\n"
    "  --cases N     play N seeded cases\n"
    "  --seed N      play seeded cases from this seed on\n"
    "  --test        do as the Criterion test does\n"
    "  --shrink      shrink a case that fails, crashes or hangs\n"
    "  --save DIR    write the failing case there, or if none fails, all that were played\n\n"
    "Example: bazel run //fuzz:%1$s -- --shrink crash-1f0c --save fuzz/corpus/%1$s\n";

typedef struct {
    dc_tape_list tapes;
    bool given_tapes, seeded, test, shrink;
    char *save_to;
} replay_options;

/* `bazel run` starts a program among its data files, and says where the user was. */
static char *users_path(const char *path)
{
    const char *base = path[0] == '/' ? NULL : getenv("BUILD_WORKING_DIRECTORY");
    char *whole;
    if (asprintf(&whole, "%s%s%s", base ? base : "", base ? "/" : "", path) < 0)
        err(2, "%s", path);
    return whole;
}

static void take_option(int option, dc_runner *runner, replay_options *options)
{
    switch (option) {
    case 't':
        options->given_tapes = true;
        if (!dc_tapes_add_hex(&options->tapes, optarg))
            exit(2);
        break;
    case 'c':
        options->seeded = true;
        runner->cases = dc_runner_number("--cases", optarg);
        break;
    case 's':
        options->seeded = true;
        runner->seed = dc_runner_number("--seed", optarg);
        break;
    case 'T':
        options->test = true;
        break;
    case 'k':
        options->shrink = true;
        break;
    case 'o':
        free(options->save_to);
        options->save_to = users_path(optarg);
        break;
    default:
        fprintf(option == 'h' ? stdout : stderr, usage, runner->property->name);
        exit(option == 'h' ? 0 : 2);
    }
}

static replay_options read_options(dc_runner *runner, int argc, char **argv)
{
    static const struct option known[] = {
        {"tape", required_argument, NULL, 't'}, {"cases", required_argument, NULL, 'c'},
        {"seed", required_argument, NULL, 's'}, {"test", no_argument, NULL, 'T'},
        {"shrink", no_argument, NULL, 'k'},     {"save", required_argument, NULL, 'o'},
        {"help", no_argument, NULL, 'h'},       {0}};
    replay_options options = {0};
    for (int option; (option = getopt_long(argc, argv, "h", known, NULL)) != -1;)
        take_option(option, runner, &options);
    for (int i = optind; i < argc; i++) {
        char *path = users_path(argv[i]);
        options.given_tapes = true;
        if (!dc_tapes_load(&options.tapes, path))
            exit(2);
        free(path);
    }
    return options;
}

static bool play(dc_runner *runner, const replay_options *options)
{
    const char *name = runner->property->name;
    uint64_t count = options->tapes.count + (options->seeded ? runner->cases : 0);
    bool held;
    if (options->test) {
        count = runner->corpus.count + 1 + runner->cases;
        held = dc_run_test(runner);
    } else if (options->given_tapes || options->seeded) {
        if (count == 0)
            errx(2, "there is no case to play");
        held = dc_run_tapes(runner, &options->tapes) && (!options->seeded || dc_run_seeds(runner));
    } else {
        if (runner->corpus.count == 0)
            errx(2,
                 "the corpus is empty. Start one: bazel run //fuzz:%1$s -- --cases 4 --save "
                 "fuzz/corpus/%1$s",
                 name);
        count = runner->corpus.count + 1;
        held = dc_run_corpus(runner);
    }
    if (held)
        printf("%s: held in %" PRIu64 " case%s\n", name, count, count == 1 ? "" : "s");
    return held;
}

int dc_replay_main(const dc_property_info *property, int argc, char **argv)
{
    dc_runner runner = dc_runner_open(property);
    replay_options options = read_options(&runner, argc, argv);
    runner.finds_leaks = true;
    runner.save_to = options.save_to;
    if (!options.shrink)
        runner.shrink_budget = 0;
    bool held = play(&runner, &options);
    dc_tapes_free(&options.tapes);
    free(options.save_to);
    dc_runner_close(&runner);
    return held ? 0 : 1;
}
