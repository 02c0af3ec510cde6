/* The sort on a GPU that is small, full, failing or wrong. */
#include <stdlib.h>
#include <string.h>

#include "base/accessor.h"
#include "runtime/driver.h"
#include "sort/experience.h"
#include "sort/places.h"
#include "support/keys.h"

/* Several chunks of a transfer, more than the self-test of `auto` takes, and enough for `auto` to prefer a GPU to one
 * thread of portable code. */
enum { COUNT = 600011 };

static float input[COUNT], sorted[COUNT], keys[COUNT];

static bool holds(const float *expected) {
    return !memcmp((const void *)keys, (const void *)expected, sizeof keys);
}

static cleat_status sort_input(cleat_engine *engine) {
    memcpy(keys, input, sizeof keys);
    return cleat_sort(engine, keys, COUNT, CLEAT_F32, 0);
}

static void expect_sort_on(cleat_engine *engine, const char *place, const char *reason) {
    assert_ok(sort_input(engine));
    assert_true(holds(sorted));
    assert_ran_on(place, reason);
}

TEST(auto_wakes_the_gpu_only_after_repeated_work) {
    cleat_engine *engine;
    assert_ok(cleat_engine_open("auto", &engine));
    assert_ok(cleat_engine_set_limit(engine, CLEAT_LIMIT_THREADS, 1));
    expect_sort_on(engine, "host", "no GPU is awake");
    assert_int_equal(fake_gpu_calls(FAKE_ANY), 0);
    for (int job = 0; job < 2000 && fake_gpu_calls(FAKE_ANY) == 0; job++)
        assert_ok(sort_input(engine));
    expect_sort_on(engine, FAKE_GPU_NAME, "faster");
    cleat_engine_close(engine);
}

/* How many of 1,000 jobs go to the GPU, if each place takes so many times what the model says. */
static int jobs_on_gpu(cleat_experience *known, double host_factor, double gpu_factor) {
    cleat_sort_times model = {.host_ns = 3e6, .gpu_ns = 1e6};
    int count = 0;
    for (int job = 0; job < 1000; job++) {
        bool on_gpu = cleat_experience_advise(known, model).on_gpu;
        double stall = job % 50 == 0 ? 100 : 1;
        cleat_experience_add(known, model, on_gpu,
                             stall * (on_gpu ? model.gpu_ns * gpu_factor : model.host_ns * host_factor));
        count += on_gpu;
    }
    return count;
}

TEST(auto_leaves_a_gpu_that_proves_slow_and_returns_when_it_is_not) {
    cleat_engine *engine;
    cleat_device *gpu = open_gpu(&engine);
    cleat_experience *known = cleat_experience_of(gpu, CLEAT_SORT_KEYS, COUNT);
    assert_int_equal(jobs_on_gpu(known, 1, 1), 1000);
    assert_in_range(jobs_on_gpu(known, 1, 20), 1, 40);
    assert_int_equal(jobs_on_gpu(cleat_experience_of(gpu, CLEAT_SORT_PAIRS, COUNT), 1, 1), 1000);
    assert_in_range(jobs_on_gpu(known, 1, 1), 700, 1000);
    cleat_engine_close(engine);
}

TEST(auto_finishes_on_the_host_when_the_gpu_is_lost_in_the_download) {
    cleat_engine *engine = open_awake("auto");
    expect_sort_on(engine, FAKE_GPU_NAME, "faster");
    fake_gpu_fail(FAKE_READ, 2, FAKE_LOSE, CL_OUT_OF_RESOURCES);
    expect_sort_on(engine, "host", "CL_OUT_OF_RESOURCES");

    cleat_accessor accessor = cleat_accessor_of(memcpy(keys, input, sizeof keys));
    assert_ok(cleat_sort_accessor(engine, &accessor, COUNT, CLEAT_F32, 0));
    assert_true(holds(sorted));
    assert_string_equal(cleat_last_engine(), "host");

    fake_gpu_heal();
    expect_sort_on(engine, FAKE_GPU_NAME, "faster");
    cleat_engine_close(engine);
}

TEST(auto_does_not_trust_a_gpu_that_gives_wrong_answers) {
    cleat_engine *engine = open_awake("auto");
    fake_gpu_fail(FAKE_KERNEL, 1, FAKE_SKIP, CL_INVALID_OPERATION);
    expect_sort_on(engine, "host", "self-test");
    fake_gpu_heal();
    expect_sort_on(engine, "host", "self-test");
    cleat_engine_close(engine);
}

TEST(a_gpu_without_room_for_a_piece_refuses_or_leaves_the_keys_to_the_host) {
    cleat_engine *named = open_awake("gpu");
    assert_ok(cleat_engine_set_limit(named, CLEAT_LIMIT_DEVICE_BYTES, 1000));
    assert_fails(sort_input(named), CLEAT_ERROR_MEMORY, "CLEAT_LIMIT_DEVICE_BYTES");
    assert_true(holds(input));
    assert_ok(cleat_sort(named, keys, 200, CLEAT_F32, 0));
    assert_null(sort_mismatch(input, keys, 200, CLEAT_F32, 0));
    cleat_engine_close(named);

    cleat_engine *automatic = open_awake("auto");
    assert_ok(cleat_engine_set_limit(automatic, CLEAT_LIMIT_DEVICE_BYTES, 1000));
    expect_sort_on(automatic, "host", "sooner");
    cleat_engine_close(automatic);
}

TEST(a_cache_that_cannot_be_made_does_not_stop_a_sort) {
    const char *usual = getenv("CLEAT_CACHE_DIR");
    char *saved = strdup(usual ? usual : "");
    setenv("CLEAT_CACHE_DIR", "/dev/null/cache", 1);
    cleat_engine *engine = open_awake("gpu");
    expect_sort_on(engine, FAKE_GPU_NAME, "asked for");
    assert_true(fake_gpu_calls(FAKE_COMPILE) > 0);
    cleat_engine_close(engine);
    setenv("CLEAT_CACHE_DIR", saved, 1);
    free(saved);
}

int main(void) {
    setenv("CLEAT_ISA", "portable", 1);
    require_fake_gpu();
    fill_keys(input, COUNT, CLEAT_F32, KEYS_BELL, 1);
    cleat_engine *host;
    if (cleat_engine_open("host", &host) != CLEAT_OK || sort_input(host) != CLEAT_OK ||
        sort_mismatch(input, keys, COUNT, CLEAT_F32, 0))
        return EXIT_FAILURE;
    cleat_engine_close(host);
    memcpy(sorted, keys, sizeof sorted);
    const struct CMUnitTest tests[] = {
        gpu_test(auto_wakes_the_gpu_only_after_repeated_work),
        gpu_test(auto_leaves_a_gpu_that_proves_slow_and_returns_when_it_is_not),
        gpu_test(auto_finishes_on_the_host_when_the_gpu_is_lost_in_the_download),
        gpu_test(auto_does_not_trust_a_gpu_that_gives_wrong_answers),
        gpu_test(a_gpu_without_room_for_a_piece_refuses_or_leaves_the_keys_to_the_host),
        gpu_test(a_cache_that_cannot_be_made_does_not_stop_a_sort),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
