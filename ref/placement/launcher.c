/* Which launcher numbered a rank. A rank carries the variables of every launcher around it, and
 * some launchers set those of others too. */
#include "ref/launcher.h"

#include <string.h>

#include "ref/number.h"
#include "ref/setting.h"

static int32_t number_in(const dc_process *process, const char *name)
{
    const char *text = dc_process_value(dc_process_find(process, name));
    int64_t number;
    if (!text || dc_setting_integer(text, 0, INT32_MAX, &number) != DC_OK)
        return DC_NONE;
    return (int32_t)number;
}

/* Slurm lists every node's count, as srun(1) describes SLURM_TASKS_PER_NODE: "4(x2),3" is 4, 4, 3.
 * The others give one number. */
static int32_t local_size(const dc_process *process, const char *name)
{
    const char *text = dc_process_value(dc_process_find(process, name));
    if (!text || !strpbrk(text, "(,"))
        return number_in(process, name);
    for (int32_t node = number_in(process, "SLURM_NODEID"); node >= 0;) {
        dc_number size = dc_number_read(text);
        bool repeated = !strncmp(size.end, "(x", 2);
        dc_number nodes = dc_number_read(repeated ? size.end + 2 : "1");
        if (size.value < 1 || nodes.value < 1)
            break;
        if (node < nodes.value)
            return size.value;
        node -= nodes.value;
        text = repeated ? nodes.end : size.end;
        text += strspn(text, "),");
    }
    return DC_NONE;
}

static const dc_ranks unnumbered = {NULL, DC_NONE, DC_NONE, DC_NONE, DC_NONE, NULL, NULL};

/* What one launcher's variables say. */
static dc_ranks read_ranks(const dc_process *process, const dc_launcher *launcher)
{
    dc_ranks ranks = unnumbered;
    if (launcher->marker && !dc_process_find(process, launcher->marker))
        return ranks;
    ranks.local_rank = number_in(process, launcher->local_rank);
    ranks.world_rank = number_in(process, launcher->world_rank);
    if (ranks.local_rank == DC_NONE && ranks.world_rank == DC_NONE)
        return ranks;
    ranks.launcher = launcher;
    ranks.local_size = local_size(process, launcher->local_size);
    ranks.world_size = number_in(process, launcher->world_size);
    if (ranks.local_rank != DC_NONE)
        ranks.source = dc_process_find(process, launcher->local_rank);
    return ranks;
}

static bool fits(int32_t a, int32_t b)
{
    return a == b || a == DC_NONE || b == DC_NONE;
}

static bool agree(const dc_ranks *a, const dc_ranks *b)
{
    return a->local_rank == b->local_rank && fits(a->local_size, b->local_size) &&
           fits(a->world_rank, b->world_rank) && fits(a->world_size, b->world_size);
}

static bool may_imitate(const dc_ranks *outer, const dc_ranks *inner)
{
    return outer->source && inner->source && outer->launcher != inner->launcher &&
           inner->launcher->imitated_by >> (outer->launcher - dc_launchers) & 1;
}

/* Whether `outer` started this process itself: it set the inner variables to its own numbers, or it
 * started several ranks here while those variables, left over from its shell, know of no others. A
 * batch shell has no world size, and starts no ranks. */
static bool started_by(const dc_ranks *outer, const dc_ranks *inner)
{
    bool several_here = outer->world_size > 1 && outer->local_size != 1;
    return may_imitate(outer, inner) && outer->world_size != DC_NONE &&
           (agree(outer, inner) || (several_here && inner->local_size <= 1));
}

static bool is_imitation(const dc_ranks all[DC_LAUNCHER_LIMIT], const dc_ranks *inner)
{
    for (size_t i = 0; i < DC_LAUNCHER_LIMIT; i++)
        if (started_by(&all[i], inner))
            return true;
    return false;
}

/* A local rank beats a world rank alone, and then the deeper launcher wins. */
static bool beats(const dc_ranks *a, const dc_ranks *b)
{
    if (!a->launcher || !b->launcher)
        return a->launcher;
    if (!a->source != !b->source)
        return a->source;
    return a->launcher->depth > b->launcher->depth;
}

dc_ranks dc_launcher_ranks(const dc_process *process)
{
    dc_ranks all[DC_LAUNCHER_LIMIT], ranks = unnumbered;
    for (size_t i = 0; i < DC_LAUNCHER_LIMIT; i++)
        all[i] = read_ranks(process, &dc_launchers[i]);
    for (size_t i = 0; i < DC_LAUNCHER_LIMIT; i++)
        if (beats(&all[i], &ranks) && !is_imitation(all, &all[i]))
            ranks = all[i];
    for (const dc_ranks *other = all; other < all + DC_LAUNCHER_LIMIT; other++) {
        if (other->source && other->local_rank != ranks.local_rank)
            ranks.conflict = other->source;
        /* PALS may leave the count to PMI's variable. */
        if (ranks.local_size == DC_NONE && may_imitate(&ranks, other) && agree(&ranks, other))
            ranks.local_size = other->local_size;
    }
    return ranks;
}

const char *dc_launcher_scheduler_job(const dc_process *process)
{
    const char *id = NULL;
    uint32_t depth = UINT32_MAX;
    for (size_t i = DC_LAUNCHER_LIMIT; i-- > 0;) {
        const dc_launcher *row = &dc_launchers[i];
        const char *entry = dc_process_find(process, row->scheduler_job);
        if (entry && row->depth < depth) {
            id = dc_process_value(entry);
            depth = row->depth;
        }
    }
    return id;
}

static bool is_slurm(const dc_ranks *ranks)
{
    return ranks->launcher == &dc_launchers[DC_LAUNCHER_SLURM];
}

bool dc_launcher_is_alone(const dc_process *process)
{
    dc_ranks ranks = dc_launcher_ranks(process);
    bool in_batch_shell = is_slurm(&ranks) && ranks.local_rank == 0 &&
                          dc_process_find(process, "SLURM_JOB_ID") &&
                          !dc_process_find(process, "SLURM_STEP_ID");
    return !ranks.source || (ranks.local_rank == 0 && ranks.local_size == 1) || in_batch_shell;
}

/* Slurm 24.11: exec_task() in src/slurmd/slurmstepd/task.c exports the step's own binding as
 * SLURMD_TRES_BIND, and set_env_from_opts() in src/common/env.c what was asked for. A binding is a
 * list such as "gres/gpu:verbose,closest+gres/nic:none". GPUs per task imply one, in
 * _implicitly_bind_tres_per_task() of src/common/slurm_opt.c. Older releases export SLURM_GPU_BIND
 * and SLURM_GPUS_PER_TASK. */
const char *dc_launcher_gpu_binding(const dc_process *process)
{
    static const struct {
        const char *name, *part; /* the part of the value that is about GPUs starts with this */
    } variables[] = {{"SLURMD_TRES_BIND", "gpu:"},
                     {"SLURM_GPU_BIND", ""},
                     {"SLURM_TRES_BIND", "gpu:"},
                     {"SLURM_TRES_PER_TASK", "gpu"},
                     {"SLURM_GPUS_PER_TASK", ""}};
    for (size_t i = 0; i < DC_COUNT(variables); i++) {
        const char *entry = dc_process_find(process, variables[i].name);
        const char *part = entry ? strstr(dc_process_value(entry), variables[i].part) : NULL;
        if (!part)
            continue;
        dc_ranks ranks = dc_launcher_ranks(process);
        if (!is_slurm(&ranks) || dc_launcher_is_alone(process))
            return NULL;
        const char *none = strstr(part, "none");
        return none && !memchr(part, '+', (size_t)(none - part)) ? NULL : entry;
    }
    return NULL;
}
