/* The fake driver's clSVMAlloc retreats from a page of a reservation, as NVIDIA's does, and gives its address. */
#include <sys/mman.h>
#include <unistd.h>

#include "runtime/driver.h"
#include "runtime/drivers/selector.h"
#include "scenario.h"

static void *context_of(const char *driver) {
    if (sizeof(void *) < 8)
        skip();
    use_drivers(driver);
    cl_device_id device;
    assert_ok(cleat_select_device("gpu", &device));
    return device;
}

static bool is_mapped(void *page) {
    unsigned char is_resident;
    return mincore(page, 1, &is_resident) == 0;
}

TEST(nvidias_driver_keeps_a_reservation_whole_until_it_frees_it) {
    void *context = context_of(FAKE("nvidia"));
    void *page = CL->clSVMAlloc(context, 0, (size_t)sysconf(_SC_PAGESIZE), 0);
    assert_true(is_mapped(page));
    CL->clSVMFree(context, page);
    assert_false(is_mapped(page));
}

TEST(another_driver_unmaps_what_it_asks_to) {
    assert_false(is_mapped(CL->clSVMAlloc(context_of(FAKE("discrete")), 0, (size_t)sysconf(_SC_PAGESIZE), 0)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nvidias_driver_keeps_a_reservation_whole_until_it_frees_it),
        cmocka_unit_test(another_driver_unmaps_what_it_asks_to),
    };
    return run_scenarios(tests, COUNT_OF(tests));
}
