#include "src/base/wording/finding.h"

#include <inttypes.h>

#include "src/base/text/format.h"

const char *const dc_severity_names[] = {
    [DC_WARNING] = "warning", [DC_ERROR] = "error", [DC_ADVICE] = "advice"};
const char *const dc_kind_names[] = {"kernel", "instance-fence", "global-fence", "deep-copy-fence"};
const char *const dc_call_names[] = {"for",    "reduce", "scan", "fence", "deep_copy",
                                     "launch", "memset", "copy", "wait"};
const char *const dc_pairing_names[] = {NULL, "no-begin", "wrong-kind", "never-ended"};

dc_id_words dc_word_id(dc_devid_reading read, uint32_t type_count)
{
    dc_id_words words = {""};
    if (!read.states_type)
        DC_APPEND_TO(words.text, "nothing stated");
    else if (read.id.type < type_count)
        DC_APPEND_TO(words.text, "%s", dc_devid_type_name(read.id.type));
    else
        DC_APPEND_TO(words.text, "Unknown (type %u)", read.id.type);
    if (read.kind == DC_KIND_GLOBAL_FENCE || read.kind == DC_KIND_DEEP_COPY_FENCE)
        DC_APPEND_TO(words.text, ", %s fence",
                     read.kind == DC_KIND_GLOBAL_FENCE ? "global" : "deep-copy");
    if (read.states_device)
        DC_APPEND_TO(words.text, ", device %u", read.id.device);
    else if (read.states_instance)
        DC_APPEND_TO(words.text, ", device not stated");
    if (read.states_instance)
        DC_APPEND_TO(words.text, ", instance %u", read.id.instance);
    return words;
}

static void word_subject(dc_finding_words *words, const dc_finding *finding)
{
    static const char *const calls[] = {"parallel_for", "parallel_reduce", "parallel_scan",
                                        "fence",        "deep_copy",       "a launch",
                                        "a memset",     "a copy",          "a wait"};
    if (finding->pairing == DC_NO_BEGIN) {
        DC_APPEND_TO(words->subject, "the end of a %s that had not begun", calls[finding->call]);
        return;
    }
    if (finding->call > DC_CALL_DEEP_COPY)
        DC_APPEND_TO(words->subject, "%s outside any Kokkos kernel", calls[finding->call]);
    else
        DC_APPEND_TO(words->subject, "%s%s \"%s\"", calls[finding->call],
                     finding->call == DC_CALL_DEEP_COPY ? " to" : "", finding->label.text);
    if (*finding->region.text)
        DC_APPEND_TO(words->subject, " in region \"%s\"", finding->region.text);
    if (finding->pairing == DC_WRONG_KIND)
        DC_APPEND_TO(words->subject, " had the end of another kind");
    if (finding->pairing == DC_NEVER_ENDED)
        DC_APPEND_TO(words->subject, " never ended");
}

/* As a tool would read it, since that is what the finding is about. */
static dc_id_words word_as_read(const dc_finding *finding, dc_dialect dialect, uint32_t word)
{
    bool shows_defect = finding->rule == DC_RULE_TYPE_IN_DEVICE_FIELD;
    dc_devid_reading read = dc_devid_decode(shows_defect ? DC_DIALECT_FULL : dialect, word,
                                            finding->call == DC_CALL_FENCE);
    read.states_device |= finding->rule == DC_RULE_FENCE_WITHOUT_DEVICE;
    return dc_word_id(read, DC_TYPE_COUNT);
}

static void word_truth(char *line, size_t size, const dc_finding *finding, const char *uuid)
{
    if (finding->rule == DC_RULE_STREAM_MISMATCH) {
        dc_append(line, size,
                  "waited on stream %" PRIu64 ", but its kernels ran on stream %" PRIu64,
                  finding->stream, finding->expected_stream);
        return;
    }
    if (finding->expected != DC_NONE)
        dc_append(line, size, "expected 0x%08" PRIx64 "  %s", (uint64_t)finding->expected,
                  word_as_read(finding, DC_DIALECT_FULL, (uint32_t)finding->expected).text);
    else if (finding->ordinal != DC_NONE)
        dc_append(line, size, "ran on device %" PRId64, finding->ordinal);
    if (finding->ordinal == DC_NONE || (!uuid && !finding->stream))
        return;
    dc_append(line, size, " (%s%s", uuid ? uuid : "", uuid && finding->stream ? ", " : "");
    if (finding->stream)
        dc_append(line, size, "stream %" PRIu64, finding->stream);
    dc_append(line, size, ")");
}

static void word_foreign_memory(dc_finding_words *words, const dc_finding *finding,
                                const char *uuid)
{
    const char *runtime = dc_devid_type_name(finding->type);
    DC_APPEND_TO(words->lines[0], "ran on %s device %" PRId64, runtime, finding->ordinal);
    if (uuid)
        DC_APPEND_TO(words->lines[0], " (%s)", uuid);
    if (*finding->view.text)
        DC_APPEND_TO(words->lines[1], "was given View \"%s\"", finding->view.text);
    else
        DC_APPEND_TO(words->lines[1], "was given memory");
    DC_APPEND_TO(words->lines[1], " of device %u, which it has no peer access to", finding->owner);
}

static void word_call_without_id(dc_finding_words *words, const dc_finding *finding)
{
    if (finding->call == DC_CALL_DEEP_COPY)
        DC_APPEND_TO(words->lines[0], "copies from \"%s\" on no instance of its own",
                     finding->view.text);
    else
        DC_APPEND_TO(words->lines[0], "used the default stream of device %" PRId64,
                     finding->ordinal);
}

dc_finding_words dc_word_finding(const dc_finding *finding, bool others, dc_dialect dialect,
                                 const char *uuid)
{
    dc_finding_words words = {"", {"", ""}};
    if (others) {
        DC_APPEND_TO(words.subject, "other kernels and fences, past the first %d",
                     DC_FINDINGS_PER_RULE);
        return words;
    }
    word_subject(&words, finding);
    if (finding->pairing == DC_NO_BEGIN)
        return words;
    if (finding->rule == DC_RULE_FOREIGN_MEMORY) {
        word_foreign_memory(&words, finding, uuid);
    } else if (finding->call >= DC_CALL_COUNT) {
        word_call_without_id(&words, finding);
    } else {
        DC_APPEND_TO(words.lines[0], "reported 0x%08x  %s", finding->reported,
                     word_as_read(finding, dialect, finding->reported).text);
        word_truth(words.lines[1], sizeof words.lines[1], finding, uuid);
    }
    return words;
}
