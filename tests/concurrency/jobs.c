#include "jobs.h"

#include "text/codec/checksum.h"
#include "text/match/harness.h"

enum { TEXT_BYTES = 9 * BLOCK, KEYS = TEXT_BYTES / sizeof(uint64_t), SEGMENT_KEYS = 1024, THE_AUTOMATON = 5 };

static blob text, noise, packed, dictionary, table;
static uint32_t expected[JOBS];

/* Frees the result. */
static uint32_t sum_up(blob result) {
    uint32_t sum = cleat_crc(0, result.at, result.bytes);
    free(result.at);
    return sum;
}

static blob copy_of(blob original) {
    blob copy = {0};
    append(&copy, original.at, original.bytes);
    return copy;
}

/* As floats, the text has no NaN, whose place would be open. */
static uint32_t sort(const workshop *shop) {
    blob keys = copy_of(text);
    assert_ok(cleat_sort(shop->engine, keys.at, keys.bytes / sizeof(float), CLEAT_F32, 0));
    return sum_up(keys);
}

static uint32_t sort_by_key(const workshop *shop) {
    blob keys = copy_of(text), payloads = copy_of(noise);
    assert_ok(cleat_sort_by_key(shop->engine, keys.at, payloads.at, KEYS, CLEAT_F32, 4, 0));
    return sum_up(keys) ^ sum_up(payloads);
}

static uint32_t sort_segments(const workshop *shop) {
    blob keys = copy_of(noise);
    int32_t offsets[KEYS / SEGMENT_KEYS + 1];
    for (size_t i = 0; i < COUNT_OF(offsets); i++)
        offsets[i] = (int32_t)(i * SEGMENT_KEYS);
    assert_ok(cleat_sort_segments(shop->engine, keys.at, KEYS, CLEAT_I32, offsets, KEYS / SEGMENT_KEYS, CLEAT_I32, 0));
    return sum_up(keys);
}

static uint32_t scan(const workshop *shop) {
    (void)shop;
    blob sums = copy_of(noise);
    assert_ok(cleat_scan(sums.at, sums.at, KEYS, CLEAT_U64, CLEAT_SUM, 0));
    return sum_up(sums);
}

static uint32_t find(const workshop *shop) {
    match_list found = {0};
    assert_ok(cleat_match_find(shop->engine, shop->matcher, text.at, text.bytes, CLEAT_MATCH_ALL, 0, collect, &found));
    assert_true(found.count > 0);
    return sum_up((blob){(uint8_t *)found.matches, found.count * sizeof *found.matches});
}

static uint32_t count(const workshop *shop) {
    uint64_t total;
    assert_ok(cleat_match_count(shop->engine, shop->automaton, text.at, BLOCK, CLEAT_MATCH_ALL, 0, &total, NULL));
    return (uint32_t)total;
}

static blob packed_in(const workshop *shop) {
    size_t bound = cleat_pack_bound(shop->dictionary, CLEAT_PACK_SHARED, text.bytes);
    blob to = {malloc(bound), 0};
    assert_ok(
        cleat_pack(shop->engine, shop->dictionary, CLEAT_PACK_SHARED, text.at, text.bytes, to.at, bound, &to.bytes));
    return to;
}

static uint32_t pack(const workshop *shop) {
    return sum_up(packed_in(shop));
}

static uint32_t unpack(const workshop *shop) {
    blob to = {malloc(text.bytes), 0};
    assert_ok(cleat_unpack(shop->engine, shop->dictionary, packed.at, packed.bytes, to.at, text.bytes, &to.bytes));
    return sum_up(to);
}

static uint32_t train(const workshop *shop) {
    cleat_pack_dictionary *trained;
    assert_ok(cleat_pack_dictionary_train(shop->engine, shop->dictionary, text.at, BLOCK / 2, 12, &trained));
    uint32_t id = cleat_pack_dictionary_id(trained);
    cleat_pack_dictionary_close(trained);
    return id;
}

static uint32_t read_rows(const workshop *shop) {
    cleat_string_table *rows;
    assert_ok(cleat_packed_table_unpack(shop->table, &rows));
    const cleat_string_column *column = cleat_string_table_column(rows);
    uint32_t sum = cleat_crc(0, column->bytes, column->byte_count);
    cleat_string_table_close(rows);
    return sum;
}

/* Empties a device's pools under the other jobs. */
static uint32_t limit(const workshop *shop) {
    assert_ok(cleat_engine_set_limit(shop->engine, CLEAT_LIMIT_DEVICE_BYTES, (size_t)64 * MIB));
    assert_ok(cleat_engine_set_limit(shop->engine, CLEAT_LIMIT_DEVICE_BYTES, 0));
    return 0;
}

static uint32_t (*const RUN[JOBS])(const workshop *) = {
    [SORT] = sort,     [SORT_BY_KEY] = sort_by_key, [FIND] = find,   [COUNT] = count, [PACK] = pack,
    [UNPACK] = unpack, [SEGMENTS] = sort_segments,  [LIMIT] = limit, [SCAN] = scan,   [TRAIN] = train,
    [ROWS] = read_rows};

workshop open_workshop(const char *selector, size_t threads) {
    workshop shop = {.matcher = compile_words("eta|shr|tao|ins|ee", 0), .automaton = compile_words("e|et|ta", 0)};
    assert_ok(cleat_engine_open(selector, &shop.engine));
    assert_ok(cleat_engine_set_limit(shop.engine, CLEAT_LIMIT_THREADS, threads));
    assert_true(force_method(shop.automaton, THE_AUTOMATON, BLOCK / 8));
    assert_ok(cleat_pack_dictionary_load(dictionary.at, dictionary.bytes, &shop.dictionary));
    assert_ok(cleat_packed_table_load(table.at, table.bytes, &shop.table));
    return shop;
}

void close_workshop(workshop shop) {
    cleat_packed_table_close(shop.table);
    cleat_pack_dictionary_close(shop.dictionary);
    cleat_matcher_close(shop.automaton);
    cleat_matcher_close(shop.matcher);
    cleat_engine_close(shop.engine);
}

static void save_dictionary_and_table(void) {
    cleat_pack_dictionary *words = trained_on((blob){text.at, BLOCK / 4}, 12);
    cleat_string_table *lines;
    cleat_packed_table *rows;
    dictionary = saved_dictionary(words);
    assert_ok(cleat_string_table_split_lines(text.at, BLOCK / 4, &lines));
    assert_ok(cleat_packed_table_create(NULL, words, lines, &rows));
    assert_ok(cleat_packed_table_save(rows, table.at = malloc(BLOCK), BLOCK, &table.bytes));
    cleat_packed_table_close(rows);
    cleat_string_table_close(lines);
    cleat_pack_dictionary_close(words);
}

void prepare_jobs(size_t jobs) {
    text = make(PROSE, TEXT_BYTES, 1);
    noise = make(NOISE, TEXT_BYTES, 2);
    save_dictionary_and_table();
    workshop alone = open_workshop("host", 1);
    packed = packed_in(&alone);
    for (size_t i = 0; i < jobs; i++)
        expected[i] = RUN[i](&alone);
    close_workshop(alone);
}

bool does_right(const workshop *shop, job which) {
    return RUN[which](shop) == expected[which];
}
