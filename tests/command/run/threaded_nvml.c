/* Loaded in NVML's place, it leaves a thread behind that takes every signal. */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static _Noreturn void *take_signals(void *unused)
{
    (void)unused;
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
    for (;;)
        pause();
}

__attribute__((constructor)) static void start_thread(void)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, take_signals, NULL) == 0)
        fputs("NVML has a thread\n", stderr);
}
