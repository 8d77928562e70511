/* A prediction as a table. It reads the JSON document, so the two cannot disagree. */
#include <string.h>

#include "src/base/text/escape.h"
#include "src/command/assign/predict.h"

static void print_cell(FILE *stream, const json_t *rank, const char *key, int width)
{
    const json_t *value = json_object_get(rank, key), *tile = json_object_get(rank, "tile");
    bool stops = !strcmp(dc_text_at(rank, "outcome"), "stops");
    char text[48];
    if (!json_is_integer(value))
        snprintf(text, sizeof text, "%s", stops || !strcmp(key, "local_rank") ? "-" : "?");
    else
        snprintf(text, sizeof text, !strcmp(key, "gpu") && json_is_integer(tile) ? "%d.%d" : "%d",
                 (int)json_integer_value(value), (int)json_integer_value(tile));
    fprintf(stream, "%*s  ", width, text);
}

void dc_prediction_print(const dc_verdict *verdict, FILE *stream)
{
    const char *kokkos, *policy, *vendor;
    int gpus;
    json_t *ranks, *rank, *line;
    json_unpack(verdict->document, "{s:s, s:s, s:s, s:i, s:o}", "kokkos", &kokkos, "policy",
                &policy, "vendor", &vendor, "gpus", &gpus, "ranks", &ranks);
    bool by_kokkos = !strcmp(policy, dc_policy_names[DC_POLICY_KOKKOS]);
    fprintf(stream, "%s %s on a node with %d %s GPU%s\n\n", by_kokkos ? "Kokkos" : "Policy",
            by_kokkos ? kokkos : policy, gpus, vendor, gpus == 1 ? "" : "s");
    fprintf(stream, "%slocal rank  ordinal   GPU  because%s\n", dc_styled(stream, DC_BOLD),
            dc_styled(stream, DC_PLAIN));
    size_t i, j;
    json_array_foreach (ranks, i, rank) {
        print_cell(stream, rank, "local_rank", 10);
        print_cell(stream, rank, "ordinal", 7);
        print_cell(stream, rank, "gpu", 4);
        json_array_foreach (json_object_get(rank, "because"), j, line) {
            fprintf(stream, "%*s", j ? 27 : 0, "");
            dc_escape_print(stream, DC_FOR_TERMINAL, json_string_value(line));
            fputc('\n', stream);
        }
    }
    fputc('\n', stream);
}
