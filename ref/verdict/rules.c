#include "ref/rules.h"

#include <string.h>

const dc_rule_info dc_rules[DC_RULE_LIMIT] = {
    [DC_RULE_DEVICE_MISMATCH] =
        {.id = "device-mismatch",
         .severity = DC_ERROR,
         .group = DC_GROUP_CALLS,
         .needs = DC_NEEDS_KOKKOS | DC_NEEDS_WITNESS | DC_NEEDS_DEVICE_IN_ID,
         .fires_when = "A callback names one device and the runtime used another.",
         .remedy = "Find what changes the current device behind Kokkos, such as a library or a new "
                   "host thread, or a stream that was made on another device."},
    [DC_RULE_TYPE_MISMATCH] =
        {.id = "type-mismatch",
         .severity = DC_ERROR,
         .group = DC_GROUP_CALLS,
         .needs = DC_NEEDS_KOKKOS | DC_NEEDS_WITNESS | DC_NEEDS_TYPE_IN_ID,
         .fires_when = "A callback names a backend other than the one that did the work.",
         .remedy = "Pass the id of the execution space that does the work. If a host kernel calls "
                   "a GPU library on purpose, allow this rule."},
    [DC_RULE_STREAM_MISMATCH] =
        {.id = "stream-mismatch",
         .severity = DC_ERROR,
         .group = DC_GROUP_CALLS,
         .needs = DC_NEEDS_KOKKOS | DC_NEEDS_WITNESS | DC_NEEDS_INSTANCES | DC_NEEDS_STREAM_WAIT,
         .fires_when = "An instance's fence waits on another stream than its kernels ran on.",
         .remedy = "Launch on the instance's own stream; otherwise its fence returns before the "
                   "kernels finish."},
    [DC_RULE_FIELD_OVERFLOW] =
        {.id = "field-overflow",
         .severity = DC_ERROR,
         .group = DC_GROUP_CALLS,
         .needs = DC_NEEDS_KOKKOS | DC_NEEDS_TYPE_IN_ID,
         .fires_when = "A device or instance number has overflowed into the next field.",
         .remedy = "Keep to 128 visible devices and 131,071 instances. SYCL from Kokkos 4.0 sends "
                   "device -1 once an instance made from a queue is destroyed: keep those alive."},
    [DC_RULE_UNPAIRED_EVENT] = {.id = "unpaired-event",
                                .severity = DC_ERROR,
                                .group = DC_GROUP_CALLS,
                                .needs = DC_NEEDS_KOKKOS,
                                .fires_when =
                                    "An end has no begin or the wrong kind, or a begin never ends.",
                                .remedy =
                                    "Give each begin one end of its own kind, with the id that the "
                                    "begin returned, also when an exception passes."},
    [DC_RULE_DEFAULT_INSTANCE] = {.id = "default-instance",
                                  .severity = DC_ERROR,
                                  .group = DC_GROUP_CALLS,
                                  .needs = DC_NEEDS_KOKKOS | DC_NEEDS_OPT_IN | DC_NEEDS_INSTANCES,
                                  .fires_when = "A kernel or fence uses the default instance, and "
                                                "--forbid-default-instance was given.",
                                  .remedy = "Pass an execution space instance to the policy, the "
                                            "View's allocation, the deep_copy or the fence."},
    [DC_RULE_FENCE_WITHOUT_DEVICE] =
        {.id = "fence-without-device",
         .severity = DC_WARNING,
         .group = DC_GROUP_CALLS,
         .needs = DC_NEEDS_KOKKOS | DC_NEEDS_DEVICE_IN_ID | DC_NEEDS_NONZERO_DEVICE,
         .fires_when = "A fence says device 0 for an instance whose kernels name another.",
         .remedy = "Kokkos 3.6.01 and later leave the device out of fences. If you load another "
                   "Kokkos tool, such as a profiler, --repair gives it the right ids."},
    [DC_RULE_KERNEL_WITHOUT_DEVICE] =
        {.id = "kernel-without-device",
         .severity = DC_WARNING,
         .group = DC_GROUP_CALLS,
         .needs = DC_NEEDS_KOKKOS | DC_NEEDS_WITNESS,
         .fires_when = "The release states no device and the runtime used one other than 0.",
         .remedy = "Kokkos up to 3.6.00 puts no device in its ids. Use 3.6.01 or later, or show "
                   "each rank only its own GPU."},
    [DC_RULE_TYPE_IN_DEVICE_FIELD] =
        {.id = "type-in-device-field",
         .severity = DC_WARNING,
         .group = DC_GROUP_CALLS,
         .needs = DC_NEEDS_KOKKOS,
         .fires_when = "The backend is in the device field, so Cuda reads as Serial device 2.",
         .remedy = "Kokkos 3.6.00 shifts the type by 17 bits instead of 24. Use 3.6.01 or later, "
                   "or --repair to give another Kokkos tool the right ids."},
    [DC_RULE_GPU_SHARED] = {.id = "gpu-shared",
                            .severity = DC_ERROR,
                            .group = DC_GROUP_PLACEMENT,
                            .needs = DC_NEEDS_GPU_WORK | DC_NEEDS_GPU_IDENTITY | DC_NEEDS_PEERS |
                                     DC_NEEDS_WHOLE_LAUNCH,
                            .fires_when =
                                "Two ranks use one physical GPU. Only a warning if no GPU is idle.",
                            .remedy = "Give each rank its own GPU, for example with `devcheck "
                                      "bind`. If they share on purpose, --allow gpu-shared."},
    [DC_RULE_ASSIGNMENT_MISMATCH] =
        {.id = "assignment-mismatch",
         .severity = DC_ERROR,
         .group = DC_GROUP_PLACEMENT,
         .needs = DC_NEEDS_KOKKOS | DC_NEEDS_GPU_WORK | DC_NEEDS_GPU_IDENTITY | DC_NEEDS_SETTINGS |
                  DC_NEEDS_SELECTION | DC_NEEDS_REAL_RUN,
         .fires_when = "A rank runs on another device than its settings select.",
         .remedy = "The program or a library chooses the device itself. Make it agree with the "
                   "settings, or drop the settings."},
    [DC_RULE_ASSIGNMENT_ABORTS] =
        {.id = "assignment-aborts",
         .severity = DC_ERROR,
         .group = DC_GROUP_PLACEMENT,
         .needs = DC_NEEDS_KOKKOS | DC_NEEDS_GPU_WORK | DC_NEEDS_GPU_IDENTITY | DC_NEEDS_SETTINGS,
         .fires_when = "The settings would stop the program or leave it no GPU.",
         .remedy = "Correct the setting that the finding names. Set one vendor mask only: each "
                   "indexes what the one below it left."},
    [DC_RULE_FAR_GPU] =
        {.id = "far-gpu",
         .severity = DC_WARNING,
         .group = DC_GROUP_PLACEMENT,
         .needs = DC_NEEDS_GPU_WORK | DC_NEEDS_GPU_IDENTITY | DC_NEEDS_CPUS | DC_NEEDS_LOCALITY,
         .fires_when = "A rank's GPU is not its nearest.",
         .remedy = "Launch with `devcheck bind --policy nearest`, or move the ranks' CPUs."},
    [DC_RULE_STRAY_CONTEXT] = {.id = "stray-context",
                               .severity = DC_WARNING,
                               .group = DC_GROUP_PLACEMENT,
                               .needs = DC_NEEDS_GPU_WORK | DC_NEEDS_GPU_IDENTITY |
                                        DC_NEEDS_CONTEXTS | DC_NEEDS_REAL_RUN,
                               .fires_when = "A rank holds a context on a GPU it does not use.",
                               .remedy = "Choose the device before the first runtime call, in "
                                         "every thread, or show each rank only its own GPU."},
    [DC_RULE_LOCAL_RANK_UNKNOWN] =
        {.id = "local-rank-unknown",
         .severity = DC_WARNING,
         .group = DC_GROUP_PLACEMENT,
         .needs = DC_NEEDS_KOKKOS | DC_NEEDS_GPU_WORK | DC_NEEDS_GPU_IDENTITY | DC_NEEDS_SETTINGS,
         .fires_when = "The launcher's local-rank variable is one this Kokkos release ignores.",
         .remedy = "Every rank will take the first GPU. Launch with `devcheck bind`, or use a "
                   "release that knows the launcher."},
    [DC_RULE_LOCAL_RANK_CONFLICT] =
        {.id = "local-rank-conflict",
         .severity = DC_WARNING,
         .group = DC_GROUP_PLACEMENT,
         .needs = DC_NEEDS_KOKKOS | DC_NEEDS_GPU_WORK | DC_NEEDS_GPU_IDENTITY | DC_NEEDS_SETTINGS,
         .fires_when = "Two local-rank variables disagree.",
         .remedy = "Unset the stale one, which is usually inherited from the batch shell."},
    [DC_RULE_SETTING_MISREAD] =
        {.id = "setting-misread",
         .severity = DC_WARNING,
         .group = DC_GROUP_PLACEMENT,
         .needs = DC_NEEDS_GPU_WORK | DC_NEEDS_SETTINGS,
         .fires_when = "A mask or setting is cut short or read otherwise than it was written.",
         .remedy = "Write plain decimal numbers or full UUIDs with commas between them, and no "
                   "ranges or quotes."},
    [DC_RULE_TOOL_CRASH] = {.id = "tool-crash",
                            .severity = DC_ERROR,
                            .group = DC_GROUP_TOOL,
                            .fires_when =
                                "The tool crashes, aborts or exits on calls that Kokkos can make.",
                            .remedy = "Run the reproducer under a debugger. A tool should report "
                                      "trouble and let the application go on."},
    [DC_RULE_TOOL_HANG] =
        {.id = "tool-hang",
         .severity = DC_ERROR,
         .group = DC_GROUP_TOOL,
         .fires_when = "A callback does not return, or writes output without end.",
         .remedy =
             "Hold no lock while asking Kokkos to fence: the fence callbacks are re-entered."},
    [DC_RULE_TOOL_EXPORTS] =
        {.id = "tool-exports",
         .severity = DC_ERROR,
         .group = DC_GROUP_TOOL,
         .fires_when = "A callback is misspelt, or a begin is exported with no end.",
         .remedy = "Export each callback under its exact kokkosp_ name, with C linkage."},
    [DC_RULE_TOOL_LEAK] = {.id = "tool-leak",
                           .severity = DC_ERROR,
                           .group = DC_GROUP_TOOL,
                           .fires_when = "Memory grows with the number of finished kernels.",
                           .remedy = "Release a kernel's record at its end. A tracer that keeps "
                                     "them on purpose can allow this rule."},
    [DC_RULE_TOOL_RACE] = {.id = "tool-race",
                           .severity = DC_ERROR,
                           .group = DC_GROUP_TOOL,
                           .fires_when =
                               "The tool fails only when callbacks come from several threads.",
                           .remedy = "Kokkos takes no lock around callbacks. Guard shared state, "
                                     "and match ends to begins by id."},
    [DC_RULE_TOOL_CHANGES_HOST] =
        {.id = "tool-changes-host",
         .severity = DC_ERROR,
         .group = DC_GROUP_TOOL,
         .fires_when = "The tool changes the application's rand(), locale, working directory or "
                       "signal handlers.",
         .remedy = "Use private state, or restore what was changed before the callback returns."},
    [DC_RULE_TOOL_MISDECODES] =
        {.id = "tool-misdecodes",
         .severity = DC_ERROR,
         .group = DC_GROUP_TOOL,
         .fires_when = "The tool prints a device that is not the one sent.",
         .remedy = "Decode the id with devid.h; the whole word is not a device number."},
    [DC_RULE_TOOL_BAD_OUTPUT] =
        {.id = "tool-bad-output",
         .severity = DC_ERROR,
         .group = DC_GROUP_TOOL,
         .fires_when = "JSON that the tool writes does not parse.",
         .remedy = "Escape labels, which may hold quotes, backslashes and line breaks."},
    [DC_RULE_CHAIN_DROPS_EVENT] =
        {.id = "chain-drops-event",
         .severity = DC_ERROR,
         .group = DC_GROUP_TOOL,
         .needs = DC_NEEDS_CHAIN,
         .fires_when = "A chaining tool does not pass a callback on to its child.",
         .remedy =
             "Forward every callback, including the tool settings and the programming interface."},
    [DC_RULE_CHAIN_UNPAIRED] = {.id = "chain-unpaired",
                                .severity = DC_ERROR,
                                .group = DC_GROUP_TOOL,
                                .needs = DC_NEEDS_CHAIN,
                                .fires_when =
                                    "A chaining tool gives its child an end without its begin, of "
                                    "another kind or with another id, or no end.",
                                .remedy = "Keep the child's 64-bit id from each forwarded begin, "
                                          "and hand it back in the end of the same kind."},
    [DC_RULE_FOREIGN_MEMORY] =
        {.id = "foreign-memory",
         .severity = DC_ERROR,
         .group = DC_GROUP_CALLS,
         .needs = DC_NEEDS_GPU_WORK | DC_NEEDS_MEMORY,
         .fires_when = "A kernel is given memory of a device that its own cannot reach.",
         .remedy = "Allocate the View with the instance that uses it, as view_alloc(instance, "
                   "label), or enable peer access between the two devices."},
    [DC_RULE_INSTANCE_IGNORED] =
        {.id = "instance-ignored",
         .severity = DC_WARNING,
         .group = DC_GROUP_TOUR,
         .needs = DC_NEEDS_KOKKOS | DC_NEEDS_WITNESS | DC_NEEDS_INSTANCES,
         .fires_when = "A Kokkos operation that was given an instance works on another.",
         .remedy = "This is a defect of Kokkos. Fence the instance before the operation, and the "
                   "default instance after it."},
    [DC_RULE_UNREPORTED_WORK] = {.id = "unreported-work",
                                 .severity = DC_WARNING,
                                 .group = DC_GROUP_TOUR,
                                 .needs = DC_NEEDS_KOKKOS | DC_NEEDS_WITNESS,
                                 .fires_when =
                                     "A Kokkos operation launches with no callback around it.",
                                 .remedy = "This is a defect of Kokkos. Tools do not see that "
                                           "work, so put a profiling region around the operation."},
    [DC_RULE_OUTSIDE_ALLOCATION] =
        {.id = "outside-allocation",
         .severity = DC_WARNING,
         .group = DC_GROUP_PLACEMENT,
         .needs = DC_NEEDS_GPU_WORK | DC_NEEDS_GPU_IDENTITY | DC_NEEDS_ALLOCATION,
         .fires_when = "A rank uses a GPU that the scheduler did not give the job.",
         .remedy = "Do not replace the mask that the scheduler sets. Choose among the GPUs that it "
                   "lists, as `devcheck bind` does."},
    [DC_RULE_GPU_IDLE] = {.id = "gpu-idle",
                          .severity = DC_ADVICE,
                          .group = DC_GROUP_PLACEMENT,
                          .needs =
                              DC_NEEDS_GPU_WORK | DC_NEEDS_GPU_IDENTITY | DC_NEEDS_WHOLE_LAUNCH,
                          .fires_when = "A GPU of the job has no rank.",
                          .remedy = "Start one rank for each GPU, or ask for fewer GPUs."},
    [DC_RULE_GPU_UNUSED] = {.id = "gpu-unused",
                            .severity = DC_ADVICE,
                            .group = DC_GROUP_PLACEMENT,
                            .needs = DC_NEEDS_GPU_LIST | DC_NEEDS_REAL_RUN,
                            .fires_when = "A rank that sees a GPU runs nothing on one.",
                            .remedy = "Check that the program was built with a GPU backend and "
                                      "that its options turn it on."},
    [DC_RULE_GPU_CONTENDED] = {.id = "gpu-contended",
                               .severity = DC_ADVICE,
                               .group = DC_GROUP_PLACEMENT,
                               .needs = DC_NEEDS_GPU_WORK | DC_NEEDS_GPU_IDENTITY |
                                        DC_NEEDS_OUTSIDERS | DC_NEEDS_REAL_RUN,
                               .fires_when = "A process outside the job holds a rank's GPU.",
                               .remedy = "End that process, choose another GPU, or ask the "
                                         "scheduler for GPUs that no other job gets."},
    [DC_RULE_CPUS_SHARED] = {.id = "cpus-shared",
                             .severity = DC_ADVICE,
                             .group = DC_GROUP_PLACEMENT,
                             .needs = DC_NEEDS_CPUS,
                             .fires_when = "Ranks have fewer cores between them than threads.",
                             .remedy = "Give each rank cores of its own, as many as it has "
                                       "threads, or lower OMP_NUM_THREADS."},
    [DC_RULE_FAR_CPUS] = {.id = "far-cpus",
                          .severity = DC_ADVICE,
                          .group = DC_GROUP_PLACEMENT,
                          .needs = DC_NEEDS_GPU_WORK | DC_NEEDS_GPU_IDENTITY | DC_NEEDS_CPUS |
                                   DC_NEEDS_LOCALITY,
                          .fires_when = "No CPU of a rank is beside its GPU.",
                          .remedy =
                              "Bind each rank to the CPUs beside its GPU; the finding names them."},
};

dc_status dc_rule_find(const char *id, dc_rule *out)
{
    for (dc_rule rule = 0; rule < DC_RULE_LIMIT; rule++) {
        if (!strcmp(id, dc_rules[rule].id)) {
            *out = rule;
            return DC_OK;
        }
    }
    return DC_ERR_UNKNOWN;
}

bool dc_rule_needs_witness(dc_rule rule)
{
    return dc_rules[rule].needs & (DC_NEEDS_WITNESS | DC_NEEDS_MEMORY);
}
