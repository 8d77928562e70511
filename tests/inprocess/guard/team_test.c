/* The guard's protocol, with each trouble at each rank in turn. The ranks are forked processes that
 * pass messages through shared memory, so a rank that skips a collective call is seen to, and
 * faults can be planted that a real MPI would not give. tests/mpi has the real jobs. */
#include <criterion/criterion.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "src/guard/guard.h"
#include "src/inprocess/runtime/runtime.h"

enum {
    RANKS = 5, /* dealt round to two nodes, which get three and two */
    NODES = 2,
    PATIENCE = 60
};

typedef struct {
    const char *gpus; /* a letter for each that it sees; all partitions are p */
    const char *mask;
    const char *noconstrain;
    unsigned flags;
    bool holds_one, cannot_select, cannot_gather;
    /* What came of it. */
    dc_guard_status status;
    dc_guard guard;
    int selected;
    bool can_retry;
    char message[1024];
} rank;

static struct {
    pthread_barrier_t barrier;
    char letters[RANKS][1024];
    rank ranks[RANKS];
} * job;
static int me;

void dc_gpus_list(dc_gpus_access access, dc_gpus *out)
{
    (void)access;
    memset(out, 0, sizeof *out);
    static const dc_runtime hip = {.vendor = DC_VENDOR_HIP};
    out->runtime = &hip;
    for (const char *gpu = job->ranks[me].gpus; *gpu; gpu++) {
        out->gpus[out->count].is_partition = *gpu == 'p';
        snprintf(out->gpus[out->count++].uuid, sizeof out->gpus->uuid, "GPU-%c", *gpu);
    }
}

bool dc_gpus_select(const dc_gpus *gpus, uint32_t ordinal)
{
    (void)gpus;
    job->ranks[me].selected = (int)ordinal;
    return !job->ranks[me].cannot_select;
}

/* Each test has claims of its own, which its ranks share. */
static void clear_environment(void)
{
    static char claims[4096];
    if (!*claims)
        snprintf(claims, sizeof claims, "%s/claims.%d", getenv("TEST_TMPDIR"), (int)getpid());
    clearenv();
    setenv("DEVCHECK_CLAIMS", claims, 1);
}

/* Posts a letter, and copies everyone's. */
static void exchange(const void *mine, int size, char letters[RANKS][1024])
{
    memcpy(job->letters[me], mine, (size_t)size);
    pthread_barrier_wait(&job->barrier);
    memcpy(letters, job->letters, sizeof job->letters);
    pthread_barrier_wait(&job->barrier);
}

static bool least(void *letters, int *value)
{
    exchange(value, sizeof *value, letters);
    for (int r = 0, other; r < RANKS; r++) {
        memcpy(&other, (char *)letters + r * 1024, sizeof other);
        *value = other < *value ? other : *value;
    }
    return true;
}

static bool broadcast(void *letters, void *bytes, int size, int root)
{
    exchange(bytes, size, letters);
    memcpy(bytes, (char *)letters + root * 1024, (size_t)size);
    return true;
}

static bool gather(void *letters, const void *mine, int size, void *all)
{
    exchange(mine, size, letters);
    for (int r = me % NODES; r < RANKS; r += NODES)
        memcpy((char *)all + r / NODES * size, (char *)letters + r * 1024, (size_t)size);
    return !job->ranks[me].cannot_gather;
}

static void play_rank(void)
{
    static char letters[RANKS][1024];
    rank *self = &job->ranks[me];
    alarm(PATIENCE);
    clear_environment();
    dc_guard first;
    if (self->holds_one && dc_guard_acquire(0, &first) != DC_GUARD_OK)
        _exit(1);
    if (self->noconstrain)
        setenv("GPU_NOCONSTRAIN", self->noconstrain, 1);
    if (self->mask)
        setenv("ROCR_VISIBLE_DEVICES", self->mask, 1);
    self->selected = self->guard.ordinal = -9;
    dc_guard_team team = {me, me / NODES, me % NODES ? 2 : 3, letters, least, broadcast, gather};
    self->status = dc_guard_acquire_team(&team, self->flags | DC_GUARD_SILENT, &self->guard);
    snprintf(self->message, sizeof self->message, "%s", dc_guard_message());
    clear_environment();
    self->gpus = "";
    self->can_retry = dc_guard_acquire(DC_GUARD_SILENT, &first) == DC_GUARD_OK;
    _exit(0);
}

/* A good launch: each node has three GPUs, and its ranks see them all. */
static rank *new_job(void)
{
    clear_environment();
    job = mmap(NULL, sizeof *job, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    cr_assert_neq(job, MAP_FAILED);
    pthread_barrierattr_t shared;
    pthread_barrierattr_init(&shared);
    pthread_barrierattr_setpshared(&shared, PTHREAD_PROCESS_SHARED);
    pthread_barrier_init(&job->barrier, &shared, RANKS);
    for (int r = 0; r < RANKS; r++)
        job->ranks[r].gpus = r % NODES ? "xyz" : "abc";
    return job->ranks;
}

static void expect_of_all(dc_guard_status status, const char *words)
{
    pid_t children[RANKS];
    for (me = 0; me < RANKS; me++)
        if ((children[me] = fork()) == 0)
            play_rank();
    for (int r = 0, ending; r < RANKS; r++) {
        cr_assert_eq(waitpid(children[r], &ending, 0), children[r]);
        cr_assert_eq(ending, 0, "rank %d hung or crashed", r);
    }
    for (const rank *r = job->ranks; r < job->ranks + RANKS; r++) {
        cr_assert_eq(r->status, status, "%d: %s", r->status, r->message);
        cr_assert_str_eq(r->message, job->ranks[0].message);
        cr_assert(strstr(r->message, words), "%s", r->message);
        cr_assert_eq(r->can_retry, status != DC_GUARD_OK && !r->holds_one);
        if (status != DC_GUARD_OK)
            cr_assert_eq(r->guard.ordinal, -9, "the output was touched");
        if (status != DC_GUARD_OK && status != DC_GUARD_FAILED)
            cr_assert_eq(r->selected, -9, "a refused launch made a context");
    }
}

Test(team, each_rank_selects_by_its_local_rank)
{
    rank *ranks = new_job();
    expect_of_all(DC_GUARD_OK, "");
    for (int r = 0; r < RANKS; r++) {
        cr_expect_eq(ranks[r].selected, r / 2);
        cr_expect_eq(ranks[r].guard.uuid[4], "axbyc"[r]);
        cr_expect_eq(ranks[r].guard.sharers, 0);
        cr_expect_str_empty(ranks[r].message);
    }
}

Test(team, the_trouble_of_any_one_rank_stops_all)
{
    for (int r = 0; r < RANKS; r++) {
        char culprit[16];
        snprintf(culprit, sizeof culprit, "rank %d on ", r);
        new_job()[r].noconstrain = "maybe";
        expect_of_all(DC_GUARD_BAD_SETTING, culprit);
        new_job()[r].holds_one = true;
        expect_of_all(DC_GUARD_HELD, culprit);
        new_job()[r].gpus = "";
        expect_of_all(DC_GUARD_TOO_MANY_RANKS, culprit);
        new_job()[r] = (rank){.gpus = "", .flags = DC_GUARD_NEED_GPU};
        expect_of_all(DC_GUARD_NO_GPU, culprit);
        new_job()[r].cannot_gather = true;
        expect_of_all(DC_GUARD_FAILED, culprit);
        new_job()[r].cannot_select = true;
        expect_of_all(DC_GUARD_FAILED, culprit);
    }
}

Test(team, enough_gpus_in_sight_are_not_enough_if_two_ranks_choose_one)
{
    new_job()[4].gpus = "cab";
    expect_of_all(DC_GUARD_TOO_MANY_RANKS, "GPU-b () with rank 4: the node's 3 ranks would use 2");
}

Test(team, every_rank_that_shares_must_allow_it)
{
    for (int allowing = 0; allowing < 4; allowing++) {
        rank *ranks = new_job();
        ranks[1] = (rank){.gpus = "x", .noconstrain = allowing & 1 ? " 1 " : "0"};
        ranks[3] = (rank){.gpus = "x", .flags = allowing & 2 ? DC_GUARD_SHARE : 0};
        expect_of_all(allowing == 3 ? DC_GUARD_OK : DC_GUARD_TOO_MANY_RANKS, "");
        cr_expect_eq(ranks[1].guard.sharers, allowing == 3);
    }
}

Test(team, partitions_that_have_one_name_are_told_apart_by_their_numbers)
{
    rank *ranks = new_job();
    ranks[0].gpus = ranks[2].gpus = ranks[4].gpus = "ppp";
    ranks[1] = (rank){.gpus = "p", .mask = "4"};
    ranks[3] = (rank){.gpus = "p", .mask = "5"};
    expect_of_all(DC_GUARD_OK, "");
    ranks = new_job();
    ranks[1] = ranks[3] = (rank){.gpus = "p", .mask = "4"};
    expect_of_all(DC_GUARD_TOO_MANY_RANKS, "with rank 3");
}

Test(team, a_whole_node_may_lack_gpus)
{
    rank *ranks = new_job();
    ranks[1].gpus = ranks[3].gpus = "";
    expect_of_all(DC_GUARD_OK, "");
    cr_expect_eq(ranks[3].guard.ordinal, -1);
    cr_expect_eq(ranks[4].guard.ordinal, 2);
}

static bool broken(void *context, int *value)
{
    (void)context;
    (void)value;
    return false;
}

Test(team, a_team_that_is_missing_or_broken_is_a_failure)
{
    new_job();
    dc_guard guard;
    dc_guard_team team = {.local_size = 1, .least = broken};
    cr_expect_eq(dc_guard_acquire_team(&team, DC_GUARD_SILENT, &guard), DC_GUARD_FAILED);
    cr_expect_eq(dc_guard_acquire_team(NULL, DC_GUARD_SILENT, &guard), DC_GUARD_FAILED);
    cr_expect(strstr(dc_guard_message(), "cannot reach"));
}

Test(alone, there_is_one_guard_until_it_is_released)
{
    new_job();
    clear_environment();
    dc_guard guard;
    cr_assert_eq(dc_guard_acquire(0, &guard), DC_GUARD_OK);
    for (int i = 0; i < 2; i++)
        cr_expect_eq(dc_guard_acquire(DC_GUARD_SILENT, &guard), DC_GUARD_HELD);
    cr_expect_eq(dc_guard_preselect(), -1);
    dc_guard_release();
    cr_expect_eq(dc_guard_acquire(0, &guard), DC_GUARD_OK);
    cr_expect_str_empty(dc_guard_message());
}

Test(alone, the_launchers_counts_decide)
{
    static const struct {
        const char *gpus, *local_rank, *local_size, *mask;
        int ordinal; /* -9 for a refusal */
    } cases[] = {
        {"abc", "2", "3", NULL, 2},   {"abc", "0", "4", NULL, -9}, {"abc", "2", NULL, NULL, 2},
        {"abc", "3", NULL, NULL, -9}, {"a", "1", "2", NULL, -9},   {"b", "1", "2", "1", 0},
        {"ab", "0", "3", "0,1", -9},  {"", "3", "4", NULL, -1},
    };
    rank *self = new_job();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        clear_environment();
        self->gpus = cases[i].gpus;
        setenv("SLURM_LOCALID", cases[i].local_rank, 1);
        if (cases[i].local_size)
            setenv("SLURM_STEP_TASKS_PER_NODE", cases[i].local_size, 1);
        if (cases[i].mask)
            setenv("ROCR_VISIBLE_DEVICES", cases[i].mask, 1);
        dc_guard guard = {.ordinal = -9};
        cr_expect_eq(dc_guard_acquire(DC_GUARD_SILENT, &guard),
                     cases[i].ordinal == -9 ? DC_GUARD_TOO_MANY_RANKS : DC_GUARD_OK, "case %zu", i);
        cr_expect_eq(guard.ordinal, cases[i].ordinal, "case %zu", i);
        dc_guard_release();
    }
}

static void skip_under_qemu(void)
{
    if (getenv("QEMU_LD_PREFIX"))
        cr_skip_test("qemu-user makes up a process's own start time, by which its claim is known");
}

/* The ordinal that a child gets while this process runs, or -9 for a refusal. */
static int ordinal_in_child(void)
{
    pid_t child = fork();
    if (child == 0) {
        dc_guard guard = {.ordinal = -9};
        dc_guard_release();
        _exit(dc_guard_acquire(DC_GUARD_SILENT, &guard) == DC_GUARD_OK ? guard.ordinal : 9);
    }
    int ending;
    cr_assert_eq(waitpid(child, &ending, 0), child);
    return WEXITSTATUS(ending) == 9 ? -9 : WEXITSTATUS(ending);
}

Test(alone, with_no_launcher_it_takes_a_gpu_that_no_other_guard_has)
{
    skip_under_qemu();
    new_job();
    dc_guard guard;
    cr_assert_eq(dc_guard_acquire(0, &guard), DC_GUARD_OK);
    cr_expect_eq(guard.ordinal, 0);
    cr_expect_eq(ordinal_in_child(), 1);
    dc_guard_release();
    cr_expect_eq(ordinal_in_child(), 0);
}

Test(alone, a_second_task_with_the_same_mask_is_refused)
{
    skip_under_qemu();
    new_job()->gpus = "b";
    setenv("FLUX_JOB_ID", "f1", 1);
    setenv("FLUX_TASK_LOCAL_ID", "0", 1);
    setenv("ROCR_VISIBLE_DEVICES", "1", 1);
    dc_guard guard;
    cr_assert_eq(dc_guard_acquire(0, &guard), DC_GUARD_OK);
    setenv("FLUX_TASK_LOCAL_ID", "1", 1);
    cr_expect_eq(ordinal_in_child(), -9);
    job->ranks->gpus = "c";
    cr_expect_eq(ordinal_in_child(), 0);
}

Test(alone, it_takes_the_gpu_that_ctest_allots)
{
    new_job();
    setenv("CTEST_RESOURCE_GROUP_COUNT", "1", 1);
    setenv("CTEST_RESOURCE_GROUP_0_GPUS", "id:2,slots:1", 1);
    cr_expect_eq(ordinal_in_child(), 2);
    setenv("CTEST_RESOURCE_GROUP_0_GPUS", "id:3,slots:1", 1);
    dc_guard guard;
    cr_expect_eq(dc_guard_acquire(DC_GUARD_SILENT, &guard), DC_GUARD_BAD_SETTING);
}
