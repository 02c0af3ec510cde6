/* The device sort on host memory. Sizes follow the device's tuning, so that every run meets every threshold.
 * Usage: test_device_sort MOST_KEYS [TYPE]... */
#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"
#include "runtime/engine.h"
#include "sort/device/kernels.h"
#include "sort/device/schedule.h"
#include "support/sorting.h"
#include "support/test.h"

static cleat_engine *engine;
static size_t most_keys;
static cleat_type types[CLEAT_F64 + 1];
static size_t type_count;

static cleat_sort_tuning tuning_for(cleat_type type) {
    cleat_device *device;
    cleat_sort_kernels kernels;
    assert_ok(cleat_engine_device(engine, &device));
    assert_ok(cleat_sort_kernels_get(device, cleat_type_size(type), SIZE_MAX, &kernels));
    return kernels.tuning;
}

static size_t job_capacity(cleat_type type) {
    return (size_t)tuning_for(type).tile.items * SORT_BLOCK_KEYS;
}

TEST(one_group_sorts_every_shape) {
    for (size_t t = 0; t < type_count; t++)
        for (key_shape shape = 0; shape < KEY_SHAPES; shape++)
            assert_sorts(engine, job_capacity(types[t]) - shape % 3, types[t], shape, shape % 2, shape + t);
}

TEST(the_greatest_key_is_not_taken_for_padding) {
    for (size_t t = 0; t < type_count; t++)
        for (unsigned flags = 0; flags <= CLEAT_DESCENDING; flags++)
            assert_sorts(engine, job_capacity(types[t]) * 5 / 9, types[t], KEYS_EXTREMES, flags, t);
}

TEST(sizes_around_each_threshold_sort) {
    for (size_t t = 0; t < type_count; t++) {
        cleat_sort_tuning tuning = tuning_for(types[t]);
        size_t job = job_capacity(types[t]);
        size_t tile = (size_t)tuning.partition.items * tuning.item_keys;
        size_t one_level = (cleat_min(tuning.bins - 1, job) - 1) * (job / 2);
        size_t piece = cleat_sort_piece_keys(&tuning);
        const size_t thresholds[] = {1, 8, 16, 24, tuning.tile.items, job, 3 * tile, one_level, piece, 2 * piece};
        for (size_t i = 0; i < COUNT_OF(thresholds); i++)
            for (size_t count = thresholds[i] - 1; count <= thresholds[i] + 1 && count <= most_keys; count++)
                assert_sorts(engine, count, types[t], KEYS_RANDOM_BITS, count % 2, count);
    }
}

TEST(a_tile_can_end_in_any_of_its_rows) {
    cleat_sort_tuning tuning = tuning_for(types[0]);
    for (size_t row = 0; row < cleat_max(tuning.item_keys, SORT_BLOCK_KEYS); row++) {
        size_t in_job = row * tuning.tile.items + tuning.tile.items / 2;
        size_t in_tile = job_capacity(types[0]) + row * tuning.partition.items + tuning.partition.items / 2;
        assert_sorts(engine, in_job, types[0], row % 2 ? KEYS_RANDOM_BITS : KEYS_CLUSTERS, 0, row);
        assert_sorts(engine, in_tile, types[0], row % 2 ? KEYS_RANDOM_BITS : KEYS_CLUSTERS, 0, row);
    }
}

TEST(the_longest_input_sorts_in_every_shape) {
    for (key_shape shape = 0; shape < KEY_SHAPES; shape++)
        assert_sorts(engine, most_keys - shape, types[shape % type_count], shape, shape / 2 % 2, shape);
}

TEST(seeded_sizes_shapes_and_directions_sort) {
    uint64_t seed = 2026;
    for (size_t t = 0; t < type_count; t++)
        for (key_shape shape = 0; shape < KEY_SHAPES; shape++) {
            size_t limit = (most_keys >> (1 + next_random(&seed) % 6)) + 1;
            size_t count = next_random(&seed) % limit;
            unsigned flags = next_random(&seed) % 2;
            assert_sorts(engine, count, types[t], shape, flags, next_random(&seed));
        }
}

/* Runs that lower sort.least_estimated_keys take the order on trust until check_order finds the one exception. */
TEST(one_pair_out_of_order_is_found_wherever_it_lies) {
    cleat_type type = types[0];
    cleat_sort_tuning tuning = tuning_for(type);
    size_t count = cleat_min(most_keys, cleat_sort_piece_keys(&tuning));
    size_t size = cleat_type_size(type);
    size_t tile = (size_t)tuning.partition.items * tuning.item_keys;
    const size_t places[] = {1, tuning.partition.items, tile, count / tile * tile - 1, count - 1};
    char *input = malloc(count * size);
    char *keys = malloc(count * size);
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        size_t place = cleat_min(places[i], count - 1) * size;
        fill_keys(keys, count, type, KEYS_ASCENDING, 0);
        memcpy(input, keys, count * size);
        memcpy(input + place - size, keys + place, size);
        memcpy(input + place, keys + place - size, size);
        memcpy(keys, input, count * size);
        assert_ok(cleat_sort(engine, keys, count, type, 0));
        assert_null(sort_mismatch(input, keys, count, type, 0));
    }
    free(input);
    free(keys);
}

int main(int argc, char **argv) {
    most_keys = argc > 1 ? strtoull(argv[1], NULL, 10) : 100000;
    for (cleat_type type = CLEAT_I8; type <= CLEAT_F64; type++) {
        bool wanted = argc <= 2;
        for (int i = 2; i < argc; i++)
            wanted = wanted || strcmp(argv[i], cleat_type_name(type)) == 0;
        if (wanted)
            types[type_count++] = type;
    }
    engine = open_device_or_skip();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_group_sorts_every_shape),
        cmocka_unit_test(the_greatest_key_is_not_taken_for_padding),
        cmocka_unit_test(sizes_around_each_threshold_sort),
        cmocka_unit_test(a_tile_can_end_in_any_of_its_rows),
        cmocka_unit_test(the_longest_input_sorts_in_every_shape),
        cmocka_unit_test(seeded_sizes_shapes_and_directions_sort),
        cmocka_unit_test(one_pair_out_of_order_is_found_wherever_it_lies),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    cleat_engine_close(engine);
    return failures;
}
