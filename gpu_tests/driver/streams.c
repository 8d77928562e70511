/* Three independent accounts of each stream must agree: the ids in its callbacks, the device and
 * stream that the witness saw, and the UUID of the device that owns the memory it wrote. */
#include <string.h>

#include "gpu_tests/driver/checks.h"
#include "ref/devid.h"
#include "ref/event.h"
#include "src/base/text/escape.h"

typedef struct {
    const dc_leniency *leniency;
    const json_t *records, *runtime, *witness;
    dc_dialect dialect;
} observation;

/* A stream's first launch and first wait, to which all its work is compared. */
typedef struct {
    const json_t *stream, *launch, *wait;
} account;

static bool is_of_stream(const json_t *record, const char *kind, const json_t *stream)
{
    return record_is(record, kind) && !strcmp(text_at(record, "label"), text_at(stream, "label"));
}

static account account_of(const observation *seen, const json_t *stream)
{
    account found = {.stream = stream};
    size_t i;
    json_t *work;
    json_array_foreach (seen->records, i, work) {
        if (!is_of_stream(work, "work", stream))
            continue;
        if (!found.launch && number_at(work, "kind") == DC_WORK_LAUNCH)
            found.launch = work;
        if (!found.wait && number_at(work, "kind") == DC_WORK_STREAM_WAIT)
            found.wait = work;
    }
    return found;
}

static dc_devid_reading read_id(const observation *seen, const json_t *work)
{
    return dc_devid_decode(seen->dialect, (uint32_t)number_at(work, "devid"),
                           number_at(work, "kind") == DC_WORK_STREAM_WAIT);
}

/* Each of these returns what is wrong, or NULL. */

static const char *unless_allowed(const observation *seen, dc_rule rule)
{
    return seen->leniency->allowed[rule] ? NULL : dc_rules[rule].id;
}

static const char *judge_id(const observation *seen, const json_t *work, const json_t *launch)
{
    dc_devid_reading read = read_id(seen, work);
    json_int_t ordinal = number_at(work, "ordinal");
    if (seen->dialect == DC_DIALECT_TYPE_IN_DEVICE &&
        !seen->leniency->allowed[DC_RULE_TYPE_IN_DEVICE_FIELD])
        return dc_rules[DC_RULE_TYPE_IN_DEVICE_FIELD].id;
    if (read.id.type != number_at(seen->runtime, "type"))
        return "the id names another backend";
    if (read.id.instance == 0 || read.id.instance != read_id(seen, launch).id.instance)
        return "the id names no instance, or not the stream's";
    if (read.id.device == ordinal)
        return NULL;
    if (read.states_device)
        return "the id names another device than the witness";
    return unless_allowed(seen, seen->dialect == DC_DIALECT_FULL ? DC_RULE_FENCE_WITHOUT_DEVICE
                                                                 : DC_RULE_KERNEL_WITHOUT_DEVICE);
}

static const char *judge_work(const observation *seen, const json_t *work, const account *own)
{
    json_int_t ordinal = number_at(work, "ordinal");
    if (strcmp(text_in(seen->witness, "uuids", ordinal), text_at(own->stream, "owner")))
        return "the witness names another device than the memory's owner";
    if (ordinal != number_at(own->stream, "ordinal"))
        return "it ran on another device than was selected";
    if (number_at(work, "stream") != number_at(own->launch, "stream"))
        return "its kernels and its fence are on different streams";
    return judge_id(seen, work, own->launch);
}

static const char *judge_neighbour(const observation *seen, const json_t *work, const account *own)
{
    if (number_at(work, "kind") != DC_WORK_LAUNCH)
        return NULL;
    if (number_at(work, "ordinal") == number_at(own->launch, "ordinal") &&
        number_at(work, "stream") == number_at(own->launch, "stream"))
        return "the runtime has one stream for it and another";
    if (read_id(seen, work).id.instance == read_id(seen, own->launch).id.instance)
        return "another stream has the same instance";
    return NULL;
}

static const char *judge_stream(const observation *seen, const account *own)
{
    if (!own->launch || !own->wait)
        return "the witness did not see both a launch and a wait";
    const char *wrong = NULL;
    for (size_t i = 0; i < json_array_size(seen->records) && !wrong; i++) {
        const json_t *record = json_array_get(seen->records, i);
        if (is_of_stream(record, "wrong-end", own->stream))
            wrong = "a begin was ended by another kind of callback";
        else if (is_of_stream(record, "work", own->stream))
            wrong = judge_work(seen, record, own);
        else if (record_is(record, "work"))
            wrong = judge_neighbour(seen, record, own);
    }
    if (!wrong && !json_is_true(json_object_get(own->stream, "written")))
        wrong = "its memory does not hold what its kernels should have written";
    return wrong;
}

static void print_heading(const observation *seen, json_int_t ordinal)
{
    printf("\n  device %lld  %s  (%s)\n", ordinal,
           dc_shown(text_in(seen->runtime, "uuids", ordinal)).text,
           dc_shown(text_in(seen->witness, "models", ordinal)).text);
    printf("          %-20s%-12s%-12s%-8s%-17s%s\n", "stream", "kernel id", "fence id", "device",
           "stream id", "memory on");
}

static void tally_stream(const observation *seen, const json_t *stream)
{
    account own = account_of(seen, stream);
    const char *wrong = judge_stream(seen, &own), *name = strchr(text_at(stream, "label"), ',');
    tally(!wrong, "%-20s0x%08llx  0x%08llx  %-8lld%-17lld%.12s%s%s", name ? name + 2 : "",
          number_at(own.launch, "devid"), number_at(own.wait, "devid"),
          own.launch ? number_at(own.launch, "ordinal") : -1, number_at(own.launch, "stream"),
          text_at(stream, "owner"), wrong ? "  " : "", wrong ? wrong : "");
}

/* Returns how many there are. */
static size_t tally_streams(const observation *seen)
{
    size_t total = 0, i;
    json_t *stream;
    for (json_int_t ordinal = 0; ordinal < number_at(seen->runtime, "count"); ordinal++) {
        size_t before = total;
        json_array_foreach (seen->records, i, stream) {
            if (!record_is(stream, "stream") || number_at(stream, "ordinal") != ordinal)
                continue;
            if (total++ == before)
                print_heading(seen, ordinal);
            tally_stream(seen, stream);
        }
    }
    return total;
}

static json_int_t count_launches(const json_t *records)
{
    json_int_t launches = 0;
    size_t i;
    json_t *record;
    json_array_foreach (records, i, record)
        launches += record_is(record, "work") && number_at(record, "kind") == DC_WORK_LAUNCH;
    return launches;
}

json_int_t check_streams(const setup *node, scenario played)
{
    command line = {0};
    command_add_scenario(&line, played);
    child ran = child_run_with_tool(node->observer, line.words);
    observation seen = {.leniency = &node->leniency,
                        .records = ran.records,
                        .runtime = child_record(&ran, "runtime"),
                        .witness = child_record(&ran, "witness")};
    const char *version = text_at(child_record(&ran, "release"), "version");
    seen.dialect = dc_dialect_guess((uint64_t)number_at(seen.witness, "interface"), version);

    bool witnessed = seen.witness && strcmp(text_at(seen.witness, "name"), "none");
    size_t streams = ran.status == 0 && witnessed ? tally_streams(&seen) : 0;
    putchar('\n');
    if (!tally(streams > 0, "the scenario runs to its end before a witness (%s), as Kokkos %s",
               text_at(seen.witness, "name"), version))
        tally_explain(&ran);
    json_int_t launches = count_launches(ran.records);
    child_free(&ran);
    return launches;
}
