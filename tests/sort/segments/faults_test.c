/* The segmented sort of host keys on a GPU that is small, failing or wrong. */
#include <stdlib.h>
#include <string.h>

#include "runtime/fake_gpu/fixture.h"
#include "sort/segments/batches.h"

static cleat_engine *open_small(const char *selector) {
    fake_gpu_pose.max_group_items = 64;
    fake_gpu_pose.local_bytes = 16 * KIB;
    cleat_engine *engine;
    cl_command_queue queue;
    assert_ok(cleat_engine_open(selector, &engine));
    assert_ok(cleat_engine_set_limit(engine, CLEAT_LIMIT_THREADS, 1));
    assert_ok(cleat_engine_queue(engine, &queue));
    return engine;
}

static void expect_sort_on(cleat_engine *engine, batch *test, const char *place) {
    assert_ok(sort_batch(engine, test));
    assert_string_equal(cleat_last_engine(), place);
    assert_batch_sorted(test);
    memcpy(test->keys, test->input, test->count * cleat_type_size(test->type));
}

TEST(auto_uses_a_gpu_only_while_it_works) {
    batch test = make_batch(300000, CLEAT_I32, LENGTHS_NEARLY_ALL_EMPTY, 2);
    cleat_engine *engine = open_small("auto");
    expect_sort_on(engine, &test, FAKE_GPU_NAME);
    fake_gpu_fail(FAKE_KERNEL, 3, FAKE_LOSE, CL_OUT_OF_RESOURCES);
    expect_sort_on(engine, &test, "host");
    fake_gpu_heal();
    cleat_engine_close(engine);

    engine = open_small("auto");
    fake_gpu_fail(FAKE_KERNEL, 1, FAKE_SKIP, CL_INVALID_OPERATION);
    expect_sort_on(engine, &test, "host");
    assert_non_null(strstr(cleat_last_reason(), "self-test"));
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
