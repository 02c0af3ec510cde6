/* The parsers on seeded noise. Buffers have exactly the promised sizes, so that a sanitizer sees any overrun. */
#include <stdio.h>
#include <stdlib.h>

#include "lines.h"
#include "numbers/complaints.h"
#include "numbers/layout.h"
#include "numbers/npy_header.h"
#include "support/keys.h"
#include "support/test.h"

enum { ROUNDS = 200000, MAX_TOKENS = 9 };

static const char *const TOKENS[] = {"0", "1",  "25", "300", "99999999", "7", "-", "+", ".",   ",",   ",",      " ",
                                     " ", "\t", ";",  "\"",  "'",        "[", "]", "e", "inf", "nan", "\u00A0", "\xE2"};

static char *noisy_line(uint64_t *seed, size_t *size) {
    char text[16 * MAX_TOKENS];
    *size = 0;
    for (uint64_t left = next_random(seed) % MAX_TOKENS; left; left--)
        *size += (size_t)snprintf(text + *size, 16, "%s", TOKENS[next_random(seed) % COUNT_OF(TOKENS)]);
    text[(*size)++] = '\n';
    return memcpy(calloc(*size + LINE_PADDING_BYTES, 1), text, *size);
}

static scan_result scan_exactly(const char *text, size_t size, const text_rules *rules, double *first) {
    uint64_t *words = malloc(size < 2 ? 1 : size / 2 * sizeof *words);
    scan_result result = scan_lines(text, size, rules, words);
    if (result.count && result.type == CLEAT_F64)
        memcpy(first, words, sizeof *first);
    else if (result.count)
        *first = result.type == CLEAT_U64 ? (double)words[0] : (double)(int64_t)words[0];
    free(words);
    return result;
}

/* No digit of an accepted line may be left out of its value. */
static void check_value(const char *line, double value) {
    char *end = NULL;
    double expected = strtod(line + strcspn(line, "+-.0123456789in"), &end);
    if (strpbrk(end, "0123456789") || (value != expected && expected == expected))
        fail_msg("read %g from %s", value, line);
}

TEST(a_line_is_read_as_strtod_reads_it_or_refused_with_a_reason) {
    const text_rules rules = {.infer_type = true, .mark = '.'};
    uint64_t seed = 1;
    size_t accepted = 0;
    for (int round = 0; round < ROUNDS; round++) {
        size_t size = 0;
        double value = 0;
        char *line = noisy_line(&seed, &size);
        scan_result result = scan_exactly(line, size, &rules, &value);
        if (result.problem != SCAN_FINE) {
            assert_true(strlen(describe_problem(result.problem, line, 1, &rules).text) < COMPLAINT_BYTES - 1);
        } else if (result.count) {
            check_value(line, value);
            assert_true(starts_like_number(line, '.'));
            accepted++;
        } else {
            assert_null(strpbrk(line, "0123456789in"));
        }
        free(line);
    }
    assert_true(accepted > ROUNDS / 20);
}

TEST(a_list_splits_into_as_many_lines_as_it_has_numbers) {
    uint64_t seed = 2;
    for (int round = 0; round < ROUNDS; round++) {
        const text_rules rules = {.type = CLEAT_F64, .mark = round % 2 ? '.' : ','};
        size_t size = 0;
        double value = 0;
        char *line = noisy_line(&seed, &size);
        line_survey survey = survey_line(line, rules.mark);
        if (survey.shape == LINE_NUMBERS) {
            size = split_line(line, rules.mark);
            memset(line + size, 0, LINE_PADDING_BYTES);
            scan_result result = scan_exactly(line, size, &rules, &value);
            if (result.problem != SCAN_OUT_OF_RANGE)
                assert_int_equal(result.count, survey.numbers);
        }
        free(line);
    }
}

TEST(a_damaged_npy_header_is_read_within_its_bytes) {
    uint64_t seed = 3;
    for (int round = 0; round < ROUNDS; round++) {
        char whole[NPY_WRITTEN_HEADER_BYTES];
        format_npy_header(&(npy_header){.type = CLEAT_I32, .count = 1000}, whole);
        size_t size = 1 + next_random(&seed) % sizeof whole;
        whole[8] = (char)(size - 10);
        uint64_t damage = next_random(&seed);
        whole[damage % size] = (char)(damage >> 32);
        char *file = memcpy(malloc(size), whole, size);
        npy_header header;
        if (parse_npy_header(file, size, &header))
            assert_true(header.bytes <= size && cleat_type_size(header.type) > 0);
        else
            assert_true(header.problem[0] != '\0');
        free(file);
    }
}

TEST(utf16_converts_the_same_wherever_it_is_cut) {
    static const char WIDE[] = "a\0\xE9\0\xAC\x20\x3D\xD8\x00\xDE\x00\xDCz\0\x3D";
    static const char EXPECTED[] = "a\u00E9\u20AC\U0001F600\uFFFDz\uFFFD";
    const encoding utf16 = {.unit_bytes = 2};
    for (size_t cut = 0; cut < sizeof WIDE; cut++) {
        char text[UTF8_GROWTH * sizeof WIDE] = "";
        size_t used = 0, size = convert_to_utf8(utf16, WIDE, cut, false, text, &used);
        convert_to_utf8(utf16, WIDE + used, sizeof WIDE - 1 - used, true, text + size, &used);
        assert_string_equal(text, EXPECTED);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_line_is_read_as_strtod_reads_it_or_refused_with_a_reason),
        cmocka_unit_test(a_list_splits_into_as_many_lines_as_it_has_numbers),
        cmocka_unit_test(a_damaged_npy_header_is_read_within_its_bytes),
        cmocka_unit_test(utf16_converts_the_same_wherever_it_is_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
