/* Every operation, on each device that the fake GPU can pose as. Usage: test_sweep_poses [long] */
#include <locale.h>
#include <stdio.h>

#include "operation.h"

static inputs in;
static bool is_long;

static void run_all_on_the_gpu(const char *pose) {
    for_each_operation(each) {
        if (!(each->use & DEVICE_ONLY))
            continue;
        (void)snprintf(circumstances, sizeof circumstances, "%s on a GPU with %s", each->name, pose);
        cleat_engine *engine;
        open_gpu(&engine);
        expect(each->run(engine, &in) == CLEAT_OK);
        expect(each->use != ANYWHERE || strcmp(cleat_last_engine(), FAKE_GPU_NAME) == 0);
        cleat_engine_close(engine);
    }
}

/* Each size of group, and of local memory, is another compilation of every program. The sweeps share this one. */
static int pose_as_small(void **state) {
    reset_gpu(state);
    fake_gpu_pose.max_group_items = 64;
    fake_gpu_pose.local_bytes = 16 * KIB;
    return 0;
}

TEST(all_works_on_a_modest_device_of_an_unknown_vendor) {
    fake_gpu_pose.version = 12;
    fake_gpu_pose.max_allocation_bytes = 128 * MIB;
    fake_gpu_pose.withholds_arguments = true;
    run_all_on_the_gpu("OpenCL 1.2, allocations of 128 MiB and no argument info");
}

TEST(all_works_without_doubles) {
    fake_gpu_pose.lacks_doubles = true;
    cleat_engine *engine;
    cleat_kernel *kernel;
    open_gpu(&engine);
    assert_fails(cleat_kernel_build(engine, "kernel void k(double x) {}", "k", NULL, &kernel), CLEAT_ERROR_BUILD,
                 "did not compile");
    cleat_engine_close(engine);
    run_all_on_the_gpu("no doubles");
}

TEST(all_works_in_the_hosts_memory) {
    fake_gpu_pose.shares_host_memory = CL_TRUE;
    run_all_on_the_gpu("the host's memory");
}

/* Else no cache could hold them. Even an #include that the preprocessor skips would make each build differ. */
TEST(sources_and_options_stay_the_same_even_with_a_decimal_comma) {
    unsigned programs = fake_gpu_kept_programs();
    setenv("LOCPATH", LOCALES, 1);
    if (!setlocale(LC_NUMERIC, "comma"))
        skip();
    assert_string_equal(localeconv()->decimal_point, ",");
    run_all_on_the_gpu("a host that writes 1,5");
    (void)setlocale(LC_NUMERIC, "C");
    assert_int_equal(fake_gpu_kept_programs(), programs);
}

TEST(opencl_1_1_is_refused_by_name_and_auto_keeps_to_the_host) {
    fake_gpu_pose.version = 11;
    for_each_operation(each) {
        if (each->use != ANYWHERE)
            continue;
        (void)snprintf(circumstances, sizeof circumstances, "%s on OpenCL 1.1", each->name);
        cleat_engine *engine;
        assert_ok(cleat_engine_open("gpu", &engine));
        expect(each->run(engine, &in) == CLEAT_ERROR_UNSUPPORTED && strstr(cleat_last_error(), "lacks OpenCL 1.2"));
        cleat_engine_close(engine);

        assert_ok(cleat_engine_open("auto", &engine));
        assert_ok(cleat_engine_set_limit(engine, CLEAT_LIMIT_THREADS, 1));
        assert_ok(cleat_engine_queue(engine, &(cl_command_queue){NULL}));
        expect(each->run(engine, &in) == CLEAT_OK);
        cleat_engine_close(engine);
    }
}

TEST(all_works_in_groups_of_any_size) {
    static const size_t ITEMS[] = {1, 128, 256};
    for (size_t i = 0; i < COUNT_OF(ITEMS); i++) {
        char pose[64];
        (void)snprintf(pose, sizeof pose, "groups of %zu", fake_gpu_pose.max_group_items = ITEMS[i]);
        run_all_on_the_gpu(pose);
    }
}

int main(int count, char **words) {
    is_long = count > 1 && strcmp(words[1], "long") == 0;
    require_fake_gpu();
    fake_gpu_keep_programs();
    make_inputs(&in, 20011, 70000);
    const struct CMUnitTest quick[] = {
        cmocka_unit_test_setup(all_works_on_a_modest_device_of_an_unknown_vendor, pose_as_small),
        cmocka_unit_test_setup(all_works_without_doubles, pose_as_small),
        cmocka_unit_test_setup(all_works_in_the_hosts_memory, pose_as_small),
        cmocka_unit_test_setup(sources_and_options_stay_the_same_even_with_a_decimal_comma, pose_as_small),
        cmocka_unit_test_setup(opencl_1_1_is_refused_by_name_and_auto_keeps_to_the_host, pose_as_small),
    };
    const struct CMUnitTest slow[] = {cmocka_unit_test_setup(all_works_in_groups_of_any_size, pose_as_small)};
    int failures = is_long ? cmocka_run_group_tests(slow, NULL, NULL) : cmocka_run_group_tests(quick, NULL, NULL);
    free_inputs(&in);
    return failures;
}
