/* test_host_stable portable|neon|avx2|avx512 [SEED]: the stable sorts against their definition, between guard pages. */
#include <math.h>

#include "sort/host/harness.h"
#include "sort/host/host_sort.h"
#include "sort/host/host_stable.h"
#include "sort/host/stable_kernels.h"
#include "support/test.h"

enum { ARENA_BYTES = 40 << 20 };

static cleat_isa isa;
static size_t allocations_left = SIZE_MAX;
static char *input, *key_arena, *value_arena;
static size_t *order;

/* The linker sends the library's allocations here. */
void *__real_cleat_allocate_bulk(size_t bytes);
void *__wrap_cleat_allocate_bulk(size_t bytes);

void *__wrap_cleat_allocate_bulk(size_t bytes) {
    if (!allocations_left)
        return NULL;
    allocations_left--;
    return __real_cleat_allocate_bulk(bytes);
}

typedef struct trial {
    cleat_type type;
    size_t count, index_bytes, payload_bytes;
    bool descending;
    unsigned threads;
} trial;

static trial trial_of(cleat_type type, size_t count) {
    static const size_t PAYLOAD_BYTES[] = {4, 8, 4, 8, 1, 3, 12, 16};
    return (trial){type, count, 4 << pick(2), PAYLOAD_BYTES[pick(COUNT_OF(PAYLOAD_BYTES))], pick(2), 1};
}

static int compare_reals(double a, double b, int direction) {
    if (isnan(a) || isnan(b))
        return !!isnan(a) - !!isnan(b);
    return direction * (a != b ? (a > b) - (a < b) : !signbit(a) - !signbit(b));
}

/* Negative if input key `a` belongs before `b`, and 0 if they tie. */
static int compare_keys(const trial *run, size_t a, size_t b) {
    int direction = run->descending ? -1 : 1;
#define KEY(type, index) ((const type *)input)[index]
#define COMPARE(type)    (direction * ((KEY(type, a) > KEY(type, b)) - (KEY(type, a) < KEY(type, b))))
    if (run->type == CLEAT_F32)
        return compare_reals(KEY(float, a), KEY(float, b), direction);
    if (run->type == CLEAT_F64)
        return compare_reals(KEY(double, a), KEY(double, b), direction);
    bool is_signed = cleat_type_name(run->type)[0] == 'i';
    switch (cleat_type_size(run->type)) {
    case 1:
        return is_signed ? COMPARE(int8_t) : COMPARE(uint8_t);
    case 2:
        return is_signed ? COMPARE(int16_t) : COMPARE(uint16_t);
    case 4:
        return is_signed ? COMPARE(int32_t) : COMPARE(uint32_t);
    default:
        return is_signed ? COMPARE(int64_t) : COMPARE(uint64_t);
    }
}

static char *against_a_guard(char *arena, size_t bytes) {
    return pick(2) ? arena : arena + ARENA_BYTES - bytes;
}

static char *copy_of_input(const trial *run) {
    size_t bytes = run->count * cleat_type_size(run->type);
    return memcpy(against_a_guard(key_arena, bytes), input, bytes);
}

/* Places in range that rise strictly by key and then by place are the one stable order. Leaves it in `order`. */
static void check_argsort(const trial *run) {
    char *keys = copy_of_input(run);
    void *indices = against_a_guard(value_arena, run->count * run->index_bytes);
    assert_ok(
        cleat_host_argsort(keys, indices, run->index_bytes, run->count, run->type, run->descending, isa, run->threads));
    assert_memory_equal(keys, input, run->count * cleat_type_size(run->type));
    for (size_t i = 0; i < run->count; i++) {
        uint64_t index = run->index_bytes == 4 ? ((uint32_t *)indices)[i] : ((uint64_t *)indices)[i];
        order[i] = (size_t)index;
        int step = index >= run->count ? 1 : i ? compare_keys(run, order[i - 1], order[i]) : -1;
        if (step > 0 || (step == 0 && order[i - 1] >= order[i]))
            fail_msg("index %zu of %zu %s keys is wrong (descending %d, threads %u)", i, run->count,
                     cleat_type_name(run->type), run->descending, run->threads);
    }
}

static char payload_byte(size_t record, size_t byte) {
    return (char)((record >> byte % 3 * 8) + byte);
}

static char *make_payloads(const trial *run) {
    char *payloads = against_a_guard(value_arena, run->count * run->payload_bytes);
    for (size_t i = 0; i < run->count; i++)
        for (size_t byte = 0; byte < run->payload_bytes; byte++)
            payloads[i * run->payload_bytes + byte] = payload_byte(i, byte);
    return payloads;
}

static cleat_status sort_by_key(const trial *run, char *keys, char *payloads) {
    return cleat_host_sort_by_key(keys, payloads, run->payload_bytes, run->count, run->type, run->descending, isa,
                                  run->threads);
}

static void assert_in_order(const trial *run, const char *keys, const char *payloads) {
    size_t key_bytes = cleat_type_size(run->type);
    for (size_t i = 0; i < run->count; i++) {
        bool same = memcmp(keys + i * key_bytes, input + order[i] * key_bytes, key_bytes) == 0;
        for (size_t byte = 0; byte < run->payload_bytes; byte++)
            same &= payloads[i * run->payload_bytes + byte] == payload_byte(order[i], byte);
        if (!same)
            fail_msg("record %zu of %zu is wrong (%s, %zu bytes, descending %d, threads %u)", i, run->count,
                     cleat_type_name(run->type), run->payload_bytes, run->descending, run->threads);
    }
}

static void check_input(trial run) {
    check_argsort(&run);
    char *keys = copy_of_input(&run);
    char *payloads = make_payloads(&run);
    assert_ok(sort_by_key(&run, keys, payloads));
    assert_in_order(&run, keys, payloads);
}

static void check(trial run, key_shape shape) {
    fill_keys(input, run.count, run.type, shape, next_random(&seed));
    check_input(run);
}

static void set_key(const trial *run, size_t index, uint64_t bits) {
    memcpy(input + index * cleat_type_size(run->type), &bits, cleat_type_size(run->type));
}

TEST(every_short_length_sorts_stably) {
    for (size_t count = 0; count <= 300; count++)
        for (cleat_type type = 0; type <= CLEAT_F64; type++)
            check(trial_of(type, count), pick(KEY_SHAPES));
}

TEST(every_shape_sorts_stably_within_a_leaf_and_beyond) {
    for (cleat_type type = 0; type <= CLEAT_F64; type++) {
        for (key_shape shape = 0; shape < KEY_SHAPES; shape++) {
            check(trial_of(type, 300 + pick(5000)), shape);
            check(trial_of(type, LEAF_MAX_KEYS + (pick(3) ? pick(30000) : pick(2))), shape);
        }
    }
}

TEST(nans_of_any_bits_keep_their_order) {
    for (size_t round = 0; round < 24; round++) {
        trial run = trial_of(round % 2 ? CLEAT_F32 : CLEAT_F64, round % 4 < 2 ? 2 + pick(50) : 20000);
        uint64_t infinity = run.type == CLEAT_F32 ? 0x7f800000u : 0x7ff0000000000000u;
        for (size_t i = 0; i < run.count; i++) {
            /* Only NaNs, with bits that fall; only NaNs; and NaNs among numbers. */
            uint64_t bits = round % 3 ? next_random(&seed) : 2 * (run.count - i);
            set_key(&run, i, round % 3 == 2 && pick(2) ? bits : bits | infinity | 1);
        }
        check_input(run);
    }
}

TEST(falling_keys_with_one_tie_are_not_just_reversed) {
    for (size_t round = 0; round < 200; round++) {
        trial run = trial_of(CLEAT_I16 + pick(CLEAT_F64 - CLEAT_I16 + 1), 3 + pick(1000));
        size_t tie = 1 + pick(run.count - 1);
        for (size_t i = 0; i < run.count; i++)
            set_key(&run, i, run.descending ? 1 + i - (i == tie) : run.count - i + (i == tie));
        check_input(run);
    }
}

/* Strays come alone or in bursts, from rare to too common, at the very ends too, and tie with the keys in order. */
TEST(keys_nearly_in_order_sort_stably) {
    for (size_t round = 0; round < 100; round++) {
        trial run = trial_of(round % (CLEAT_F64 + 1), LEAF_MAX_KEYS + 1 + pick(3000));
        size_t bytes = cleat_type_size(run.type);
        run.payload_bytes = round % 33 ? run.payload_bytes : 300;
        fill_keys(input, run.count, run.type, pick(KEY_SHAPES), next_random(&seed));
        cleat_host_sort(input, run.count, run.type, run.descending, isa, 1);
        for (size_t bursts = (size_t)1 << pick(10), longest = 1 + pick(6); bursts > 0; bursts--) {
            size_t length = 1 + pick(longest);
            size_t place = pick(8) ? pick(run.count - length) : pick(2) * (run.count - length);
            memmove(input + place * bytes, input + pick(run.count - length) * bytes, length * bytes);
        }
        check_input(run);
    }
}

/* A few keys of every magnitude stretch each level's bounds, so that the rest stay crowded in one cell. */
TEST(keys_that_crowd_at_every_level_sort_stably) {
    for (size_t round = 0; round < 16; round++) {
        trial run = trial_of(CLEAT_I32 + pick(CLEAT_F64 - CLEAT_I32 + 1), round % 4 ? 9000 * (round % 4) : 140000);
        run.threads = 1 + (unsigned)pick(4);
        size_t values = (size_t)1 << pick(16);
        for (size_t i = 0; i < run.count; i++)
            set_key(&run, i, pick(100) ? pick(values) : next_random(&seed) >> pick(64));
        check_input(run);
    }
}

TEST(any_number_of_threads_sorts_stably) {
    static const unsigned THREADS[] = {2, 3, 7, 5000};
    for (key_shape shape = 0; shape < KEY_SHAPES; shape++) {
        trial run = trial_of(shape % 3 ? CLEAT_F64 - pick(6) : pick(CLEAT_F64 + 1), 70000 + pick(200000));
        run.threads = THREADS[shape % COUNT_OF(THREADS)];
        check(run, shape);
    }
}

/* Cells of more than half a bucket each make the most buckets, and overfull ones need levels that run side by side. */
TEST(the_most_buckets_and_nested_levels_sort_stably) {
    trial run = {CLEAT_U32, 1100000, 4, 4, false, 3};
    for (size_t values = 31; values < 2100; values += 2018) {
        for (size_t i = 0; i < run.count; i++)
            set_key(&run, i, values == 31 ? pick(values) << 27 | pick(1 << 14) : pick(values));
        check_input(run);
    }
}

TEST(large_payloads_follow_their_keys) {
    static const size_t BYTES[] = {255, 256, 257, 5000};
    static const key_shape SHAPES[] = {KEYS_RANDOM_BITS, KEYS_FEW_VALUES, KEYS_NEARLY_SORTED, KEYS_DESCENDING};
    for (size_t round = 0; round < 16; round++) {
        trial run = trial_of(pick(CLEAT_F64 + 1), round == 1 || round == 2 ? 17000 : 2 + pick(300));
        run.payload_bytes = BYTES[round % 4];
        check(run, SHAPES[round / 4]);
    }
}

/* Each allocation in turn is the first to fail. */
TEST(without_memory_nothing_changes) {
    for (size_t round = 0; round < 6; round++) {
        trial run = {CLEAT_F64, round % 3 ? 17000 : 3000, 8, round < 3 ? 8 : 300, false, 2};
        fill_keys(input, run.count, run.type, round % 3 == 1 ? KEYS_NEARLY_SORTED : KEYS_RANDOM_BITS, seed);
        char *keys = copy_of_input(&run);
        char *payloads = make_payloads(&run);
        for (size_t i = 0; i < run.count; i++)
            order[i] = i;
        allocations_left = 0;
        assert_fails(cleat_host_argsort(keys, payloads, run.index_bytes, run.count, run.type, false, isa, run.threads),
                     CLEAT_ERROR_MEMORY, "out of host memory");
        for (size_t allowed = 1; sort_by_key(&run, keys, payloads) == CLEAT_ERROR_MEMORY; allowed++) {
            assert_in_order(&run, keys, payloads);
            allocations_left = allowed;
        }
        allocations_left = SIZE_MAX;
        assert_null(sort_mismatch(input, keys, run.count, run.type, 0));
    }
}

int main(int argc, char **argv) {
    const char *name = argc > 1 ? argv[1] : cleat_isa_name(cleat_cpu_isa());
    if (!find_isa(name, &isa))
        return EXIT_SKIPPED;
    if (argc > 2)
        seed = strtoull(argv[2], NULL, 10);
    input = map_guarded(ARENA_BYTES);
    key_arena = map_guarded(ARENA_BYTES);
    value_arena = map_guarded(ARENA_BYTES);
    order = (size_t *)map_guarded(ARENA_BYTES);

    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_short_length_sorts_stably),
        cmocka_unit_test(every_shape_sorts_stably_within_a_leaf_and_beyond),
        cmocka_unit_test(nans_of_any_bits_keep_their_order),
        cmocka_unit_test(falling_keys_with_one_tie_are_not_just_reversed),
        cmocka_unit_test(keys_nearly_in_order_sort_stably),
        cmocka_unit_test(keys_that_crowd_at_every_level_sort_stably),
        cmocka_unit_test(any_number_of_threads_sorts_stably),
        cmocka_unit_test(the_most_buckets_and_nested_levels_sort_stably),
        cmocka_unit_test(large_payloads_follow_their_keys),
        cmocka_unit_test(without_memory_nothing_changes),
    };
    return cmocka_run_group_tests_name(name, tests, NULL, NULL);
}
