#include "sort/stable/device/device_stable.h"

#include "base/arithmetic.h"
#include "primitives/operation.h"
#include "runtime/pool.h"
#include "sort/device/call.h"
#include "sort/stable/device/kernels.h"
#include "sort/stable/kernels/layout.h"

enum { MOST_CHUNK_KEYS = 1 << 30 };

/* Planned passes count tile by tile. Chained ones need not, so their chunks are multiples of this. */
enum { CHAINED_GRAIN_KEYS = 4096 };

typedef struct sorter {
    cleat_stable_request request;
    cleat_stable_kernels kernels;
    cleat_chain *chain;
    cl_mem buffers[STABLE_BUFFERS];
    stable_call call;
} sorter;

/* Such payloads follow the sorted indices. */
static bool is_gathered(cleat_stable_request request) {
    return request.value_bytes != 4 && request.value_bytes != 8;
}

size_t cleat_device_stable_carried_bytes(cleat_stable_request request) {
    if (request.is_argsort && request.value_bytes == 4)
        return 4;
    bool carries_indices = request.is_argsort || is_gathered(request);
    return carries_indices ? cleat_stable_number_bytes(request.keys.count) : request.value_bytes;
}

/* The coding puts the NaNs of both signs, one for each fraction but 0, above every number. */
static uint64_t greatest_number(cleat_type type) {
    unsigned fraction_bits = type == CLEAT_F32 ? 23 : type == CLEAT_F64 ? 52 : 0;
    return cleat_every_bit(type) - 2 * (((uint64_t)1 << fraction_bits) - 1);
}

static stable_call call_for(cleat_stable_request request, cleat_stable_buffers buffers) {
    size_t key_bytes = cleat_type_size(request.keys.type);
    return (stable_call){
        .coding = cleat_sort_coding(request.keys.type, request.keys.descending),
        .greatest = greatest_number(request.keys.type),
        .count = request.keys.count,
        .key_offset = buffers.key_offset,
        .value_offset = is_gathered(request) ? 0 : buffers.value_offset,
        .passes = (sort_u32)cleat_max(key_bytes, request.is_argsort ? 1 : 2), /* in place there is a way back */
        .makes_indices = request.is_argsort || is_gathered(request),
        .keeps_keys = request.is_argsort,
        .widens_indices = request.is_argsort && request.value_bytes > cleat_device_stable_carried_bytes(request)};
}

/* Divides the keys into tiles and chunks, and returns the size of the work buffer. */
static size_t schedule(const cleat_stable_kernels *kernels, stable_call *call) {
    size_t count = (size_t)call->count;
    size_t tiles = cleat_divide_up(count, kernels->tile_keys);
    size_t grain = kernels->is_chained ? CHAINED_GRAIN_KEYS : kernels->tile_keys;
    size_t chunk_keys =
        grain * cleat_min(cleat_divide_up(count, grain * kernels->most_chunks), MOST_CHUNK_KEYS / grain);
    size_t chunks = cleat_divide_up(count, chunk_keys);
    call->tiles = (sort_u32)tiles;
    call->chunk_keys = (sort_u32)chunk_keys;
    call->chunks = (sort_u32)chunks;

    size_t state_bytes = cleat_list_bytes(1, sizeof(stable_state));
    if (kernels->is_chained) {
        call->digit_places_at = state_bytes;
        call->notices_at = state_bytes + cleat_list_bytes((size_t)call->passes * STABLE_BINS, kernels->place_bytes);
        return (size_t)call->notices_at + tiles * STABLE_BINS * kernels->place_bytes;
    }
    call->surveys_at = state_bytes;
    call->chunk_counts_at = call->surveys_at + cleat_list_bytes(chunks, sizeof(sort_u32));
    call->chunk_places_at = call->chunk_counts_at + cleat_list_bytes(chunks * (STABLE_BINS + 1), sizeof(sort_u32));
    call->tile_counts_at = call->chunk_places_at + cleat_list_bytes(chunks * STABLE_BINS, kernels->place_bytes);
    return (size_t)call->tile_counts_at + tiles * STABLE_BINS * sizeof(sort_u32);
}

/* Sets the size of each buffer that comes from the pool. An argsort's last pass writes no keys. */
static void size_buffers(sorter *sort, size_t *bytes) {
    cleat_stable_request request = sort->request;
    size_t count = request.keys.count;
    size_t key_bytes = cleat_type_size(request.keys.type);
    size_t carried_bytes = cleat_device_stable_carried_bytes(request);
    bytes[STABLE_WORK] = schedule(&sort->kernels, &sort->call);
    if (sort->call.passes > 1) {
        bytes[STABLE_KEY_SCRATCH] = count * cleat_max(key_bytes, is_gathered(request) ? request.value_bytes : 0);
        bytes[STABLE_VALUE_SCRATCH] = count * carried_bytes;
    }
    if (request.is_argsort && sort->call.passes > 2)
        bytes[STABLE_KEY_SPARE] = count * key_bytes;
    if (is_gathered(request))
        bytes[STABLE_VALUES] = count * carried_bytes;
}

static void launch(sorter *sort, unsigned kernel, size_t groups) {
    cleat_chain_launch(sort->chain, sort->kernels.set, kernel, groups, sort->buffers, &sort->call);
}

static void enqueue_passes(sorter *sort) {
    stable_call *call = &sort->call;
    if (sort->kernels.is_chained) {
        launch(sort, STABLE_CLEAR_COUNTS, 1);
        launch(sort, STABLE_COUNT_DIGITS, call->chunks);
    }
    for (call->pass = 0; call->pass < call->passes; call->pass++) {
        if (!sort->kernels.is_chained) {
            launch(sort, STABLE_COUNT_DIGITS, call->chunks);
            launch(sort, STABLE_PLAN_PLACES, STABLE_BINS);
        }
        launch(sort, STABLE_SCATTER_PAIRS, call->tiles);
    }
}

static void enqueue_gather(sorter *sort, cleat_stable_buffers buffers) {
    size_t payload_bytes = sort->request.value_bytes;
    size_t bytes = sort->request.keys.count * payload_bytes;
    sort->buffers[STABLE_KEYS] = buffers.values;
    sort->call.value_offset = buffers.value_offset;
    sort->call.payload_bytes = payload_bytes;
    launch(sort, STABLE_GATHER_PAYLOADS,
           cleat_min(cleat_divide_up(bytes, sort->kernels.tile_keys), sort->kernels.most_chunks));
    cleat_copy_back(sort->chain, sort->buffers[STABLE_KEY_SCRATCH], buffers.values,
                    buffers.value_offset * payload_bytes, bytes);
}

static cleat_status enqueue(sorter *sort, cleat_pool *pool, cleat_stable_buffers buffers) {
    size_t bytes[STABLE_BUFFERS] = {0};
    cleat_block *blocks[STABLE_BUFFERS] = {0};
    size_buffers(sort, bytes);
    cleat_status status = CLEAT_OK;
    for (size_t i = 0; i < STABLE_BUFFERS && status == CLEAT_OK; i++)
        if (bytes[i] && (status = cleat_pool_take(pool, bytes[i], sort->chain->queue, &blocks[i])) == CLEAT_OK)
            sort->buffers[i] = blocks[i]->buffer;
    if (status == CLEAT_OK) {
        enqueue_passes(sort);
        if (is_gathered(sort->request))
            enqueue_gather(sort, buffers);
    }
    for (size_t i = 0; i < STABLE_BUFFERS; i++)
        cleat_pool_give(pool, blocks[i], sort->chain->last);
    return status;
}

cleat_status cleat_device_stable(cleat_device *device, cleat_chain *chain, cleat_stable_buffers buffers,
                                 cleat_stable_request request) {
    sorter sort = {.request = request,
                   .chain = chain,
                   .buffers = {[STABLE_KEYS] = buffers.keys, [STABLE_VALUES] = buffers.values},
                   .call = call_for(request, buffers)};
    cleat_status status =
        cleat_stable_kernels_get(device, cleat_type_size(request.keys.type), cleat_device_stable_carried_bytes(request),
                                 request.keys.count, &sort.kernels);
    if (status == CLEAT_OK && request.keys.count)
        status = enqueue(&sort, device->memory, buffers);
    else if (status == CLEAT_OK)
        launch(&sort, STABLE_COUNT_DIGITS, 1); /* so that `done` follows `wait` */
    return status;
}
