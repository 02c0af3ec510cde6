/* Each round parses a sample with the dictionary so far, and growth.c makes the next one from that. Early rounds read
 * little. A dictionary for 12-bit codes comes first; if that fills up, it grows on into one for 16, and the cheaper of
 * the two wins. */
#include "text/codec/train.h"

#include <stdlib.h>

#include "base/arithmetic.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/threads.h"
#include "runtime/engine.h"
#include "sort/host/host_sort.h"
#include "text/codec/growth.h"
#include "text/codec/host/parse.h"

enum {
    LEAST_SAMPLE_BYTES = 32 << 10,
    NARROW_SAMPLE_BYTES = 512 << 10,
    WIDE_SAMPLE_BYTES = 10 << 20,
    WHOLLY_READ_BYTES = 1 << 20,
    PROBE_BYTES = 512 << 10,
    STRIPS_FOR_A_THREAD = 32,
    VISITS_THAT_REPAY = 4 /* a token takes 10 bits to store, and a visit saves 3 or 4 */
};

/* Each round reads the full sample divided by this. */
static const uint8_t NARROW_ROUNDS[] = {16, 16, 16, 16, 8, 8, 8, 4, 4, 2, 1, 0};
static const uint8_t WIDE_ROUNDS[] = {16, 16, 8, 8, 8, 8, 4, 4, 4, 2, 1, 0};

typedef struct trainer {
    const cleat_training *training;
    cleat_pack_dictionary *kept;
    uint32_t *sightings;
    unsigned rounds;

    /* The latest sample. */
    const cleat_pack_dictionary *dictionary;
    const cleat_parser *parser;
    size_t strips, seed;
    atomic_size_t count, bytes;
} trainer;

/* The input is cut into as many stretches as the sample has strips, and each gives one, from a place that looks
 * random, so that no period of the data can line up with the sample. */
static size_t strip_start(const trainer *all, size_t strip) {
    uint64_t in_all = cleat_divide_up(all->training->bytes, CLEAT_STRIP_BYTES);
    uint64_t first = strip * in_all / all->strips, end = (strip + 1) * in_all / all->strips;
    uint64_t mixed = (strip + 1) * (2 * all->seed + 1) * UINT64_C(0x9E3779B97F4A7C15) >> 32;
    return (size_t)(first + (mixed * (end - first) >> 32)) * CLEAT_STRIP_BYTES;
}

static void sight_strip(void *context, size_t strip) {
    trainer *all = context;
    size_t start = strip_start(all, strip), left = all->training->bytes - start;
    const uint8_t *data = all->training->data + start;
    uint16_t codes[CLEAT_STRIP_BYTES];
    size_t count = cleat_parse_strip(all->parser, data, cleat_min(left, CLEAT_STRIP_BYTES), codes);

    /* Sorting will undo whatever order threads arrive in. */
    uint32_t *sightings = all->sightings + atomic_fetch_add(&all->count, count);
    size_t end = 0;
    for (size_t i = 0; i < count; i++) {
        end += all->dictionary->lengths[codes[i]];
        sightings[i] = cleat_sighting(codes[i], data[cleat_min(end, left - 1)], data[cleat_min(end + 1, left - 1)]);
    }
    all->bytes += end;
}

static cleat_status sight(trainer *all, const cleat_pack_dictionary *dictionary, size_t sample_bytes, size_t seed) {
    all->dictionary = dictionary;
    all->seed = seed;
    all->strips = cleat_divide_up(cleat_min(sample_bytes, all->training->bytes), CLEAT_STRIP_BYTES);
    all->count = all->bytes = 0;
    cleat_status status = cleat_parser_of(dictionary, &all->parser);
    if (status == CLEAT_OK)
        cleat_parallel_for((unsigned)cleat_min(all->training->threads, all->strips / STRIPS_FOR_A_THREAD + 1),
                           all->strips, sight_strip, all);
    return status;
}

static cleat_status run_round(trainer *all, cleat_growth growth, size_t sample_bytes, cleat_pack_dictionary **grown) {
    cleat_status status = sight(all, growth.from, sample_bytes, ++all->rounds);
    if (status != CLEAT_OK)
        return status;
    growth.sightings = all->sightings;
    growth.count = all->count;
    cleat_host_sort(all->sightings, growth.count, CLEAT_U32, false, cleat_cpu_isa(), all->training->threads);
    return cleat_grow(&growth, grown);
}

static cleat_status run_rounds(trainer *all, const cleat_pack_dictionary *from, const uint8_t *rounds,
                               size_t most_tokens, size_t sample_bytes, cleat_pack_dictionary **trained) {
    cleat_status status = CLEAT_OK;
    for (*trained = NULL; status == CLEAT_OK && *rounds; rounds++) {
        size_t bytes = cleat_min(cleat_max(sample_bytes / *rounds, LEAST_SAMPLE_BYTES), all->training->bytes);
        size_t least_visits = cleat_max(2, VISITS_THAT_REPAY * bytes / cleat_max(all->training->bytes, 1));
        cleat_growth growth = {*trained ? *trained : from, all->kept, .most_tokens = most_tokens,
                               .least_visits = least_visits, .reach = 2};
        cleat_pack_dictionary *grown = NULL;
        status = run_round(all, growth, bytes, &grown);
        cleat_pack_dictionary_close(*trained);
        *trained = grown;
    }
    return status;
}

/* What the data and the dictionary would come to. Every estimate reads the same strips. */
static cleat_status estimate(trainer *all, const cleat_pack_dictionary *dictionary, uint64_t *bytes) {
    cleat_status status = sight(all, dictionary, PROBE_BYTES, 0);
    uint64_t rate = (uint64_t)cleat_code_bytes(all->count, dictionary->code_bits) * 4096 / cleat_max(all->bytes, 1);
    *bytes = all->training->bytes * rate / 4096 + dictionary->stored_bytes;
    return status;
}

static size_t wide_sample_bytes(size_t bytes) {
    return cleat_min(cleat_min(bytes, WIDE_SAMPLE_BYTES), cleat_max(bytes / 3, WHOLLY_READ_BYTES));
}

/* Sets `kept` to the part of the base that stays, or to the single bytes. */
static cleat_status choose_kept(trainer *all) {
    const cleat_training *training = all->training;
    const cleat_pack_dictionary *base = training->base;
    if (!base) {
        cleat_status status = cleat_pack_dictionary_start(256, &all->kept);
        if (status == CLEAT_OK)
            cleat_pack_dictionary_finish(all->kept);
        return status;
    }
    if (base->count - 256 <= training->base_tokens)
        return cleat_pack_dictionary_parse(base->stored, base->stored_bytes, &all->kept);
    cleat_growth growth = {base, .most_tokens = 256 + training->base_tokens, .least_visits = 1};
    return run_round(all, growth, wide_sample_bytes(training->bytes), &all->kept);
}

/* Replaces `*best`, which is narrow, if a wide dictionary is enough better to be worth its slower tables. */
static cleat_status try_wide(trainer *all, cleat_pack_dictionary **best) {
    size_t bytes = all->training->bytes;
    uint64_t narrow_bytes, wide_bytes = 0;
    cleat_status status = estimate(all, *best, &narrow_bytes);
    if (status != CLEAT_OK || narrow_bytes > bytes + bytes / 4)
        return status;
    cleat_pack_dictionary *wide;
    status = run_rounds(all, *best, WIDE_ROUNDS, CLEAT_WIDE_TOKENS, wide_sample_bytes(bytes), &wide);
    if (status == CLEAT_OK)
        status = estimate(all, wide, &wide_bytes);
    bool wins = status == CLEAT_OK && wide_bytes + wide_bytes / 64 < narrow_bytes;
    cleat_pack_dictionary_close(wins ? *best : wide);
    *best = wins ? wide : *best;
    return status;
}

static cleat_status train(trainer *all, cleat_pack_dictionary **best) {
    const cleat_training *training = all->training;
    cleat_status status = choose_kept(all);
    if (status != CLEAT_OK)
        return status;
    if (all->kept->count > 256 + CLEAT_NARROW_TOKENS / 2)
        return run_rounds(all, all->kept, NARROW_ROUNDS, CLEAT_WIDE_TOKENS, wide_sample_bytes(training->bytes), best);
    status = run_rounds(all, all->kept, NARROW_ROUNDS, CLEAT_NARROW_TOKENS,
                        cleat_min(training->bytes, NARROW_SAMPLE_BYTES), best);
    bool may_widen = status == CLEAT_OK && training->code_bits > 12 && (*best)->count > CLEAT_NARROW_TOKENS * 7 / 8;
    return may_widen ? try_wide(all, best) : status;
}

cleat_status cleat_train(const cleat_training *training, cleat_pack_dictionary **dictionary) {
    /* Only as much of this is touched as there are tokens. */
    size_t room = (wide_sample_bytes(training->bytes) + CLEAT_STRIP_BYTES) * sizeof(uint32_t);
    trainer all = {.training = training, .sightings = cleat_allocate_bulk(room)};
    *dictionary = NULL;
    if (!all.sightings)
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for training");
    cleat_status status = train(&all, dictionary);
    if (status != CLEAT_OK) {
        cleat_pack_dictionary_close(*dictionary);
        *dictionary = NULL;
    }
    cleat_pack_dictionary_close(all.kept);
    cleat_free_bulk(all.sightings, room);
    return status;
}

cleat_status cleat_pack_dictionary_train(cleat_engine *engine, const cleat_pack_dictionary *base, const void *sample,
                                         size_t bytes, unsigned code_bits, cleat_pack_dictionary **dictionary) {
    if (dictionary)
        *dictionary = NULL;
    if (!dictionary || (!sample && bytes))
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "the sample, or the place for the dictionary, is NULL");
    if (code_bits != 12 && code_bits != 16)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "codes have 12 or 16 bits, not %u", code_bits);
    cleat_status status = cleat_engine_resolve(&engine);
    if (status != CLEAT_OK)
        return status;
    cleat_training training = {
        sample, bytes, code_bits, base, (size_t)1 << (code_bits - 1), cleat_engine_threads(engine)};
    return cleat_train(&training, dictionary);
}
