/* Compares programs closely enough to tell 2%.
 *
 * A machine's speed drifts within seconds, and two processes of one program differ. So a round
 * starts one process for each row, and they take short turns on one core, in a new order each time.
 * The round's ratio is the median over its turns. Rounds are independent, and give the interval. */
#include <err.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/ratio.h"

#define ROWS_MAX 32
#define ROUNDS_MAX 1000
#define TURNS_MAX 1000
#define WORDS_OF_ROW 4

static const char usage[] =
    "usage: paired ROUNDS TURNS COUNT {NAME AGAINST AT_MOST COMMAND}...\n"
    "Each COMMAND, a shell's, takes turns of COUNT operations (bench/turns.h). AGAINST names an\n"
    "earlier row, and AT_MOST is a target for the ratio to it; either may be -. Exits 1 if an\n"
    "interval lies wholly above its target, and 2 if a command failed.";

typedef struct row {
    const char *name, *command;
    const struct row *against;
    double at_most; /* or 0 */
    bool failed;
    pid_t pid;
    int socket;
    FILE *log;
    double turns[TURNS_MAX], times[ROUNDS_MAX], ratios[ROUNDS_MAX];
} row;

static row rows[ROWS_MAX];
static size_t row_count;

static long count_in(const char *text, long least, long most)
{
    char *end;
    long number = strtol(text, &end, 10);
    if (*end || number < least || number > most)
        errx(2, "'%s' is not a whole number from %ld to %ld\n%s", text, least, most, usage);
    return number;
}

static void add_row(char **words)
{
    row *added = &rows[row_count++];
    *added = (row){words[0], words[3], .at_most = strtod(words[2], NULL)};
    for (const row *earlier = rows; earlier < added; earlier++)
        if (!strcmp(earlier->name, words[1]))
            added->against = earlier;
    if (!added->against && strcmp(words[1], "-"))
        errx(2, "no earlier row is named '%s'", words[1]);
}

static void set_number(const char *name, int number)
{
    char text[16];
    snprintf(text, sizeof text, "%d", number);
    setenv(name, text, 1);
}

/* The last, since the first takes most of a machine's interrupts. */
static void choose_cpu(void)
{
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed))
        err(2, "sched_getaffinity");
    int cpu = CPU_SETSIZE - 1;
    while (!CPU_ISSET(cpu, &allowed))
        cpu--;
    set_number("BENCH_CPU", cpu);
}

static void start(row *r)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) || !(r->log = tmpfile()) ||
        (r->pid = fork()) < 0)
        err(2, "cannot start '%s'", r->name);
    if (r->pid == 0) {
        set_number("BENCH_SOCKET", dup(ends[1]));
        dup2(fileno(r->log), STDOUT_FILENO);
        dup2(fileno(r->log), STDERR_FILENO);
        execl("/bin/sh", "sh", "-c", r->command, (char *)NULL);
        _exit(127);
    }
    close(ends[1]);
    r->socket = ends[0];
}

static void ask(row *r, long count)
{
    r->failed = r->failed || send(r->socket, &count, sizeof count, MSG_NOSIGNAL) != sizeof count;
}

static double answer(row *r)
{
    double each = 0;
    r->failed = r->failed || recv(r->socket, &each, sizeof each, MSG_WAITALL) != sizeof each;
    return each;
}

static void finish(row *r)
{
    int status;
    waitpid(r->pid, &status, 0);
    if (r->failed || status != 0) {
        r->failed = true;
        warnx("'%s' failed, and said:", r->name);
        rewind(r->log);
        for (int c; (c = getc(r->log)) != EOF;)
            fputc(c, stderr);
    }
    fclose(r->log);
}

static void shuffle(row **order, size_t count)
{
    for (size_t i = count; i > 1; i--) {
        size_t other = (size_t)lrand48() % i;
        row *kept = order[i - 1];
        order[i - 1] = order[other];
        order[other] = kept;
    }
}

static void play_round(size_t round, size_t turns, long count)
{
    row *order[ROWS_MAX];
    size_t live = 0;
    for (row *r = rows; r < rows + row_count; r++)
        if (!r->failed)
            order[live++] = r;
    shuffle(order, live);
    for (size_t i = 0; i < live; i++)
        start(order[i]);
    for (size_t turn = 0; turn <= turns; turn++) { /* the first waits for start-up, and warms up */
        shuffle(order, live);
        for (size_t i = 0; i < live; i++) {
            ask(order[i], count);
            order[i]->turns[turn ? turn - 1 : 0] = answer(order[i]);
        }
    }
    for (size_t i = 0; i < live; i++)
        close(order[i]->socket);
    for (size_t i = 0; i < live; i++) {
        row *r = order[i];
        double values[TURNS_MAX];
        finish(r);
        memcpy(values, r->turns, sizeof values);
        r->times[round] = bench_median(values, turns);
        for (size_t turn = 0; r->against && turn < turns; turn++)
            values[turn] = r->turns[turn] / r->against->turns[turn];
        r->ratios[round] = bench_median(values, turns);
    }
}

/* Returns the exit status that the row calls for. */
static int print_row(row *r, size_t rounds)
{
    if (r->failed || (r->against && r->against->failed)) {
        printf("%-34s not measured\n", r->name);
        return 2;
    }
    printf("%-34s %10.1f", r->name, bench_median(r->times, rounds));
    if (!r->against) {
        putchar('\n');
        return 0;
    }
    bench_ratio ratio = bench_ratio_of(r->ratios, rounds);
    printf("  %6.3f  %6.3f to %-6.3f  %s", ratio.mean, ratio.low, ratio.high, r->against->name);
    bool is_missed = r->at_most > 0 && ratio.low > r->at_most;
    if (r->at_most > 0)
        printf("; at most %.2f: %s", r->at_most,
               is_missed                  ? "MISSED"
               : ratio.high <= r->at_most ? "met"
                                          : "undecided");
    putchar('\n');
    return is_missed;
}

int main(int argc, char **argv)
{
    if (argc < 4 + WORDS_OF_ROW || argc % WORDS_OF_ROW || argc > 4 + WORDS_OF_ROW * ROWS_MAX)
        errx(2, "%s", usage);
    size_t rounds = (size_t)count_in(argv[1], 2, ROUNDS_MAX);
    size_t turns = (size_t)count_in(argv[2], 1, TURNS_MAX);
    long count = count_in(argv[3], 1, 1000000000);
    for (int i = 4; i < argc; i += WORDS_OF_ROW)
        add_row(argv + i);
    choose_cpu();
    for (size_t round = 0; round < rounds; round++)
        play_round(round, turns, count);
    printf("%zu rounds of %zu turns of %ld\n%-34s %10s  %6s  %-16s  %s\n", rounds, turns, count, "",
           "ns each", "ratio", "95% interval", "against");
    int status = 0;
    for (row *r = rows; r < rows + row_count; r++) {
        int own = print_row(r, rounds);
        status = own > status ? own : status;
    }
    return status;
}
