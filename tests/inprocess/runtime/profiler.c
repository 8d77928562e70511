/* A profiler that the program starts when it likes, linked to CUPTI as PyTorch's is. */
#include <cupti.h>

static void ignore(void *unused, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void *data)
{
    (void)unused, (void)domain, (void)id, (void)data;
}

int profiler_start(void);
int profiler_start(void)
{
    CUpti_SubscriberHandle subscriber;
    return cuptiSubscribe(&subscriber, ignore, NULL);
}
