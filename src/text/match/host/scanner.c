#include "text/match/host/scanner.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/arithmetic.h"
#include "base/error.h"
#include "base/memory.h"
#include "text/match/host/automaton.h"
#include "text/match/host/pass.h"

enum {
    CHUNK_BYTES = 128 << 10,
    STEPS_PER_BYTE = 8,
    AUTOMATON_STEPS_PER_WORD_BYTE = 64,
    MOST_WORDS_FOR_NIBBLES = 32,
    SHORTEST_FOR_STRIDES = 8,
    FEW_LETTERS = 8,
    DENSE_BYTES_PER_HIT = 64,
};

struct cleat_scanner {
    const cleat_dictionary *dictionary;
    cleat_scanner_plan plan;
    cleat_sieve sieve;
    cleat_walker walker;
    bool passes[CLEAT_BORDER_KINDS][256];

    /* Most searches never need the automaton, so it is built only once walks have overspent by its price. */
    _Atomic int64_t credit;
    _Atomic(cleat_automaton *) automaton;
    pthread_mutex_t building;
    pid_t process; /* that made the scanner */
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
    *made = (cleat_scanner){.dictionary = dictionary,
                            .plan = plan,
                            .credit = plan.automaton_price,
                            .building = PTHREAD_MUTEX_INITIALIZER,
                            .process = getpid()};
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
    pthread_mutex_destroy(&scanner->building);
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

/* Adds to the list for as long as walks keep within their budget, and sets `*done` to the position reached. */
static cleat_status sieve_and_walk(cleat_pass *pass, bool first_in_line, cleat_hit_list *list, size_t *done) {
    bool is_dense = false;
    for (; pass->at < pass->chunk->starts; *done = pass->at) {
        bool goes_by_lines = first_in_line && is_dense;
        size_t left = pass->chunk->starts - pass->at;
        cleat_status status = reserve(list, goes_by_lines ? 2 * cleat_min(left, CLEAT_LINES_SPAN)
                                                          : cleat_min(left, CLEAT_WALK_MAX_CANDIDATES));
        if (status != CLEAT_OK)
            return status;
        cleat_hit *hits = list->hits + list->count;
        size_t count = goes_by_lines ? cleat_pass_lines(pass, hits)
                                     : cleat_pass_settle(pass, hits, cleat_pass_propose(pass, hits));
        if (pass->budget < 0)
            break;
        is_dense |= count * DENSE_BYTES_PER_HIT > pass->at - *done;
        list->count += count;
    }
    return CLEAT_OK;
}

/* The lock only spares threads from building one each. The child of a fork may have got it held, and does without. */
static cleat_status build_automaton(cleat_scanner *scanner) {
    bool locks = scanner->process == getpid();
    if (locks)
        pthread_mutex_lock(&scanner->building);
    cleat_automaton *made = NULL, *none = NULL;
    cleat_status status = scanner->automaton ? CLEAT_OK : cleat_automaton_create(scanner->dictionary, &made);
    if (status == CLEAT_OK && !atomic_compare_exchange_strong(&scanner->automaton, &none, made))
        cleat_automaton_free(made);
    if (locks)
        pthread_mutex_unlock(&scanner->building);
    return status;
}

static cleat_status run_automaton(cleat_scanner *scanner, const cleat_pass *pass, cleat_hit_list *list, size_t from) {
    cleat_status status = scanner->automaton ? CLEAT_OK : build_automaton(scanner);
    if (status == CLEAT_OK)
        status = reserve(list, pass->chunk->starts - from);
    if (status != CLEAT_OK)
        return status;
    cleat_hit *hits = list->hits + list->count;
    list->count += cleat_pass_keep_whole(pass, hits, cleat_automaton_run(scanner->automaton, pass->chunk, from, hits));
    return CLEAT_OK;
}

cleat_status cleat_scanner_run(cleat_scanner *scanner, const cleat_chunk *chunk, cleat_border border,
                               bool first_in_line, cleat_hit_list *list) {
    int64_t steps_per_byte = scanner->plan.steps_per_byte;
    cleat_pass pass = {.sieve = &scanner->sieve,
                       .walker = &scanner->walker,
                       .chunk = chunk,
                       .border = border,
                       .passes = scanner->passes[border],
                       .steps_per_byte = steps_per_byte,
                       .budget = steps_per_byte * (int64_t)cleat_min(scanner->dictionary->longest, chunk->bytes),
                       .credit = &scanner->credit};
    list->count = 0;
    size_t done = 0;
    cleat_status status = sieve_and_walk(&pass, first_in_line, list, &done);
    return status == CLEAT_OK && done < chunk->starts ? run_automaton(scanner, &pass, list, done) : status;
}
