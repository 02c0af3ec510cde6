/* <cleat/strings.h> beside the C library, on CLEAT_DEVICE or else on any device. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/test.h"

enum { COUNT = 32, LONGEST = 6, FROM_LIMIT = LONGEST + 2 };

typedef struct answers {
    int64_t length, hash, index, equal, order, occurs, found[FROM_LIMIT];
} answers;

static const char SOURCE[] =
    "#include <cleat/strings.h>\n"
    "typedef struct { long length, hash, index, equal, order, occurs, found[8]; } answers;\n"
    "kernel void ask(global const cleat_strings *table, global answers *out) {\n"
    "    cleat_string a = cleat_strings_at(table, get_global_id(0)), b = cleat_strings_at(table, get_global_id(1));\n"
    "    answers all = {a.length, cleat_string_hash(a), cleat_strings_find(table, a), cleat_string_equal(a, b),\n"
    "                   cleat_string_compare(a, b), cleat_string_occurs_at(a, b, ULONG_MAX)};\n"
    "    for (int from = 0; from < 8; from++) {\n"
    "        all.occurs += cleat_string_occurs_at(a, b, from) << (from + 1);\n"
    "        all.found[from] = cleat_string_find(a, b, from);\n"
    "    }\n"
    "    out[get_global_id(0) * get_global_size(1) + get_global_id(1)] = all;\n"
    "}\n"
    "kernel void share(ulong total, global ulong2 *out) {\n"
    "    cleat_span mine = cleat_split(total);\n"
    "    out[get_global_id(1) * get_global_size(0) + get_global_id(0)] = (ulong2)(mine.begin, mine.end);\n"
    "}\n";

static cleat_engine *engine;

static int64_t fnv_1a(const char *bytes, size_t length) {
    uint64_t hash = UINT64_C(14695981039346656037);
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (unsigned char)bytes[i]) * UINT64_C(1099511628211);
    return (int64_t)hash;
}

/* Past the last string both sides see an empty one. */
static const char *string_at(const cleat_string_table *table, size_t index, size_t *length) {
    const char *string = cleat_string_table_at(table, index, length);
    return string ? string : "";
}

static answers reference(const cleat_string_table *table, size_t i, size_t j) {
    size_t a_length, b_length, length;
    const char *a = string_at(table, i, &a_length), *b = string_at(table, j, &b_length);
    int order = memcmp(a, b, a_length < b_length ? a_length : b_length);
    order = order ? order : (int)a_length - (int)b_length;
    answers all = {(int64_t)a_length, fnv_1a(a, a_length), -1, order == 0, (order > 0) - (order < 0), 0, {0}};
    for (size_t k = cleat_string_table_count(table); k-- > 0;) {
        const char *other = string_at(table, k, &length);
        all.index = length == a_length && memcmp(a, other, length) == 0 ? (int64_t)k : all.index;
    }
    for (size_t from = 0; from < FROM_LIMIT; from++) {
        const char *found = from <= b_length ? memmem(b + from, b_length - from, a, a_length) : NULL;
        all.found[from] = found ? found - b : -1;
        all.occurs += (all.found[from] == (int64_t)from) << (from + 1);
    }
    return all;
}

static void expect_reference(cleat_kernel *ask, const cleat_string_column *column) {
    static answers got[(COUNT + 1) * (COUNT + 1)];
    size_t side = column->count + 1;
    cleat_string_table *table;
    cl_mem strings, out;
    assert_ok(cleat_string_table_wrap(column, &table));
    assert_ok(cleat_string_table_upload(engine, table, &strings));
    assert_ok(cleat_buffer_create(engine, NULL, sizeof got, &out));
    cleat_arg args[] = {cleat_arg_buffer(strings), cleat_arg_buffer(out)};
    assert_ok(cleat_launch(ask, (cleat_range){2, {side, side}, {1, 1}}, args, COUNT_OF(args)));
    assert_ok(cleat_buffer_read(engine, out, 0, got, sizeof got));
    for (size_t i = 0; i < side * side; i++) {
        answers expected = reference(table, i / side, i % side);
        assert_memory_equal(&got[i], &expected, sizeof expected);
    }
    cleat_buffer_release(out);
    cleat_buffer_release(strings);
    cleat_string_table_close(table);
}

TEST(every_pair_of_strings_gets_the_c_librarys_answers) {
    char bytes[(COUNT + 1) * LONGEST];
    int32_t narrow[COUNT + 1] = {3};
    int64_t wide[COUNT + 1] = {3};
    unsigned seed = 1;
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = "aa\0\xff"[rand_r(&seed) % 4];
    for (size_t i = 1; i <= COUNT; i++)
        wide[i] = narrow[i] = narrow[i - 1] + (int32_t)(i % (LONGEST + 1));

    cleat_kernel *ask;
    assert_ok(cleat_kernel_build(engine, SOURCE, "ask", "-Werror", &ask));
    expect_reference(ask, &(cleat_string_column){bytes, sizeof bytes, narrow, CLEAT_I32, COUNT});
    expect_reference(ask, &(cleat_string_column){bytes, sizeof bytes, wide + 2, CLEAT_I64, 4});
    expect_reference(ask, &(cleat_string_column){.offset_type = CLEAT_I32});
    cleat_kernel_close(ask);
}

TEST(shares_are_even_and_cover_any_total_once) {
    enum { WIDTH = 7, HEIGHT = 3, ITEMS = WIDTH * HEIGHT };
    static const uint64_t TOTALS[] = {0, 1, ITEMS - 1, ITEMS, ITEMS + 1, 1000, (UINT64_C(1) << 32) + 5, UINT64_MAX};
    uint64_t spans[ITEMS][2];
    cleat_kernel *share;
    cl_mem out;
    assert_ok(cleat_kernel_build(engine, SOURCE, "share", "-Werror", &share));
    assert_ok(cleat_buffer_create(engine, NULL, sizeof spans, &out));
    for (size_t t = 0; t < COUNT_OF(TOTALS); t++) {
        cleat_arg args[] = {cleat_arg_u64(TOTALS[t]), cleat_arg_buffer(out)};
        assert_ok(cleat_launch(share, (cleat_range){2, {WIDTH, HEIGHT}, {1, 1}}, args, COUNT_OF(args)));
        assert_ok(cleat_buffer_read(engine, out, 0, spans, sizeof spans));
        for (size_t i = 0; i < ITEMS; i++) {
            assert_int_equal(spans[i][0], i ? spans[i - 1][1] : 0);
            assert_in_range(spans[i][1] - spans[i][0], TOTALS[t] / ITEMS, TOTALS[t] / ITEMS + 1);
        }
        assert_int_equal(spans[ITEMS - 1][1], TOTALS[t]);
    }
    cleat_buffer_release(out);
    cleat_kernel_close(share);
}

int main(void) {
    if (cleat_engine_open(getenv("CLEAT_DEVICE") ? NULL : "opencl", &engine) != CLEAT_OK) {
        printf("skipped: %s\n", cleat_last_error());
        return EXIT_SKIPPED;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_pair_of_strings_gets_the_c_librarys_answers),
        cmocka_unit_test(shares_are_even_and_cover_any_total_once),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    cleat_engine_close(engine);
    return failures;
}
