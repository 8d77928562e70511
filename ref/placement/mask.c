/* CUDA's rules are those of its Programming Guide, "CUDA Environment Variables", and of the 13.0
 * driver as measured. ROCr's follow ROCR-Runtime's core/inc/amd_filter_device.h at 50767ce7a, and
 * HIP's Device::init() in ROCclr's device/rocm/rocdevice.cpp. Level Zero's follow its Core
 * Programming Guide, "Affinity Mask" and "Device Hierarchy". */
#include "ref/mask.h"

#include <string.h>

#include "ref/number.h"
#include "ref/placement/filters.h"

const char *const dc_masks[DC_MASK_COUNT] = {"CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES",
                                             "ZE_AFFINITY_MASK", "HIP_VISIBLE_DEVICES",
                                             "GPU_DEVICE_ORDINAL"};

/* Who reads a mask; in the order of dc_masks. */
typedef enum {
    CUDA,
    ROCR,
    LEVEL_ZERO,
    HIP
} runtime;

typedef struct {
    runtime reader;
    const char *setting;
    const dc_node_gpus *node;
    const dc_visible *below; /* what the mask indexes */
    dc_visible *kept;
} filter;

/* Notes what happens at the next entry. Returns false, for a step that ends the list to pass on. */
static bool note(const filter *f, dc_why why)
{
    dc_reason_add(&f->kept->reasons, why, f->setting, (int32_t)f->kept->count);
    return false;
}

static bool take_on_trust(const filter *f)
{
    note(f, DC_WHY_NAME_TAKEN);
    return true;
}

static bool is_name(dc_span entry, const char *prefix)
{
    return entry.length > 4 && !strncmp(entry.start, prefix, 4) &&
           strcspn(entry.start, DC_BLANKS ",") == entry.length;
}

/* Whether the shorter of two names starts the longer. Bit 5 is a hexadecimal letter's case. */
static bool overlap(dc_span a, dc_span b)
{
    for (size_t i = 0; i < a.length && i < b.length; i++)
        if ((a.start[i] | 32) != (b.start[i] | 32))
            return false;
    return true;
}

/* Among the node's UUIDs, or without those, among the names in the mask below. */
static bool find_uuid(const filter *f, dc_span entry, dc_visible_gpu *out)
{
    const char *const *uuids = f->node->uuids;
    uint32_t matches = 0;
    bool nameless = false;
    for (const dc_visible_gpu *g = f->below->gpus; g < f->below->gpus + f->below->count; g++) {
        dc_span name = uuids ? (dc_span){uuids[g->gpu], strlen(uuids[g->gpu])} : g->name;
        if (name.length == 0)
            nameless = true;
        else if (overlap(entry, name) && (!uuids || name.length >= entry.length) && matches++ == 0)
            out->gpu = g->gpu;
    }
    /* GPU-XX is how ROCr lists a GPU that has no UUID. */
    if (matches == 0 && nameless && entry.start[4] != 'X')
        return take_on_trust(f);
    if (matches > 1 && f->reader == CUDA)
        return note(f, DC_WHY_UNVERIFIED);
    if (matches == 0 || (matches > 1 && f->reader == ROCR))
        return note(f, DC_WHY_CUT_SHORT);
    return true;
}

/* The value of digits with no sign, blank or leading zero; otherwise DC_NONE. */
static int32_t plain_decimal(const char *text, size_t length)
{
    dc_number number = dc_number_read(text);
    bool plain = strspn(text, "0123456789") == length && (text[0] != '0' || length == 1);
    return plain && number.fits_int ? number.value : DC_NONE;
}

/* CUDA drops whatever follows the digits, ROCr allows a sign, and HIP takes plain decimal alone. */
static bool find_index(const filter *f, dc_span entry, dc_visible_gpu *out)
{
    dc_number number = dc_number_read(entry.start);
    bool whole = number.end >= entry.start + entry.length;
    int32_t index = number.fits_int && (whole || f->reader == CUDA) ? number.value : DC_NONE;
    if (f->reader == HIP)
        index = plain_decimal(entry.start, entry.length);
    if (f->reader == ROCR && entry.start[0] == '0' && entry.length > 1)
        return note(f, DC_WHY_UNVERIFIED); /* it may be taken for octal or hexadecimal */
    if ((uint32_t)index >= f->below->count)
        return note(f, DC_WHY_CUT_SHORT);
    if (!whole)
        dc_reason_add(&f->kept->reasons, DC_WHY_READ_AS, f->setting, index);
    *out = f->below->gpus[index];
    return true;
}

/* DEVICE or DEVICE.TILE. Only ascending whole devices, or one tile, are verified. */
static bool find_tile(const filter *f, dc_span entry, dc_visible_gpu *out)
{
    size_t dot = strcspn(entry.start, ".,");
    bool dotted = dot < entry.length;
    int32_t tile = dotted ? plain_decimal(entry.start + dot + 1, entry.length - dot - 1) : DC_NONE;
    *out = (dc_visible_gpu){
        plain_decimal(entry.start, dot), tile, {entry.start, dotted ? entry.length : 0}};
    if ((uint32_t)out->gpu >= f->below->count || (dotted && tile == DC_NONE))
        return note(f, DC_WHY_UNVERIFIED);
    const dc_visible *kept = f->kept;
    if (kept->count > 0 &&
        (dotted || kept->gpus[0].tile != DC_NONE || kept->gpus[kept->count - 1].gpu >= out->gpu))
        note(f, DC_WHY_UNVERIFIED);
    return true;
}

static bool find_gpu(const filter *f, dc_span entry, dc_visible_gpu *out)
{
    if (f->reader == LEVEL_ZERO)
        return find_tile(f, entry, out);
    *out = (dc_visible_gpu){DC_NONE, DC_NONE, entry};
    if (is_name(entry, "GPU-"))
        return find_uuid(f, entry, out);
    if (is_name(entry, "MIG-") && f->reader == CUDA)
        return take_on_trust(f);
    return find_index(f, entry, out);
}

static bool is_kept(const dc_visible *kept, dc_visible_gpu gpu)
{
    for (const dc_visible_gpu *g = kept->gpus; g < kept->gpus + kept->count; g++)
        if (g->gpu == gpu.gpu && g->tile == gpu.tile &&
            (gpu.gpu != DC_NONE || overlap(g->name, gpu.name)))
            return true;
    return false;
}

/* False if the list ends here. */
static bool keep(const filter *f, dc_span entry)
{
    dc_visible *kept = f->kept;
    dc_visible_gpu gpu;
    if (!find_gpu(f, entry, &gpu))
        return false;
    bool mixed = (kept->gpus[0].name.length == 0) != (gpu.name.length == 0);
    if (is_kept(kept, gpu)) {
        if (f->reader == CUDA || f->reader == ROCR)
            return note(f, f->reader == CUDA && !mixed ? DC_WHY_NAMED_TWICE : DC_WHY_CUT_SHORT);
        note(f, DC_WHY_REPEAT);
        return true;
    }
    bool part = is_name(entry, "MIG-") || gpu.tile != DC_NONE;
    if (kept->count >= (part ? DC_NODE_GPUS_MAX : f->below->count))
        return note(f, DC_WHY_CUT_SHORT);
    if (f->reader == CUDA && kept->count > 0 &&
        (mixed || part || is_name(kept->gpus[0].name, "MIG-")))
        note(f, DC_WHY_UNVERIFIED);
    kept->gpus[kept->count++] = gpu;
    return true;
}

static dc_span trimmed(dc_span entry)
{
    size_t blanks = strspn(entry.start, DC_BLANKS);
    entry = (dc_span){entry.start + blanks, entry.length - blanks};
    while (entry.length > 0 && strchr(DC_BLANKS, entry.start[entry.length - 1]))
        entry.length--;
    return entry;
}

static void apply(runtime reader, const char *setting, const dc_node_gpus *node,
                  dc_visible *visible)
{
    if (!setting || visible->count == 0)
        return;
    const dc_visible below = *visible;
    const filter f = {reader, setting, node, &below, visible};
    const char *text = dc_process_value(setting);
    bool is_lenient = reader == CUDA || reader == ROCR; /* about blanks and an empty value */
    if (!*text && !is_lenient) {
        note(&f, DC_WHY_UNVERIFIED);
        return;
    }
    for (visible->count = 0; *text; text += *text == ',') {
        dc_span entry = {text, strcspn(text, ",")};
        if (!keep(&f, is_lenient ? trimmed(entry) : entry))
            break;
        text += entry.length;
    }
    bool none = visible->count == 0 && visible->reasons.outcome == DC_DECIDED;
    note(&f, none ? DC_WHY_NO_GPU : DC_WHY_MASK);
    if (visible->reasons.outcome == DC_STOPS)
        visible->count = 0;
}

void dc_mask_apply(const dc_process *process, const dc_node_gpus *node, dc_visible *out)
{
    out->reasons = (dc_reasons){0};
    for (out->count = 0; out->count < node->count && out->count < DC_NODE_GPUS_MAX; out->count++)
        out->gpus[out->count] = (dc_visible_gpu){(int32_t)out->count, DC_NONE, {"", 0}};
    if (out->count == 0)
        dc_reason_add(&out->reasons, DC_WHY_NO_GPU, NULL, 0);

    const char *lower = dc_process_find(process, dc_masks[node->vendor]), *upper = NULL;
    if (node->vendor == DC_VENDOR_HIP) {
        const char *cuda = dc_process_find(process, dc_masks[CUDA]);
        upper = dc_process_find(process, dc_masks[HIP]);
        if (cuda && (!upper || !*dc_process_value(upper)))
            upper = cuda;
    }
    for (size_t i = 0; i < DC_MASK_COUNT; i++) {
        const char *other = dc_process_find(process, dc_masks[i]);
        if (other && other != lower && other != upper)
            dc_reason_add(&out->reasons, DC_WHY_OTHER_MASK, other, 0);
    }
    dc_filters_before_masks(process, node, &out->reasons);
    apply((runtime)node->vendor, lower, node, out);
    apply(HIP, upper, node, out);
    if (node->vendor == DC_VENDOR_LEVEL_ZERO)
        dc_filters_select(process, out);
}
