#include "text/match/host/pass.h"

#include "base/arithmetic.h"

enum { SIEVE_POSITIONS = CLEAT_SIEVE_MAX_BLOCKS * CLEAT_SIEVE_BLOCK };

size_t cleat_pass_mark(cleat_pass *pass, uint64_t *marks, uint32_t *marked) {
    const uint8_t *text = pass->chunk->text + pass->at;
    size_t bytes = pass->chunk->bytes - pass->at;
    size_t starts = cleat_min(pass->chunk->starts - pass->at, SIEVE_POSITIONS);
    size_t safe_bytes = cleat_max(bytes, CLEAT_SIEVE_OVERREAD) - CLEAT_SIEVE_OVERREAD;
    size_t blocks = cleat_min(cleat_divide_up(starts, CLEAT_SIEVE_BLOCK), safe_bytes / CLEAT_SIEVE_BLOCK);
    if (blocks) {
        *marked = pass->sieve->mark(pass->sieve, text, blocks, marks);
    } else {
        uint8_t padded[CLEAT_SIEVE_BLOCK + CLEAT_SIEVE_OVERREAD] = {0};
        memcpy(padded, text, bytes);
        *marked = pass->sieve->mark(pass->sieve, padded, blocks = 1, marks);
    }
    starts = cleat_min(starts, blocks * CLEAT_SIEVE_BLOCK);
    marks[blocks - 1] &= UINT64_MAX >> (blocks * CLEAT_SIEVE_BLOCK - starts);
    pass->at += starts;
    pass->budget += pass->steps_per_byte * (int64_t)starts;
    return blocks;
}

size_t cleat_pass_propose(cleat_pass *pass, cleat_hit *hits) {
    size_t count = 0;
    while (pass->at < pass->chunk->starts && count + SIEVE_POSITIONS <= CLEAT_WALK_MAX_CANDIDATES) {
        size_t from = pass->at;
        uint64_t marks[CLEAT_SIEVE_MAX_BLOCKS];
        uint32_t marked;
        for (cleat_pass_mark(pass, marks, &marked); marked; marked &= marked - 1) {
            size_t block = (size_t)__builtin_ctz(marked);
            for (uint64_t bits = marks[block]; bits; bits &= bits - 1)
                hits[count++].start = (uint32_t)(from + block * CLEAT_SIEVE_BLOCK + (size_t)__builtin_ctzll(bits));
        }
    }
    return count;
}

static size_t keep_good_starts(const cleat_pass *pass, cleat_hit *hits, size_t count) {
    if (pass->border == CLEAT_BORDER_ANY)
        return count;
    size_t kept = count && hits[0].start == 0 && pass->chunk->opens_text;
    for (size_t i = kept; i < count; i++) {
        cleat_hit hit = hits[i];
        hits[kept] = hit;
        kept += pass->passes[(pass->chunk->text + hit.start)[-1]];
    }
    return kept;
}

static size_t keep_good_ends(const cleat_pass *pass, cleat_hit *hits, size_t count) {
    if (pass->border == CLEAT_BORDER_ANY)
        return count;
    const cleat_dictionary *dictionary = pass->walker->dictionary;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        cleat_hit hit = hits[i];
        size_t end = (size_t)hit.start + dictionary->words[hit.rank].length;
        uint32_t shorter = dictionary->shorter[pass->border][hit.rank];
        uint32_t passes = end == pass->chunk->bytes || pass->passes[pass->chunk->text[end]];
        hit.rank = shorter ^ ((shorter ^ hit.rank) & -passes);
        hits[kept] = hit;
        kept += hit.rank != 0;
    }
    return kept;
}

size_t cleat_pass_settle(cleat_pass *pass, cleat_hit *hits, size_t count) {
    int64_t credit = atomic_load_explicit(pass->credit, memory_order_relaxed);
    credit = credit > 0 ? credit : 0;
    int64_t left = pass->budget + credit;
    count = cleat_walk(pass->walker, pass->chunk, hits, keep_good_starts(pass, hits, count), &left);
    if (credit && left < credit)
        atomic_fetch_sub_explicit(pass->credit, credit - left, memory_order_relaxed);
    pass->budget = left < 0 ? left : left > credit ? left - credit : 0;
    return left < 0 ? 0 : keep_good_ends(pass, hits, count);
}

size_t cleat_pass_keep_whole(const cleat_pass *pass, cleat_hit *hits, size_t count) {
    return keep_good_ends(pass, hits, keep_good_starts(pass, hits, count));
}
