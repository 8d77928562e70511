#include "ref/findings.h"

void dc_label_set(dc_label *label, const char *text)
{
    size_t length = strnlen(text, DC_LABEL_MAX + 1);
    if (length <= DC_LABEL_MAX) {
        memmove(label->text, text, length + 1);
        return;
    }
    for (length = DC_LABEL_MAX; length > DC_LABEL_MAX - 3 && (text[length] & 0xC0) == 0x80;)
        length--;
    memcpy(label->text, text, length);
    memcpy(label->text + length, "...", sizeof "...");
}

void dc_findings_clear(dc_findings *findings)
{
    memset(findings->count, 0, sizeof findings->count);
    dc_map_clear(&findings->map);
}

/* Of the rule and the label alone, so that a rule's findings with one key are at most 128. */
static uint64_t key_of_label(dc_rule rule, const char *text, size_t length)
{
    const char *end = text + length;
    uint64_t key = 0, word;
    for (; end - text >= (long)sizeof word; text += sizeof word) {
        memcpy(&word, text, sizeof word);
        key = key * 257 + word;
    }
    for (; text < end; text++)
        key = key * 257 + (unsigned char)*text;
    return (key ^ key >> 32) << 8 | rule;
}

static uint64_t key_of(const dc_finding *finding)
{
    return key_of_label(finding->rule, finding->label.text, strlen(finding->label.text));
}

bool dc_findings_may_have(const dc_findings *findings, dc_rule rule, const char *label,
                          size_t length)
{
    return dc_map_find(&findings->map, key_of_label(rule, label, length)) != DC_NONE;
}

/* Streams come and go, so they do not tell findings apart; the first one stands for the rest. */
static bool are_alike(const dc_finding *a, const dc_finding *b)
{
    return a->reported == b->reported && a->expected == b->expected && a->call == b->call &&
           a->pairing == b->pairing && a->owner == b->owner &&
           !strcmp(a->label.text, b->label.text) && !strcmp(a->region.text, b->region.text) &&
           !strcmp(a->view.text, b->view.text);
}

static int find(const dc_findings *findings, const dc_finding *finding, bool any_site)
{
    int entry = dc_map_find(&findings->map, key_of(finding));
    for (; entry != DC_NONE; entry = dc_map_find_next(&findings->map, entry)) {
        uint8_t index = findings->index_of_entry[entry];
        const dc_finding *kept = &findings->of[finding->rule][index];
        if ((any_site || kept->site == finding->site) && are_alike(kept, finding))
            return index;
    }
    return DC_NONE;
}

int dc_findings_find_alike(const dc_findings *findings, const dc_finding *finding)
{
    return find(findings, finding, true);
}

bool dc_findings_repeat(dc_finding *kept, uint64_t count)
{
    uint64_t before = kept->count;
    kept->count += count;
    return (kept->count & ~before) > before; /* a higher bit is set than before */
}

bool dc_findings_add(dc_findings *findings, const dc_finding *finding)
{
    dc_finding *list = findings->of[finding->rule];
    uint32_t *count = &findings->count[finding->rule];
    int index = find(findings, finding, false);
    if (index != DC_NONE)
        return dc_findings_repeat(&list[index], finding->count);
    if (*count > DC_FINDINGS_PER_RULE)
        return dc_findings_repeat(&list[DC_FINDINGS_PER_RULE], finding->count);
    if (*count < DC_FINDINGS_PER_RULE)
        findings->index_of_entry[dc_map_add(&findings->map, key_of(finding))] = (uint8_t)*count;
    list[*count] = *finding;
    ++*count;
    return true;
}
