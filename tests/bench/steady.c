/* Takes turns, and claims that each operation took the nanoseconds that it is given. */
#include "bench/turns.h"

static double take_turn(long count, void *nanoseconds)
{
    return (double)count * strtod(nanoseconds, NULL);
}

int main(int argc, char **argv)
{
    bench_take_turns(take_turn, argv[argc - 1], true);
    return 0;
}
