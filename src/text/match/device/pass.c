/* The device lists a window's hits in batches. Where a callback wants the matches, the hits come back, being a third
 * of the size at most, and the host makes them. Otherwise the device goes on to count or write the matches. */
#include "text/match/device/pass.h"

#include <math.h>
#include <stdlib.h>

#include "base/arithmetic.h"
#include "base/memory.h"
#include "runtime/driver.h"

enum {
    MOST_RETURNED_HITS = 1 << 20,
    /* Reading past its end then costs a chunk a quarter more at most. */
    CHUNK_WORDS = 4,
    /* A short text gets shorter chunks, until each compute unit has this many. */
    CHUNKS_PER_UNIT = 2048
};

typedef struct run {
    const cleat_device_pass *pass;
    const cleat_window *window;
    size_t items;
    cleat_chain chain;
    cl_mem buffers[MATCH_BUFFERS];
    match_call call;
    size_t batch_hits;
    match_u32 batch_sums_at, tallies_at;
    match_state state;
} run;

static void launch(run *at, unsigned kernel, size_t tasks) {
    cleat_chain_launch(&at->chain, at->pass->resident->kernels, kernel, cleat_divide_up(tasks, at->items), at->buffers,
                       &at->call);
}

/* For the kernels in which an item takes one task after another. */
static void launch_looping(run *at, unsigned kernel, size_t tasks) {
    const cleat_device_pass *pass = at->pass;
    size_t groups = (size_t)pass->device->traits.compute_units * pass->tuning->groups_per_unit;
    launch(at, kernel, cleat_min(tasks, groups * at->items));
}

/* Reads, and waits for all that was enqueued. */
static cleat_status fetch(run *at, unsigned buffer, size_t offset, size_t bytes, void *to) {
    cleat_chain *chain = &at->chain;
    if (chain->error == CL_SUCCESS) {
        cl_event event = NULL;
        cl_int code = CL->clEnqueueReadBuffer(chain->queue, at->buffers[buffer], CL_FALSE, offset, bytes, to,
                                              chain->wait_count, chain->wait, &event);
        cleat_chain_extend(chain, code, event);
    }
    return cleat_check(cleat_chain_settle(chain), "match on the device");
}

static void add_up(run *at, match_u32 sums_at, size_t tasks) {
    at->call.sums_at = sums_at;
    at->call.sum_count = (match_u32)cleat_divide_up(tasks, at->items);
    launch(at, MATCH_ADD_UP, 1);
}

static void describe(run *at, size_t offset) {
    const cleat_device_pass *pass = at->pass;
    const cleat_results *results = pass->results;
    const cleat_window *window = at->window;
    match_call *call = &at->call;
    call->tables = pass->resident->shape.tables;
    call->tables.shorter_at += results->border * ((size_t)results->dictionary->count + 1) * sizeof(uint32_t);
    call->border = results->border;
    call->takes_all = results->mode == CLEAT_MATCH_ALL;
    call->capacity = pass->capacity;

    call->begin = offset % MATCH_BLOCK_BYTES;
    call->base = offset - call->begin;
    call->origin = window->origin - call->begin;
    call->from = call->begin + (match_u32)window->from;
    call->to = call->begin + (match_u32)window->to;
    call->end = call->begin + (match_u32)window->bytes;

    size_t blocks = cleat_divide_up(call->to, MATCH_BLOCK_BYTES) - call->from / MATCH_BLOCK_BYTES;
    size_t spread = blocks / pass->device->traits.compute_units / CHUNKS_PER_UNIT;
    size_t least = cleat_divide_up((size_t)call->tables.longest, MATCH_BLOCK_BYTES / CHUNK_WORDS);
    size_t wanted = cleat_max(least, cleat_min(spread, pass->tuning->chunk_bytes / MATCH_BLOCK_BYTES));
    call->chunks = (match_u32)cleat_divide_up(blocks, wanted);
    call->chunk_blocks = (match_u32)cleat_divide_up(blocks, call->chunks);
    call->chunks = (match_u32)cleat_divide_up(blocks, call->chunk_blocks);
}

/* Returns the size of the work buffer. */
static size_t lay_out_work(run *at) {
    const cleat_results *results = at->pass->results;
    match_call *call = &at->call;
    /* A batch's matches are counted in 32 bits. */
    at->batch_hits = cleat_min(at->pass->tuning->batch_hits, UINT32_MAX / results->dictionary->deepest);
    at->batch_hits = cleat_min(at->batch_hits, call->to - call->from);

    call->chunk_sums_at = sizeof(match_state) / sizeof(match_u32);
    call->chunk_ends_at = call->chunk_sums_at + (match_u32)cleat_divide_up(call->chunks, at->items);
    call->block_moves_at = call->chunk_ends_at + call->chunks;
    at->batch_sums_at = call->block_moves_at + call->chunks * call->chunk_blocks;
    at->tallies_at = at->batch_sums_at + (match_u32)cleat_divide_up(at->batch_hits, at->items);
    return ((size_t)at->tallies_at + (results->per_word ? results->dictionary->count + 1 : 0)) * sizeof(match_u32);
}

static void list_batch(run *at, size_t first, size_t total) {
    at->call.first_hit = (match_u32)first;
    at->call.hits = (match_u32)cleat_min(at->batch_hits, total - first);
    launch_looping(at, MATCH_LIST_HITS, at->call.chunks);
    launch_looping(at, MATCH_SETTLE_HITS, at->call.hits);
}

/* The host indexes its own memory with what a device returns, so a faulty one must not get that far. */
static cleat_status fail_impossible(const run *at) {
    return cleat_fail(CLEAT_ERROR_DRIVER, "%s returned matches that cannot be right", at->pass->device->traits.name);
}

static cleat_status deliver_hits(const run *at, cleat_hit *hits) {
    cleat_results *results = at->pass->results;
    const match_call *call = &at->call;
    bool is_sound = true;
    size_t kept = 0;
    for (size_t i = 0; i < call->hits; i++) {
        cleat_hit hit = hits[i];
        is_sound &= (hit.start - call->from < call->to - call->from) & (hit.rank <= results->dictionary->count);
        hits[kept] = (cleat_hit){hit.start - call->begin, hit.rank};
        kept += hit.rank != 0;
    }
    if (!is_sound)
        return fail_impossible(at);
    cleat_results_take_hits(results, at->window, 0, hits, kept);
    return CLEAT_OK;
}

static cleat_status return_hits(run *at, size_t total) {
    cleat_results *results = at->pass->results;
    cleat_pool *pinned = at->pass->device->pinned;
    size_t bytes = at->batch_hits * sizeof(cleat_hit);
    cleat_block *block = NULL;
    bool is_pinned =
        !at->pass->device->traits.shares_host_memory && cleat_pool_take(pinned, bytes, NULL, &block) == CLEAT_OK;
    cleat_hit *hits = is_pinned ? block->host : cleat_allocate(bytes);
    cleat_status status = hits ? CLEAT_OK : cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for matches");

    for (size_t first = 0; status == CLEAT_OK && first < total && !results->stopped; first += at->batch_hits) {
        list_batch(at, first, total);
        if ((status = fetch(at, MATCH_BATCH, 0, at->call.hits * sizeof *hits, hits)) == CLEAT_OK)
            status = deliver_hits(at, hits);
    }
    if (is_pinned)
        cleat_pool_give(pinned, block, NULL);
    else
        free(hits);
    return status;
}

static void drop_overlaps(run *at) {
    match_call *call = &at->call;
    uint64_t resume = at->pass->results->resume;
    call->resume = resume > at->window->origin ? (match_u32)(resume - call->origin) : 0;
    call->stretch_hits = (match_u32)sqrt(call->hits);
    size_t stretches = cleat_divide_up(call->hits, call->stretch_hits);
    launch_looping(at, MATCH_LINK_HITS, call->hits);
    launch(at, MATCH_FIND_EXITS, stretches);
    launch(at, MATCH_FIND_ENTRIES, 1);
    launch(at, MATCH_DROP_OVERLAPS, stretches);
}

static cleat_status finish_batch(run *at) {
    const cleat_device_pass *pass = at->pass;
    cleat_results *results = pass->results;
    match_call *call = &at->call;
    bool is_leftmost = results->mode == CLEAT_MATCH_LEFTMOST_LONGEST;
    if (is_leftmost)
        drop_overlaps(at);
    call->sums_at = at->batch_sums_at;
    call->written = results->total;
    launch(at, MATCH_COUNT_MATCHES, call->hits);
    add_up(at, at->batch_sums_at, call->hits);
    if (results->total < pass->capacity)
        launch(at, MATCH_WRITE_MATCHES, call->hits);

    cleat_status status = fetch(at, MATCH_WORK, 0, sizeof at->state, &at->state);
    if (status == CLEAT_OK)
        results->total += at->state.sum;
    if (status == CLEAT_OK && is_leftmost && at->state.resume > call->resume)
        results->resume = call->origin + at->state.resume;
    return status;
}

static void clear_tallies(run *at, size_t bytes) {
    cl_event event = NULL;
    at->call.tallies_at = at->tallies_at;
    cl_int code = CL->clEnqueueFillBuffer(at->chain.queue, at->buffers[MATCH_WORK], &(match_u32){0}, sizeof(match_u32),
                                          at->tallies_at * sizeof(match_u32), bytes, 0, NULL, &event);
    cleat_chain_extend(&at->chain, code, event);
}

/* A word's prefixes rank before it. No tally overflows, as a word starts once at most at each position. */
static void add_tallies(const cleat_results *results, uint32_t *tallies) {
    const cleat_dictionary *dictionary = results->dictionary;
    for (uint32_t rank = dictionary->count; rank > 0; rank--) {
        results->per_word[dictionary->words[rank].index] += tallies[rank];
        if (results->mode == CLEAT_MATCH_ALL)
            tallies[dictionary->shorter[results->border][rank]] += tallies[rank];
    }
}

static cleat_status finish_hits(run *at, size_t total) {
    const cleat_results *results = at->pass->results;
    size_t tally_bytes = ((size_t)results->dictionary->count + 1) * sizeof(uint32_t);
    uint32_t *tallies = NULL;
    if (results->per_word && !(tallies = cleat_allocate(tally_bytes)))
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for counts by word");
    if (tallies)
        clear_tallies(at, tally_bytes);

    cleat_status status = CLEAT_OK;
    for (size_t first = 0; status == CLEAT_OK && first < total; first += at->batch_hits) {
        list_batch(at, first, total);
        status = finish_batch(at);
    }
    if (status == CLEAT_OK && tallies)
        status = fetch(at, MATCH_WORK, at->tallies_at * sizeof(match_u32), tally_bytes, tallies);
    if (status == CLEAT_OK && tallies)
        add_tallies(results, tallies);
    free(tallies);
    return status;
}

static cleat_status take_hits(run *at, size_t total) {
    const cleat_results *results = at->pass->results;
    cleat_device *device = at->pass->device;
    bool returns = results->callback || results->mode == CLEAT_MATCH_FIRST_IN_LINE ||
                   (results->per_word && total < results->dictionary->count);
    at->batch_hits = cleat_min(at->batch_hits, returns ? cleat_min(total, MOST_RETURNED_HITS) : total);
    size_t words_per_hit = !returns && results->mode == CLEAT_MATCH_LEFTMOST_LONGEST ? 5 : 2;

    cleat_block *batch;
    cleat_status status =
        cleat_pool_take(device->memory, at->batch_hits * words_per_hit * sizeof(match_u32), device->own_queue, &batch);
    if (status != CLEAT_OK)
        return status;
    at->buffers[MATCH_BATCH] = batch->buffer;
    status = returns ? return_hits(at, total) : finish_hits(at, total);
    cleat_pool_give(device->memory, batch, NULL);
    return status;
}

cleat_status cleat_device_pass_run(const cleat_device_pass *pass, cl_mem text, size_t offset,
                                   const cleat_window *window) {
    cleat_device *device = pass->device;
    run at = {
        .pass = pass,
        .window = window,
        .items = cleat_kernel_set_items(pass->resident->kernels),
        .chain = {.queue = device->own_queue},
        .buffers = {
            [MATCH_TEXT] = text, [MATCH_TABLES] = pass->resident->block->buffer, [MATCH_MATCHES] = pass->matches}};
    describe(&at, offset);
    cleat_block *work;
    cleat_status status = cleat_pool_take(device->memory, lay_out_work(&at), device->own_queue, &work);
    if (status != CLEAT_OK)
        return status;
    at.buffers[MATCH_WORK] = work->buffer;

    launch_looping(&at, MATCH_COUNT_HITS, at.call.chunks);
    add_up(&at, at.call.chunk_sums_at, at.call.chunks);
    status = fetch(&at, MATCH_WORK, 0, sizeof at.state.sum, &at.state.sum);
    if (status == CLEAT_OK && at.state.sum)
        status = at.state.sum > window->to - window->from ? fail_impossible(&at) : take_hits(&at, at.state.sum);
    cleat_pool_give(device->memory, work, NULL);
    return status;
}
