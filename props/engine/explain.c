#include "props/engine/explain.h"

#include <inttypes.h>
#include <string.h>
#include <sys/wait.h>

#define LONGEST_SPELT_TAPE 512
#define MOST_DRAWS_SHOWN 200

/* From .bazelrc. What fails under the sanitizers may fail only there. */
#ifdef DC_UNDER_ASAN
#define CONFIG_OPTION "--config=asan-replay "
#else
#define CONFIG_OPTION ""
#endif

void dc_explain_outcome(FILE *out, const char *property, dc_outcome outcome)
{
    dc_case_result result = outcome.result;
    if (outcome.ending == DC_FAILED)
        fprintf(out, "%s: failed at %s:%d: %s\n", property, result.file, result.line,
                result.condition);
    else if (outcome.ending == DC_HUNG)
        fprintf(out, "%s: hung\n", property);
    else if (WIFSIGNALED(outcome.wait_status))
        fprintf(out, "%s: crashed: %s\n", property, strsignal(WTERMSIG(outcome.wait_status)));
    else
        fprintf(out, "%s: crashed: exit status %d\n", property, WEXITSTATUS(outcome.wait_status));
}

static void print_text(FILE *out, const char *name, const uint8_t *text, size_t size)
{
    fprintf(out, "    %s = \"", name);
    for (size_t i = 0; i < size; i++) {
        if (text[i] == '"' || text[i] == '\\')
            fprintf(out, "\\%c", text[i]);
        else
            fprintf(out, text[i] >= ' ' && text[i] <= '~' ? "%c" : "\\x%02x", text[i]);
    }
    fputs("\"\n", out);
}

void dc_explain_draws(FILE *out, const dc_case *c)
{
    dc_tape tape = dc_case_tape(c);
    size_t words = (tape.size - tape.text_size) / DC_WORD_SIZE, shown = 0;
    fprintf(out, "  of %zu draws, all are 0 but:\n", words + !!dc_case_draw_name(c, words));
    for (size_t i = 0; i < words; i++) {
        uint32_t word = dc_word_read(tape.bytes + i * DC_WORD_SIZE);
        if (word == 0 || ++shown > MOST_DRAWS_SHOWN)
            continue;
        fprintf(out, "    %s = %" PRIu32, dc_case_draw_name(c, i), word);
        fprintf(out, word > 255 ? " (0x%" PRIx32 ")\n" : "\n", word);
    }
    if (shown > MOST_DRAWS_SHOWN)
        fprintf(out, "    and %zu more\n", shown - MOST_DRAWS_SHOWN);
    if (dc_case_draw_name(c, words))
        print_text(out, dc_case_draw_name(c, words), tape.bytes + words * DC_WORD_SIZE,
                   tape.text_size);
    else if (shown == 0)
        fputs("    (none)\n", out);
}

void dc_explain_replay(FILE *out, const char *property, const dc_case *c, const char *otherwise)
{
    dc_tape tape = c ? dc_case_tape(c) : (dc_tape){0};
    while (tape.text_size == 0 && tape.size > 0 && tape.bytes[tape.size - 1] == 0)
        tape.size--;
    fprintf(out, "  replay: bazel run %s//fuzz:%s -- ", CONFIG_OPTION, property);
    if (!c || tape.size > LONGEST_SPELT_TAPE) {
        fprintf(out, "%s\n", otherwise);
        return;
    }
    fputs("--tape=", out);
    for (size_t i = 0; i < tape.size; i++)
        fprintf(out, "%02x", tape.bytes[i]);
    fputc('\n', out);
}
