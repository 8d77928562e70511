#include "ref/policy.h"
#include "src/conform/cases/case.h"

#define DEVICES_MAX 8

static void check_guard(dc_case *c, uint32_t devices, uint32_t ranks, bool may_share)
{
    bool size_is_known = dc_draw(c, "the launcher tells the size", 1);
    uint32_t next = 0; /* ranks are dealt like cards */
    for (uint32_t rank = 0; rank < ranks; rank++, next = next + 1 == devices ? 0 : next + 1) {
        uint32_t ordinal = 99, known_ranks = size_is_known ? ranks : rank + 1;
        dc_status status =
            dc_policy_guard(rank, size_is_known ? ranks : 0, devices, may_share, &ordinal);
        DC_CHECK(c, status == (devices == 0                          ? DC_ERR_UNKNOWN
                               : known_ranks > devices && !may_share ? DC_ERR_FULL
                                                                     : DC_OK));
        DC_CHECK(c, ordinal == (status == DC_OK ? next : 99));
    }
}

/* Deals the local rank's turn round the devices at each distance, and takes the first best. */
static int naive_nearest(uint32_t rank, const dc_candidate *devices, uint32_t count,
                         uint32_t capacity)
{
    for (uint32_t distance = 0; distance <= 3; distance++) {
        int ring[DEVICES_MAX], best = -1;
        uint32_t size = 0;
        for (uint32_t i = 0; i < count; i++)
            if (devices[i].distance == distance)
                ring[size++] = (int)i;
        for (uint32_t step = 0; step < size; step++) {
            int i = ring[(rank + step) % size];
            if (devices[i].load < (best < 0 ? capacity : devices[best].load))
                best = i;
        }
        if (best >= 0)
            return best;
    }
    return -1;
}

static void check_nearest(dc_case *c, uint32_t count, uint32_t ranks, uint32_t capacity)
{
    dc_candidate devices[DEVICES_MAX] = {{0}};
    for (uint32_t rank = 0; rank < ranks; rank++) {
        if (dc_draw(c, "on other CPUs", 1))
            for (uint32_t i = 0; i < count; i++)
                devices[i].distance = dc_draw(c, "distance", 3);
        uint32_t ordinal = 99;
        dc_status status = dc_policy_nearest(rank, devices, count, capacity, &ordinal);
        if (rank >= count * capacity) {
            DC_CHECK(c, status == DC_ERR_FULL && ordinal == 99);
            return;
        }
        DC_CHECK(c,
                 status == DC_OK && (int)ordinal == naive_nearest(rank, devices, count, capacity));
        DC_CHECK(c, ++devices[ordinal].load <= capacity);
    }
}

DC_PROPERTY(assign_policies, 2000)
{
    uint32_t devices = dc_draw(c, "devices", DEVICES_MAX);
    uint32_t ranks = 1 + dc_draw(c, "more ranks", 2 * DEVICES_MAX);
    uint32_t capacity = 1 + dc_draw(c, "more ranks to a device", 2);
    dc_cover(c, "the ranks just fit", ranks == devices);
    dc_cover(c, "one rank too many", ranks == devices + 1);
    check_guard(c, devices, ranks, capacity > 1);
    check_nearest(c, devices, ranks, capacity);
}
