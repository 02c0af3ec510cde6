/* The sieve of strides. If every word is long, one gram of the text in each stride of 4 or 8 positions lies within any
 * word that starts in that stride. The table is a Bloom filter with two hashes and a bit for each position of the
 * stride, so a look-up yields the stride's marks as they are. Grams of up to 16 bytes tell even DNA apart. */
#include "base/arithmetic.h"
#include "text/match/host/sieve.h"

enum { LONGEST_GRAM = 16, SHORTEST_FOR_STRIDE_8 = 15 };

typedef struct hasher {
    uint64_t case_bits, first_mask, second_mask;
} hasher;

static hasher hasher_of(const cleat_sieve *sieve) {
    size_t bytes = sieve->gram_bytes;
    return (hasher){sieve->case_bits, cleat_first_bytes(bytes), bytes > 8 ? cleat_first_bytes(bytes - 8) : 0};
}

/* Its high half is well mixed. */
static inline uint64_t hash_gram(hasher with, const uint8_t *gram, bool is_long) {
    uint64_t hash = ((cleat_load_8(gram) | with.case_bits) & with.first_mask) * UINT64_C(0x9e3779b97f4a7c15);
    if (is_long)
        hash += ((cleat_load_8(gram + 8) | with.case_bits) & with.second_mask) * UINT64_C(0xc2b2ae3d27d4eb4f);
    return (hash ^ hash >> 32) * UINT64_C(0xd6e8feb86659fd93);
}

static inline size_t first_slot(uint64_t hash, size_t table_mask) {
    return hash >> 42 & table_mask;
}

static inline size_t second_slot(uint64_t hash, size_t table_mask) {
    return hash >> 20 & table_mask;
}

static inline __attribute__((always_inline)) uint32_t mark_strides(const cleat_sieve *sieve, const uint8_t *text,
                                                                   size_t blocks, uint64_t *marks, size_t stride) {
    const hasher with = hasher_of(sieve);
    const uint8_t *table = sieve->table;
    size_t table_mask = sieve->table_mask;
    uint32_t marked = 0;
    for (size_t block = 0; block < blocks; block++, text += CLEAT_SIEVE_BLOCK) {
        __builtin_prefetch(text + CLEAT_SIEVE_PREFETCH);
        uint64_t bits = 0;
#pragma GCC unroll 16
        for (size_t at = 0; at < CLEAT_SIEVE_BLOCK; at += stride) {
            uint64_t hash = hash_gram(with, text + at + stride - 1, stride == 8);
            bits |= (uint64_t)(table[first_slot(hash, table_mask)] & table[second_slot(hash, table_mask)]) << at;
        }
        marks[block] = bits;
        marked |= (uint32_t)(bits != 0) << block;
    }
    return marked;
}

static uint32_t mark_strides_4(const cleat_sieve *sieve, const uint8_t *text, size_t blocks, uint64_t *marks) {
    return mark_strides(sieve, text, blocks, marks, 4);
}

static uint32_t mark_strides_8(const cleat_sieve *sieve, const uint8_t *text, size_t blocks, uint64_t *marks) {
    return mark_strides(sieve, text, blocks, marks, 8);
}

bool cleat_sieve_init_strides(cleat_sieve *sieve, const cleat_dictionary *dictionary) {
    if (!cleat_sieve_init_table(sieve, dictionary, 32 << 10, 4 << 20, 0))
        return false;
    size_t stride = dictionary->shortest >= SHORTEST_FOR_STRIDE_8 ? 8 : 4;
    sieve->mark = stride == 8 ? mark_strides_8 : mark_strides_4;
    sieve->gram_bytes = cleat_min(dictionary->shortest - stride + 1, stride == 8 ? LONGEST_GRAM : 8);
    const hasher with = hasher_of(sieve);
    for (uint32_t rank = 1; rank <= dictionary->count; rank++) {
        const uint8_t *word = dictionary->bytes + dictionary->words[rank].offset;
        for (size_t position = 0; position < stride; position++) {
            uint64_t hash = hash_gram(with, word + stride - 1 - position, stride == 8);
            sieve->table[first_slot(hash, sieve->table_mask)] |= 1u << position;
            sieve->table[second_slot(hash, sieve->table_mask)] |= 1u << position;
        }
    }
    return true;
}
