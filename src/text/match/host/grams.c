#include "text/match/host/grams.h"

#include "base/arithmetic.h"
#include "base/memory.h"

enum { GRAM_BYTES = 4, PAIRS = 1 << 16, TABLE_BYTES_PER_WORD = 8 };
enum { A, B, C, D };

bool cleat_sieve_init_table(cleat_sieve *sieve, const cleat_dictionary *dictionary, size_t least_bytes,
                            size_t most_bytes, size_t extra_bytes) {
    size_t bytes = least_bytes;
    while (bytes < most_bytes && bytes / TABLE_BYTES_PER_WORD < dictionary->count)
        bytes *= 2;
    *sieve = (cleat_sieve){.table = cleat_allocate_zeroed(bytes + extra_bytes, 1),
                           .table_mask = bytes - 1,
                           .case_bits = dictionary->folds ? 0x20 * CLEAT_EACH_BYTE : 0};
    return sieve->table;
}

static unsigned hash_shift(const cleat_sieve *sieve) {
    return (unsigned)__builtin_clz((uint32_t)sieve->table_mask);
}

static inline size_t pair_at(const uint8_t *bytes, uint32_t case_bits) {
    return (uint16_t)(cleat_load_4(bytes) | case_bits);
}

static inline __attribute__((always_inline)) void look_up_grams(const cleat_sieve *sieve, const uint8_t *text,
                                                                size_t count, uint8_t *roles, uint32_t case_bits) {
    const uint8_t *table = sieve->table;
    unsigned shift = hash_shift(sieve);
    for (size_t at = 0; at < count; at += 8) {
        __builtin_prefetch(text + at + CLEAT_SIEVE_PREFETCH);
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; i++)
            roles[at + i] = table[cleat_hash_gram(cleat_load_4(text + at + i) | case_bits, shift)];
    }
}

void cleat_gram_roles(const cleat_sieve *sieve, const uint8_t *text, size_t blocks, uint8_t *roles) {
    size_t count = blocks * CLEAT_SIEVE_BLOCK + sieve->offsets[D];
    uint32_t case_bits = (uint32_t)sieve->case_bits;
    if (case_bits)
        look_up_grams(sieve, text, count, roles, case_bits);
    else
        look_up_grams(sieve, text, count, roles, 0);
    const uint8_t *pairs = sieve->pairs;
    for (size_t at = 0; pairs && at < count; at++)
        roles[at] |= pairs[pair_at(text + at, case_bits)];
}

static uint32_t mark_grams(const cleat_sieve *sieve, const uint8_t *text, size_t blocks, uint64_t *marks) {
    uint8_t roles[CLEAT_GRAM_ROLES_BYTES];
    cleat_gram_roles(sieve, text, blocks, roles);
    uint32_t marked = 0;
    for (size_t block = 0; block < blocks; block++) {
        uint64_t bits = 0;
        for (size_t i = 0; i < CLEAT_SIEVE_BLOCK; i += 8) {
            uint64_t classes = CLEAT_GRAM_CLASSES(cleat_load_8, roles + block * CLEAT_SIEVE_BLOCK + i, sieve->offsets);
            uint64_t passes = (classes + 15 * CLEAT_EACH_BYTE) >> 4 & CLEAT_EACH_BYTE;
            bits |= passes * UINT64_C(0x0102040810204080) >> 56 << i;
        }
        marks[block] = bits;
        marked |= (uint32_t)(bits != 0) << block;
    }
    return marked;
}

static void add_gram(cleat_sieve *sieve, const uint8_t *gram, unsigned role) {
    sieve->table[cleat_hash_gram(cleat_load_4(gram) | (uint32_t)sieve->case_bits, hash_shift(sieve))] |= 1u << role;
}

static void add_short_word(cleat_sieve *sieve, const uint8_t *word, size_t length) {
    uint32_t case_bits = (uint32_t)sieve->case_bits;
    if (length == 1) {
        for (size_t next = 0; next < 256; next++)
            sieve->pairs[(uint8_t)(word[0] | case_bits) | next << 8] |= 1;
    } else if (length == 2) {
        sieve->pairs[pair_at(word, case_bits)] |= 1;
    } else {
        sieve->pairs[pair_at(word, case_bits)] |= 1 << 1;
        sieve->pairs[pair_at(word + 1, case_bits)] |= 1 << 4;
    }
}

static void add_word(cleat_sieve *sieve, const uint8_t *word, size_t length) {
    const uint8_t *offsets = sieve->offsets;
    size_t last = length - GRAM_BYTES;
    unsigned class = (last >= offsets[A]) + (last >= offsets[B]) + (last >= offsets[D]);
    add_gram(sieve, word, class);
    if (class > 0)
        add_gram(sieve, word + offsets[class - 1], class + 3);
    if (class == 3)
        add_gram(sieve, word + offsets[D], 7);
}

/* The last class gets the longest third of the words. The first two stay near the shortest, which are the likeliest in
 * a text. */
static void choose_offsets(cleat_sieve *sieve, const cleat_dictionary *dictionary) {
    size_t by_length[CLEAT_SIEVE_REACH + 1] = {0};
    for (uint32_t rank = 1; rank <= dictionary->count; rank++)
        by_length[cleat_min(dictionary->words[rank].length, CLEAT_SIEVE_REACH)]++;
    size_t length = CLEAT_SIEVE_REACH;
    for (size_t longer = by_length[length]; length > 2 * GRAM_BYTES && longer < dictionary->count / 3;)
        longer += by_length[--length];
    size_t d = length - GRAM_BYTES;
    size_t a = cleat_min(cleat_max(dictionary->shortest, GRAM_BYTES + 1) - GRAM_BYTES, d - 2);
    memcpy(sieve->offsets, (uint8_t[]){a, a + cleat_max(1, (d - a) / 3), d / 2, d}, sizeof sieve->offsets);
}

bool cleat_sieve_init_grams(cleat_sieve *sieve, const cleat_dictionary *dictionary, cleat_isa isa) {
    bool has_short_words = dictionary->shortest < GRAM_BYTES;
    if (!cleat_sieve_init_table(sieve, dictionary, 16 << 10, 256 << 10, has_short_words ? PAIRS : 0))
        return false;
    choose_offsets(sieve, dictionary);
    sieve->pairs = has_short_words ? sieve->table + sieve->table_mask + 1 : NULL;
    for (uint32_t rank = 1; rank <= dictionary->count; rank++) {
        const cleat_word *word = &dictionary->words[rank];
        if (has_short_words && word->length < GRAM_BYTES)
            add_short_word(sieve, dictionary->bytes + word->offset, word->length);
        else
            add_word(sieve, dictionary->bytes + word->offset, word->length);
    }
    sieve->mark = mark_grams;
#ifdef __x86_64__
    if (isa >= CLEAT_ISA_AVX2)
        sieve->mark = cleat_mark_grams_avx2;
#else
    (void)isa;
#endif
    return true;
}
