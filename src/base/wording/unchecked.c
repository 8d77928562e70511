#include "src/base/wording/unchecked.h"

#include "src/base/text/format.h"

static const char *why_release_hides(dc_dialect dialect, dc_rule rule)
{
    bool needs_instances = rule == DC_RULE_STREAM_MISMATCH || rule == DC_RULE_DEFAULT_INSTANCE;
    bool needs_device = rule == DC_RULE_DEVICE_MISMATCH || rule == DC_RULE_FENCE_WITHOUT_DEVICE;
    bool needs_type = rule == DC_RULE_TYPE_MISMATCH || rule == DC_RULE_FIELD_OVERFLOW;
    if (dialect == DC_DIALECT_ZERO && (needs_instances || needs_device || needs_type))
        return "Kokkos up to 3.0 sends 0 for every id";
    if (dialect < DC_DIALECT_NO_DEVICE && needs_instances)
        return "Kokkos before 3.5 numbers no instances and reports no fences";
    if (dialect < DC_DIALECT_FULL && needs_device)
        return "Kokkos before 3.6.01 states no device in its ids";
    return NULL;
}

static bool is_beyond_witness(const dc_sight *sight, int64_t seen, uint32_t type)
{
    bool could_be_seen = seen == DC_NONE && (type == DC_TYPE_CUDA || type == DC_TYPE_HIP);
    /* A host backend beside a witnessed GPU is known to have launched nothing. */
    bool needs_none = type == DC_TYPE_SERIAL || type == DC_TYPE_OPENMP ||
                      (dc_devid_type_is_host(type) && sight->has_witnessed_kernel);
    return type != seen && !could_be_seen && !needs_none;
}

static void say_why_unwitnessed(const dc_sight *sight, dc_unchecked_words *why)
{
    int64_t seen = !strcmp(sight->witness, "cupti") ? DC_TYPE_CUDA
                   : !strcmp(sight->witness, "hip") ? DC_TYPE_HIP
                                                    : DC_NONE;
    const bool *end = sight->types + DC_COUNT(sight->types);
    for (const bool *at = sight->types; (at = memchr(at, true, (size_t)(end - at))); at++) {
        uint32_t type = (uint32_t)(at - sight->types);
        if (is_beyond_witness(sight, seen, type)) {
            DC_APPEND_TO(why->text, "no witness sees the work of the %s backend",
                         dc_devid_type_name(type));
            return;
        }
    }
    if (seen == DC_NONE)
        DC_APPEND_TO(why->text, "no witness: %s",
                     sight->why_no_witness ? sight->why_no_witness : sight->witness);
    else if (!sight->has_witnessed_kernel)
        DC_APPEND_TO(why->text, "the witness saw no launch inside any kernel");
}

dc_unchecked_words dc_word_unchecked(const dc_sight *sight, dc_rule rule)
{
    dc_unchecked_words why = {""};
    if (dc_rule_needs_witness(rule))
        say_why_unwitnessed(sight, &why);
    if (*why.text || (rule == DC_RULE_DEFAULT_INSTANCE && !sight->forbids_default))
        return why;
    const char *hidden = why_release_hides(sight->dialect, rule);
    if (hidden)
        DC_APPEND_TO(why.text, "%s", hidden);
    else if (rule == DC_RULE_DEFAULT_INSTANCE && sight->forbidden_region && !sight->entered_region)
        DC_APPEND_TO(why.text, "no region \"%s\" was entered", sight->forbidden_region);
    return why;
}
