#include "src/inprocess/sampler/labels.h"

#include <string.h>

#include "src/base/text/escape.h"
#include "src/base/text/hash.h"
#include "src/inprocess/sampler/guest.h"

enum {
    BUCKETS = DC_LABELS_MAX / 4
};

/* A bucket only ever grows at its head, so it is read without the lock. */
static _Atomic(dc_label_entry *) buckets[BUCKETS];
static dc_label_entry others = {.text = "(other labels)"};
static dc_label_entry *newest = &others;
static unsigned label_count;

static dc_label_entry *look_up(const char *text, uint64_t hash)
{
    dc_label_entry *label = atomic_load(&buckets[hash % BUCKETS]);
    while (label && (label->hash != hash || strcmp(label->text, text)))
        label = label->next_in_bucket;
    return label;
}

static dc_label_entry *add(const char *text, uint64_t hash)
{
    size_t size = strlen(text) + 1;
    bool full = label_count == DC_LABELS_MAX;
    dc_label_entry *label = full ? NULL : dc_guest_allocate(sizeof *label + size);
    if (!label) {
        DC_SAY_ONCE("the sampler has no %s for the label '%s'; such labels count as one, '%s'",
                    full ? "more room" : "memory", dc_shown(text).text, others.text);
        return &others;
    }
    label->text = memcpy(label + 1, text, size);
    label->hash = hash;
    label->next_in_bucket = atomic_load(&buckets[hash % BUCKETS]);
    label->older = newest;
    newest = label;
    label_count++;
    atomic_store(&buckets[hash % BUCKETS], label);
    return label;
}

dc_label_entry *dc_labels_find(const char *text)
{
    text = text ? text : "";
    /* Its address says nothing, since Kokkos builds many labels in temporary strings. */
    uint64_t hash = dc_hash_text(DC_HASH_START, text);
    dc_label_entry *label = look_up(text, hash);
    if (label)
        return label;
    dc_guest_lock();
    label = look_up(text, hash);
    label = label ? label : add(text, hash);
    dc_guest_unlock();
    return label;
}

void dc_labels_add_time(dc_label_entry *label, bool is_first_call, uint64_t nanoseconds)
{
    dc_guest_lock();
    dc_tally_add(is_first_call ? &label->first : &label->random, (double)nanoseconds);
    dc_guest_unlock();
}

dc_label_entry *dc_labels_newest(void)
{
    return newest;
}

void dc_labels_clear(void)
{
    for (dc_label_entry *label = newest; label; label = label->older) {
        label->calls = 0;
        label->first = label->random = (dc_tally){0};
    }
}
