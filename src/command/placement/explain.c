#include "src/command/placement/explain.h"

#include <stdio.h>
#include <string.h>

#include "ref/process.h"
#include "src/command/verdict/json.h"

#define SETTING_SHOWN 200

/* $S is the setting, $N the number, $s a plural to go with it, $K the release, and $M the variable
 * that the setting nearly names. */
static const char *const sentences[DC_WHY_LIMIT] = {
    [DC_WHY_MASK] = "$S leaves $N GPU$s",
    [DC_WHY_OTHER_MASK] = "$S is not the mask that this runtime reads",
    [DC_WHY_NAME_TAKEN] =
        "$S holds a name that cannot be looked up here; it is taken to be a GPU's",
    [DC_WHY_OVERRIDDEN] = "$S loses to another setting",
    [DC_WHY_LIST] = "$S gives Kokkos $N device$s to choose from",
    [DC_WHY_SKIP] = "$S passes over device $N",
    [DC_WHY_DEVICE_ID] = "$S sets the device id to $N, whatever the rank",
    [DC_WHY_LOCAL_RANK] = "$S gives local rank $N",
    [DC_WHY_NO_RANK] = "no local rank is found, so the first device is taken",
    [DC_WHY_NOT_BY_RANK] = "$K goes by rank only if it is given a number of devices",
    [DC_WHY_RANDOM] = "$S draws position $N from the process id; neighbouring ids draw the same",
    [DC_WHY_CTEST] = "$S allots ordinal $N",
    [DC_WHY_GUARD] = "the guard takes the local rank modulo the device count: ordinal $N",
    [DC_WHY_NEAREST] = "ordinal $N is the nearest that has room",
    [DC_WHY_OWN_GPUS] = "$S gives each rank GPUs of its own",
    [DC_WHY_READ_AS] = "$S is read as $N",
    [DC_WHY_CUT_SHORT] = "$S is cut short after $N GPU$s",
    [DC_WHY_BAD_ENTRY] = "$S lists $N, which is no device; Kokkos does not check the list",
    [DC_WHY_REPEAT] = "$S names a GPU twice; the repeat is dropped",
    [DC_WHY_IGNORED] = "$S has no effect here in $K",
    [DC_WHY_UNVERIFIED] = "what the vendor's runtime makes of $S is not verified",
    [DC_WHY_MPS] = "with $S, an MPS server decides which GPUs the rank sees",
    [DC_WHY_CHANCE] = "$S leaves the device to a draw that cannot be foreseen",
    [DC_WHY_UNREADABLE] = "$S is rejected, and the program stops",
    [DC_WHY_CONTRADICTS] = "$S contradicts another setting, and $K stops",
    [DC_WHY_BEYOND] = "$S asks for more than the $N device$s to choose from, and $K stops",
    [DC_WHY_NO_DEVICE] = "$K asks for ordinal $N, which the runtime does not have",
    [DC_WHY_NO_GPU] = "$S leaves no GPU",
    [DC_WHY_NAMED_TWICE] = "$S names a GPU twice, so CUDA shows none",
    [DC_WHY_CROWDED] = "there are more ranks than the $N GPU$s, and GPU_NOCONSTRAIN=1 is not set",
    [DC_WHY_NO_GROUP] = "CTest's resource groups hold no device for local rank $N, and $K stops",
    [DC_WHY_NO_CLAIM] = ("no launcher numbers this process among others, so it takes the least "
                         "claimed GPU: ordinal $N"),
    [DC_WHY_SHARED] = "ordinal $N is shared with another process that devcheck has placed",
    [DC_WHY_NEAR_MISS] = "$S has no effect; $M may be meant",
    [DC_WHY_FLAT_TILES] = ("$S names a tile, but ZE_FLAT_DEVICE_HIERARCHY makes each tile a device "
                           "with a plain number"),
    [DC_WHY_DEVICE_ORDER] = ("the GPUs are of several models, and CUDA numbers them in its own "
                             "order unless CUDA_DEVICE_ORDER=PCI_BUS_ID"),
    [DC_WHY_CONTAINER] = ("$S hides GPUs only from a container that is started with it; describe "
                          "the node as the container sees it"),
    [DC_WHY_OWN_CHOICE] = ("with `$S on`, the program chooses a device in its own code, whatever "
                           "Kokkos's settings say"),
    [DC_WHY_NO_SUCH_ID] = "$S allots an id that is not the ordinal of one of the $N GPU$s",
    [DC_WHY_OTHER_SETTING] = "$S is rejected, and $K stops",
};

static int fill(char *out, size_t room, char field, dc_release release, const dc_reason *reason)
{
    const char *setting = reason->setting ? reason->setting : "the node";
    if (field == 'S')
        return snprintf(out, room, "%.*s%s", SETTING_SHOWN, setting,
                        strnlen(setting, SETTING_SHOWN + 1) > SETTING_SHOWN ? "..." : "");
    if (field == 'N')
        return snprintf(out, room, "%d", reason->number);
    if (field == 'M') {
        const char *meant = dc_process_near_miss(setting);
        return snprintf(out, room, "%s", meant ? meant : "another name");
    }
    if (field == 'K')
        return snprintf(out, room, "Kokkos %s", dc_release_spell(release.version).text);
    return snprintf(out, room, "%s", reason->number == 1 ? "" : "s");
}

static const char *sentence_for(const dc_reason *reason)
{
    static const char sharing[] = "GPU_NOCONSTRAIN=";
    if (reason->why == DC_WHY_UNREADABLE && reason->setting &&
        !strncmp(reason->setting, sharing, sizeof sharing - 1))
        return "$S is no integer; 1 lets ranks share a GPU, and 0 does not";
    return sentences[reason->why];
}

json_t *dc_reason_text(dc_release release, const dc_reason *reason)
{
    if (reason->why == DC_WHY_NO_GPU && !reason->setting)
        return json_string("there is no GPU to choose");
    char text[SETTING_SHOWN + 200];
    size_t length = 0;
    for (const char *next = sentence_for(reason); *next; next++) {
        if (*next == '$')
            length += (size_t)fill(text + length, sizeof text - length, *++next, release, reason);
        else
            text[length++] = *next;
    }
    text[length] = '\0';
    return dc_json_text(text);
}

const char *dc_reason_remedy(const dc_reason *reason)
{
    static const char list_real_gpus[] =
        "List only GPUs that are there, counted from 0 after any lower mask, as plain numbers or "
        "UUIDs with commas between them.";
    static const char correct_it[] =
        "Correct or drop the setting. Flags are written --name=VALUE, ids are whole numbers from "
        "0, and the mapping is mpi_rank or random.";
    static const char *const remedies[DC_WHY_LIMIT] = {
        [DC_WHY_CROWDED] =
            "Start fewer ranks on a node, or set GPU_NOCONSTRAIN=1 if they are to share.",
        [DC_WHY_CUT_SHORT] = list_real_gpus,
        [DC_WHY_BAD_ENTRY] = list_real_gpus,
        [DC_WHY_IGNORED] =
            "Drop it, or use a setting that this release reads, such as KOKKOS_DEVICE_ID.",
        [DC_WHY_UNREADABLE] = correct_it,
        [DC_WHY_CONTRADICTS] = correct_it,
        [DC_WHY_NEAR_MISS] = "Correct the name of the variable, or unset it.",
        [DC_WHY_OTHER_SETTING] = ("Correct or drop the setting. A thread count is a whole number "
                                  "from 1, and a switch is yes, true, 1, no, false or 0.")};
    return remedies[reason->why];
}
