#include <stdlib.h>

#include "base/tuning.h"
#include "support/test.h"

static unsigned tuned(const char *overrides, const char *name) {
    unsigned value = 7;
    setenv("CLEAT_TUNING", overrides, 1);
    cleat_tune(name, &value, 0, 100);
    return value;
}

TEST(only_a_whole_name_counts) {
    assert_int_equal(tuned("sort.bins_percent=1 resort.bins=2 sort.bins=3", "sort.bins"), 3);
    assert_int_equal(tuned("sort.bins_percent=1 resort.bins=2", "sort.bins"), 7);
}

TEST(a_value_out_of_range_is_ignored) {
    assert_int_equal(tuned("sort.bins=0", "sort.bins"), 0);
    assert_int_equal(tuned("sort.bins=101", "sort.bins"), 7);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_whole_name_counts),
        cmocka_unit_test(a_value_out_of_range_is_ignored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
