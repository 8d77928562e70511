#include "ref/rules.h"

#include <string.h>

const dc_rule_info dc_rules[DC_RULE_COUNT] = {
    {"device-mismatch", DC_ERROR, "A callback names one device and the runtime used another.",
     "Find what changes the current device behind Kokkos, such as a library or a new host thread, "
     "or a stream that was made on another device."},
    {"type-mismatch", DC_ERROR, "A callback names a backend other than the one that did the work.",
     "Pass the id of the execution space that does the work. If a host kernel calls a GPU library "
     "on purpose, allow this rule."},
    {"stream-mismatch", DC_ERROR,
     "An instance's fence waits on another stream than its kernels ran on.",
     "Launch on the instance's own stream; otherwise its fence returns before the kernels finish."},
    {"field-overflow", DC_ERROR, "A device or instance number has spilt into the next field.",
     "Keep to 128 visible devices and 131,071 instances. SYCL from Kokkos 4.0 sends device -1 once "
     "an instance made from a queue is destroyed: keep those alive."},
    {"unpaired-event", DC_ERROR, "An end has no begin or the wrong kind, or a begin never ends.",
     "Give each begin one end of its own kind, with the id that the begin returned, also when an "
     "exception passes."},
    {"default-instance", DC_ERROR,
     "A kernel or fence uses the default instance, and --forbid-default-instance was given.",
     "Pass an execution space instance to the policy, the View's allocation, the deep_copy or the "
     "fence."},
    {"fence-without-device", DC_WARNING,
     "A fence says device 0 for an instance whose kernels name another.",
     "Kokkos 3.6.01 and later leave the device out of fences. --repair restores it for the next "
     "tool."},
    {"kernel-without-device", DC_WARNING,
     "The release states no device and the runtime used one other than 0.",
     "Kokkos up to 3.6.00 puts no device in its ids. Use 3.6.01 or later, or show each rank only "
     "its own GPU."},
    {"type-in-device-field", DC_WARNING,
     "The backend is in the device field, so Cuda reads as Serial device 2.",
     "Kokkos 3.6.00 shifts the type by 17 bits instead of 24. Use 3.6.01 or later, or --repair for "
     "the next tool."},
    {"gpu-shared", DC_ERROR, "Two ranks use one physical GPU. Only a warning if no GPU is idle.",
     "Give each rank its own GPU, for example with `devcheck bind`. If they share on purpose, "
     "--allow gpu-shared."},
    {"assignment-mismatch", DC_ERROR, "A rank runs on another device than its settings select.",
     "The program or a library chooses the device itself. Make it agree with the settings, or drop "
     "the settings."},
    {"assignment-aborts", DC_ERROR, "The settings would stop the program or leave it no GPU.",
     "Mend the setting that the finding names. Set one vendor mask only: each indexes what the one "
     "below it left."},
    {"far-gpu", DC_WARNING, "A rank's GPU is not its nearest.",
     "Launch with `devcheck bind --policy nearest`, or move the ranks' CPUs."},
    {"stray-context", DC_WARNING, "A rank holds a context on a GPU it does not use.",
     "Choose the device before the first runtime call, in every thread, or show each rank only its "
     "own GPU."},
    {"local-rank-unknown", DC_WARNING,
     "The launcher's local-rank variable is one this Kokkos release ignores.",
     "Every rank will take the first GPU. Launch with `devcheck bind`, or use a release that knows "
     "the launcher."},
    {"local-rank-conflict", DC_WARNING, "Two local-rank variables disagree.",
     "Unset the stale one, which is usually inherited from the batch shell."},
    {"setting-misread", DC_WARNING,
     "A mask or setting is cut short or read otherwise than it was written.",
     "Write plain decimal numbers or full UUIDs with commas between them, and no ranges or "
     "quotes."},
    {"tool-crash", DC_ERROR, "The tool crashes, aborts or exits on calls that Kokkos can make.",
     "Run the reproducer under a debugger. A tool should report trouble and let the application go "
     "on."},
    {"tool-hang", DC_ERROR, "A callback does not return, or writes output without end.",
     "Hold no lock while asking Kokkos to fence: the fence callbacks are re-entered."},
    {"tool-exports", DC_ERROR, "A callback is misspelt, or a begin is exported with no end.",
     "Export each callback under its exact kokkosp_ name, with C linkage."},
    {"tool-leak", DC_ERROR, "Memory grows with the number of finished kernels.",
     "Release a kernel's record at its end. A tracer that keeps them on purpose can allow this "
     "rule."},
    {"tool-race", DC_ERROR, "The tool fails only when callbacks come from several threads.",
     "Kokkos takes no lock around callbacks. Guard shared state, and match ends to begins by id."},
    {"tool-changes-host", DC_ERROR,
     "The tool changes the application's rand(), locale, working directory or signal handlers.",
     "Use private state, or restore what was changed before the callback returns."},
    {"tool-misdecodes", DC_ERROR, "The tool prints a device that is not the one sent.",
     "Decode the id with devid.h; the whole word is not a device number."},
    {"tool-bad-output", DC_ERROR, "JSON that the tool writes does not parse.",
     "Escape labels, which may hold quotes, backslashes and line breaks."},
    {"chain-drops-event", DC_ERROR, "A chaining tool does not pass a callback on to its child.",
     "Forward every callback, including the tool settings and the programming interface."},
    {"chain-unpaired", DC_ERROR,
     "A chaining tool gives its child an end without its begin, of another kind or with another "
     "id, or no end.",
     "Keep the child's 64-bit id from each forwarded begin, and hand it back in the end of the "
     "same kind."},
};

dc_status dc_rule_find(const char *id, dc_rule *out)
{
    for (dc_rule rule = 0; rule < DC_RULE_COUNT; rule++) {
        if (!strcmp(id, dc_rules[rule].id)) {
            *out = rule;
            return DC_OK;
        }
    }
    return DC_ERR_UNKNOWN;
}

bool dc_rule_needs_witness(dc_rule rule)
{
    return rule == DC_RULE_DEVICE_MISMATCH || rule == DC_RULE_TYPE_MISMATCH ||
           rule == DC_RULE_STREAM_MISMATCH || rule == DC_RULE_KERNEL_WITHOUT_DEVICE;
}
