#include "src/command/conform/simplify.h"

#define PLAIN_LABEL "axpy"

typedef struct {
    dc_scenario *best;
    dc_scenario candidate;
    dc_scenario_fails *fails;
    void *context;
    size_t budget, accepted;
} search;

static dc_scenario *propose(search *s)
{
    s->candidate = *s->best;
    return &s->candidate;
}

static bool accept(search *s)
{
    size_t step;
    if (s->budget == 0 || dc_program_fault(&s->candidate.program, &step))
        return false;
    s->budget--;
    if (!s->fails(&s->candidate, s->context))
        return false;
    *s->best = s->candidate;
    s->accepted++;
    return true;
}

static size_t opener_of(const dc_program *program, size_t index)
{
    return dc_step_closes(program->steps[index].kind) ? program->steps[index].opener : index;
}

/* Makes the program anew from the steps at `order`; closers take on what their openers now say. */
static void rebuild(dc_program *program, const size_t *order, size_t count)
{
    dc_program old = *program;
    size_t moved_to[DC_STEPS_MAX];
    program->count = 0;
    for (size_t i = 0; i < count; i++) {
        const dc_step *step = &old.steps[order[i]];
        if (dc_step_closes(step->kind))
            dc_program_close(program, moved_to[step->opener]);
        else
            moved_to[order[i]] = dc_program_add(program, *step);
    }
}

static void renumber_threads(dc_program *program)
{
    uint32_t used = 0;
    for (size_t i = 0; i < program->count; i++)
        used |= 1u << program->steps[i].thread;
    for (dc_step *step = program->steps; step < program->steps + program->count; step++)
        step->thread = (uint32_t)__builtin_popcount(used & ((1u << step->thread) - 1));
}

/* Drops what opens or stands from `first` up to `end`, with its closers. */
static bool drop(dc_program *program, size_t first, size_t end)
{
    size_t kept[DC_STEPS_MAX], count = 0, before = program->count;
    for (size_t i = 0; i < before; i++)
        if (opener_of(program, i) < first || opener_of(program, i) >= end)
            kept[count++] = i;
    rebuild(program, kept, count);
    renumber_threads(program);
    return count < before;
}

static void refresh(dc_program *program)
{
    drop(program, 0, 0);
}

void dc_scenario_serialise(dc_scenario *scenario)
{
    dc_program *program = &scenario->program;
    size_t order[DC_STEPS_MAX], count = 0;
    for (uint32_t thread = 0; thread < DC_THREADS_MAX; thread++)
        for (size_t i = 0; i < program->count; i++)
            if (program->steps[i].thread == thread)
                order[count++] = i;
    for (size_t i = 0; i < program->count; i++)
        program->steps[i].thread = 0;
    rebuild(program, order, count);
    scenario->order = DC_IN_TURN;
}

static void drop_steps(search *s)
{
    for (size_t run = s->best->program.count; run > 0; run /= 2)
        for (size_t first = 0; first < s->best->program.count;)
            if (!drop(&propose(s)->program, first, first + run) || !accept(s))
                first += run;
}

static bool try_knob(search *s, const dc_knob *knob, uint32_t value)
{
    dc_knob_set(propose(s), knob, value);
    return accept(s);
}

/* A failure that needs luck or a measurement would be shrunk to where it barely shows. */
static bool must_stay(const dc_scenario *scenario, const dc_knob *knob)
{
    return scenario->order == DC_TOGETHER ||
           (scenario->watch == DC_WATCH_MEMORY && knob->offset == offsetof(dc_scenario, repeats));
}

static void clear_knobs(search *s)
{
    if (s->best->trial_setting) {
        propose(s)->trial_setting = NULL;
        accept(s);
    }
    for (dc_callback callback = 0; callback < DC_CALLBACK_COUNT; callback++) {
        if (s->best->child_lacks & DC_ONLY(callback)) {
            propose(s)->child_lacks &= ~DC_ONLY(callback);
            accept(s);
        }
    }
    for (const dc_knob *knob = dc_knobs; knob < dc_knobs + DC_KNOB_COUNT; knob++)
        if (dc_knob_get(s->best, knob) && !must_stay(s->best, knob))
            try_knob(s, knob, 0);
}

static void lower_numbers(search *s)
{
    for (const dc_knob *knob = dc_knobs; knob < dc_knobs + DC_KNOB_COUNT; knob++) {
        if (knob->choices || must_stay(s->best, knob))
            continue;
        for (uint32_t passes = 0, fails; (fails = dc_knob_get(s->best, knob)) > passes + 1;) {
            if (fails - passes < fails / 1000)
                break;
            uint32_t middle = passes + (fails - passes) / 2;
            if (!try_knob(s, knob, middle))
                passes = middle;
        }
    }
}

static void use_serial(search *s)
{
    if (s->best->program.default_instance.type == DC_TYPE_SERIAL ||
        s->best->watch == DC_WATCH_DEVICES)
        return;
    dc_program *program = &propose(s)->program;
    size_t count = program->count;
    dc_program_start(program, program->release, DC_TYPE_SERIAL, DC_TYPE_SERIAL, 0);
    program->count = count;
    for (dc_step *step = program->steps; step < program->steps + count; step++) {
        step->truth = (dc_devid){.instance = step->truth.instance ? DC_DEFAULT_INSTANCE : 0};
        step->space = step->space ? "Host" : NULL;
    }
    refresh(program);
    accept(s);
}

typedef enum {
    LABEL,
    CALL,
    THREAD,
    ASPECTS
} aspect;

/* False if the step is as plain as can be in that respect. */
static bool make_plain(dc_step *step, aspect which)
{
    dc_step before = *step;
    if (which == LABEL)
        step->label = PLAIN_LABEL;
    else if (which == CALL && step->call != DC_CALL_FENCE)
        step->call = DC_CALL_FOR;
    else if (which == THREAD)
        step->thread = step->thread > 1;
    return !dc_step_closes(step->kind) &&
           (strcmp(step->label, before.label) || step->call != before.call ||
            step->thread != before.thread);
}

static void make_steps_plain(search *s)
{
    for (size_t i = 0; i < s->best->program.count; i++) {
        for (aspect which = 0; which < ASPECTS; which++) {
            dc_program *program = &propose(s)->program;
            if (!make_plain(&program->steps[i], which))
                continue;
            refresh(program);
            accept(s);
        }
    }
}

void dc_scenario_simplify(dc_scenario *scenario, dc_scenario_fails *fails, void *context,
                          size_t budget)
{
    search s = {.best = scenario, .fails = fails, .context = context, .budget = budget};
    size_t before;
    do {
        before = s.accepted;
        clear_knobs(&s);
        drop_steps(&s);
        use_serial(&s);
        make_steps_plain(&s);
    } while (s.accepted > before);
    lower_numbers(&s);
}

bool dc_scenarios_are_alike(const dc_scenario *a, const dc_scenario *b)
{
    if (a->program.count != b->program.count || a->child_ids != b->child_ids ||
        !a->trial_setting != !b->trial_setting)
        return false;
    if (a->trial_setting &&
        strncmp(a->trial_setting, b->trial_setting, strcspn(a->trial_setting, "=") + 1))
        return false;
    for (const dc_knob *knob = dc_knobs; knob < dc_knobs + DC_KNOB_COUNT; knob++)
        if (!dc_knob_get(a, knob) != !dc_knob_get(b, knob))
            return false;
    for (size_t i = 0; i < a->program.count; i++) {
        const dc_step *x = &a->program.steps[i], *y = &b->program.steps[i];
        if (dc_step_callback(x) != dc_step_callback(y) || strcmp(x->label, y->label))
            return false;
    }
    return true;
}
