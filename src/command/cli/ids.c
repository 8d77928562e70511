/* `devcheck decode`, and `devcheck encode`, which is its reverse and takes the same options. */
#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "src/base/text/escape.h"
#include "src/command/cli/command.h"
#include "src/command/decode/explain.h"

enum {
    FENCE = 0x100
};

typedef struct {
    dc_explainer explainer;
    const char *json_path;
    char **operands;
    int operand_count;
} options;

static error_t parse(int key, char *value, struct argp_state *state)
{
    options *chosen = state->input;
    (void)value;
    if (key == ARGP_KEY_INIT) {
        state->child_inputs[0] = &chosen->explainer.release;
        state->child_inputs[1] = &chosen->json_path;
    } else if (key == FENCE) {
        chosen->explainer.is_fence = true;
    } else if (key == ARGP_KEY_ARGS) {
        chosen->operands = state->argv + state->next;
        chosen->operand_count = state->argc - state->next;
    } else {
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static options read_options(int argc, char **argv, const char *operands, const char *doc)
{
    static const struct argp_option own[] = {
        {"fence", FENCE, NULL, 0, "The id is a fence's, not a kernel's", 0}, {0}};
    static const struct argp_child shared[] = {
        {.argp = &dc_release_option}, {.argp = &dc_json_option}, {0}};
    options chosen = {0};
    dc_refuse_negative_operands(argc, argv);
    argp_parse(&(struct argp){own, parse, operands, doc, shared, NULL, NULL}, argc, argv, 0, NULL,
               &chosen);
    return chosen;
}

static bool open_outputs(options *chosen)
{
    chosen->explainer.text = dc_text_stream(chosen->json_path) == stdout ? stdout : NULL;
    return !chosen->json_path ||
           (chosen->explainer.json = dc_output_open_in_place(chosen->json_path));
}

static dc_exit close_outputs(const options *chosen)
{
    bool saved = !chosen->json_path || dc_output_close(chosen->explainer.json, chosen->json_path);
    return saved ? DC_EXIT_CLEAN : DC_EXIT_USAGE;
}

static uint32_t read_id(const char *text)
{
    return (uint32_t)dc_read_integer("an id, decimal or after 0x hexadecimal,", text, 0,
                                     UINT32_MAX);
}

/* printf's %08x writes ids so, and most of those pass for decimal. */
static void warn_if_bare_hexadecimal(const char *text)
{
    if (text[0] == '0' && strlen(text) == 8 && strspn(text, "0123456789") == 8)
        dc_say("%s is read as decimal; for hexadecimal, write 0x%s", text, text);
}

static void annotate_input(const dc_explainer *explainer)
{
    struct stat input;
    if (isatty(STDIN_FILENO))
        dc_say("no id was given, so this reads a log from the terminal; end it with Ctrl-D");
    if (fstat(STDIN_FILENO, &input) != 0 || !S_ISREG(input.st_mode))
        setvbuf(stdout, NULL, _IOLBF, 0); /* the log may be a running program's */
    if (!dc_explain_log(explainer, stdin))
        dc_refuse("cannot read standard input: %s", strerror(errno));
}

dc_exit dc_command_decode(int argc, char **argv)
{
    options chosen = read_options(
        argc, argv, "[ID...]",
        "Explain Kokkos device ids, decimal or hexadecimal. With no ID, copy a log from standard "
        "input and annotate the ids in it.\v"
        "Examples:\n  devcheck decode 0x02060001 33554433\n  ./app | devcheck decode");
    for (int i = 0; i < chosen.operand_count; i++) {
        read_id(chosen.operands[i]); /* a bad one is refused before anything is written */
        warn_if_bare_hexadecimal(chosen.operands[i]);
    }
    if (!open_outputs(&chosen))
        return DC_EXIT_USAGE;
    for (int i = 0; i < chosen.operand_count; i++)
        dc_explain_id(&chosen.explainer, read_id(chosen.operands[i]));
    if (chosen.operand_count == 0)
        annotate_input(&chosen.explainer);
    return close_outputs(&chosen);
}

static uint32_t read_type(const char *text, dc_release release)
{
    if (isdigit((unsigned char)*text))
        return (uint32_t)dc_read_integer("TYPE", text, 0, DC_TYPE_MAX);
    const char *names[DC_TYPE_LIMIT];
    for (uint32_t type = 0; type < DC_TYPE_LIMIT; type++)
        names[type] = dc_devid_type_name(type);
    size_t type = dc_read_choice("TYPE", text, names, DC_TYPE_LIMIT);
    if (type >= release.series->type_count && release.series->dialect != DC_DIALECT_ZERO)
        dc_refuse("Kokkos %s has no %s backend", dc_release_spell(release.version).text,
                  names[type]);
    return (uint32_t)type;
}

dc_exit dc_command_encode(int argc, char **argv)
{
    options chosen = read_options(
        argc, argv, "TYPE DEVICE INSTANCE",
        "Print the id that a Kokkos release sends. TYPE is a backend's name or code. With --fence, "
        "instance 0 is the global fence.\vExample:\n  devcheck encode Cuda 3 1");
    if (chosen.operand_count != 3)
        dc_refuse("encode takes TYPE DEVICE INSTANCE, such as Cuda 3 1, not %d operand%s",
                  chosen.operand_count, chosen.operand_count == 1 ? "" : "s");
    dc_release release = chosen.explainer.release;
    dc_devid id = {.type = read_type(chosen.operands[0], release)};
    id.device = (uint32_t)dc_read_integer("DEVICE", chosen.operands[1], 0, DC_DEVICE_MAX);
    id.instance = (uint32_t)dc_read_integer("INSTANCE", chosen.operands[2], 0, DC_INSTANCE_MAX);
    dc_devid_kind kind = !chosen.explainer.is_fence ? DC_KIND_KERNEL
                         : id.instance == 0         ? DC_KIND_GLOBAL_FENCE
                                                    : DC_KIND_INSTANCE_FENCE;
    uint32_t word;
    if (!dc_devid_encode(release.series->dialect, kind, id, &word))
        dc_refuse("type %u does not fit Kokkos %s's id", id.type,
                  dc_release_spell(release.version).text);
    if (dc_devid_decode(release.series->dialect, word, kind != DC_KIND_KERNEL).id.device !=
        id.device)
        dc_say("Kokkos %s leaves the device out of this id",
               dc_release_spell(release.version).text);

    if (!open_outputs(&chosen))
        return DC_EXIT_USAGE;
    if (chosen.explainer.text)
        printf("0x%08x\n", word);
    chosen.explainer.text = NULL;
    dc_explain_id(&chosen.explainer, word);
    return close_outputs(&chosen);
}
