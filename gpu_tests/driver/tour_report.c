#include "gpu_tests/driver/tour_report.h"

#include <inttypes.h>
#include <string.h>

#include "gpu_tests/tour/known_file.h"
#include "src/base/text/escape.h"
#include "src/base/text/terminal.h"

#define OPERATIONS_NAMED 3

static const char *const place_names[DC_PLACE_COUNT] = {"default instance", "another stream",
                                                        "another device"};

static void print_outcome(FILE *out, dc_style style, const char *outcome)
{
    fprintf(out, "  %s%-8s%s", dc_styled(out, style), outcome, dc_styled(out, DC_PLAIN));
}

static dc_symptoms all_symptoms(const dc_operation_result *result)
{
    dc_symptoms all = 0;
    for (dc_place place = 0; place < DC_PLACE_COUNT; place++)
        all |= result->symptoms[place];
    return all;
}

static char letter_of(dc_symptom symptom)
{
    switch (dc_symptom_table[symptom].rule) {
    case DC_RULE_FOREIGN_MEMORY:
        return 'F';
    case DC_RULE_INSTANCE_IGNORED:
        return 'I';
    case DC_RULE_UNREPORTED_WORK:
        return 'U';
    case DC_RULE_UNPAIRED_EVENT:
        return 'P';
    case DC_RULE_LIMIT:
        return 'E';
    default:
        return 'W';
    }
}

static void print_cell(FILE *out, const dc_visit *visit, dc_symptoms symptoms)
{
    char cell[64] = "";
    if (visit)
        DC_APPEND_TO(cell, "%-3" PRIu32, visit->launches);
    else
        DC_APPEND_TO(cell, "not run");
    for (dc_symptom symptom = 0; symptom < DC_SYMPTOM_COUNT; symptom++)
        if (symptoms & DC_SYMPTOM_BIT(symptom) && !strchr(cell, letter_of(symptom)))
            DC_APPEND_TO(cell, "%c", letter_of(symptom));
    fprintf(out, "%-9s", cell);
}

static void print_row(FILE *out, const tour_results *results, size_t i, dc_known known)
{
    const dc_operation_result *result = &results->operations[i];
    /* A defect of every operation would fill the table and say nothing. */
    dc_symptoms shown = dc_known_new(known, DC_ANY_OPERATION, all_symptoms(result));
    if (dc_known_new(known, result->operation, shown))
        print_outcome(out, DC_RED, "FAILED");
    else
        print_outcome(out, shown ? DC_YELLOW : DC_GREEN, shown ? "known" : "ok");
    for (dc_place place = 0; place < DC_PLACE_COUNT; place++)
        print_cell(out, results->visits[i][place], result->symptoms[place] & shown);
    fprintf(out, "%s\n", dc_shown(result->operation).text);
}

void tour_print_table(FILE *out, const tour_results *results, dc_known known)
{
    fputs("\n          default  another  another\n"
          "          instance stream   device   operation\n",
          out);
    for (size_t i = 0; i < results->count; i++)
        print_row(out, results, i, known);
    fputs("\n  A number counts the call's launches. F foreign-memory, I instance-ignored,\n"
          "  U unreported-work, P unpaired-event, W a wrong id, E an exception.\n\n",
          out);
}

static const char *only_operation(const tour_results *results)
{
    const char *first = results->operations[0].operation;
    return strcmp(first, DC_TOUR_BETWEEN) ? first : results->operations[1].operation;
}

static dc_known_standing standing_of(const dc_known_defect *row, const tour_results *results)
{
    dc_known_standing standing = dc_known_look_for(row, results->operations, results->count);
    /* A tour of one operation speaks of that one alone. */
    if (results->operation_count == 1 && strcmp(row->operation, only_operation(results)))
        standing.gone = standing.untried = 0;
    return standing;
}

static bool is_first_row_of_defect(dc_known known, size_t row)
{
    for (size_t earlier = 0; earlier < row; earlier++)
        if (!strcmp(known.rows[earlier].defect, known.rows[row].defect))
            return false;
    return true;
}

/* Returns whether it was found. */
static bool print_defect(FILE *out, const tour_results *results, dc_known known, const char *defect)
{
    char names[1024] = "";
    size_t found = 0;
    bool is_untried = false;
    for (const dc_known_defect *row = known.rows; row < known.rows + known.count; row++) {
        if (strcmp(row->defect, defect))
            continue;
        dc_known_standing standing = standing_of(row, results);
        is_untried |= standing.untried != 0;
        if (standing.found && found++ < OPERATIONS_NAMED)
            DC_APPEND_TO(names, "%s%s", *names ? "; " : "",
                         strcmp(row->operation, DC_ANY_OPERATION) ? row->operation
                                                                  : "any operation");
    }
    if (found > OPERATIONS_NAMED)
        DC_APPEND_TO(names, "; and %zu more", found - OPERATIONS_NAMED);
    if (found || is_untried) {
        print_outcome(out, DC_YELLOW, found ? "known" : "not run");
        fprintf(out, "%s: %s\n", dc_shown(defect).text,
                found ? dc_shown(names).text : "this tour did not go where it shows");
    }
    return found > 0;
}

static void print_evidence(FILE *out, const dc_visit *visit, dc_symptom symptom)
{
    const dc_tour_evidence *evidence = &visit->evidence[symptom];
    print_outcome(out, DC_RED, "NEW");
    fprintf(out, "%s: %s\n          ", dc_shown(visit->operation.text).text,
            dc_symptom_table[symptom].name);
    if (visit->witnessed)
        fprintf(out, "given device %" PRIu32 ", stream %" PRIu64 " (%s)", visit->given.ordinal,
                visit->given.stream, place_names[visit->place]);
    if (evidence->has_work)
        fprintf(out, "; seen on device %" PRIu32 ", stream %" PRIu64, evidence->work.ordinal,
                evidence->work.stream);
    if (*evidence->label.text)
        fprintf(out, "\n          %s \"%s\"",
                symptom == DC_SYMPTOM_EXCEPTION ? "saying" : "in or after",
                dc_shown(evidence->label.text).text);
    fputc('\n', out);
}

/* At the farthest place, where most shows. */
static const dc_visit *visit_with(const tour_results *results, size_t i, dc_symptom symptom)
{
    const dc_visit *found = NULL;
    for (dc_place place = 0; place < DC_PLACE_COUNT; place++)
        if (results->operations[i].symptoms[place] & DC_SYMPTOM_BIT(symptom))
            found = results->visits[i][place];
    return found;
}

static dc_symptoms new_symptoms(const dc_operation_result *result, dc_known known)
{
    return dc_known_new(known, result->operation, all_symptoms(result));
}

static size_t print_new(FILE *out, const tour_results *results, dc_known known)
{
    size_t count = 0;
    for (size_t i = 0; i < results->count; i++) {
        dc_symptoms unknown = new_symptoms(&results->operations[i], known);
        for (dc_symptom symptom = 0; symptom < DC_SYMPTOM_COUNT; symptom++) {
            if (unknown & DC_SYMPTOM_BIT(symptom)) {
                print_evidence(out, visit_with(results, i, symptom), symptom);
                count++;
            }
        }
    }
    return count;
}

static size_t print_gone(FILE *out, const tour_results *results, dc_known known)
{
    size_t count = 0;
    for (const dc_known_defect *row = known.rows; row < known.rows + known.count; row++) {
        dc_symptoms gone = standing_of(row, results).gone;
        if (!gone)
            continue;
        print_outcome(out, DC_RED, "GONE");
        fprintf(out, "%s  %s  %s\n", dc_shown(row->defect).text, known_file_spell(gone).text,
                dc_shown(row->operation).text);
        count += (size_t)__builtin_popcount(gone);
    }
    if (count)
        fputs("\nTake what has gone off the list of known defects.\n", out);
    return count;
}

static void print_rows_to_add(FILE *out, const tour_results *results, dc_known known)
{
    fputs("\nTo accept what is new, name its causes and add it to the list of known defects:\n\n",
          out);
    for (size_t i = 0; i < results->count; i++) {
        const dc_operation_result *result = &results->operations[i];
        dc_symptoms unknown = new_symptoms(result, known);
        if (unknown)
            fprintf(out, "unnamed  %s  %s\n", known_file_spell(unknown).text,
                    dc_shown(result->operation).text);
    }
}

tour_standing tour_print_standing(FILE *out, const tour_results *results, dc_known known)
{
    tour_standing standing = {0};
    for (size_t row = 0; row < known.count; row++)
        if (is_first_row_of_defect(known, row))
            standing.defects += print_defect(out, results, known, known.rows[row].defect);
    standing.new_findings = print_new(out, results, known);
    standing.gone = print_gone(out, results, known);
    if (standing.new_findings)
        print_rows_to_add(out, results, known);
    return standing;
}

static json_t *finding_json(const dc_operation_result *result, dc_symptom symptom, dc_known known)
{
    json_t *places = json_array();
    for (dc_place place = 0; place < DC_PLACE_COUNT; place++)
        if (result->symptoms[place] & DC_SYMPTOM_BIT(symptom))
            json_array_append_new(places, json_string(place_names[place]));
    const dc_symptom_info *info = &dc_symptom_table[symptom];
    const char *defect = dc_known_defect_of(known, result->operation, symptom);
    return json_pack("{s:o, s:s?, s:s, s:o, s:o}", "operation", dc_json_text(result->operation),
                     "rule", info->rule == DC_RULE_LIMIT ? NULL : dc_rules[info->rule].id,
                     "symptom", info->name, "places", places, "known_as",
                     defect ? dc_json_text(defect) : json_null());
}

void tour_add_json(json_t *document, const tour_results *results, dc_known known)
{
    json_t *operations = json_array(), *findings = json_array(), *gone = json_array();
    for (size_t i = 0; i < results->count; i++) {
        const dc_operation_result *result = &results->operations[i];
        if (strcmp(result->operation, DC_TOUR_BETWEEN))
            json_array_append_new(operations, dc_json_text(result->operation));
        for (dc_symptom symptom = 0; symptom < DC_SYMPTOM_COUNT; symptom++)
            if (all_symptoms(result) & DC_SYMPTOM_BIT(symptom))
                json_array_append_new(findings, finding_json(result, symptom, known));
    }
    for (const dc_known_defect *row = known.rows; row < known.rows + known.count; row++) {
        dc_symptoms missing = standing_of(row, results).gone;
        for (dc_symptom symptom = 0; symptom < DC_SYMPTOM_COUNT; symptom++)
            if (missing & DC_SYMPTOM_BIT(symptom))
                json_array_append_new(gone, json_pack("{s:o, s:s, s:o}", "operation",
                                                      dc_json_text(row->operation), "symptom",
                                                      dc_symptom_table[symptom].name, "known_as",
                                                      dc_json_text(row->defect)));
    }
    json_object_set_new(document, "operations", operations);
    json_object_set_new(document, "findings", findings);
    json_object_set_new(document, "gone", gone);
}
