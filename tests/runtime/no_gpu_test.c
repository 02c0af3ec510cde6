/* Engines on a machine whose only driver is for CPUs. */
#include <dlfcn.h>
#include <stdlib.h>

#include "runtime/engine.h"
#include "support/test.h"

static const char DRIVER[] = "libpocl.so.2";

TEST(auto_learns_once_that_there_is_no_gpu_and_loads_no_driver) {
    cleat_engine *engine;
    cl_command_queue queue;
    assert_ok(cleat_engine_open("auto", &engine));
    assert_true(cleat_engine_worth_waking(engine, UINT64_MAX));
    for (int round = 0; round < 2; round++) {
        assert_fails(cleat_engine_queue(engine, &queue), CLEAT_ERROR_NO_DEVICE, "no usable GPU");
        assert_null(queue);
        assert_false(cleat_engine_worth_waking(engine, UINT64_MAX));
    }
    cleat_engine_close(engine);
    assert_null(dlopen(DRIVER, RTLD_LAZY | RTLD_NOLOAD));
}

TEST(the_default_engine_is_fixed_by_its_first_success) {
    cleat_engine *engine = NULL;
    setenv("CLEAT_DEVICE", "gpu", 1);
    assert_fails(cleat_engine_resolve(&engine), CLEAT_ERROR_NO_DEVICE, "CLEAT_DEVICE");
    assert_string_equal(cleat_engine_name(NULL), "");
    setenv("CLEAT_DEVICE", "host", 1);
    assert_string_equal(cleat_engine_name(NULL), "host");
    setenv("CLEAT_DEVICE", "gpu", 1);
    assert_string_equal(cleat_engine_name(NULL), "host");
    assert_null(dlopen(DRIVER, RTLD_LAZY | RTLD_NOLOAD));
}

int main(void) {
    setenv("OCL_ICD_VENDORS", DRIVER, 1);
    unsetenv("OCL_ICD_FILENAMES");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(auto_learns_once_that_there_is_no_gpu_and_loads_no_driver),
        cmocka_unit_test(the_default_engine_is_fixed_by_its_first_success),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
