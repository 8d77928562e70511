/* Someone's own OMPT tool and XPTI subscriber, which print a line for each launch that they see.
 * The declarations are from OpenMP 5.1 and xpti_trace_framework.h. */
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void on_target(int kind, int endpoint, int device)
{
    if (kind == 1 && endpoint == 1)
        printf("the user's tool saw device %d\n", device);
}

static int initialize(void *(*look_up)(const char *))
{
    int (*set_callback)(int, void *) = look_up("ompt_set_callback");
    set_callback(getenv("USE_EMI") ? 33 : 8, on_target);
    return !getenv("DECLINE");
}

static void finalize(void)
{
    puts("the user's tool has ended");
}

void *ompt_start_tool(void);
void *ompt_start_tool(void)
{
    static void *tool[] = {initialize, finalize, NULL};
    return tool;
}

static void on_call(uint16_t point, void *parent, void *event, uint64_t instance,
                    const char *const *call)
{
    (void)point, (void)parent, (void)event, (void)instance;
    if (strstr(call[1], "KernelLaunch"))
        puts("the user's tool saw a launch");
}

void xptiTraceInit(unsigned major, unsigned minor, const char *version, const char *stream);
void xptiTraceInit(unsigned major, unsigned minor, const char *version, const char *stream)
{
    (void)major, (void)minor, (void)version;
    void *framework = dlopen("libxptifw.so", RTLD_NOW | RTLD_NOLOAD);
    uint8_t (*register_stream)(const char *) = dlsym(framework, "xptiRegisterStream");
    int (*register_callback)(uint8_t, uint16_t, void *) = dlsym(framework, "xptiRegisterCallback");
    if (!strcmp(stream, "ur.call"))
        register_callback(register_stream(stream), 29, on_call);
}

void xptiTraceFinish(void);
void xptiTraceFinish(void)
{
}
