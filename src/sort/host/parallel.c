/* Quicksort on many threads, in two stages.
 *
 * While there are fewer ranges than threads, all threads partition them together, in rounds: each range is cut into
 * chunks that are partitioned separately, and then the keys on the wrong side of the range's split are swapped.
 * After that, threads take ranges from a pile, largest first, and put back one side of each large split. */
#include <pthread.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/threads.h"
#include "sort/host/kernels.h"
#include "sort/host/parts.h"

enum {
    THREAD_MIN_BYTES = 256 << 10, /* less is sorted before another thread has woken */
    CHUNK_MIN_BYTES = 512 << 10,
    CHUNKS_PER_THREAD = 4,
    PIECES_PER_THREAD = 32, /* ranges smaller than this share of a thread's keys stay with one thread */
    PILE_PER_THREAD = 32,
    SPARE_ROUNDS = 4 /* for ranges that split badly */
};

_Static_assert(CHUNK_MIN_BYTES / sizeof(int64_t) >= SHARED_RANGE_MIN_KEYS, "the kernels must take any chunk");

/* One range's partition in a round. */
typedef struct split {
    key_range *range;
    int64_t pivot;
    struct chunk *chunks;
    size_t chunk_count;
    size_t border; /* where the back side starts */
    size_t strays; /* keys on each side that belong on the other */
} split;

typedef struct chunk {
    const split *of;
    key_range range;
    size_t below;
} chunk;

typedef struct team {
    const wide_kernels *kernels;
    char *keys;
    const key_order *order;
    unsigned threads;
    size_t piece_keys;
    split *splits;
    chunk *chunks;

    pthread_mutex_t lock;
    pthread_cond_t changed;
    key_range *pile;
    size_t piled, pile_capacity;
    unsigned splitting; /* threads that may yet add to the pile */
} team;

static void partition_chunk(void *context, size_t index) {
    const team *all = context;
    chunk *own = &all->chunks[index];
    own->below = all->kernels->partition(all->keys, &own->range, own->of->pivot, all->order);
}

typedef struct stretch {
    size_t first, count;
} stretch;

/* The keys of a chunk that lie on the front side of the border, or else the back, and belong on the other. */
static stretch strays_in(const chunk *own, bool front) {
    size_t middle = own->range.first + own->below;
    size_t first = front ? middle : cleat_max(own->range.first, own->of->border);
    size_t end = front ? cleat_min(own->range.first + own->range.count, own->of->border) : middle;
    return (stretch){first, first < end ? end - first : 0};
}

/* One side's stray number `index`, and those that adjoin it. */
static stretch strays_from(const split *whole, bool front, size_t index) {
    for (const chunk *own = whole->chunks;; own++) {
        stretch strays = strays_in(own, front);
        if (index < strays.count)
            return (stretch){strays.first + index, strays.count - index};
        index -= strays.count;
    }
}

/* A split has as many of these tasks as chunks, each with an equal share of its strays. */
static void swap_strays(void *context, size_t index) {
    const team *all = context;
    const split *whole = all->chunks[index].of;
    size_t share = (size_t)(&all->chunks[index] - whole->chunks);
    size_t end = part_start(whole->strays, whole->chunk_count, share + 1);
    size_t bytes = all->kernels->key_bytes;
    for (size_t next = part_start(whole->strays, whole->chunk_count, share); next < end;) {
        stretch front = strays_from(whole, true, next);
        stretch back = strays_from(whole, false, next);
        size_t count = cleat_min(cleat_min(front.count, back.count), end - next);
        swap_bytes(all->keys + front.first * bytes, all->keys + back.first * bytes, count * bytes);
        next += count;
    }
}

static void plan_split(const team *all, split *whole, key_range *range, chunk *chunks, size_t chunk_count) {
    *whole = (split){range, all->kernels->pivot(all->keys, range, all->order), chunks, chunk_count, range->first, 0};
    for (size_t i = 0; i < chunk_count; i++) {
        size_t start = part_start(range->count, chunk_count, i);
        chunks[i] = (chunk){whole, *range, 0};
        chunks[i].range.first += start;
        chunks[i].range.count = part_start(range->count, chunk_count, i + 1) - start;
    }
}

static void find_border(split *whole) {
    for (size_t i = 0; i < whole->chunk_count; i++)
        whole->border += whole->chunks[i].below;
    for (size_t i = 0; i < whole->chunk_count; i++)
        whole->strays += strays_in(&whole->chunks[i], true).count;
}

/* Splits every range that is well over one thread's `share`; returns false if there is none. */
static bool run_round(team *all, size_t share) {
    size_t chunk_keys = cleat_max(share / CHUNKS_PER_THREAD + 1, CHUNK_MIN_BYTES / all->kernels->key_bytes);
    size_t splits = 0;
    size_t chunks = 0;
    for (size_t i = 0; i < all->piled; i++) {
        key_range *range = &all->pile[i];
        size_t chunk_count = range->count / chunk_keys;
        if (range->count > share + share / 2 && chunk_count > 1 && range->low < range->high && range->patience) {
            plan_split(all, &all->splits[splits++], range, all->chunks + chunks, chunk_count);
            chunks += chunk_count;
        }
    }
    cleat_parallel_for(all->threads, chunks, partition_chunk, all);
    for (size_t i = 0; i < splits; i++)
        find_border(&all->splits[i]);
    cleat_parallel_for(all->threads, chunks, swap_strays, all);
    for (const split *whole = all->splits; whole < all->splits + splits; whole++)
        all->pile[all->piled++] = split_range(whole->range, whole->pivot, whole->border - whole->range->first);
    return splits > 0;
}

/* Waits for a range; returns false once no more can come. */
static bool take_largest(team *all, key_range *taken) {
    pthread_mutex_lock(&all->lock);
    while (!all->piled && all->splitting)
        pthread_cond_wait(&all->changed, &all->lock);
    bool found = all->piled > 0;
    if (found) {
        key_range *largest = all->pile;
        for (size_t i = 1; i < all->piled; i++)
            largest = all->pile[i].count > largest->count ? &all->pile[i] : largest;
        *taken = *largest;
        *largest = all->pile[--all->piled];
        all->splitting++;
    }
    pthread_mutex_unlock(&all->lock);
    return found;
}

static bool put_back(team *all, key_range range) {
    pthread_mutex_lock(&all->lock);
    bool fits = all->piled < all->pile_capacity;
    if (fits)
        all->pile[all->piled++] = range;
    pthread_mutex_unlock(&all->lock);
    pthread_cond_signal(&all->changed);
    return fits;
}

static void stop_splitting(team *all) {
    pthread_mutex_lock(&all->lock);
    if (--all->splitting == 0)
        pthread_cond_broadcast(&all->changed);
    pthread_mutex_unlock(&all->lock);
}

static void work_through_pile(void *context, unsigned worker) {
    (void)worker;
    team *all = context;
    for (key_range range; take_largest(all, &range);) {
        bool unfinished = true;
        while (unfinished && range.count > all->piece_keys) {
            key_range side;
            unfinished = all->kernels->step(all->keys, &range, &side, all->order);
            if (unfinished && !put_back(all, side))
                all->kernels->sort(all->keys, &side, all->order);
        }
        stop_splitting(all);
        if (unfinished)
            all->kernels->sort(all->keys, &range, all->order);
    }
}

void cleat_sort_in_parallel(const wide_kernels *kernels, void *keys, key_range *range, const key_order *order,
                            unsigned threads) {
    threads = (unsigned)cleat_min(cleat_min(threads, CLEAT_MAX_THREADS),
                                  range->count * kernels->key_bytes / THREAD_MIN_BYTES);
    if (threads < 2) {
        kernels->sort(keys, range, order);
        return;
    }
    size_t share = range->count / threads + 1;
    team all = {.kernels = kernels,
                .keys = keys,
                .order = order,
                .threads = threads,
                .piece_keys = cleat_max(share / PIECES_PER_THREAD, SHARED_RANGE_MIN_KEYS),
                .splits = cleat_allocate(threads * sizeof(split)),
                .chunks = cleat_allocate(threads * sizeof(chunk[CHUNKS_PER_THREAD])),
                .lock = PTHREAD_MUTEX_INITIALIZER,
                .changed = PTHREAD_COND_INITIALIZER,
                .pile = cleat_allocate(threads * sizeof(key_range[PILE_PER_THREAD])),
                .pile_capacity = (size_t)threads * PILE_PER_THREAD};
    if (all.splits && all.chunks && all.pile) {
        all.pile[all.piled++] = *range;
        /* A round adds fewer ranges than there are threads, and there are fewer rounds than PILE_PER_THREAD. */
        unsigned rounds = 31 - (unsigned)__builtin_clz(threads) + SPARE_ROUNDS;
        while (rounds > 0 && run_round(&all, share))
            rounds--;
        cleat_parallel(threads, work_through_pile, &all);
    } else {
        kernels->sort(keys, range, order);
    }
    pthread_cond_destroy(&all.changed);
    pthread_mutex_destroy(&all.lock);
    free(all.splits);
    free(all.chunks);
    free(all.pile);
}
