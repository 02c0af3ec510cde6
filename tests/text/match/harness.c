#include "harness.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime/engine.h"
#include "support/keys.h"
#include "text/match/matcher.h"

int collect(void *context, const cleat_match *matches, size_t count) {
    match_list *list = context;
    assert_true(count > 0);
    if (list->count + count > list->capacity) {
        list->capacity = 2 * (list->count + count);
        list->matches = realloc(list->matches, list->capacity * sizeof *matches);
        assert_non_null(list->matches);
    }
    memcpy(list->matches + list->count, matches, count * sizeof *matches);
    list->count += count;
    return 0;
}

static bool is_border(uint8_t byte, unsigned flags) {
    if (flags & CLEAT_MATCH_WHOLE_LINES && byte != '\n')
        return false;
    return !(flags & CLEAT_MATCH_WHOLE_WORDS && (isalnum(byte) || byte == '_'));
}

static bool occurs_at(query asked, size_t start, const uint8_t *word, size_t length, bool folds) {
    if (length > asked.bytes - start)
        return false;
    for (size_t i = 0; i < length; i++)
        if (folds ? tolower(asked.text[start + i]) != tolower(word[i]) : asked.text[start + i] != word[i])
            return false;
    return (start == 0 || is_border(asked.text[start - 1], asked.flags)) &&
           (start + length == asked.bytes || is_border(asked.text[start + length], asked.flags));
}

static int by_end_and_word(const void *left, const void *right) {
    const cleat_match *a = left;
    const cleat_match *b = right;
    return a->end != b->end ? (a->end > b->end) - (a->end < b->end) : (a->word > b->word) - (a->word < b->word);
}

/* Shortest first, and the first of equal words. */
static void find_words_at(query asked, size_t start, match_list *found) {
    const cleat_string_table *words = cleat_matcher_words(asked.matcher);
    bool folds = cleat_matcher_flags(asked.matcher) & CLEAT_MATCH_IGNORE_CASE;
    found->count = 0;
    const char *word;
    for (size_t i = 0, length; (word = cleat_string_table_at(words, i, &length)); i++)
        if (occurs_at(asked, start, (const uint8_t *)word, length, folds))
            collect(found, &(cleat_match){start, start + length, i}, 1);
    if (found->count < 2)
        return;
    qsort(found->matches, found->count, sizeof(cleat_match), by_end_and_word);
    size_t kept = 1;
    for (size_t i = 1; i < found->count; i++)
        if (found->matches[i].end != found->matches[kept - 1].end)
            found->matches[kept++] = found->matches[i];
    found->count = kept;
}

match_list naive_matches(query asked) {
    match_list all = {0};
    match_list here = {0};
    for (size_t start = 0; start < asked.bytes; start++) {
        find_words_at(asked, start, &here);
        if (here.count == 0)
            continue;
        size_t first = asked.mode == CLEAT_MATCH_ALL ? 0 : here.count - 1;
        collect(&all, here.matches + first, here.count - first);
        if (asked.mode == CLEAT_MATCH_LEFTMOST_LONGEST)
            start = here.matches[first].end - 1;
        while (asked.mode == CLEAT_MATCH_FIRST_IN_LINE && start < asked.bytes && asked.text[start] != '\n')
            start++;
    }
    free(here.matches);
    return all;
}

/* A copy that starts just after one guard page, or ends just before another. It lasts until the next. */
static const uint8_t *guarded(const uint8_t *text, size_t bytes, uint64_t *seed) {
    enum { ROOM_BYTES = 4 << 20 };
    static uint8_t *room;
    if (!room) {
        size_t page = (size_t)sysconf(_SC_PAGESIZE);
        room = (uint8_t *)mmap(NULL, ROOM_BYTES + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + page;
        assert_int_equal(mprotect(room, ROOM_BYTES, PROT_READ | PROT_WRITE), 0);
    }
    assert_true(bytes <= ROOM_BYTES);
    return memcpy(room + (next_random(seed) % 4 ? ROOM_BYTES - bytes : 0), text, bytes);
}

static void assert_same_and_free(const char *way, query asked, match_list found, const match_list *expected) {
    for (size_t i = 0; i < found.count || i < expected->count; i++) {
        cleat_match got = i < found.count ? found.matches[i] : (cleat_match){0};
        cleat_match right = i < expected->count ? expected->matches[i] : (cleat_match){0};
        if (memcmp(&got, &right, sizeof got) != 0)
            fail_msg("%s, mode %d, flags %u, %zu bytes: match %zu is word %zu at %zu-%zu, not word %zu at %zu-%zu", way,
                     asked.mode, asked.flags, asked.bytes, i, (size_t)got.word, (size_t)got.start, (size_t)got.end,
                     (size_t)right.word, (size_t)right.start, (size_t)right.end);
    }
    free(found.matches);
}

static uint64_t *spoiled_counts(query asked) {
    size_t bytes = (cleat_string_table_count(cleat_matcher_words(asked.matcher)) + 1) * sizeof(uint64_t);
    return memset(malloc(bytes), 0x55, bytes);
}

static void assert_counts_and_free(query asked, uint64_t total, uint64_t *per_word, const match_list *expected) {
    assert_int_equal(total, expected->count);
    for (size_t i = 0; i < expected->count; i++)
        per_word[expected->matches[i].word]--;
    for (size_t i = 0; i < cleat_string_table_count(cleat_matcher_words(asked.matcher)); i++)
        assert_int_equal(per_word[i], 0);
    free(per_word);
}

static void check_whole_text(query asked, const match_list *expected, uint64_t *seed) {
    const uint8_t *text = guarded(asked.text, asked.bytes, seed);
    match_list found = {0};
    assert_ok(cleat_match_find(NULL, asked.matcher, text, asked.bytes, asked.mode, asked.flags, collect, &found));
    assert_same_and_free("whole", asked, found, expected);

    uint64_t total = UINT64_MAX;
    uint64_t *per_word = spoiled_counts(asked);
    assert_ok(cleat_match_count(NULL, asked.matcher, text, asked.bytes, asked.mode, asked.flags, &total, NULL));
    assert_ok(cleat_match_count(NULL, asked.matcher, text, asked.bytes, asked.mode, asked.flags, NULL, per_word));
    assert_counts_and_free(asked, total, per_word, expected);
}

static void check_stream(query asked, const match_list *expected, size_t piece_bytes, uint64_t *seed) {
    match_list found = {0};
    bool only_counts = next_random(seed) % 4 == 0;
    uint64_t *per_word = spoiled_counts(asked);
    cleat_match_stream *stream;
    assert_ok(cleat_match_stream_open(NULL, asked.matcher, asked.mode, asked.flags, only_counts ? NULL : collect,
                                      &found, per_word, &stream));
    for (size_t at = 0, bytes; at < asked.bytes; at += bytes) {
        bytes = next_random(seed) % (piece_bytes + 1);
        bytes = bytes < asked.bytes - at ? bytes : asked.bytes - at;
        assert_ok(cleat_match_stream_feed(stream, guarded(asked.text + at, bytes, seed), bytes));
    }
    uint64_t total;
    assert_ok(cleat_match_stream_finish(stream, &total));
    cleat_match_stream_close(stream);
    if (!only_counts)
        assert_same_and_free("stream", asked, found, expected);
    assert_counts_and_free(asked, total, per_word, expected);
}

static void check_matches_left_on_device(query asked, cl_mem text, size_t offset, const match_list *expected,
                                         uint64_t *seed) {
    size_t capacity = next_random(seed) % 2 ? expected->count + 1 : next_random(seed) % (expected->count + 1);
    size_t bytes = (capacity + 1) * sizeof(cleat_match);
    cl_mem matches;
    uint64_t total = UINT64_MAX;
    assert_ok(cleat_buffer_create(NULL, NULL, bytes, &matches));
    assert_ok(cleat_match_find_to_buffer(NULL, asked.matcher, text, offset, asked.bytes, asked.mode, asked.flags,
                                         matches, capacity, &total));
    assert_int_equal(total, expected->count);

    match_list found = {malloc(bytes), capacity < total ? capacity : total, 0};
    assert_ok(cleat_buffer_read(NULL, matches, 0, found.matches, bytes));
    assert_int_equal(found.matches[found.count].end, 0);
    assert_same_and_free("to a buffer", asked, found, &(match_list){expected->matches, found.count, 0});
    cleat_buffer_release(matches);
}

/* The text lies between copies of itself, which must not be taken for part of it. */
static void check_buffer(query asked, const match_list *expected, uint64_t *seed) {
    size_t offset = next_random(seed) % 40;
    size_t bytes = offset + asked.bytes + next_random(seed) % 2 * 40;
    uint8_t *padded = calloc(bytes + 1, 1);
    for (size_t i = 0; asked.bytes && i < bytes; i++)
        padded[i] = asked.text[(i + asked.bytes - offset % asked.bytes) % asked.bytes];
    cl_mem text;
    assert_ok(cleat_buffer_create(NULL, padded, bytes, &text));
    free(padded);

    match_list found = {0};
    assert_ok(cleat_match_find_buffer(NULL, asked.matcher, text, offset, asked.bytes, asked.mode, asked.flags, collect,
                                      &found));
    assert_same_and_free("from a buffer", asked, found, expected);

    uint64_t total = UINT64_MAX;
    uint64_t *per_word = spoiled_counts(asked);
    assert_ok(cleat_match_count_buffer(NULL, asked.matcher, text, offset, asked.bytes, asked.mode, asked.flags, &total,
                                       NULL));
    assert_ok(cleat_match_count_buffer(NULL, asked.matcher, text, offset, asked.bytes, asked.mode, asked.flags, NULL,
                                       per_word));
    assert_counts_and_free(asked, total, per_word, expected);

    check_matches_left_on_device(asked, text, offset, expected, seed);
    cleat_buffer_release(text);
}

void assert_matches(query asked, const match_list *expected, size_t piece_bytes, uint64_t *seed) {
    check_whole_text(asked, expected, seed);
    check_stream(asked, expected, piece_bytes, seed);
    if (is_on_device() && asked.mode != CLEAT_MATCH_FIRST_IN_LINE)
        check_buffer(asked, expected, seed);
}

cleat_matcher *compile_counted(const char *const *words, const size_t *lengths, size_t count, unsigned flags) {
    cleat_string_table *table;
    cleat_matcher *matcher;
    assert_ok(cleat_string_table_create(words, lengths, count, &table));
    assert_ok(cleat_matcher_compile(table, flags, &matcher));
    cleat_string_table_close(table);
    return matcher;
}

cleat_matcher *compile_words(const char *words, unsigned flags) {
    const char *starts[16];
    size_t lengths[16];
    size_t count = 0;
    for (; *words; words += *words == '|', count++) {
        starts[count] = words;
        words += lengths[count] = strcspn(words, "|");
    }
    return compile_counted(starts, lengths, count, flags);
}

void require_engine(void) {
    if (cleat_engine_resolve(&(cleat_engine *){NULL}) != CLEAT_OK) {
        printf("skipped: %s\n", cleat_last_error());
        exit(EXIT_SKIPPED);
    }
}

bool is_on_device(void) {
    cleat_engine *engine = NULL;
    assert_ok(cleat_engine_resolve(&engine));
    return cleat_engine_kind_of(engine) == CLEAT_ENGINE_DEVICE;
}

bool force_method(cleat_matcher *matcher, unsigned method, size_t chunk_bytes) {
    enum { UNLIMITED = 1 << 20 };
    static const cleat_scanner_plan PLANS[] = {
        {.sieve = CLEAT_SIEVE_NIBBLES, .isa = CLEAT_ISA_AVX2, .steps_per_byte = UNLIMITED},
        {.sieve = CLEAT_SIEVE_GRAMS, .isa = CLEAT_ISA_AVX2, .steps_per_byte = UNLIMITED},
        {.sieve = CLEAT_SIEVE_GRAMS, .isa = CLEAT_ISA_PORTABLE, .steps_per_byte = UNLIMITED},
        {.sieve = CLEAT_SIEVE_STRIDES, .isa = CLEAT_ISA_PORTABLE, .steps_per_byte = UNLIMITED},
        /* The automaton alone, and taking over part way. */
        {.sieve = CLEAT_SIEVE_GRAMS, .isa = CLEAT_ISA_PORTABLE, .steps_per_byte = -1},
        {.sieve = CLEAT_SIEVE_GRAMS, .isa = CLEAT_ISA_PORTABLE, .steps_per_byte = 1, .automaton_price = 5000},
    };
    if (method == 0)
        return true;
    if (method > COUNT_OF(PLANS) || is_on_device())
        return false;
    cleat_scanner_plan plan = PLANS[method - 1];
    plan.isa = plan.isa < cleat_cpu_isa() ? plan.isa : cleat_cpu_isa();
    plan.chunk_bytes = chunk_bytes;
    cleat_scanner_free(matcher->scanner);
    assert_ok(cleat_scanner_create(&matcher->dictionary, plan, &matcher->scanner));
    return true;
}
