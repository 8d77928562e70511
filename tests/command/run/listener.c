/* Prints its process id, and then the number of each signal that arrives. With `default` it catches
 * none, and with `own-group` it first leaves its process group. */
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    const char *habit = argc > 1 ? argv[1] : "";
    sigset_t caught;
    sigfillset(&caught);
    if (!strcmp(habit, "default"))
        sigemptyset(&caught);
    if (!strcmp(habit, "own-group"))
        setpgid(0, 0);
    sigprocmask(SIG_SETMASK, &caught, NULL);
    dprintf(STDOUT_FILENO, "%d\n", getpid());
    for (;;) {
        int signal = sigwaitinfo(&caught, NULL);
        if (signal > 0)
            dprintf(STDOUT_FILENO, "%d\n", signal);
    }
}
