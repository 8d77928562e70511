#include "ref/findings.h"

/* Streams come and go, so they do not tell findings apart; the first one stands for the rest. */
static bool say_the_same(const dc_finding *a, const dc_finding *b)
{
    return a->reported == b->reported && a->expected == b->expected && a->call == b->call &&
           a->pairing == b->pairing && !strcmp(a->label.text, b->label.text) &&
           !strcmp(a->region.text, b->region.text);
}

bool dc_findings_add(dc_findings *findings, const dc_finding *finding)
{
    dc_finding *list = findings->of[finding->rule];
    uint32_t *count = &findings->count[finding->rule], index = 0;
    while (index < *count && index < DC_FINDINGS_PER_RULE && !say_the_same(&list[index], finding))
        index++;
    if (index == *count) {
        list[(*count)++] = *finding;
        return true;
    }
    uint64_t before = list[index].count;
    list[index].count += finding->count;
    return (list[index].count & ~before) > before; /* a higher bit is set than before */
}
