/* A planted race, which must end the test under ThreadSanitizer. */
#include <criterion/criterion.h>
#include <pthread.h>

#define RACE_STATUS 66

static volatile int unguarded;

static void *bump(void *unused)
{
    unguarded++;
    return unused;
}

Test(sanitizer, reports_a_race, .exit_code = RACE_STATUS)
{
    pthread_t thread;
    cr_assert_eq(pthread_create(&thread, NULL, bump, NULL), 0);
    bump(NULL);
    pthread_join(thread, NULL);
}
