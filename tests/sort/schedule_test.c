/* The arithmetic of a device sort, at sizes that no test can run. */
#include "sort/device/schedule.h"
#include "support/test.h"

TEST(lists_and_slack_stay_under_64_mib_on_nvidia) {
    const cleat_traits hopper = {
        .vendor_id = CLEAT_VENDOR_NVIDIA, .architecture = 90, .max_group_items = 1024, .local_bytes = 48 << 10};
    for (size_t key_bytes = 4; key_bytes <= 8; key_bytes *= 2) {
        cleat_sort_tuning tuning = cleat_sort_tuning_for(&hopper, key_bytes);
        for (size_t count = cleat_sort_piece_keys(&tuning); count; count = count / 8 * 7) {
            size_t slack_bytes = cleat_sort_slack_keys(&tuning, count, key_bytes) * key_bytes;
            assert_in_range(cleat_sort_schedule(&tuning, &(sort_call){.count = count}) + slack_bytes, 0, 64 << 20);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(lists_and_slack_stay_under_64_mib_on_nvidia)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
