/* Every launch asks where its stream lives, so the answers are kept in a table that threads only
 * read. It may lose an entry, which is then asked for again. */
#include <pthread.h>
#include <stdatomic.h>

#include "ref/devid.h"
#include "src/base/text/hash.h"
#include "src/inprocess/runtime/aside.h"
#include "src/inprocess/runtime/cuda/cupti.h"
#include "src/inprocess/runtime/source.h"
#include "src/inprocess/runtime/virtual.h"

#define SET_BITS 11
#define WAYS 4
#define EMPTY 0
#define BEING_WRITTEN 1

typedef struct {
    _Atomic uint64_t key, place; /* the ordinal above the stream's number */
} entry;

static _Alignas(64) entry sets[1 << SET_BITS][WAYS];

static entry *set_of(uint64_t key)
{
    return sets[key * DC_HASH_MULTIPLIER >> (64 - SET_BITS)];
}

/* Handles are aligned, so the keys of the built-in streams are none of theirs. */
static uint64_t key_of(CUcontext context, CUstream stream)
{
    if (stream == CU_STREAM_LEGACY)
        return (uintptr_t)context | 2;
    if (stream == CU_STREAM_PER_THREAD)
        return ((uintptr_t)context * DC_HASH_MULTIPLIER ^ (uintptr_t)pthread_self()) | 3;
    return (uintptr_t)stream;
}

static bool recall(uint64_t key, uint64_t *place)
{
    for (entry *way = set_of(key), *end = way + WAYS; way < end; way++) {
        if (way->key == key) {
            *place = way->place;
            return way->key == key;
        }
    }
    return false;
}

static void forget(uint64_t key)
{
    for (entry *way = set_of(key), *end = way + WAYS; way < end; way++)
        atomic_compare_exchange_strong(&way->key, &(uint64_t){key}, EMPTY);
}

static void remember(uint64_t key, uint64_t place)
{
    static atomic_uint next_victim;
    entry *set = set_of(key), *way = set;
    while (way < set + WAYS && way->key != EMPTY)
        way++;
    if (way == set + WAYS)
        way = &set[next_victim++ % WAYS];
    if (atomic_exchange(&way->key, BEING_WRITTEN) == BEING_WRITTEN)
        return;
    way->place = place;
    way->key = key;
}

void dc_cupti_forget_streams(void)
{
    for (size_t set = 0; set < 1 << SET_BITS; set++) {
        for (entry *way = sets[set]; way < sets[set] + WAYS; way++) {
            uint64_t key = way->key;
            if (key > BEING_WRITTEN)
                atomic_compare_exchange_strong(&way->key, &key, EMPTY);
        }
    }
}

bool dc_cupti_place_context(CUcontext context, uint32_t *ordinal)
{
    int shown = dc_virtual_ordinal(context);
    if (shown < 0)
        return context && dc_cupti.device_id(context, ordinal) == CUPTI_SUCCESS;
    *ordinal = (uint32_t)shown;
    return true;
}

static bool ask_cupti(CUcontext owner, CUstream stream, uint64_t *place)
{
    uint32_t ordinal, id;
    if (!dc_cupti_place_context(owner, &ordinal) ||
        dc_cupti.stream_id(owner, stream, stream == CU_STREAM_PER_THREAD, &id) != CUPTI_SUCCESS)
        return false;
    *place = (uint64_t)ordinal << 32 | id;
    return true;
}

typedef struct {
    CUcontext current, owner;
    CUstream stream;
} owner_question;

static void ask_driver(void *data)
{
    owner_question *question = data;
    if (dc_cupti.driver.cuCtxSetCurrent(question->current) ||
        dc_cupti.driver.cuStreamGetCtx(question->stream, &question->owner))
        question->owner = NULL;
}

/* A stream that is older than the subscription need not be the current context's. CUPTI's manual
 * says that cuptiGetStreamIdEx checks this, but that of CUDA 13.0 does not. */
static CUcontext owner_of(CUcontext current, CUstream stream)
{
    if (stream == CU_STREAM_LEGACY || stream == CU_STREAM_PER_THREAD)
        return current;
    owner_question question = {.current = current, .stream = stream};
    dc_aside_run(ask_driver, &question, sizeof question, DC_CUPTI_TIMEOUT_MS);
    return question.owner;
}

static dc_work work_at(uint64_t place)
{
    return (dc_work){.type = DC_TYPE_CUDA, .ordinal = place >> 32, .stream = (uint32_t)place};
}

bool dc_cupti_place_stream(CUcontext current, CUstream stream, dc_work *work)
{
    uint64_t key = key_of(current, stream), place;
    if (!recall(key, &place)) {
        if (!ask_cupti(owner_of(current, stream), stream, &place))
            return false;
        remember(key, place);
    }
    *work = work_at(place);
    work->on_default_stream = stream == CU_STREAM_LEGACY || stream == CU_STREAM_PER_THREAD;
    return true;
}

void dc_cupti_stream_created(CUcontext context, CUstream stream)
{
    uint64_t place;
    forget((uintptr_t)stream);
    if ((uintptr_t)stream > (uintptr_t)CU_STREAM_PER_THREAD && ask_cupti(context, stream, &place))
        remember((uintptr_t)stream, place);
}

void dc_cupti_stream_ending(CUcontext context, CUstream stream)
{
    uint64_t place;
    bool is_placed = recall((uintptr_t)stream, &place) || ask_cupti(context, stream, &place);
    forget((uintptr_t)stream);
    if (is_placed) {
        dc_work work = work_at(place);
        work.kind = DC_WORK_STREAM_GONE;
        dc_source_report(&work);
    }
}
