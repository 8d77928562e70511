#include "src/inprocess/sampler/labels.h"

#include <string.h>

#include "src/base/text/escape.h"
#include "src/base/text/hash.h"
#include "src/inprocess/sampler/guest.h"

enum {
    BUCKET_BITS = 14
};

/* A bucket only ever grows at its head, so it is read without the lock. */
static _Atomic(dc_sampled_label *) buckets[1 << BUCKET_BITS];
static dc_sampled_label others = {.text = "(other labels)"};
static _Atomic(dc_sampled_label *) newest = &others;

static _Atomic(dc_sampled_label *) *bucket_of(uint64_t hash)
{
    return &buckets[hash >> (64 - BUCKET_BITS)];
}

static dc_sampled_label *look_up(const char *text, uint64_t hash)
{
    dc_sampled_label *label = *bucket_of(hash);
    while (label && (label->hash != hash || strcmp(label->text, text)))
        label = label->next_in_bucket;
    return label;
}

static bool is_full(void)
{
    return dc_labels_newest()->index == DC_LABELS_MAX;
}

static dc_sampled_label *add(const char *text, uint64_t hash)
{
    size_t size = strlen(text) + 1;
    dc_sampled_label *label = is_full() ? NULL : dc_guest_allocate(sizeof *label + size);
    if (!label)
        return NULL;
    label->text = memcpy(label + 1, text, size);
    label->hash = hash;
    label->next_in_bucket = *bucket_of(hash);
    label->older = newest;
    label->index = label->older->index + 1;
    newest = label;
    *bucket_of(hash) = label;
    return label;
}

dc_sampled_label *dc_labels_find(const char *text)
{
    text = text ? text : "";
    /* Its address says nothing, since Kokkos builds many labels in temporary strings. */
    uint64_t hash = dc_hash_words(0, text, strlen(text));
    dc_sampled_label *label = look_up(text, hash);
    if (!label && !is_full()) {
        dc_guest_lock();
        label = look_up(text, hash);
        label = label ? label : add(text, hash);
        dc_guest_unlock();
    }
    if (!label)
        DC_SAY_ONCE("the sampler has no %s for the label '%s'; such labels count as one, '%s'",
                    is_full() ? "more room" : "memory", dc_shown(text).text, others.text);
    return label ? label : &others;
}

bool dc_labels_take_first_call(dc_sampled_label *label, uint32_t wanted)
{
    /* Once they are taken, threads only read the count. */
    return label->first_calls < wanted && label->first_calls++ < wanted;
}

dc_sampled_label *dc_labels_newest(void)
{
    return newest;
}

void dc_labels_clear(void)
{
    for (dc_sampled_label *label = newest; label; label = label->older)
        label->first_calls = 0;
}
