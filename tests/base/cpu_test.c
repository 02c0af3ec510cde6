#include <limits.h>
#include <sched.h>
#include <string.h>

#include "base/cpu.h"
#include "support/folder.h"
#include "support/test.h"

static void put(const char *path, const char *text) {
    put_file(path, text, strlen(text));
}

static unsigned quota_for(const char *membership) {
    put("membership", membership);
    return cleat_cgroup_quota("membership", "mount");
}

TEST(version_2_takes_the_tightest_quota_on_the_way_up) {
    put("mount/pod/job/cpu.max", "max 100000\n");
    assert_int_equal(quota_for("0::/pod/job\n"), UINT_MAX);
    put("mount/pod/cpu.max", "250000 100000\n");
    assert_int_equal(quota_for("0::/pod/job\n"), 3);
    put("mount/pod/job/cpu.max", "1000 100000\n");
    assert_int_equal(quota_for("0::/pod/job\n"), 1);
}

TEST(a_container_sees_its_own_group_as_the_root) {
    put("mount/cpu.max", "200000 100000\n");
    assert_int_equal(quota_for("0::/\n"), 2);
    assert_int_equal(quota_for("0::/a/path/of/the/host"), 2);
}

TEST(version_1_is_found_under_either_name) {
    static const char MEMBERSHIP[] = "5:memory:/job\n4:cpuset:/\n3:cpu,cpuacct:/job\n0::/\n";
    put("mount/cpu,cpuacct/job/cpu.cfs_period_us", "100000\n");
    put("mount/cpu,cpuacct/job/cpu.cfs_quota_us", "-1\n");
    assert_int_equal(quota_for(MEMBERSHIP), UINT_MAX);
    put("mount/cpu,cpuacct/job/cpu.cfs_quota_us", "400000\n");
    assert_int_equal(quota_for(MEMBERSHIP), 4);

    put("mount/cpu/cpu.cfs_period_us", "100000\n");
    put("mount/cpu/cpu.cfs_quota_us", "500000\n");
    assert_int_equal(quota_for("3:cpuacct,cpu:/job\n"), 5);
}

TEST(nonsense_sets_no_quota) {
    assert_int_equal(cleat_cgroup_quota("missing", "mount"), UINT_MAX);
    static const char *const LIMITS[] = {"", "0 0", "100 0", "words", "4294967296 1", "9223372036854775807 2"};
    for (size_t i = 0; i < COUNT_OF(LIMITS); i++) {
        put("mount/cpu.max", LIMITS[i]);
        assert_int_equal(quota_for("no colon\n1:\n\n0::/\n"), UINT_MAX);
    }
}

TEST(the_count_follows_affinity) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    assert_int_equal(cleat_cpu_count(), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(version_2_takes_the_tightest_quota_on_the_way_up),
        folder_test(a_container_sees_its_own_group_as_the_root),
        folder_test(version_1_is_found_under_either_name),
        folder_test(nonsense_sets_no_quota),
        folder_test(the_count_follows_affinity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
