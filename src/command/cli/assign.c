#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "ref/placement/other_settings.h"
#include "src/base/system/cpus.h"
#include "src/base/text/escape.h"
#include "src/command/cli/node_options.h"

enum {
    POLICY = 0x100,
    RANKS,
    LAUNCHER,
    ENV_FILE,
    PID
};

typedef struct {
    dc_prediction job;
    dc_node_choice node;
    dc_environment *environments;
    const char *json_path;
    dc_leniency leniency;
} options;

static const dc_launcher *read_launcher(const char *text)
{
    const char *names[DC_LAUNCHER_LIMIT];
    for (size_t i = 0; i < DC_LAUNCHER_LIMIT; i++)
        names[i] = dc_launchers[i].name;
    return &dc_launchers[dc_read_choice("--launcher", text, names, DC_LAUNCHER_LIMIT)];
}

static dc_environment *add_environment(options *chosen)
{
    size_t count = chosen->job.environment_count++;
    if (count == DC_PLAYED_MAX)
        dc_refuse("--env-file may be given at most %d times", DC_PLAYED_MAX);
    chosen->environments = reallocarray(chosen->environments, count + 1, sizeof(dc_environment));
    if (!chosen->environments)
        dc_refuse("there is no memory for %zu environments", count + 1);
    return memset(&chosen->environments[count], 0, sizeof(dc_environment));
}

static void read_environment(const char *path, options *chosen)
{
    if (!dc_environment_load(path, add_environment(chosen)))
        exit(DC_EXIT_USAGE);
}

/* A program may choose its device by words of its own, so the user must know which ones count. */
static json_t *name_passed_over(const char *const *words, dc_release release)
{
    json_t *passed = json_array();
    char text[400] = "";
    for (; words && *words; words++) {
        if (dc_process_flag_selects_gpu(*words) || dc_other_settings_claim(release, *words))
            continue;
        json_array_append_new(passed, dc_json_text(*words));
        DC_APPEND_TO(text, " %s", dc_shown(*words).text);
    }
    if (*text)
        dc_say("passed over, as Kokkos chooses no device by them:%s", text);
    return passed;
}

static _Noreturn void refuse_stray(const char *word)
{
    dc_refuse("'%s' is no option; the program's own flags go after --", dc_shown(word).text);
}

static error_t parse(int key, char *value, struct argp_state *state)
{
    options *chosen = state->input;
    dc_prediction *job = &chosen->job;
    if (key == ARGP_KEY_INIT) {
        state->child_inputs[0] = &chosen->node;
        state->child_inputs[1] = &job->chooser.release;
        state->child_inputs[2] = &chosen->json_path;
        state->child_inputs[3] = &chosen->leniency;
    } else if (key == POLICY) {
        job->chooser.policy = (dc_policy)dc_read_choice("--policy", value, dc_policy_names,
                                                        DC_COUNT(dc_policy_names));
    } else if (key == RANKS) {
        job->played = (uint32_t)dc_read_integer("--ranks", value, 1, DC_PLAYED_MAX);
    } else if (key == LAUNCHER) {
        job->launcher = read_launcher(value);
    } else if (key == PID) {
        job->first_pid = (uint32_t)dc_read_integer("--pid", value, 1, INT32_MAX);
    } else if (key == ARGP_KEY_ARG && state->quoted) {
        job->flags = (const char *const *)&state->argv[state->next - 1];
        state->next = state->argc;
    } else if (key == ENV_FILE || (key == ARGP_KEY_ARG && job->environment_count > 0)) {
        read_environment(value, chosen); /* --env-file rank*.env */
    } else if (key == ARGP_KEY_ARG) {
        refuse_stray(value);
    } else {
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"policy", POLICY, "NAME", 0, "Who chooses: kokkos (the default), guard or nearest", 0},
            {"ranks", RANKS, "N", 0, "Play local ranks 0 to N-1", 0},
            {"launcher", LAUNCHER, "NAME", 0,
             "Play the ranks as this launcher would, such as openmpi, slurm, pals or flux", 0},
            {"env-file", ENV_FILE, "FILE...", 0,
             "Read a saved environment instead of this one; several are a rank each", 0},
            {"pid", PID, "N", 0, "The first rank's process id, which seeds Kokkos's random mapping",
             0},
            {0}},
    .parser = parse,
    .args_doc = "[-- FLAGS...]",
    .doc = "Predict which GPU each rank gets, and say why. Needs no GPU.\v"
           "Examples:\n"
           "  devcheck assign --gpus 4 --ranks 4 --kokkos 4.6\n"
           "  devcheck assign --gpus 4 --env-file job.env -- --kokkos-device-id=1\n"
           "  devcheck assign --topology node.xml --ranks 8 --policy nearest",
    .children = (const struct argp_child[]){{.argp = &dc_node_options},
                                            {.argp = &dc_release_option},
                                            {.argp = &dc_json_option},
                                            {.argp = &dc_leniency_options},
                                            {0}}};

static void check_ranks(const options *chosen)
{
    const dc_prediction *job = &chosen->job;
    if (job->launcher && !job->played)
        dc_refuse("--launcher needs --ranks");
    if (job->played && job->environment_count > 1)
        dc_refuse("--ranks plays one environment; several files are already a rank each");
    size_t ranks = job->played ? job->played : job->environment_count;
    if (chosen->node.cpus_count > 1 && (job->played || ranks > 1) &&
        chosen->node.cpus_count != ranks)
        dc_refuse("--cpus has %zu lists for %zu ranks", chosen->node.cpus_count, ranks);
}

dc_exit dc_command_assign(int argc, char **argv)
{
    static options chosen;
    dc_prediction *job = &chosen.job;
    job->chooser.policy = DC_POLICY_KOKKOS;
    job->first_pid = (uint32_t)getpid();
    for (int i = 1; i < argc && strcmp(argv[i], "--"); i++)
        if (!strncmp(argv[i], "--kokkos-", strlen("--kokkos-")))
            refuse_stray(argv[i]);
    argp_parse(&parser, argc, argv, ARGP_IN_ORDER, NULL, &chosen);
    check_ranks(&chosen);

    bool is_this_process = !job->played && job->environment_count == 0 &&
                           chosen.node.gpus == DC_NONE && !chosen.node.topology;
    if (job->environment_count == 0)
        dc_copy_environment(&chosen.node, add_environment(&chosen));
    job->environments = chosen.environments;
    job->chooser.node = dc_open_node(&chosen.node, job->environments, job->chooser.policy, true);
    job->chooser.oversubscribe = chosen.node.oversubscribe;
    if (is_this_process && chosen.node.cpus_count == 0 && !chosen.node.blocks)
        *dc_add_cpus(&chosen.node) = dc_cpus_of_thread(0);
    job->cpus = chosen.node.cpus;
    job->cpus_count = chosen.node.cpus_count;
    job->blocks = chosen.node.blocks || job->chooser.policy == DC_POLICY_NEAREST;

    dc_verdict verdict = dc_verdict_new(&chosen.leniency);
    dc_exit status = dc_predict(job, &verdict);
    json_object_set_new(verdict.document, "passed_over",
                        name_passed_over(job->flags, job->chooser.release));
    bool saved = dc_json_save(verdict.document, chosen.json_path);
    dc_prediction_print(&verdict, dc_text_stream(chosen.json_path));
    dc_verdict_print(&verdict, dc_text_stream(chosen.json_path));
    dc_verdict_free(&verdict);
    return saved ? status : DC_EXIT_USAGE;
}
