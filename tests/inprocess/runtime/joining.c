/* A library whose constructor waits for a thread that uses the GPU. */
#include <pthread.h>

void *work_for_constructor(void *unused);

/* Never called. It makes this a library that the witnesses want to hook. */
__attribute__((weak)) int cudaSetDevice(int device);
__attribute__((weak)) int hipSetDevice(int device);
int choose_device(void);
int choose_device(void)
{
    return cudaSetDevice(0) + hipSetDevice(0);
}

__attribute__((constructor)) static void work_and_wait(void)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, work_for_constructor, NULL) == 0)
        pthread_join(thread, NULL);
}
