/* The segmented sort of host keys on a GPU that is small, failing or wrong. */
#include <stdlib.h>
#include <string.h>

#include "sort/places.h"
#include "sort/segments/batches.h"

static void expect_sort_on(cleat_engine *engine, batch *test, const char *place, const char *reason) {
    assert_ok(sort_batch(engine, test));
    assert_ran_on(place, reason);
    assert_batch_sorted(test);
    memcpy(test->keys, test->input, test->count * cleat_type_size(test->type));
}

TEST(auto_uses_a_gpu_only_while_it_works) {
    fake_gpu_pose.max_group_items = 64;
    fake_gpu_pose.local_bytes = 16 * KIB;
    batch test = make_batch(300000, CLEAT_I32, LENGTHS_NEARLY_ALL_EMPTY, 2);
    cleat_engine *engine = open_awake("auto");
    expect_sort_on(engine, &test, FAKE_GPU_NAME, "faster");
    fake_gpu_fail(FAKE_KERNEL, 3, FAKE_LOSE, CL_OUT_OF_RESOURCES);
    expect_sort_on(engine, &test, "host", "CL_OUT_OF_RESOURCES");
    fake_gpu_heal();
    cleat_engine_close(engine);

    engine = open_awake("auto");
    fake_gpu_fail(FAKE_KERNEL, 1, FAKE_SKIP, CL_INVALID_OPERATION);
    expect_sort_on(engine, &test, "host", "self-test");
    fake_gpu_heal();
    cleat_engine_close(engine);
    free_batch(&test);
}

int main(void) {
    setenv("CLEAT_ISA", "portable", 1);
    require_fake_gpu();
    const struct CMUnitTest tests[] = {
        gpu_test(auto_uses_a_gpu_only_while_it_works),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
