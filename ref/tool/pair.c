#include "ref/tool/pair.h"

bool dc_pair_child_begins(dc_pair *pair, dc_call call, uint64_t id, bool child_has_end)
{
    if (!pair || pair->ending || pair->call != call || pair->child_began)
        return false;
    pair->child_id = id;
    pair->child_began = true;
    pair->child_awaits_end = child_has_end;
    return true;
}

dc_pair_fault dc_pair_child_ends(dc_pair *pair, dc_call call, uint64_t id, bool child_has_begin)
{
    /* Kokkos itself gives an end to a tool that lacks the begin. */
    if (!pair || !pair->ending || !pair->child_began)
        return child_has_begin ? DC_PAIR_END_WITHOUT_BEGIN : DC_PAIR_SOUND;
    pair->child_began = false;
    pair->child_awaits_end = false;
    if (pair->call != call)
        return DC_PAIR_END_OF_OTHER_KIND;
    return pair->child_id == id ? DC_PAIR_SOUND : DC_PAIR_END_WITH_OTHER_ID;
}

dc_pair_fault dc_pair_close(const dc_pair *pair)
{
    return pair->child_awaits_end ? DC_PAIR_NO_END : DC_PAIR_SOUND;
}
