#include "inputs.h"

#include <stdlib.h>
#include <string.h>

#include "support/keys.h"
#include "support/test.h"

enum { WORD_BYTES = 7, SPACING = WORD_BYTES + 1, LINE_WORDS = 5, ALL_WORDS = 2 * WORDS };

void *copy_of(const void *data, size_t bytes) {
    return memcpy(malloc(bytes), data, bytes);
}

static int ascending(const void *a, const void *b) {
    return (*(const int32_t *)a > *(const int32_t *)b) - (*(const int32_t *)a < *(const int32_t *)b);
}

static void make_keys(inputs *in, size_t count) {
    in->count = count;
    in->key_bytes = count * sizeof *in->keys;
    in->keys = calloc(count, sizeof *in->keys);
    in->sorted = malloc(in->key_bytes);
    in->running_sums = malloc(in->key_bytes);
    in->order = malloc(in->key_bytes);
    uint64_t seed = 1;
    for (size_t i = 0; i < count; i++) {
        in->keys[i] = (int32_t)(next_random(&seed) % count * 2654435761U);
        in->sum += in->keys[i];
        in->running_sums[i] = (int32_t)in->sum;
    }
    size_t *order = stable_order(in->keys, count, CLEAT_I32, 0);
    for (size_t i = 0; i < count; i++) {
        in->order[i] = (uint32_t)order[i];
        in->sorted[i] = in->keys[order[i]];
    }
    free(order);

    memcpy(in->offsets, (uint32_t[]){0, 9, 9, 300, (uint32_t)count}, sizeof in->offsets);
    in->sorted_in_segments = copy_of(in->keys, in->key_bytes);
    for (const uint32_t *at = in->offsets; at < in->offsets + SEGMENTS; at++)
        qsort(in->sorted_in_segments + at[0], at[1] - at[0], sizeof *in->keys, ascending);
}

static void make_text(inputs *in, size_t bytes) {
    static char words[ALL_WORDS][SPACING];
    const char *list[ALL_WORDS];
    for (int i = 0; i < ALL_WORDS; i++) {
        memcpy(words[i], "<..ing>", SPACING);
        words[i][1] = (char)('a' + i % 26);
        words[i][2] = (char)('a' + i / 26);
        list[i] = words[i];
    }
    assert_ok(cleat_string_table_create(list, NULL, WORDS, &in->words));

    in->text_bytes = bytes - bytes % SPACING;
    in->text = malloc(in->text_bytes);
    in->matches = malloc(bytes / SPACING * sizeof *in->matches);
    uint64_t seed = 2;
    for (size_t i = 0, at = 0; at < in->text_bytes; i++, at += SPACING) {
        size_t word = next_random(&seed) % ALL_WORDS;
        memcpy(in->text + at, words[word], WORD_BYTES);
        in->text[at + WORD_BYTES] = (i + 1) % LINE_WORDS ? ' ' : '\n';
        if (word < WORDS)
            in->matches[in->match_count++] = (cleat_match){at, at + WORD_BYTES, word};
    }
    in->row_bytes = (size_t)LINE_WORDS * SPACING;
    assert_ok(cleat_string_table_split_lines(in->text, ROWS * in->row_bytes, &in->rows));
}

void make_inputs(inputs *in, size_t key_count, size_t text_bytes) {
    *in = (inputs){0};
    make_keys(in, key_count);
    make_text(in, text_bytes);
    cleat_engine *host;
    assert_ok(cleat_engine_open("host", &host));
    assert_ok(cleat_engine_set_limit(host, CLEAT_LIMIT_THREADS, 1));
    assert_ok(cleat_pack_dictionary_train(host, NULL, in->text, in->text_bytes, 12, &in->dictionary));
    in->packed_room = cleat_pack_bound(in->dictionary, 0, in->text_bytes);
    in->packed = malloc(in->packed_room);
    assert_ok(
        cleat_pack(host, in->dictionary, 0, in->text, in->text_bytes, in->packed, in->packed_room, &in->packed_bytes));
    cleat_engine_close(host);
}

void free_inputs(inputs *in) {
    void *const blocks[] = {in->keys,    in->sorted, in->sorted_in_segments, in->running_sums, in->order, in->text,
                            in->matches, in->packed};
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
    cleat_string_table_close(in->words);
    cleat_string_table_close(in->rows);
    cleat_pack_dictionary_close(in->dictionary);
}
