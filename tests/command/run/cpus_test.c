#include <criterion/criterion.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "src/inprocess/checker/cpus.h"

static void put(const char *name, const char *text)
{
    char path[PATH_MAX];
    for (const char *slash = name; (slash = strchr(slash + 1, '/'));) {
        snprintf(path, sizeof path, "%.*s", (int)(slash - name), name);
        mkdir(path, 0777);
    }
    FILE *file = fopen(name, "w");
    cr_assert(file);
    fputs(text, file);
    fclose(file);
}

Test(cpus, are_read_from_sysfs)
{
    const char *scratch = getenv("TEST_TMPDIR");
    cr_assert(scratch && chdir(scratch) == 0);
    put("sys/bus/pci/devices/0001:02:00.0/local_cpulist", "24-47,120-143\n");
    put("sys/bus/pci/devices/0002:02:00.0/local_cpulist", "\n");
    put("sys/devices/system/cpu/cpu24/topology/core_siblings_list", "0-47,96-143\n");
    dc_cpu_list near, package;
    cr_assert_str_eq(dc_cpus_near("sys", "0001:02:00.0", &near), "24-47,120-143");
    cr_assert_str_eq(dc_cpus_of_package("sys", &near, &package), "0-47,96-143");
    cr_assert_null(dc_cpus_near("sys", "0002:02:00.0", &near));
    cr_assert_null(dc_cpus_near("sys", "0003:02:00.0", &near));
}

static void *ask_from_one_cpu(void *unused)
{
    (void)unused;
    cpu_set_t one = {0};
    CPU_SET(sched_getcpu(), &one);
    return sched_setaffinity(0, sizeof one, &one) == 0 ? dc_cpus_of_process() : NULL;
}

Test(cpus, of_a_process_are_those_of_all_its_threads)
{
    char *unbound = dc_cpus_of_process();
    void *bound;
    pthread_t thread;
    cr_assert(pthread_create(&thread, NULL, ask_from_one_cpu, NULL) == 0);
    pthread_join(thread, &bound);
    cr_assert_str_eq(bound, unbound);
    free(bound);
    free(unbound);
}

Test(cpus, of_a_process_that_is_bound_to_one_are_that_one)
{
    cpu_set_t allowed;
    cr_assert_eq(sched_getaffinity(0, sizeof allowed, &allowed), 0);
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        cpu_set_t one = {0};
        CPU_SET(cpu, &one);
        if (!CPU_ISSET(cpu, &allowed))
            continue;
        int status = -1;
        pid_t child = fork(); /* which has no other thread */
        if (child == 0) {
            char *end, *list = sched_setaffinity(0, sizeof one, &one) ? NULL : dc_cpus_of_process();
            _exit(!list || strtol(list, &end, 10) != cpu || *end);
        }
        waitpid(child, &status, 0);
        cr_expect_eq(status, 0, "CPU %d", cpu);
    }
}
