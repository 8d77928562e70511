#include "gpu_tests/driver/tour.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "gpu_tests/driver/fence_sites.h"
#include "gpu_tests/driver/files.h"
#include "gpu_tests/driver/tour_report.h"
#include "gpu_tests/tour/known_file.h"
#include "src/base/text/escape.h"
#include "src/command/cli/command.h"

#define KNOWN_DIRECTORY "../../../share/devcheck/gpu_tests/tour/known"

/* The release of a list named like "cuda-4.7.99.txt", if it is that backend's; otherwise 0. */
static uint32_t release_of_list(const char *name, const char *backend)
{
    unsigned major, minor, patch;
    size_t length = strlen(backend);
    bool is_named_so = !strncasecmp(name, backend, length) &&
                       sscanf(name + length, "-%1u.%2u.%2u.txt", &major, &minor, &patch) == 3;
    return is_named_so ? DC_VERSION(major, minor, patch) : 0;
}

/* Of two that are equally near, the later wins, so that the order of a directory does not. */
static bool is_nearer(long release, long other, long version)
{
    long distance = labs(release - version), other_distance = labs(other - version);
    return distance < other_distance || (distance == other_distance && release > other);
}

/* The release's own list, or else that of the nearest release, or else an empty one. */
static const char *choose_list(FILE *out, const char *backend, uint32_t version)
{
    static char path[2 * PATH_MAX] = "/dev/null";
    char *directory = need_file(KNOWN_DIRECTORY);
    long nearest = 0;
    DIR *lists = opendir(directory);
    for (const struct dirent *list; lists && (list = readdir(lists));) {
        long release = release_of_list(list->d_name, backend);
        if (release && (!nearest || is_nearer(release, nearest, version))) {
            nearest = release;
            snprintf(path, sizeof path, "%s/%s", directory, list->d_name);
        }
    }
    if (lists)
        closedir(lists);
    free(directory);
    if (nearest != version)
        fprintf(out, "There is no list of known defects for this release%s%s. --known names one.\n",
                nearest ? ", so the tour uses that of " : "",
                nearest ? dc_release_spell((uint32_t)nearest).text : "");
    return path;
}

/* The backend is "" where the program could not even be loaded. */
static const char *advise_simulation(const char *backend)
{
    if (!*backend)
        return "; for a Cuda or HIP build, try --simulate cuda:4 or hip:4";
    if (!strcmp(backend, "Cuda"))
        return "; try --simulate cuda:4";
    return strcmp(backend, "HIP") ? "" : "; try --simulate hip:4";
}

/* Exits if the program cannot run here. */
static json_t *describe(const char *program)
{
    if (!program) {
        puts("gpu_tests: the tour was skipped: build with KOKKOS_ROOT set to a Cuda or HIP build "
             "of Kokkos 4.0 or later, or give --kokkos");
        exit(DC_EXIT_UNCHECKED);
    }
    child answer = child_run(NULL, LIST(program, "--describe"));
    json_t *build = json_incref(child_record(&answer, "build"));
    if (!build && answer.status != 127 && answer.status != DC_EXIT_UNCHECKED)
        dc_refuse("'%s' is no tour_kokkos", dc_shown(program).text);
    if (number_at(build, "devices") == 0) {
        if (!build)
            tally_explain(&answer);
        printf("gpu_tests: this Kokkos has no GPU, so nothing was tested%s\n",
               advise_simulation(text_at(build, "backend")));
        exit(DC_EXIT_UNCHECKED);
    }
    child_free(&answer);
    return build;
}

void tour_become_fuzzer(const tour_options *chosen, const char *const *words)
{
    json_t *build = describe(chosen->program);
    const char *known = chosen->known ? chosen->known
                                      : choose_list(stdout, text_at(build, "backend"),
                                                    (uint32_t)number_at(build, "version"));
    (void)known_file_read(known); /* a fuzzing engine would hide the complaint */
    setenv(KNOWN_VARIABLE, known, 1);
    fflush(stdout);
    execvp(words[0], (char *const *)words);
    dc_refuse("cannot run '%s': %s", dc_shown(words[0]).text, strerror(errno));
}

/* The fence sites of the backend, and how many of them the tour reached. */
static void report_fences(FILE *out, json_t *document, const tour_results *results,
                          const char *directory, bool is_source)
{
    const char *backend = dc_devid_type_name(results->type), *label;
    json_t *sites = directory ? fence_sites_find(directory, backend) : json_object();
    json_t *missed = json_array(), *unused;
    json_object_foreach (sites, label, unused)
        if (!json_object_get(results->fences, label))
            json_array_append_new(missed, json_string(label));
    size_t count = json_object_size(sites), reached = count - json_array_size(missed);
    if (count == 0)
        fprintf(out, "\nThe %s backend's fence sites were not counted; give --kokkos-source.\n",
                backend);
    else
        fprintf(out, "\n%zu of the %zu fence sites in the %s backend's %s were reached.\n", reached,
                count, backend, is_source ? "source" : "installed headers");
    for (size_t i = 0; i < json_array_size(missed); i++)
        fprintf(out, "  not reached: %s\n",
                dc_shown(json_string_value(json_array_get(missed, i))).text);
    json_object_set_new(document, "fence_sites",
                        json_pack("{s:I, s:o}", "reached", (json_int_t)reached, "missed", missed));
    json_decref(sites);
}

/* Why the trace cannot stand for a whole tour, or NULL. */
static const char *why_unchecked(const tour_results *results, const json_t *report)
{
    if (results->unwitnessed > 0)
        return "no witness saw the instances";
    if (!results->is_whole || !results->ended)
        return "the trace does not hold a whole tour";
    size_t i;
    json_t *entry;
    json_array_foreach (json_object_get(report, "unchecked"), i, entry)
        if (!strcmp(text_at(entry, "rule"), dc_rules[DC_RULE_FOREIGN_MEMORY].id))
            return text_at(entry, "reason");
    return NULL;
}

static const char *node_of(const tour_results *results, const json_t *report)
{
    if (results->type == DC_TYPE_SYCL) /* they may be CPUs */
        return "this node's SYCL devices";
    if (json_is_true(json_object_get(report, "simulated")))
        return "the simulated node";
    return json_is_true(json_object_get(report, "virtual")) ? "virtual GPUs" : "real GPUs";
}

/* `report` is devcheck's own on the run. */
static dc_exit judge(const tour_options *chosen, const tour_results *results, const json_t *report,
                     const char *headers)
{
    FILE *out = dc_text_stream(chosen->json);
    const char *backend = dc_devid_type_name(results->type);
    dc_release_name release = dc_release_spell(results->version);
    fprintf(out, "%sKokkos %s, %s, on %s%s\n", dc_styled(out, DC_BOLD), release.text, backend,
            node_of(results, report), dc_styled(out, DC_PLAIN));
    if (results->type == DC_TYPE_SYCL)
        fputs("SYCL's witness sees no memory, so foreign memory and allocations are not judged.\n",
              out);
    dc_known known = known_file_read(chosen->known ? chosen->known
                                                   : choose_list(out, backend, results->version));
    tour_print_table(out, results, known);
    tour_standing standing = tour_print_standing(out, results, known);

    bool failed = standing.new_findings + standing.gone > 0;
    json_t *document =
        json_pack("{s:i, s:s, s:s, s:s, s:b}", "format", 1, "verdict",
                  failed ? "findings" : "clean", "kokkos", release.text, "backend", backend,
                  "simulated", json_is_true(json_object_get(report, "simulated")));
    tour_add_json(document, results, known);
    if (results->operation_count > 1)
        report_fences(out, document, results, chosen->source ? chosen->source : headers,
                      chosen->source != NULL);
    fprintf(out, "\ngpu_tests: %zu operations, %zu known defects, %zu new findings, %zu gone\n",
            results->operation_count, standing.defects, standing.new_findings, standing.gone);
    bool saved = dc_json_save(document, chosen->json);
    json_decref(document);
    return !saved ? DC_EXIT_USAGE : failed ? DC_EXIT_FOUND : DC_EXIT_CLEAN;
}

static child run_devcheck(const setup *node, const tour_options *chosen, const char *run,
                          const char *report)
{
    command line = {0};
    if (chosen->stored)
        return child_run(NULL, LIST(node->devcheck, "report", "--json", report, "--", run));
    command_add(&line, LIST(node->devcheck, "run", "--trace", "--out", run, "--json", report));
    command_add_node(&line, node);
    command_add(&line, LIST("--", chosen->program, "--tour", chosen->operation));
    return child_run(NULL, line.words);
}

static dc_exit conclude(const tour_options *chosen, const child *ran, const char *run,
                        const json_t *report, const char *headers)
{
    const tour_results *results = report ? tour_results_read(run) : NULL;
    if (!results || ran->status == DC_EXIT_USAGE) {
        tally_explain(ran);
        return ran->status == DC_EXIT_UNCHECKED ? DC_EXIT_UNCHECKED : DC_EXIT_USAGE;
    }
    bool crashed = number_at(report, "status") != 0;
    if (crashed && ran->status != DC_EXIT_UNCHECKED) {
        tally(false, "the tour runs to its end%s%s",
              *results->unfinished.text ? "; its trace stops in " : "", results->unfinished.text);
        tally_explain(ran);
        return DC_EXIT_FOUND;
    }
    const char *why_not = why_unchecked(results, report);
    if (why_not) {
        tally_explain(ran);
        printf("gpu_tests: the tour could not be judged: %s\n", dc_shown(why_not).text);
        return DC_EXIT_UNCHECKED;
    }
    return judge(chosen, results, report, headers);
}

dc_exit tour_run(const setup *node, const tour_options *chosen)
{
    json_t *build = chosen->stored ? NULL : describe(chosen->program);
    char scratch[PATH_MAX], run[PATH_MAX + 16], report_path[PATH_MAX + 16];
    make_temporary_directory(scratch);
    snprintf(run, sizeof run, "%s/run", scratch);
    snprintf(report_path, sizeof report_path, "%s/report.json", scratch);
    const char *directory = chosen->stored ? chosen->stored : chosen->out ? chosen->out : run;

    child ran = run_devcheck(node, chosen, directory, report_path);
    json_t *report = json_load_file(report_path, 0, NULL);
    dc_exit status =
        conclude(chosen, &ran, directory, report, build ? text_at(build, "headers") : NULL);
    remove_directory(scratch);
    json_decref(report);
    json_decref(build);
    child_free(&ran);
    return status;
}
