/* From a batch of hits to matches. A hit is its position and its word's rank; rank 0 is one that was dropped.
 * The batch's buffer holds the hits, then for leftmost-longest a link and an exit for each, and an entry for each
 * stretch of them. */

#define HITS    ((global uint2 *)batch)
#define LINKS   (batch + 2 * call.hits)
#define EXITS   (batch + 3 * call.hits)
#define ENTRIES (batch + 4 * call.hits)

/* As cleat_word and cleat_border. */
typedef struct word {
    uint offset, length, index, depth;
} word;

enum { BORDER_ANY, BORDER_WORD, BORDER_LINE };

INLINE bool passes(uint border, uint byte) {
    if (border == BORDER_LINE)
        return byte == '\n';
    return (byte | 0x20) - 'a' >= 26 && byte - '0' >= 10 && byte != '_';
}

/* Replaces each hit's state with the longest of its words that has the right bytes on either side. */
MATCH_KERNEL(settle_hits) {
    text += call.base;
    for (uint i = get_global_id(0); i < call.hits; i += get_global_size(0)) {
        uint2 hit = HITS[i];
        uint rank = TABLE(uint, ranks)[hit.y];
        if (call.border != BORDER_ANY) {
            uint end = hit.x + TABLE(word, words)[rank].length;
            if (hit.x > call.begin && !passes(call.border, text[hit.x - 1]))
                rank = 0;
            else if (end < call.end && !passes(call.border, text[end]))
                rank = TABLE(uint, shorter)[rank];
        }
        HITS[i] = (uint2)(hit.x, rank);
    }
}

/* Leftmost-longest follows a chain, from each hit to the first that starts at or after its end. To walk it in
 * parallel, the batch is cut into stretches. Each hit learns where its chain leaves its stretch; one item then hops
 * from stretch to stretch; and each stretch is walked from where the true chain enters. */

INLINE uint first_at(global uint *batch, uint least, uint most, uint position) {
    while (least < most) {
        uint middle = (least + most) / 2;
        if (HITS[middle].x < position)
            least = middle + 1;
        else
            most = middle;
    }
    return least;
}

MATCH_KERNEL(link_hits) {
    for (uint i = get_global_id(0); i < call.hits; i += get_global_size(0)) {
        uint2 hit = HITS[i];
        uint length = TABLE(word, words)[hit.y].length;
        LINKS[i] = first_at(batch, i + 1, min(i + length, call.hits), hit.x + length);
    }
}

MATCH_KERNEL(find_exits) {
    uint start = get_global_id(0) * call.stretch_hits;
    uint stop = min(start + call.stretch_hits, call.hits);
    for (uint i = stop; i > start; i--) {
        uint next = LINKS[i - 1];
        EXITS[i - 1] = next < stop ? EXITS[next] : next;
    }
}

MATCH_KERNEL(find_entries) {
    if (get_global_id(0) > 0 || call.hits == 0)
        return;
    uint next = first_at(batch, 0, call.hits, call.resume);
    for (uint stretch = 0; stretch * call.stretch_hits < call.hits; stretch++) {
        ENTRIES[stretch] = next;
        if (next < min((stretch + 1) * call.stretch_hits, call.hits))
            next = EXITS[next];
    }
    STATE->resume = call.resume;
}

MATCH_KERNEL(drop_overlaps) {
    uint start = get_global_id(0) * call.stretch_hits;
    uint next = start < call.hits ? ENTRIES[get_global_id(0)] : 0;
    for (uint i = start; i < min(start + call.stretch_hits, call.hits); i++) {
        if (i != next)
            batch[2 * i + 1] = 0;
        else if ((next = LINKS[i]) == call.hits)
            STATE->resume = HITS[i].x + TABLE(word, words)[HITS[i].y].length;
    }
}

INLINE uint matches_of(global const uchar *tables, match_call call, uint rank) {
    if (!call.takes_all)
        return rank != 0;
    if (call.border == BORDER_ANY)
        return TABLE(word, words)[rank].depth;
    uint count = 0;
    for (; rank; rank = TABLE(uint, shorter)[rank])
        count++;
    return count;
}

/* Leaves the number of each group's matches for add_up. A tally counts only a hit's own word. */
MATCH_KERNEL(count_matches) {
    local scan_space scan;
    uint i = get_global_id(0);
    uint rank = i < call.hits ? HITS[i].y : 0;
    uint count = rank ? matches_of(tables, call, rank) : 0;
    if (rank && call.tallies_at)
        atomic_inc(work + call.tallies_at + rank);
    uint end = group_scan(&scan, count) + count;
    if (ITEM == GROUP_ITEMS - 1 && call.hits)
        work[call.sums_at + get_group_id(0)] = end;
}

/* A hit's words come longest first, and are written from the back. */
MATCH_KERNEL(write_matches) {
    local scan_space scan;
    uint i = get_global_id(0);
    uint2 hit = i < call.hits ? HITS[i] : (uint2)(0, 0);
    uint count = hit.y ? matches_of(tables, call, hit.y) : 0;
    uint before = group_scan(&scan, count);
    for (uint rank = hit.y; count > 0; rank = TABLE(uint, shorter)[rank]) {
        word found = TABLE(word, words)[rank];
        ulong place = call.written + work[call.sums_at + get_group_id(0)] + before + --count;
        ulong start = call.origin + hit.x;
        if (place < call.capacity)
            vstore3((ulong3)(start, start + found.length, found.index), place, matches);
    }
}
