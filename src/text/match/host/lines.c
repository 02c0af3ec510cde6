/* Where only a line's first hit matters and candidates are dense, most need no walk. So they go in waves: the first
 * candidate of every line, then the next of the lines that have no hit yet, and after a few waves all that are left.
 *
 * A wave is picked from bitmaps by addition. Add a cursor's bit to the complement of a bitmap, and the carry runs to
 * the first bit of the bitmap at or after the cursor. */
#include "text/match/host/pass.h"

#include "base/arithmetic.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { BLOCK = CLEAT_SIEVE_BLOCK, BLOCKS = CLEAT_LINES_SPAN / BLOCK, SINGLE_WAVES = 3 };

/* Bitmaps of the positions from `from` on. */
typedef struct span {
    size_t from, blocks;
    uint64_t marks[BLOCKS], newlines[BLOCKS];
    uint64_t tried[BLOCKS]; /* a line that is still open goes on after its bit here */
    uint64_t found[BLOCKS];
} span;

static uint64_t newlines_in(const uint8_t *text, size_t bytes) {
    uint64_t bits = 0;
    size_t at = 0;
#ifdef __SSE2__
    for (; bytes >= BLOCK && at < BLOCK; at += 16) {
        __m128i are_newlines = _mm_cmpeq_epi8(_mm_loadu_si128((const __m128i *)(text + at)), _mm_set1_epi8('\n'));
        bits |= (uint64_t)_mm_movemask_epi8(are_newlines) << at;
    }
#endif
    for (; at < cleat_min(bytes, BLOCK); at++)
        bits |= (uint64_t)(text[at] == '\n') << at;
    return bits;
}

static void open_span(cleat_pass *pass, span *lines) {
    lines->from = pass->at;
    lines->blocks = 0;
    for (uint32_t marked; pass->at < pass->chunk->starts && lines->blocks + CLEAT_SIEVE_MAX_BLOCKS <= BLOCKS;)
        lines->blocks += cleat_pass_mark(pass, lines->marks + lines->blocks, &marked);
    for (size_t block = 0, at = lines->from; block < lines->blocks; block++, at += BLOCK) {
        lines->tried[block] = lines->newlines[block] = newlines_in(pass->chunk->text + at, pass->at - at);
        lines->found[block] = 0;
    }
}

/* Lists the next candidate of each open line or, if `takes_all`, all of them. The span's start counts as a line's. */
static size_t pick_wave(span *lines, bool is_first, bool takes_all, cleat_hit *wave) {
    size_t count = 0;
    uint64_t carry = is_first;
    for (size_t block = 0; block < lines->blocks; block++) {
        uint64_t marks = lines->marks[block];
        uint64_t tried = lines->tried[block] & ~lines->found[block];
        uint64_t stops = lines->newlines[block] | (takes_all ? 0 : marks);
        uint64_t cursors = tried << 1 | carry;
        uint64_t sum;
        carry = __builtin_add_overflow(~stops, cursors, &sum) | tried >> 63;
        uint64_t picked = (sum ^ ~stops) & marks;
        lines->tried[block] = picked & ~lines->newlines[block];
        for (; picked; picked &= picked - 1)
            wave[count++].start = (uint32_t)(lines->from + block * BLOCK + (size_t)__builtin_ctzll(picked));
    }
    return count;
}

static size_t settle_wave(cleat_pass *pass, span *lines, cleat_hit *wave, size_t count) {
    size_t kept = 0;
    for (size_t at = 0; at < count && pass->budget >= 0; at += CLEAT_WALK_MAX_CANDIDATES) {
        size_t settled = cleat_pass_settle(pass, wave + at, cleat_min(count - at, CLEAT_WALK_MAX_CANDIDATES));
        for (size_t i = at; i < at + settled; i++) {
            size_t position = wave[i].start - lines->from;
            lines->found[position / BLOCK] |= UINT64_C(1) << position % BLOCK;
            wave[kept++] = wave[i];
        }
    }
    return kept;
}

static void put_in_order(const span *lines, const cleat_hit *found, size_t count, cleat_hit *hits) {
    uint16_t before[BLOCKS];
    for (size_t block = 0, total = 0; block < lines->blocks; block++) {
        before[block] = (uint16_t)total;
        total += (size_t)__builtin_popcountll(lines->found[block]);
    }
    for (size_t i = 0; i < count; i++) {
        size_t position = found[i].start - lines->from;
        uint64_t earlier = lines->found[position / BLOCK] & ((UINT64_C(1) << position % BLOCK) - 1);
        hits[before[position / BLOCK] + __builtin_popcountll(earlier)] = found[i];
    }
}

size_t cleat_pass_lines(cleat_pass *pass, cleat_hit *hits) {
    span lines;
    open_span(pass, &lines);
    cleat_hit *found = hits + (pass->at - lines.from);
    size_t count = 0;
    for (unsigned wave = 0; wave <= SINGLE_WAVES; wave++) {
        size_t picked = pick_wave(&lines, wave == 0, wave == SINGLE_WAVES, found + count);
        count += settle_wave(pass, &lines, found + count, picked);
    }
    put_in_order(&lines, found, count, hits);
    return count;
}
