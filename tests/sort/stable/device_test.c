/* The stable sorts on a device, in all the forms that one program serves. Sizes follow the device's tuning.
 * Usage: test_stable_device MOST_KEYS CARRIED_BYTES TYPE... */
#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"
#include "runtime/engine.h"
#include "sort/stable/device/device_stable.h"
#include "sort/stable/device/kernels.h"
#include "sort/stable/trial.h"
#include "support/sorting.h"
#include "support/test.h"

static cleat_engine *engine;
static cleat_stable_kernels kernels;
static size_t most_keys;

/* Every type with every kind of value. */
static trial forms[64];
static size_t form_count;

static trial trial_of(size_t form, size_t count, key_shape shape) {
    static uint64_t seed = 2026;
    trial made = forms[form % form_count];
    made.count = count;
    made.shape = shape;
    made.seed = next_random(&seed);
    made.flags = next_random(&seed) % 2;
    return made;
}

static size_t several_tiles(void) {
    return cleat_min(most_keys, kernels.tile_keys * 7 / 3);
}

static void assert_sorts_changed(trial *run) {
    trial_expect_anew(run);
    assert_ok(trial_sort(run, engine));
    assert_trial_sorted(run);
    trial_close(run);
}

TEST(every_form_sorts_every_shape) {
    for (size_t form = 0; form < form_count; form++)
        for (key_shape shape = 0; shape < KEY_SHAPES; shape++)
            assert_sorts_stably(engine, trial_of(form, several_tiles() - shape, shape));
}

/* KEYS_EXTREMES has the greatest key, which a tile's padding ties with, and NaNs of several bits. */
TEST(sizes_around_each_threshold_sort) {
    size_t items = cleat_kernel_set_items(kernels.set);
    size_t tile = kernels.tile_keys;
    const size_t thresholds[] = {1, 4, 32, items, tile / 8, tile / 2, tile, 2 * tile, kernels.most_chunks * tile};
    for (size_t i = 0, form = 0; i < COUNT_OF(thresholds); i++)
        for (size_t count = thresholds[i] - 1; count <= thresholds[i] + 1 && count <= most_keys; count++)
            assert_sorts_stably(engine, trial_of(form++, count, count % 2 ? KEYS_EXTREMES : KEYS_RANDOM_BITS));
}

/* Which passes run decides which buffers each one uses. */
TEST(any_bytes_of_the_keys_may_be_constant) {
    static const uint8_t VARYING[] = {0x01, 0x02, 0x03, 0x06, 0x07, 0x08, 0x09, 0x0e, 0x80, 0x7f, 0xfe, 0x55};
    for (size_t form = 0; form < form_count; form++)
        for (size_t i = 0; i < COUNT_OF(VARYING); i++) {
            trial run = trial_open(trial_of(form, several_tiles(), KEYS_RANDOM_BITS));
            for (size_t byte = 0; byte < run.keys.bytes; byte++)
                if (!(VARYING[i] >> byte % cleat_type_size(run.type) & 1))
                    run.keys.input[byte] = 0x21;
            assert_sorts_changed(&run);
        }
}

TEST(one_descent_anywhere_is_not_taken_for_order) {
    size_t count = several_tiles();
    const size_t descents[] = {1, 31, 32, kernels.tile_keys / 8, kernels.tile_keys, count - 1};
    for (size_t i = 0; i < COUNT_OF(descents) && descents[i] < count; i++) {
        trial run = trial_open(trial_of(i, count, KEYS_EQUAL));
        size_t key_bytes = cleat_type_size(run.type);
        run.flags = 0;
        memset(run.keys.input, 2, descents[i] * key_bytes);
        memset(run.keys.input + descents[i] * key_bytes, 1, (count - descents[i]) * key_bytes);
        assert_sorts_changed(&run);
    }
}

TEST(the_longest_input_sorts) {
    static const key_shape SHAPES[] = {KEYS_RANDOM_BITS, KEYS_ZIPF, KEYS_FEW_VALUES};
    for (size_t i = 0; i < COUNT_OF(SHAPES); i++)
        assert_sorts_stably(engine, trial_of(i, most_keys - i, SHAPES[i]));
}

static void add_forms(cleat_type type, size_t carried_bytes) {
    static const trial VALUES[] = {{.value_bytes = 4},
                                   {.value_bytes = 8},
                                   {.value_bytes = 4, .is_argsort = true},
                                   {.value_bytes = 8, .is_argsort = true},
                                   {.value_bytes = 3},
                                   {.value_bytes = 20}};
    for (size_t i = 0; i < COUNT_OF(VALUES); i++) {
        cleat_stable_request request = {{most_keys, type, false}, VALUES[i].value_bytes, VALUES[i].is_argsort};
        if (cleat_device_stable_carried_bytes(request) == carried_bytes) {
            forms[form_count] = VALUES[i];
            forms[form_count++].type = type;
        }
    }
}

int main(int argc, char **argv) {
    if (argc < 4)
        return EXIT_FAILURE;
    most_keys = strtoull(argv[1], NULL, 10);
    size_t carried_bytes = strtoull(argv[2], NULL, 10);
    for (cleat_type type = CLEAT_I8; type <= CLEAT_F64; type++)
        for (int i = 3; i < argc; i++)
            if (strcmp(argv[i], cleat_type_name(type)) == 0)
                add_forms(type, carried_bytes);
    engine = open_device_or_skip();
    cleat_device *device;
    assert_ok(cleat_engine_device(engine, &device));
    assert_ok(cleat_stable_kernels_get(device, cleat_type_size(forms[0].type), carried_bytes, most_keys, &kernels));
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_sorts_every_shape),
        cmocka_unit_test(sizes_around_each_threshold_sort),
        cmocka_unit_test(any_bytes_of_the_keys_may_be_constant),
        cmocka_unit_test(one_descent_anywhere_is_not_taken_for_order),
        cmocka_unit_test(the_longest_input_sorts),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    cleat_engine_close(engine);
    return failures;
}
