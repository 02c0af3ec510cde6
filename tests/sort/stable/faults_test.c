/* The stable sorts on a GPU that is small, failing or wrong. */
#include <stdlib.h>

#include "sort/places.h"
#include "sort/stable/trial.h"

/* MANY is enough for `auto` to prefer a GPU to one thread of portable code. */
enum { FEW = 5003, MANY = 300007 };

static void expect_sort_on(cleat_engine *engine, trial *run, const char *place, const char *reason) {
    assert_ok(trial_sort_accessors(run, engine));
    assert_trial_sorted(run);
    assert_ran_on(place, reason);
}

TEST(auto_turns_to_the_host_when_the_gpu_is_lost_or_wrong) {
    trial run = trial_open((trial){.count = MANY, .type = CLEAT_F32, .value_bytes = 4});
    cleat_engine *engine = open_awake("auto");
    expect_sort_on(engine, &run, FAKE_GPU_NAME, "faster");
    fake_gpu_reset();
    expect_sort_on(engine, &run, FAKE_GPU_NAME, "faster");
    /* By the last read, the keys have been overwritten. */
    fake_gpu_fail(FAKE_READ, fake_gpu_calls(FAKE_READ), FAKE_LOSE, CL_OUT_OF_RESOURCES);
    expect_sort_on(engine, &run, "host", "CL_OUT_OF_RESOURCES");
    fake_gpu_heal();
    cleat_engine_close(engine);

    engine = open_awake("auto");
    fake_gpu_fail(FAKE_KERNEL, 1, FAKE_SKIP, CL_INVALID_OPERATION);
    expect_sort_on(engine, &run, "host", "self-test");
    fake_gpu_heal();
    cleat_engine_close(engine);
    trial_close(&run);
}

TEST(a_gpu_with_16_kib_of_local_memory_sorts_the_widest_pairs) {
    fake_gpu_pose.local_bytes = 16 * KIB;
    cleat_engine *engine = open_awake("gpu");
    assert_sorts_stably(engine, (trial){.count = FEW, .type = CLEAT_F64, .value_bytes = 8});
    cleat_engine_close(engine);
}

int main(void) {
    setenv("CLEAT_ISA", "portable", 1);
    require_fake_gpu();
    const struct CMUnitTest tests[] = {
        gpu_test(auto_turns_to_the_host_when_the_gpu_is_lost_or_wrong),
        gpu_test(a_gpu_with_16_kib_of_local_memory_sorts_the_widest_pairs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
