/* A script is words with blanks between them:
 *
 *     [NAME  an operation's region     (  the call's      {TEXT  any region     ]  leaves one
 *     k K    a kernel begins, ends     f F  a fence       d D    a deep copy
 *     launch memset copy wait device allocate managed free, each followed by @DEVICE.STREAM
 *
 * A last letter on work marks it: n the runtime's default stream, t a tool's, b beneath another
 * runtime, u unmatched, h of the HIP runtime. The default instance is 1.10. */
#include <criterion/criterion.h>
#include <stdio.h>

#include "ref/tour/marks.h"
#include "ref/tour/tour.h"

#define IS(name) DC_SYMPTOM_BIT(DC_SYMPTOM_##name)

static dc_check check;
static dc_tour tour;
static dc_visit visits[4];
static size_t visit_count;

static void feed(dc_event event)
{
    const dc_visit *finished = dc_tour_event(&tour, &check, &event);
    if (finished)
        visits[visit_count++] = *finished;
}

static void push(const char *start, const char *rest)
{
    char label[100];
    snprintf(label, sizeof label, "%s%s", start, rest);
    feed((dc_event){.kind = DC_EVENT_PUSH_REGION, .label = label});
}

static void feed_work(const char *word)
{
    static const struct {
        const char *name;
        dc_work_kind kind;
    } kinds[] = {{"launch", DC_WORK_LAUNCH},      {"memset", DC_WORK_MEMSET},
                 {"copy", DC_WORK_COPY},          {"wait", DC_WORK_STREAM_WAIT},
                 {"device", DC_WORK_DEVICE_WAIT}, {"allocate", DC_WORK_ALLOCATE},
                 {"managed", DC_WORK_ALLOCATE},   {"free", DC_WORK_FREE}};
    char name[16], mark = 0;
    unsigned ordinal, stream;
    cr_assert_geq(sscanf(word, "%15[a-z]@%u.%u%c", name, &ordinal, &stream, &mark), 3, "%s", word);
    size_t i = 0;
    while (strcmp(kinds[i].name, name))
        i++;
    feed((dc_event){.kind = DC_EVENT_WORK,
                    .work = {.kind = kinds[i].kind,
                             .type = mark == 'h' ? DC_TYPE_HIP : DC_TYPE_CUDA,
                             .ordinal = ordinal,
                             .stream = stream,
                             .memory = *name == 'm' ? DC_MEMORY_MANAGED : DC_MEMORY_DEVICE,
                             .on_default_stream = mark == 'n',
                             .by_tool = mark == 't',
                             .beneath = mark == 'b',
                             .unmatched = mark == 'u'}});
}

static void feed_word(const char *word)
{
    dc_call call = strchr("fF", *word) ? DC_CALL_FENCE : DC_CALL_REDUCE;
    if (strchr(word, '@'))
        feed_work(word);
    else if (*word == '[')
        push(DC_TOUR_MARK_OPERATION, word + 1);
    else if (*word == '(')
        push(DC_TOUR_MARK_CALL, "");
    else if (*word == '{')
        push(word + 1, "");
    else if (*word == ']')
        feed((dc_event){.kind = DC_EVENT_POP_REGION});
    else if (strchr("kf", *word))
        feed((dc_event){.kind = DC_EVENT_BEGIN, .call = call, .label = word[1] ? word + 1 : NULL});
    else if (strchr("KF", *word))
        feed((dc_event){.kind = DC_EVENT_END, .call = call});
    else
        feed((dc_event){.kind = *word == 'd' ? DC_EVENT_BEGIN_DEEP_COPY : DC_EVENT_END_DEEP_COPY,
                        .label = "a View"});
}

static void play(const char *script)
{
    char words[300], *rest;
    snprintf(words, sizeof words, "%s", script);
    for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        feed_word(word);
}

static void start(void)
{
    tour = (dc_tour){0};
    visit_count = 0;
    push(DC_TOUR_MARK_DEFAULT, "");
    play("launch@3.30 wait@1.10 f wait@3.30 F ]");
}

Test(tour, judges_the_work_of_a_call_against_the_given_instance)
{
    static const struct {
        const char *given, *call;
        dc_symptoms symptoms;
    } cases[] = {
        {"2.20", "k launch@2.20 K memset@2.20 copy@2.20 f wait@2.20 F allocate@2.0", 0},
        {"1.10", "k launch@1.10 K memset@1.10 copy@1.10 wait@1.10", 0},
        {"1.7n", "k launch@1.7n K", 0},
        {"1.11", "k launch@1.10 K", IS(LAUNCH_ELSEWHERE)},
        {"2.20", "k launch@3.20 K", IS(LAUNCH_ELSEWHERE)},
        {"2.20", "k launch@2.20h K", IS(LAUNCH_ELSEWHERE)},
        {"2.20", "k launch@2.10 K memset@2.21", 0}, /* streams that the call has made */
        {"2.20", "memset@2.7n", IS(MEMSET_ELSEWHERE)},
        {"1.11", "copy@1.10", IS(COPY_ELSEWHERE)},
        {"1.11", "f wait@1.10 F", IS(WAIT_ELSEWHERE)},
        {"1.11", "wait@1.10", IS(WAIT_ELSEWHERE)},
        {"1.10", "f device@1.0 F", IS(GLOBAL_FENCE)},
        {"1.10", "k device@1.0 K", IS(DEVICE_WAIT)},
        {"2.20", "device@1.0", IS(DEVICE_WAIT)},
        {"2.20", "allocate@1.0", IS(ALLOCATION_ELSEWHERE)},
        {"2.20", "managed@1.0 free@1.0", 0},
        {"2.20", "launch@1.10t launch@1.10b", 0},
        {"2.20", "launch@2.20", IS(UNREPORTED_WORK)},
        {"2.20", "k K f launch@2.20 F d D", IS(UNREPORTED_WORK)},
        {"2.20", "launch@1.10", IS(UNREPORTED_WORK) | IS(LAUNCH_ELSEWHERE)},
        {"2.20", "d launch@2.20 D k k K launch@2.20 K launch@2.20u", 0},
        {"2.20", "{own launch@2.20 ]", 0},
        {"2.20", "{own ] launch@2.20", IS(UNREPORTED_WORK)},
        {"2.20", "{own {inner ] ] memset@1.10", IS(MEMSET_ELSEWHERE)},
        {"2.20", "[inner ( ] ] memset@1.10", IS(MEMSET_ELSEWHERE)},
        {"2.20", "k", IS(UNPAIRED_EVENT)},
        {"2.20", "f", IS(UNPAIRED_EVENT)},
        {"2.20", "d", IS(UNPAIRED_EVENT)},
        {"2.20", "K", IS(UNPAIRED_EVENT)},
        {"2.20", "k F", IS(UNPAIRED_EVENT)},
    };
    for (size_t i = 0; i < DC_COUNT(cases); i++) {
        char script[200];
        snprintf(script, sizeof script, "[op wait@%s ( %s ] ]", cases[i].given, cases[i].call);
        start();
        play(script);
        cr_assert_eq(visit_count, 1, "%s", script);
        cr_assert_eq(visits[0].symptoms, cases[i].symptoms, "%s: %#x", script, visits[0].symptoms);
        cr_assert_null(dc_tour_flush(&tour), "%s", script);
    }
}

Test(tour, the_first_bare_wait_names_the_instance_and_its_place, .init = start)
{
    play("[a wait@1.10 ] [b memset@3.1 f wait@3.1 F wait@1.11 wait@3.1 ] [c wait@2.10 ]");
    for (dc_place place = 0; place < DC_PLACE_COUNT; place++) {
        cr_assert(visits[place].witnessed);
        cr_assert_eq(visits[place].place, place);
        cr_assert_eq(visits[place].operation.text[0], "abc"[place]);
    }
    cr_assert_eq(visits[1].given.stream, 11);
}

Test(tour, what_surrounds_the_call_is_not_held_against_it, .init = start)
{
    play("launch@1.10 wait@3.1 ( ] [op wait@2.20 launch@1.10 {own ] ( k launch@2.20 launch@2.20 K ]"
         " device@1.0 ]");
    cr_assert_eq(visit_count, 1);
    cr_assert_eq(visits[0].symptoms, 0);
    cr_assert_eq(visits[0].launches, 2);
    cr_assert_eq(visits[0].place, DC_ON_ANOTHER_DEVICE);
}

Test(tour, judges_nothing_against_an_instance_that_was_not_witnessed)
{
    play("[op wait@2.20 ( launch@1.10 ] ]");
    start();
    play("[op ( wait@1.10 launch@1.10 ] ]");
    cr_assert_not(visits[0].witnessed);
    cr_assert_eq(visits[0].symptoms, 0);

    tour = (dc_tour){0};
    play("[op wait@2.20 ( launch@1.10 ] ]");
    cr_assert_not(visits[1].witnessed);
    cr_assert_eq(visits[1].symptoms, 0);
}

Test(tour, a_lost_end_excuses_no_later_launch, .init = start)
{
    play("[a wait@2.20 ( k f d ] ] [b wait@2.20 kearlier K ( launch@2.20 device@2.0 ] ]");
    cr_assert_eq(visits[0].symptoms, IS(UNPAIRED_EVENT));
    cr_assert_eq(visits[1].symptoms, IS(UNREPORTED_WORK) | IS(DEVICE_WAIT));
    cr_assert_str_empty(visits[1].evidence[DC_SYMPTOM_UNREPORTED_WORK].label.text);
}

Test(tour, a_view_that_a_call_makes_is_neither_work_nor_a_region, .init = start)
{
    play("[op wait@2.20 (");
    feed((dc_event){.kind = DC_EVENT_ALLOCATE, .label = DC_TOUR_MARK_CALL});
    play("] ]");
    cr_assert(visit_count == 1 && visits[0].symptoms == 0);
}

Test(tour, keeps_the_first_evidence, .init = start)
{
    play("[op wait@2.20 ( kfirst d memset@1.10 D K ksecond memset@3.30 K ]");
    push(DC_TOUR_MARK_EXCEPTION, "no memory");
    play("] ]");
    cr_assert_eq(visits[0].symptoms, IS(MEMSET_ELSEWHERE) | IS(EXCEPTION));
    const dc_tour_evidence *cleared = &visits[0].evidence[DC_SYMPTOM_MEMSET_ELSEWHERE];
    cr_assert_str_eq(cleared->label.text, "first");
    cr_assert(cleared->has_work);
    cr_assert_eq(cleared->work.stream, 10);
    cr_assert_str_eq(visits[0].evidence[DC_SYMPTOM_EXCEPTION].label.text, "no memory");
    cr_assert_not(visits[0].evidence[DC_SYMPTOM_EXCEPTION].has_work);
}

Test(tour, lays_each_finding_of_the_checker_to_the_operation_in_hand)
{
    for (dc_symptom symptom = 0; symptom <= DC_SYMPTOM_FOREIGN_MEMORY; symptom++) {
        bool is_taken = symptom != DC_SYMPTOM_UNPAIRED_EVENT;
        check.totals = (dc_totals){0};
        start();
        play("[a wait@2.20 kone");
        check.totals.raised[dc_symptom_table[symptom].rule]++;
        play("launch@2.20 K ] [b wait@2.20 ] [c wait@2.20");
        check.totals.raised[dc_symptom_table[symptom].rule]++;
        play("ftwo F ]");
        cr_assert_eq(visits[0].symptoms, is_taken ? DC_SYMPTOM_BIT(symptom) : 0);
        cr_assert_eq(visits[1].symptoms, 0);
        cr_assert_eq(visits[2].symptoms, visits[0].symptoms);
        cr_assert_eq(visits[0].evidence[symptom].has_work, is_taken);
        cr_assert_not(visits[2].evidence[symptom].has_work);
        cr_assert_str_eq(visits[2].evidence[symptom].label.text, is_taken ? "two" : "");
    }
}

Test(tour, what_shows_between_operations_goes_to_neither, .init = start)
{
    play("k [op wait@2.20 ] d");
    cr_assert_str_eq(visits[0].operation.text, DC_TOUR_BETWEEN);
    cr_assert_eq(visits[0].symptoms, IS(UNPAIRED_EVENT));
    cr_assert_eq(visits[1].symptoms, 0);
    cr_assert_eq(dc_tour_flush(&tour)->symptoms, IS(UNPAIRED_EVENT));
}

Test(tour, an_operations_last_label_is_no_evidence_for_what_follows, .init = start)
{
    play("[op wait@2.20 klast K ] d");
    cr_assert_str_empty(dc_tour_flush(&tour)->evidence[DC_SYMPTOM_UNPAIRED_EVENT].label.text);
}

Test(tour, marks_count_only_outside_an_operation, .init = start)
{
    play("{tour: ] [op wait@2.20");
    push(DC_TOUR_MARK_END, "");
    push(DC_TOUR_MARK_DEFAULT, "");
    play("wait@2.20 ] ] ]");
    cr_assert_not(tour.ended);
    cr_assert_eq(tour.default_instance.ordinal, 1);
    cr_assert_eq(visit_count, 1);
    push(DC_TOUR_MARK_END, "");
    cr_assert(tour.ended);
}
