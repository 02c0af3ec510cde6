/* Each test lays out a machine's /dev, /proc and /sys in its own folder. */
#include <stdlib.h>
#include <unistd.h>

#include "runtime/drivers/diagnosis.h"
#include "scenario.h"

static void plug_in(const char *vendor, const char *class) {
    put_text("sys/bus/pci/devices/0000:01:00.0/vendor", vendor);
    put_text("sys/bus/pci/devices/0000:01:00.0/class", class);
}

static void assert_next_diagnosis(const char *words) {
    size_t before = problems_with(words);
    cleat_diagnose_gpus(".");
    assert_int_equal(problems_with(words), before + 1);
}

static void use_as(const char *library, const char *name) {
    assert_int_equal(symlink(library, name), 0);
    use_drivers(name);
}

TEST(no_driver_is_said_plainly) {
    plug_in("0x10de\n", "0x040300\n"); /* a sound card */
    assert_next_diagnosis("no OpenCL driver was found");
    assert_next_diagnosis("OCL_ICD_VENDORS limits the search");
    assert_int_equal(problems_with("NVIDIA"), 0);
}

TEST(nvidia_is_followed_from_the_bus_to_the_library) {
    plug_in("0x10de\n", "0x030200\n");
    assert_next_diagnosis("kernel driver is not loaded");
    put_text("proc/driver/nvidia/version", "");
    assert_next_diagnosis("--gpus all");
    put_text("dev/nvidiactl", "");
    assert_next_diagnosis("NVIDIA_DRIVER_CAPABILITIES=compute");
}

TEST(nvidia_with_its_library_may_be_hidden) {
    put_text("dev/nvidiactl", "");
    use_as(FAKE("no_platform"), "./libnvidia-opencl.so.1");
    assert_next_diagnosis("nvidia-modprobe");
    put_text("dev/nvidia-uvm", "");
    assert_next_diagnosis("nvidia-smi works");
    setenv("CUDA_VISIBLE_DEVICES", "", true);
    assert_next_diagnosis("CUDA_VISIBLE_DEVICES");
}

TEST(a_working_gpu_has_no_problem) {
    plug_in("0x10de\n", "0x030200\n");
    use_drivers(FAKE("discrete"));
    cleat_diagnose_gpus(".");
    assert_int_equal(problems_with(""), 0);
}

TEST(amd_needs_both_device_files) {
    plug_in("0x1002\n", "0x120000\n");
    use_as(FAKE("no_device"), "./libamdocl64.so");
    put_text("dev/dri/card0", "");
    assert_next_diagnosis("--device /dev/dri");
    put_text("dev/dri/renderD128", "");
    assert_next_diagnosis("--device /dev/kfd");
}

TEST(a_lack_of_permission_is_named) {
    plug_in("0x8086\n", "0x030000\n");
    put_text("dev/dri/renderD128", "");
    assert_next_diagnosis("install Intel's (intel-opencl-icd)");

    /* Root may open any file, but not a link to itself. */
    assert_int_equal(unlink("dev/dri/renderD128"), 0);
    assert_int_equal(symlink("renderD128", "dev/dri/renderD128"), 0);
    assert_next_diagnosis("join the group render");
}

TEST(an_unusable_cache_is_reported) {
    use_drivers(FAKE("discrete"));
    put_text("file", "");
    setenv("CLEAT_CACHE_DIR", "file/cache", true);
    assert_non_null(cleat_device_problem_at(0));
    assert_int_equal(problems_with("set CLEAT_CACHE_DIR"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_driver_is_said_plainly),
        cmocka_unit_test(nvidia_is_followed_from_the_bus_to_the_library),
        cmocka_unit_test(nvidia_with_its_library_may_be_hidden),
        cmocka_unit_test(a_working_gpu_has_no_problem),
        cmocka_unit_test(amd_needs_both_device_files),
        cmocka_unit_test(a_lack_of_permission_is_named),
        cmocka_unit_test(an_unusable_cache_is_reported),
    };
    return run_scenarios(tests, COUNT_OF(tests));
}
