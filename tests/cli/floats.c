/* The command's float conversions, against the C library's. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "numbers/float_layout.h"
#include "numbers/nearest.h"
#include "numbers/powers.h"
#include "numbers/print.h"
#include "numbers/shortest.h"
#include "support/keys.h"
#include "support/test.h"

#ifndef ROUNDS
#define ROUNDS 250000
#endif

enum { TEXT_BYTES = 1200 };

static const cleat_type TYPES[] = {CLEAT_F32, CLEAT_F64};

static double value_of(uint64_t bits, cleat_type type) {
    uint32_t narrow_bits = (uint32_t)bits;
    float narrow = 0;
    double wide = 0;
    memcpy(&narrow, &narrow_bits, sizeof narrow);
    memcpy(&wide, &bits, sizeof wide);
    return type == CLEAT_F32 ? narrow : wide;
}

static double library_value(const char *text, cleat_type type) {
    return type == CLEAT_F32 ? strtof(text, NULL) : strtod(text, NULL);
}

/* Finite and above zero; half of them with few bits set, since those meet ties. */
static uint64_t random_float(uint64_t *seed, cleat_type type) {
    float_layout layout = float_layout_of(type);
    uint64_t bits = next_random(seed) % infinity_bits(layout);
    if (next_random(seed) % 2)
        bits &= UINT64_MAX << next_random(seed) % (uint64_t)layout.fraction_bits;
    return bits ? bits : 1;
}

static float_fit check_parse(const char *text, cleat_type type) {
    char line[TEXT_BYTES + 16];
    size_t length = strlen(text);
    memcpy(line, text, length + 1);
    memcpy(line + length, "\n\0\0\0\0\0\0\0", 9);
    decimal number;
    uint64_t bits = 0;
    assert_ptr_equal(scan_decimal(line, '.', &number), line + length);
    float_fit fit = nearest_float(&number, type, &bits);
    double expected = library_value(text, type);
    bool lost = isinf(expected) || (expected == 0 && number.significand);
    if (lost != (fit == FLOAT_OUT_OF_RANGE) || (!lost && value_of(bits, type) != expected))
        fail_msg("%s as %s gave %a, not %a", text, cleat_type_name(type), value_of(bits, type), expected);
    return fit;
}

static bool reads_back(uint64_t significand, int exponent, double value, cleat_type type) {
    char text[48];
    snprintf(text, sizeof text, "%" PRIu64 "e%d", significand, exponent);
    return library_value(text, type) == value;
}

static void check_print(uint64_t bits, cleat_type type) {
    char text[MAX_LINE_BYTES + PRINT_SLACK_BYTES], nearest[48], digits[24];
    double value = value_of(bits, type);
    char *end = print_lines(text, &bits, 1, type, '.');
    assert_true(end - text < MAX_LINE_BYTES);
    end[-1] = '\0';
    if (library_value(text, type) != value || check_parse(text, type) != FLOAT_FAITHFUL)
        fail_msg("%a printed as %s", value, text);

    short_decimal found = shortest_decimal(bits, float_layout_of(type));
    for (uint64_t up = 0; up < 2; up++)
        if (reads_back(found.significand / 10 + up, found.exponent + 1, value, type))
            fail_msg("%a has a shorter form than %s", value, text);
    snprintf(nearest, sizeof nearest, "%.*e", snprintf(digits, sizeof digits, "%" PRIu64, found.significand) - 1,
             value);
    if (library_value(nearest, type) == value && strtold(nearest, NULL) != strtold(text, NULL))
        fail_msg("%s is nearer to %a than %s", nearest, value, text);
}

TEST(printed_floats_are_the_shortest_and_nearest_that_read_back) {
    uint64_t seed = 1;
    for (size_t t = 0; t < COUNT_OF(TYPES); t++)
        for (int round = 0; round < ROUNDS; round++)
            check_print(random_float(&seed, TYPES[t]), TYPES[t]);
}

TEST(powers_of_two_and_their_neighbours_print_right) {
    for (size_t t = 0; t < COUNT_OF(TYPES); t++) {
        float_layout layout = float_layout_of(TYPES[t]);
        uint64_t step = UINT64_C(1) << layout.fraction_bits;
        for (uint64_t bits = step; bits < infinity_bits(layout); bits += step)
            for (uint64_t near = bits - 1; near <= bits + 1; near++)
                check_print(near, TYPES[t]);
        for (uint64_t bits = 1; bits < 200; bits++)
            check_print(bits, TYPES[t]);
        check_print(infinity_bits(layout) - 1, TYPES[t]);
    }
}

TEST(random_decimals_round_as_strtod_does) {
    uint64_t seed = 2;
    for (int round = 0; round < 4 * ROUNDS; round++) {
        cleat_type type = TYPES[round % 2];
        int span = round % 4 < 2 ? 60 : 700;
        uint64_t significand = next_random(&seed);
        significand >>= next_random(&seed) % 64;
        char text[64];
        snprintf(text, sizeof text, "%" PRIu64 "e%d", significand, (int)(next_random(&seed) % span) - span / 2);
        check_parse(text, type);
    }
}

TEST(decimals_at_and_around_midpoints_round_as_strtod_does) {
    uint64_t seed = 3;
    for (int round = 0; round < ROUNDS; round++) {
        cleat_type type = TYPES[round % 2];
        uint64_t bits = random_float(&seed, type);
        long double midpoint = value_of(bits - 1, type) / 2.0L + value_of(bits, type) / 2.0L;
        char text[TEXT_BYTES];
        snprintf(text, sizeof text, "%.*Le", round % 101 ? 7 + (int)(next_random(&seed) % 16) : 1000, midpoint);
        check_parse(text, type);
        strchr(text, 'e')[-1] = '1';
        check_parse(text, type);
    }
}

TEST(a_float_printed_to_any_precision_is_faithful) {
    uint64_t seed = 4;
    for (int round = 0; round < ROUNDS; round++) {
        char text[64];
        snprintf(text, sizeof text, "%.*e", 15 + round % 9, value_of(random_float(&seed, CLEAT_F64), CLEAT_F64));
        if (check_parse(text, CLEAT_F64) == FLOAT_ROUNDED)
            fail_msg("%s was called too precise", text);
    }
}

TEST(digits_that_f64_loses_are_noticed) {
    static const char *const ROUNDED[] = {
        "9007199254740993",       "9007199254740993.0",  "1234567890123456770",   "0.10000000000000002001",
        "3.14159265358979323846", "1.00000000000000001", "147573952589676412930", "1.2345e-323"};
    static const char *const FAITHFUL[] = {
        "9007199254740992",         "9007199254740994",      "0.1",
        "0.10000000000000001",      "1.100000000000000000",  "4.9e-324",
        "100000000000000000000000", "147573952589676412928", "0e999999999999999999999"};
    for (size_t i = 0; i < COUNT_OF(ROUNDED); i++)
        assert_int_equal(check_parse(ROUNDED[i], CLEAT_F64), FLOAT_ROUNDED);
    for (size_t i = 0; i < COUNT_OF(FAITHFUL); i++)
        assert_int_equal(check_parse(FAITHFUL[i], CLEAT_F64), FLOAT_FAITHFUL);
}

int main(void) {
    prepare_powers();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(printed_floats_are_the_shortest_and_nearest_that_read_back),
        cmocka_unit_test(powers_of_two_and_their_neighbours_print_right),
        cmocka_unit_test(random_decimals_round_as_strtod_does),
        cmocka_unit_test(decimals_at_and_around_midpoints_round_as_strtod_does),
        cmocka_unit_test(a_float_printed_to_any_precision_is_faithful),
        cmocka_unit_test(digits_that_f64_loses_are_noticed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
