#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runtime/driver.h"
#include "runtime/drivers/selector.h"
#include "runtime/fork_guard.h"
#include "scenario.h"

static size_t device_count(void) {
    size_t count = 0;
    while (cleat_device_at(count + 1))
        count++;
    return count;
}

static void assert_selects(const char *selector, const char *padded_name) {
    cl_device_id device;
    char name[64];
    assert_ok(cleat_select_device(selector, &device));
    assert_int_equal(CL->clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL), CL_SUCCESS);
    assert_string_equal(name, padded_name);
}

#define assert_selects_fake(selector, name) assert_selects(selector, "  Fake " name " ")

/* The default search, with "vendors" in place of /etc/OpenCL/vendors. */
static void search_everywhere(void) {
    unsetenv("OCL_ICD_VENDORS");
    setenv("OPENCL_VENDOR_PATH", "vendors", true);
}

TEST(without_a_driver_there_is_only_the_host) {
    cl_device_id device;
    cl_uint platforms = 9;
    assert_int_equal(cleat_device_at(0)->kind, CLEAT_DEVICE_HOST);
    assert_true(cleat_device_at(0)->compute_units > 0 && cleat_device_at(0)->memory_bytes > 0);
    assert_null(cleat_device_at(1));
    assert_null(cleat_device_at(SIZE_MAX));
    assert_non_null(cleat_device_problem_at(0));
    assert_null(cleat_device_problem_at(SIZE_MAX));
    assert_int_equal(CL->clGetPlatformIDs(0, NULL, &platforms), CL_PLATFORM_NOT_FOUND_KHR);
    assert_int_equal(platforms, 0);
    assert_fails(cleat_select_device("gpu", &device), CLEAT_ERROR_NO_DEVICE, "cleat doctor");
    assert_fails(cleat_select_device("opencl-cpu", &device), CLEAT_ERROR_NO_DEVICE, "auto, host");
}

TEST(the_host_loads_no_driver) {
    use_drivers(FAKE("discrete"));
    const char *const selectors[] = {"host", "cpu", "HOST", "0"};
    for (size_t i = 0; i < COUNT_OF(selectors); i++) {
        cl_device_id device = (cl_device_id)&device;
        assert_ok(cleat_select_device(selectors[i], &device));
        assert_null(device);
    }
    assert_string_equal(cleat_device_at(0)->name, "host");
    assert_int_equal(CL->clFinish(NULL), CL_INVALID_COMMAND_QUEUE);
    assert_false(is_loaded(FAKE("discrete")));
}

TEST(gpu_wakes_no_cpu_driver_and_moves_no_index) {
    use_drivers(FAKE("pocl.fake") ":" FAKE("discrete"));
    assert_selects_fake("gpu", "discrete");
    assert_false(is_loaded(FAKE("pocl.fake")));
    assert_selects_fake("1", "cpu");
    assert_selects_fake("2", "discrete");
}

TEST(a_missing_gpu_wakes_no_cpu_driver_either) {
    use_drivers(FAKE("pocl.fake"));
    cl_device_id device;
    assert_fails(cleat_select_device("gpu", &device), CLEAT_ERROR_NO_DEVICE, "opencl-cpu");
    assert_false(is_loaded(FAKE("pocl.fake")));
}

TEST(selectors_go_by_kind_index_and_name) {
    use_drivers(FAKE("integrated") ":" FAKE("discrete") ":" FAKE("pocl.fake"));
    assert_selects_fake("gpu", "discrete");
    assert_selects_fake("GPU", "discrete");
    assert_selects_fake("opencl-cpu", "cpu");
    assert_selects_fake("003", "cpu");
    assert_selects_fake("KE DISC", "discrete");
    assert_selects_fake("fake", "integrated");
    assert_selects_fake("believe", "integrated");

    const cleat_device_info *gpu = cleat_device_at(2);
    assert_int_equal(gpu->kind, CLEAT_DEVICE_GPU);
    assert_string_equal(gpu->name, "Fake discrete");
    assert_string_equal(gpu->vendor, "");
    assert_int_equal(gpu->memory_bytes, (uint64_t)80 << 30);
    assert_int_equal(cleat_device_at(3)->kind, CLEAT_DEVICE_OPENCL_CPU);
}

TEST(a_device_that_is_too_old_is_chosen_last_or_by_its_name) {
    use_drivers(FAKE("old") ":" FAKE("pocl.fake") ":" FAKE("integrated"));
    assert_selects_fake("gpu", "integrated");
    assert_selects_fake("fake", "cpu");
    assert_selects_fake("fake old", "old");
}

TEST(any_device_that_works_comes_before_a_gpu_that_is_too_old) {
    use_drivers(FAKE("old") ":" FAKE("pocl.fake"));
    assert_selects_fake("opencl", "cpu");
    assert_selects_fake("gpu", "old");
}

TEST(an_unknown_device_lists_the_choices) {
    use_drivers(FAKE("discrete"));
    cl_device_id device;
    const char *const selectors[] = {"voodoo %s%n", "2", "-1", "18446744073709551617"};
    for (size_t i = 0; i < COUNT_OF(selectors); i++) {
        assert_fails(cleat_select_device(selectors[i], &device), CLEAT_ERROR_NO_DEVICE, selectors[i]);
        assert_fails(cleat_select_device(selectors[i], &device), CLEAT_ERROR_NO_DEVICE, "host, 1 (Fake discrete)");
    }
    assert_fails(cleat_select_device("", &device), CLEAT_ERROR_ARGUMENT, "empty");
}

TEST(with_no_device_the_error_says_what_did_not_load) {
    put_text("a.icd", "libabsent.so");
    cl_device_id device;
    assert_fails(cleat_select_device("opencl", &device), CLEAT_ERROR_NO_DEVICE, "libabsent.so, which cannot be loaded");
}

TEST(bad_drivers_are_skipped_and_reported) {
    put_text("a.icd", FAKE("broken"));
    put_text("b.icd", FAKE("no_platform"));
    put_text("c.icd", FAKE("no_device"));
    put_text("d.icd", FAKE("unavailable"));
    put_text("e.icd", "libabsent.so\n");
    put_text("f.icd", "");
    put_text("g.icd", "libm.so.6\n");
    put_text("h.icd", " " FAKE("discrete") " \r\n");
    put_text("i.icd.disabled", FAKE("integrated"));
    assert_int_equal(device_count(), 1);
    assert_selects_fake("gpu", "discrete");
    assert_int_equal(problems_with("libbroken.so is broken, and cannot list its devices (CL_OUT_OF_HOST_MEMORY)"), 1);
    assert_int_equal(problems_with("libno_platform.so gives no platform"), 1);
    assert_int_equal(problems_with("libno_device.so finds no device"), 1);
    assert_int_equal(problems_with("libunavailable.so is not available"), 1);
    assert_int_equal(problems_with("e.icd names libabsent.so, which cannot be loaded"), 1);
    assert_int_equal(problems_with("f.icd names no library"), 1);
    assert_int_equal(problems_with("g.icd names, is no OpenCL driver"), 1);
    assert_int_equal(problems_with(""), 7);

    cl_uint platforms = 0;
    assert_int_equal(CL->clGetPlatformIDs(0, NULL, &platforms), CL_SUCCESS);
    assert_int_equal(platforms, 1);
}

TEST(a_driver_named_twice_is_listed_once) {
    assert_int_equal(symlink(FAKE("discrete"), "libalias.so"), 0);
    put_text("a.icd", FAKE("integrated"));
    put_text("b.icd", "./libalias.so");
    use_drivers(":" FAKE("discrete") "::" FAKE("discrete"));
    assert_int_equal(device_count(), 2);
    assert_selects_fake("1", "discrete");
}

TEST(vendors_may_be_a_library) {
    setenv("OCL_ICD_VENDORS", FAKE("integrated"), true);
    assert_int_equal(device_count(), 1);
}

TEST(vendors_may_be_one_file_of_the_usual_folder) {
    put_text("vendors/a.icd", FAKE("discrete"));
    put_text("vendors/b.icd", FAKE("integrated"));
    search_everywhere();
    setenv("OCL_ICD_VENDORS", "b.icd", true);
    assert_selects_fake("gpu", "integrated");
}

/* Once a library is loaded, dlopen finds it by its soname, as it would on the library path. */
static void install_as_nvidia(void) {
    assert_non_null(dlopen(FAKE("nvidia"), RTLD_LAZY));
}

TEST(nvidia_is_found_without_an_icd_file) {
    install_as_nvidia();
    put_text("vendors/pocl.icd", FAKE("pocl.fake"));
    search_everywhere();
    assert_selects_fake("gpu", "discrete");
}

TEST(explicit_vendors_turn_guessing_off) {
    install_as_nvidia();
    assert_int_equal(device_count(), 0);
}

static void *find_last_device(void *selector) {
    cl_device_id device = NULL;
    return cleat_select_device(selector, &device) == CLEAT_OK ? device : NULL;
}

TEST(threads_that_race_to_load_agree) {
    use_drivers(FAKE("pocl.fake") ":" FAKE("integrated") ":" FAKE("discrete"));
    pthread_t threads[8];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, find_last_device, i % 2 ? "gpu" : "3"), 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *device;
        pthread_join(threads[i], &device);
        assert_non_null(device);
        assert_ptr_equal(device, find_last_device("discrete"));
    }
    assert_int_equal(device_count(), 3);
}

TEST(the_child_of_a_fork_loads_no_further_driver) {
    use_drivers(FAKE("discrete") ":" FAKE("pocl.fake"));
    assert_selects_fake("gpu", "discrete");
    pid_t child = fork();
    if (child == 0)
        _exit(!cleat_driver_is_orphaned() || cleat_device_at(2) || is_loaded(FAKE("pocl.fake")));
    int status = -1;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_a_driver_there_is_only_the_host),
        cmocka_unit_test(the_host_loads_no_driver),
        cmocka_unit_test(gpu_wakes_no_cpu_driver_and_moves_no_index),
        cmocka_unit_test(a_missing_gpu_wakes_no_cpu_driver_either),
        cmocka_unit_test(selectors_go_by_kind_index_and_name),
        cmocka_unit_test(a_device_that_is_too_old_is_chosen_last_or_by_its_name),
        cmocka_unit_test(any_device_that_works_comes_before_a_gpu_that_is_too_old),
        cmocka_unit_test(an_unknown_device_lists_the_choices),
        cmocka_unit_test(with_no_device_the_error_says_what_did_not_load),
        cmocka_unit_test(bad_drivers_are_skipped_and_reported),
        cmocka_unit_test(a_driver_named_twice_is_listed_once),
        cmocka_unit_test(vendors_may_be_a_library),
        cmocka_unit_test(vendors_may_be_one_file_of_the_usual_folder),
        cmocka_unit_test(nvidia_is_found_without_an_icd_file),
        cmocka_unit_test(explicit_vendors_turn_guessing_off),
        cmocka_unit_test(threads_that_race_to_load_agree),
        cmocka_unit_test(the_child_of_a_fork_loads_no_further_driver),
    };
    return run_scenarios(tests, COUNT_OF(tests));
}
