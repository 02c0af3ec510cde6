/* A level counts the keys in thousands of cells between their least and greatest rank, joins neighbouring cells into
 * buckets of about a leaf, and scatters the records into those in input order. So skewed keys still fill buckets
 * evenly, and a crowded cell gets a level of its own. Records go back and forth between their home and one copy.
 *
 * Threads count and scatter a part of the keys each. Then they take buckets in turn, and share only the largest. */
#include "sort/host/radix.h"

#include <stdatomic.h>
#include <string.h>

#include "base/memory.h"
#include "base/threads.h"
#include "sort/host/parts.h"

enum {
    MAX_CELL_BITS = 13,
    MAX_CELLS = 1 << MAX_CELL_BITS,
    CELL_KEYS_BITS = 5,
    /* Small leaves sort faster, and few buckets scatter faster. */
    BUCKET_MIN_KEYS = 2048,
    FAST_SHARES = 512,
    MAX_SHARES = 1024,
    MAX_BUCKETS = 2 * MAX_SHARES + 1,
    /* A cell has at least 9 bits fewer than its level, and a bucket of several cells 8 bits fewer in its count. */
    MAX_LEVELS = 16,
    THREAD_MIN_KEYS = 1 << 15,
    STACK_ROOM_BYTES = 4096
};

/* What one thread works in. */
typedef struct bench {
    rank_bounds bounds;
    size_t totals[MAX_CELLS];
    size_t next[MAX_BUCKETS];
    uint16_t bucket_of[MAX_CELLS];
    _Alignas(64) uint32_t words[LEAF_MAX_KEYS];
    uint8_t marks[LEAF_MAX_KEYS];
    size_t starts[MAX_LEVELS][MAX_BUCKETS + 1];
} bench;

typedef struct crew {
    const stable_job *job;
    key_order order;
    bool keys_wanted;
    bench *benches; /* one for each thread */
    unsigned threads, depth;
} crew;

/* Records that are to end up sorted where they are, or else in `other`, which has room for them in any case. */
typedef struct task {
    columns from, other;
    size_t count;
    bool stays;
} task;

/* One task's scatter into `task.other`, and the sorting of its buckets. */
typedef struct level {
    crew crew;
    task task;
    columns vacant; /* room for all the records, once they are scattered */
    grid cells;
    size_t bucket_count;
    size_t *starts;
    bool settled; /* each bucket holds one rank */
    atomic_size_t claimed;
} level;

static void run_task(crew team, task work);

static columns from_record(const stable_job *job, columns all, size_t first) {
    return (columns){all.keys + first * job->key_bytes, all.values + first * job->value_bytes};
}

static size_t first_of_part(const level *split, size_t part) {
    return part_start(split->task.count, split->crew.threads, part);
}

static size_t part_keys(const level *split, size_t part) {
    return first_of_part(split, part + 1) - first_of_part(split, part);
}

static const char *keys_of_part(const level *split, size_t part) {
    return split->task.from.keys + first_of_part(split, part) * split->crew.job->key_bytes;
}

static void for_each_part(level *split, void (*step)(void *split, size_t part)) {
    cleat_parallel_for(split->crew.threads, split->crew.threads, step, split);
}

static void bound_part(void *context, size_t part) {
    const level *split = context;
    const stable_job *job = split->crew.job;
    split->crew.benches[part].bounds =
        job->kernels->bounds(keys_of_part(split, part), part_keys(split, part), &split->crew.order);
}

static void count_part(void *context, size_t part) {
    const level *split = context;
    size_t *totals = memset(split->crew.benches[part].totals, 0, split->cells.count * sizeof *totals);
    split->crew.job->kernels->count(keys_of_part(split, part), part_keys(split, part), &split->cells, totals);
}

static void scatter_part(void *context, size_t part) {
    const level *split = context;
    const stable_job *job = split->crew.job;
    bench *benches = split->crew.benches;
    routing routes = {split->cells, benches->bucket_of, benches[part].next, split->task.other, job->value_bytes};
    job->kernels->scatter(split->task.from, first_of_part(split, part), part_keys(split, part), &routes);
}

static void copy_records(const crew *team, columns from, columns to, size_t count) {
    if (team->keys_wanted)
        memcpy(to.keys, from.keys, count * team->job->key_bytes);
    memcpy(to.values, from.values, count * team->job->value_bytes);
}

static void copy_part(void *context, size_t part) {
    const level *split = context;
    const stable_job *job = split->crew.job;
    size_t first = first_of_part(split, part);
    copy_records(&split->crew, from_record(job, split->task.from, first), from_record(job, split->task.other, first),
                 part_keys(split, part));
}

/* Returns false if the keys are all equal. */
static bool lay_out_cells(level *split) {
    for_each_part(split, bound_part);
    rank_bounds bounds = split->crew.benches->bounds;
    for (unsigned part = 1; part < split->crew.threads; part++) {
        rank_bounds more = split->crew.benches[part].bounds;
        bounds.low = more.low < bounds.low ? more.low : bounds.low;
        bounds.high = more.high > bounds.high ? more.high : bounds.high;
    }
    unsigned bits = (unsigned)cleat_min(bit_width(split->task.count) - CELL_KEYS_BITS, MAX_CELL_BITS);
    split->cells = grid_over(bounds, bits, split->crew.order);
    /* The buckets inherit any simpler order. */
    split->crew.order = split->cells.order;
    return split->cells.count > 1;
}

/* The most keys that a bucket of several cells may hold. */
static size_t bucket_capacity(size_t count) {
    if (count <= (size_t)MAX_SHARES * LEAF_MAX_KEYS)
        return cleat_min(cleat_max(cleat_divide_up(count, FAST_SHARES), BUCKET_MIN_KEYS), LEAF_MAX_KEYS);
    /* Another level must follow in any case. */
    return cleat_divide_up(count, FAST_SHARES / 2);
}

/* Any two neighbours hold more than the capacity, which bounds the number of buckets. */
static void join_cells(level *split) {
    bench *benches = split->crew.benches;
    unsigned parts = split->crew.threads;
    split->settled = split->cells.shift == 0 && split->cells.count <= MAX_BUCKETS;
    size_t capacity = split->settled ? 0 : bucket_capacity(split->task.count);
    size_t buckets = 0;
    size_t placed = 0;
    for (size_t cell = 0; cell < split->cells.count; cell++) {
        size_t total = 0;
        for (unsigned part = 0; part < parts; part++)
            total += benches[part].totals[cell];
        if (!total)
            continue;
        if (!buckets || placed + total - split->starts[buckets - 1] > capacity) {
            for (unsigned part = 0; part < parts; part++)
                benches[part].next[buckets] = 0;
            split->starts[buckets++] = placed;
        }
        for (unsigned part = 0; part < parts; part++)
            benches[part].next[buckets - 1] += benches[part].totals[cell];
        benches->bucket_of[cell] = (uint16_t)(buckets - 1);
        placed += total;
    }
    split->starts[buckets] = placed;
    split->bucket_count = buckets;
}

/* Turns each part's number of keys in a bucket into the place of its first. */
static void place_parts(level *split) {
    size_t placed = 0;
    for (size_t bucket = 0; bucket < split->bucket_count; bucket++) {
        for (unsigned part = 0; part < split->crew.threads; part++) {
            size_t *next = &split->crew.benches[part].next[bucket];
            size_t keys = *next;
            *next = placed;
            placed += keys;
        }
    }
}

/* A bucket that stays may use any vacant room, and keeping to the place `reused` saves page faults and cache misses. */
static task task_of_bucket(const level *split, size_t bucket, size_t reused) {
    const stable_job *job = split->crew.job;
    size_t first = split->starts[bucket];
    bool stays = !split->task.stays;
    return (task){from_record(job, split->task.other, first), from_record(job, split->vacant, stays ? reused : first),
                  split->starts[bucket + 1] - first, stays};
}

static bool is_shared(const level *split, const task *work) {
    return work->count > split->task.count / split->crew.threads / 2;
}

static void claim_buckets(void *context, unsigned worker) {
    level *split = context;
    crew alone = split->crew;
    alone.benches += worker;
    alone.threads = 1;
    for (size_t bucket; (bucket = atomic_fetch_add(&split->claimed, 1)) < split->bucket_count;) {
        task work = task_of_bucket(split, bucket, first_of_part(split, worker));
        if (!is_shared(split, &work))
            run_task(alone, work);
    }
}

static void sort_buckets(level *split) {
    for (size_t bucket = 0; bucket < split->bucket_count; bucket++) {
        task work = task_of_bucket(split, bucket, 0);
        if (is_shared(split, &work))
            run_task(split->crew, work);
    }
    cleat_parallel(split->crew.threads, claim_buckets, split);
}

static unsigned useful_threads(unsigned threads, size_t count) {
    return (unsigned)cleat_max(cleat_min(cleat_min(threads, CLEAT_MAX_THREADS), count / THREAD_MIN_KEYS), 1);
}

static void run_level(crew team, task work, columns vacant) {
    size_t *starts = team.benches->starts[team.depth++];
    team.threads = useful_threads(team.threads, work.count);
    level split = {.crew = team, .task = work, .vacant = vacant, .starts = starts};
    if (lay_out_cells(&split)) {
        for_each_part(&split, count_part);
        join_cells(&split);
        place_parts(&split);
        for_each_part(&split, scatter_part);
        if (!split.settled) {
            sort_buckets(&split);
            return;
        }
        split.task = (task){work.other, work.from, work.count, !work.stays};
    }
    if (!split.task.stays)
        for_each_part(&split, copy_part);
}

static void run_leaf(const crew *team, task work, uint32_t *words, uint8_t *marks) {
    const stable_job *job = team->job;
    leaf_room room = {job->word_sort, words, marks};
    job->kernels->sort_leaf(work.from, work.other, work.count, job->value_bytes, &team->order, &room);
    if (work.stays)
        copy_records(team, work.other, work.from, work.count);
}

static void run_task(crew team, task work) {
    if (work.count > LEAF_MAX_KEYS)
        run_level(team, work, work.from);
    else
        run_leaf(&team, work, team.benches->words, team.benches->marks);
}

/* The memory of a job, in one block: a bench for each thread or the room of one leaf, then columns. */
typedef struct scratch {
    char *block;
    size_t bytes;
    columns copy;
    char *more_keys;
    _Alignas(64) char on_stack[STACK_ROOM_BYTES];
} scratch;

/* Adds an array to the size of a block, which sticks at SIZE_MAX, and returns where it starts. */
static size_t reserve(size_t *bytes, size_t count, size_t element_bytes) {
    size_t start = *bytes;
    size_t more;
    bool overflows = __builtin_mul_overflow(count, element_bytes, &more) || more > SIZE_MAX / 8 || start > SIZE_MAX / 2;
    *bytes = overflows ? SIZE_MAX : start + cleat_divide_up(more, 64) * 64;
    return start;
}

static bool take_scratch(scratch *taken, const crew *team, size_t more_keys) {
    const stable_job *job = team->job;
    taken->bytes = 0;
    if (job->count > LEAF_MAX_KEYS)
        reserve(&taken->bytes, team->threads, sizeof(bench));
    else
        reserve(&taken->bytes, job->count, sizeof(uint32_t) + sizeof(uint8_t));
    size_t more = reserve(&taken->bytes, more_keys, job->key_bytes);
    size_t keys = reserve(&taken->bytes, job->count, job->key_bytes);
    size_t values = reserve(&taken->bytes, job->count, job->value_bytes);
    taken->block = taken->bytes <= STACK_ROOM_BYTES ? taken->on_stack : cleat_allocate_bulk(taken->bytes);
    if (!taken->block)
        return false;
    taken->more_keys = taken->block + more;
    taken->copy = (columns){taken->block + keys, taken->block + values};
    return true;
}

/* Sorts records where they are, or if they have no values, writes their places. */
static bool run_job(const stable_job *job, columns from, char *places) {
    crew team = {
        .job = job, .order = job->order, .keys_wanted = !places, .threads = useful_threads(job->threads, job->count)};
    scratch taken;
    if (!take_scratch(&taken, &team, places ? job->count : 0))
        return false;
    task whole = {from, places ? (columns){taken.more_keys, places} : taken.copy, job->count, !places};
    if (job->count > LEAF_MAX_KEYS) {
        team.benches = (bench *)taken.block;
        run_level(team, whole, places ? taken.copy : from);
    } else {
        run_leaf(&team, whole, (uint32_t *)taken.block, (uint8_t *)taken.block + job->count * sizeof(uint32_t));
    }
    if (taken.block != taken.on_stack)
        cleat_free_bulk(taken.block, taken.bytes);
    return true;
}

bool cleat_radix_sort(const stable_job *job, columns records) {
    return run_job(job, records, NULL);
}

bool cleat_radix_argsort(const stable_job *job, const void *keys, void *places) {
    return run_job(job, (columns){(char *)keys, NULL}, places);
}
