#include "src/base/wording/unchecked.h"
#include "src/base/text/format.h"

static const char *const sentences[DC_GAP_LIMIT] = {
    [DC_GAP_NONE] = "",
    [DC_GAP_NO_RECORD] = "no process left a record",
    [DC_GAP_OTHER_COMMAND] = "this command does not check it",
    [DC_GAP_NO_KOKKOS] = "the program has no Kokkos",
    [DC_GAP_NOT_ASKED_FOR] = "it is checked only with --forbid-default-instance",
    [DC_GAP_NO_CALLBACKS] = "Kokkos reported no kernel or fence",
    [DC_GAP_HOST_ONLY] = "no kernel ran on a GPU",
    [DC_GAP_NO_WITNESS] = "no witness: none was started",
    [DC_GAP_NO_LAUNCH_IN_KERNEL] = "the witness saw no launch inside any kernel",
    [DC_GAP_IDS_ARE_ZERO] = "Kokkos up to 3.0 sends 0 for every id",
    [DC_GAP_IDS_LACK_INSTANCE] = "Kokkos before 3.5 numbers no instances and reports no fences",
    [DC_GAP_IDS_LACK_DEVICE] = "Kokkos before 3.6.01 states no device in its ids",
    [DC_GAP_NO_STREAM_WAIT] = "no fence waited for an instance that had launched",
    [DC_GAP_HOST_BACKEND] = "no kernel ran on a GPU",
    [DC_GAP_ONLY_DEVICE_ZERO] = "no instance on a device other than 0 was fenced",
    [DC_GAP_ONE_DEVICE] = "no process was seen to have a second GPU",
    [DC_GAP_MEMORY_UNWITNESSED] = "allocations and the arguments of launches were not witnessed",
    [DC_GAP_WITNESS_ENDED] = "without Kokkos only the first launch is witnessed",
    [DC_GAP_NO_GPU_WORK] = "no kernel ran on a GPU",
    [DC_GAP_NO_GPU_SEEN] = "no process saw a GPU",
    [DC_GAP_UNDECIDED] = "a rank's GPU cannot be told from its settings",
    [DC_GAP_NO_PLACEMENT] = "no placement was recorded",
    [DC_GAP_NO_GPU_LIST] = "the physical GPU is not known: none was listed",
    [DC_GAP_GPU_NOT_TOLD] = "the physical GPU is not known: no witness or id names it",
    [DC_GAP_GPUS_NOT_COMPARABLE] = "these partitions of a GPU have no names of their own",
    [DC_GAP_NUMBERED_BY_TASK] =
        "Slurm gives each task GPUs of its own; `devcheck run` compares their UUIDs",
    [DC_GAP_ONE_RANK] = "only one process used a GPU",
    [DC_GAP_RANKS_ELSEWHERE] = "other ranks of the launch left no record here",
    [DC_GAP_FLAGS_LOST] = "the command line could not be read",
    [DC_GAP_NO_SELECTION] = "the settings select no certain device; `devcheck assign` says why",
    [DC_GAP_CONTEXTS_NOT_LISTED] = "the process ended before its contexts could be listed",
    [DC_GAP_CONTEXTS_NOT_TOLD] = "the GPU runtime does not tell where a process holds contexts",
    [DC_GAP_NO_CPUS] = "the system does not tell on which CPUs the process may run",
    [DC_GAP_NO_LOCALITY] = "the system does not tell which CPUs are near the GPU",
    [DC_GAP_NO_ALLOCATION] = "no scheduler said which GPUs are the job's",
    [DC_GAP_OUTSIDERS_NOT_LISTED] = ("the GPU's other processes were not listed; `devcheck ps` "
                                     "on that node does so"),
    [DC_GAP_ONLY_PREDICTED] = "it needs a job under `devcheck run`",
};

static const char *const of_predictions[DC_GAP_LIMIT] = {
    [DC_GAP_NO_GPU_WORK] = "no rank gets a GPU",
    [DC_GAP_GPUS_NOT_COMPARABLE] =
        "the ranks' GPUs cannot be compared; `devcheck run` compares their UUIDs",
    [DC_GAP_RANKS_ELSEWHERE] = "there is one rank; --ranks N plays a whole node",
    [DC_GAP_NO_CPUS] = "it needs --cpus",
    [DC_GAP_NO_LOCALITY] = "it needs --cpus, and a --topology that says where each GPU is",
};

dc_unchecked_words dc_word_gap(dc_gap gap, const dc_gap_details *details)
{
    dc_unchecked_words why = {""};
    if (gap == DC_GAP_STATED)
        DC_APPEND_TO(why.text, "%s", details->stated ? details->stated : "the checker met a limit");
    else if (gap == DC_GAP_BACKEND_UNWITNESSED)
        DC_APPEND_TO(why.text, "no witness sees the work of the %s backend%s%s",
                     dc_devid_type_name(details->backend), details->why_no_witness ? ": " : "",
                     details->why_no_witness ? details->why_no_witness : "");
    else if (gap == DC_GAP_REGION_NOT_ENTERED)
        DC_APPEND_TO(why.text, "no region \"%s\" was entered",
                     details->region ? details->region : "");
    else if ((gap == DC_GAP_NO_WITNESS || gap == DC_GAP_HOST_ONLY) && details->why_no_witness)
        DC_APPEND_TO(why.text, "no witness: %s", details->why_no_witness);
    else if (gap == DC_GAP_NO_GPU_LIST && details->why_no_gpus)
        DC_APPEND_TO(why.text, "the physical GPU is not known: %s", details->why_no_gpus);
    else if (gap == DC_GAP_NO_LOCALITY && details->is_virtual)
        DC_APPEND_TO(why.text, "virtual GPUs are near no CPU");
    else if (details->is_predicted && of_predictions[gap])
        DC_APPEND_TO(why.text, "%s", of_predictions[gap]);
    else
        DC_APPEND_TO(why.text, "%s", sentences[gap]);
    return why;
}
