#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "ref/launcher.h"
#include "src/base/text/escape.h"
#include "src/command/cli/command.h"
#include "src/command/cli/rank_file.h"
#include "src/command/probe/query.h"
#include "src/command/probe/view.h"

enum {
    BACKEND = 0x100
};

typedef struct {
    const char *json_path;
    const dc_runtime *backend;
    dc_release release;
    dc_query query;
} options;

static const dc_runtime *read_backend(const char *text)
{
    const char *names[DC_RUNTIMES_MAX];
    for (size_t i = 0; i < dc_runtime_count; i++)
        names[i] = dc_runtimes[i].name;
    return &dc_runtimes[dc_read_choice("--backend", text, names, dc_runtime_count)];
}

static error_t parse(int key, char *value, struct argp_state *state)
{
    options *chosen = state->input;
    if (key == ARGP_KEY_INIT) {
        state->child_inputs[0] = &chosen->json_path;
        state->child_inputs[1] = &chosen->release;
    } else if (key == BACKEND) {
        chosen->backend = read_backend(value);
    } else if (key == ARGP_KEY_END && chosen->backend && chosen->query == DC_QUERY_COUNT) {
        dc_refuse("--backend needs a word, such as device_id");
    } else if (key == ARGP_KEY_ARG && chosen->query == DC_QUERY_COUNT) {
        chosen->query =
            (dc_query)dc_read_choice("the query word", value, dc_query_words, DC_QUERY_COUNT);
    } else if (key == ARGP_KEY_ARG) {
        dc_refuse("probe takes one word and Kokkos's flags; '%s' is neither", dc_shown(value).text);
    } else {
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"backend", BACKEND, "NAME", 0,
             "Answer for a Kokkos built for cuda, hip, sycl, openmp (target) or openacc", 0},
            {0}},
    .parser = parse,
    .args_doc = "[device_id|num_devices|num_threads|max_threads] [--kokkos-FLAG...]",
    .doc = "Print this process's host, ranks, CPUs, masks and GPUs on one line, creating no GPU "
           "context. With a word, print the one integer that a Kokkos program started here with "
           "these flags would get; device_id and num_devices are -1 where there is no GPU.\v"
           "In a job of several ranks, each writes its JSON to FILE.RANK.\n\n"
           "Examples:\n"
           "  mpirun -n 4 devcheck probe\n"
           "  devcheck probe device_id --kokkos-device-id=1",
    .children =
        (const struct argp_child[]){{.argp = &dc_json_option}, {.argp = &dc_release_option}, {0}}};

/* Moves Kokkos's flags out of argv, as Kokkos::initialize() does, so that they need no "--". */
static void take_flags(int *argc, char **argv, const char **flags)
{
    int kept = 1;
    for (int i = 1; i < *argc; i++) {
        if (!strncmp(argv[i], "--kokkos-", strlen("--kokkos-")))
            *flags++ = argv[i];
        else
            argv[kept++] = argv[i];
    }
    *argc = kept;
}

static dc_exit probe(const options *chosen, const dc_process *process)
{
    bool as_text = dc_text_stream(chosen->json_path) == stdout;
    json_t *document;
    if (chosen->query == DC_QUERY_COUNT) {
        document = dc_view_take(process);
        if (as_text)
            dc_view_print(document, stdout);
    } else {
        int32_t answer = 0;
        dc_exit status =
            dc_query_answer(chosen->query, chosen->release, chosen->backend, process, &answer);
        if (status != DC_EXIT_CLEAN)
            return status;
        document = json_pack("{s:i, s:i}", "format", 1, dc_query_words[chosen->query], answer);
        if (as_text)
            printf("%d\n", answer);
    }
    dc_ranks ranks = dc_launcher_ranks(process);
    bool saved = !chosen->json_path || dc_save_for_rank(document, chosen->json_path, &ranks);
    json_decref(document);
    return saved ? DC_EXIT_CLEAN : DC_EXIT_USAGE;
}

/* A runtime that calls setenv() as it starts, as oneAPI 2026 does, may free the array of `environ`.
 */
static const char **copy_environment(void)
{
    size_t count = 0;
    while (environ[count])
        count++;
    const char **copy = calloc(count + 1, sizeof *copy);
    return copy ? memcpy(copy, environ, count * sizeof *copy) : NULL;
}

dc_exit dc_command_probe(int argc, char **argv)
{
    /* The line leaves in one write, so that it does not mix with another rank's. */
    static char buffer[1 << 16];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);

    setenv("DEVCHECK_WITNESS", "off", 1); /* under `run`, this process is no part of the job */
    const char **flags = calloc((size_t)argc, sizeof *flags), **environment = copy_environment();
    if (!flags || !environment)
        dc_refuse("out of memory");
    take_flags(&argc, argv, flags);
    options chosen = {.query = DC_QUERY_COUNT};
    argp_parse(&parser, argc, argv, 0, NULL, &chosen);
    dc_exit status = probe(&chosen, &(dc_process){environment, flags, (uint32_t)getpid()});
    free(flags);
    free(environment);
    return status;
}
