#include "text/match/host/scanner.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/arithmetic.h"
#include "base/error.h"
#include "base/memory.h"
#include "text/match/host/automaton.h"
#include "text/match/host/sieve.h"
#include "text/match/host/walk.h"

enum {
    CHUNK_BYTES = 128 << 10,
    STEPS_PER_BYTE = 8,
    AUTOMATON_STEPS_PER_WORD_BYTE = 64,
    MOST_WORDS_FOR_NIBBLES = 32,
    SHORTEST_FOR_STRIDES = 8,
    FEW_LETTERS = 8,
    SIEVE_POSITIONS = CLEAT_SIEVE_MAX_BLOCKS * CLEAT_SIEVE_BLOCK,
};

struct cleat_scanner {
    const cleat_dictionary *dictionary;
    cleat_scanner_plan plan;
    cleat_sieve sieve;
    cleat_walker walker;
    bool passes[CLEAT_BORDER_KINDS][256];

    /* Most searches never need the automaton, so it is built only once walks have overspent by its price. */
    _Atomic int64_t credit;
    pthread_mutex_t lock;
    cleat_automaton *automaton;
};

static cleat_sieve_kind choose_sieve(const cleat_dictionary *dictionary, cleat_isa isa) {
    size_t letters = 0;
    for (size_t byte = 0; byte < 256; byte++)
        letters += dictionary->occurs[byte];
    bool suits_nibbles = isa >= CLEAT_ISA_AVX2 && dictionary->count <= MOST_WORDS_FOR_NIBBLES;
    /* Words of few letters suggest a text of few, in which any four bytes are common. */
    if (dictionary->shortest >= SHORTEST_FOR_STRIDES && (!suits_nibbles || letters <= FEW_LETTERS))
        return CLEAT_SIEVE_STRIDES;
    return suits_nibbles ? CLEAT_SIEVE_NIBBLES : CLEAT_SIEVE_GRAMS;
}

cleat_scanner_plan cleat_scanner_plan_for(const cleat_dictionary *dictionary) {
    cleat_isa isa = cleat_cpu_isa();
    /* A chunk reads on past its end by the longest word, which must not outweigh it. */
    return (cleat_scanner_plan){.sieve = choose_sieve(dictionary, isa),
                                .isa = isa,
                                .chunk_bytes = cleat_max(CHUNK_BYTES, dictionary->longest),
                                .steps_per_byte = STEPS_PER_BYTE,
                                .automaton_price = AUTOMATON_STEPS_PER_WORD_BYTE * (int64_t)dictionary->total_bytes};
}

static bool init_sieve(cleat_sieve *sieve, const cleat_dictionary *dictionary, cleat_scanner_plan plan) {
#ifdef __x86_64__
    if (plan.sieve == CLEAT_SIEVE_NIBBLES && plan.isa >= CLEAT_ISA_AVX2)
        return cleat_sieve_init_nibbles(sieve, dictionary);
#endif
    if (plan.sieve == CLEAT_SIEVE_STRIDES && dictionary->shortest >= CLEAT_STRIDES_SHORTEST)
        return cleat_sieve_init_strides(sieve, dictionary);
    return cleat_sieve_init_grams(sieve, dictionary, plan.isa);
}

cleat_status cleat_scanner_create(const cleat_dictionary *dictionary, cleat_scanner_plan plan,
                                  cleat_scanner **scanner) {
    cleat_scanner *made = *scanner = cleat_allocate(sizeof *made);
    if (!made)
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for a matcher");
    *made = (cleat_scanner){
        .dictionary = dictionary, .plan = plan, .credit = plan.automaton_price, .lock = PTHREAD_MUTEX_INITIALIZER};
    for (cleat_border border = 0; border < CLEAT_BORDER_KINDS; border++)
        for (unsigned byte = 0; byte < 256; byte++)
            made->passes[border][byte] = cleat_border_passes(border, (uint8_t)byte);
    if (!init_sieve(&made->sieve, dictionary, plan))
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for a sieve of %u words", dictionary->count);
    return cleat_walker_init(&made->walker, dictionary);
}

void cleat_scanner_free(cleat_scanner *scanner) {
    if (!scanner)
        return;
    free(scanner->sieve.table);
    cleat_walker_destroy(&scanner->walker);
    cleat_automaton_free(scanner->automaton);
    pthread_mutex_destroy(&scanner->lock);
    free(scanner);
}

size_t cleat_scanner_chunk_bytes(const cleat_scanner *scanner) {
    return scanner->plan.chunk_bytes;
}

static cleat_status reserve(cleat_hit_list *list, size_t more) {
    if (list->hits && list->count + more <= list->capacity)
        return CLEAT_OK;
    size_t capacity = cleat_max(list->count + more, 2 * list->capacity);
    cleat_hit *hits = cleat_reallocate(list->hits, capacity * sizeof *hits);
    if (!hits)
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for %zu matches", capacity);
    list->hits = hits;
    list->capacity = capacity;
    return CLEAT_OK;
}

/* Writes the starts of enough candidates for a walk, from position `*at` on, and returns their number. */
static size_t propose(const cleat_sieve *sieve, const cleat_chunk *chunk, size_t *at, cleat_hit *hits) {
    size_t count = 0;
    size_t from = *at;
    while (from < chunk->starts && count + SIEVE_POSITIONS <= CLEAT_WALK_MAX_CANDIDATES) {
        size_t safe_bytes = cleat_max(chunk->bytes - from, CLEAT_SIEVE_OVERREAD) - CLEAT_SIEVE_OVERREAD;
        size_t blocks = cleat_divide_up(cleat_min(chunk->starts - from, SIEVE_POSITIONS), CLEAT_SIEVE_BLOCK);
        blocks = cleat_min(blocks, safe_bytes / CLEAT_SIEVE_BLOCK);
        uint64_t marks[CLEAT_SIEVE_MAX_BLOCKS];
        uint32_t marked;
        if (blocks) {
            marked = sieve->mark(sieve, chunk->text + from, blocks, marks);
        } else {
            uint8_t padded[CLEAT_SIEVE_BLOCK + CLEAT_SIEVE_OVERREAD] = {0};
            memcpy(padded, chunk->text + from, chunk->bytes - from);
            marked = sieve->mark(sieve, padded, blocks = 1, marks);
        }
        size_t end = from + blocks * CLEAT_SIEVE_BLOCK;
        if (end > chunk->starts)
            marks[blocks - 1] &= UINT64_MAX >> (end - chunk->starts);
        for (; marked; marked &= marked - 1) {
            size_t block = (size_t)__builtin_ctz(marked);
            for (uint64_t bits = marks[block]; bits; bits &= bits - 1)
                hits[count++].start = (uint32_t)(from + block * CLEAT_SIEVE_BLOCK + (size_t)__builtin_ctzll(bits));
        }
        from = end;
    }
    *at = cleat_min(from, chunk->starts);
    return count;
}

static size_t keep_good_starts(const bool *passes, const cleat_chunk *chunk, cleat_hit *hits, size_t count) {
    size_t kept = count && hits[0].start == 0 && chunk->opens_text;
    for (size_t i = kept; i < count; i++) {
        cleat_hit hit = hits[i];
        hits[kept] = hit;
        kept += passes[(chunk->text + hit.start)[-1]];
    }
    return kept;
}

static size_t keep_good_ends(const cleat_scanner *scanner, const cleat_chunk *chunk, cleat_border border,
                             cleat_hit *hits, size_t count) {
    const cleat_dictionary *dictionary = scanner->dictionary;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        cleat_hit hit = hits[i];
        size_t end = (size_t)hit.start + dictionary->words[hit.rank].length;
        uint32_t shorter = dictionary->shorter[border][hit.rank];
        uint32_t passes = end == chunk->bytes || scanner->passes[border][chunk->text[end]];
        hit.rank = shorter ^ ((shorter ^ hit.rank) & -passes);
        hits[kept] = hit;
        kept += hit.rank != 0;
    }
    return kept;
}

/* Adds to the list for as long as walks keep within their budget, and sets `*done` to the position reached. */
static cleat_status sieve_and_walk(cleat_scanner *scanner, const cleat_chunk *chunk, cleat_border border,
                                   cleat_hit_list *list, size_t *done) {
    int64_t steps_per_byte = scanner->plan.steps_per_byte;
    int64_t budget = steps_per_byte * (int64_t)cleat_min(scanner->dictionary->longest, chunk->bytes);
    for (size_t at = 0; at < chunk->starts; *done = at) {
        cleat_status status = reserve(list, cleat_min(CLEAT_WALK_MAX_CANDIDATES, chunk->starts - at));
        if (status != CLEAT_OK)
            return status;
        cleat_hit *hits = list->hits + list->count;
        size_t count = propose(&scanner->sieve, chunk, &at, hits);
        if (border != CLEAT_BORDER_ANY)
            count = keep_good_starts(scanner->passes[border], chunk, hits, count);

        int64_t credit = atomic_load_explicit(&scanner->credit, memory_order_relaxed);
        credit = credit > 0 ? credit : 0;
        budget += steps_per_byte * (int64_t)(at - *done) + credit;
        count = cleat_walk(&scanner->walker, chunk, hits, count, &budget);
        if (credit && budget < credit)
            atomic_fetch_sub_explicit(&scanner->credit, credit - budget, memory_order_relaxed);
        if (budget < 0)
            break;
        budget = budget > credit ? budget - credit : 0;
        list->count += count;
    }
    return CLEAT_OK;
}

static cleat_status run_automaton(cleat_scanner *scanner, const cleat_chunk *chunk, cleat_border border,
                                  cleat_hit_list *list, size_t from) {
    pthread_mutex_lock(&scanner->lock);
    cleat_status status =
        scanner->automaton ? CLEAT_OK : cleat_automaton_create(scanner->dictionary, &scanner->automaton);
    pthread_mutex_unlock(&scanner->lock);
    if (status == CLEAT_OK)
        status = reserve(list, chunk->starts - from);
    if (status != CLEAT_OK)
        return status;
    cleat_hit *hits = list->hits + list->count;
    size_t count = cleat_automaton_run(scanner->automaton, chunk, from, hits);
    list->count += border == CLEAT_BORDER_ANY ? count : keep_good_starts(scanner->passes[border], chunk, hits, count);
    return CLEAT_OK;
}

cleat_status cleat_scan(cleat_scanner *scanner, const cleat_chunk *chunk, cleat_border border, cleat_hit_list *list) {
    list->count = 0;
    size_t done = 0;
    cleat_status status = sieve_and_walk(scanner, chunk, border, list, &done);
    if (status == CLEAT_OK && done < chunk->starts)
        status = run_automaton(scanner, chunk, border, list, done);
    if (status == CLEAT_OK && border != CLEAT_BORDER_ANY)
        list->count = keep_good_ends(scanner, chunk, border, list->hits, list->count);
    return status;
}
