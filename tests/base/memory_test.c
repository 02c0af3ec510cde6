#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/memory.h"
#include "support/test.h"

enum { HUGE_PAGE_BYTES = 2 << 20 };

TEST(bulk_memory_is_aligned_and_large_blocks_go_back_to_the_system) {
    static const size_t SIZES[] = {0, 1, HUGE_PAGE_BYTES - 1, HUGE_PAGE_BYTES, 2 * HUGE_PAGE_BYTES + 1};
    for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
        bool is_large = SIZES[i] >= HUGE_PAGE_BYTES;
        char *memory = cleat_allocate_bulk(SIZES[i]);
        assert_non_null(memory);
        assert_int_equal((uintptr_t)memory % (is_large ? HUGE_PAGE_BYTES : 64), 0);
        memset(memory, 1, SIZES[i]);
        cleat_free_bulk(memory, SIZES[i]);
        if (is_large)
            assert_int_equal(madvise(memory + (SIZES[i] - 1) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES, 1, MADV_NORMAL), -1);
    }
}

TEST(an_impossible_size_gives_null) {
    assert_null(cleat_allocate_bulk(SIZE_MAX));
    assert_null(cleat_allocate_bulk(SIZE_MAX / 2));
    cleat_free_bulk(NULL, SIZE_MAX);
}

TEST(an_empty_allocation_is_no_failure) {
    void *blocks[] = {cleat_allocate(0), cleat_allocate_zeroed(0, 4), cleat_allocate_zeroed(4, 0),
                      cleat_reallocate(cleat_copy_string("text"), 0)};
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        assert_non_null(blocks[i]);
        free(blocks[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bulk_memory_is_aligned_and_large_blocks_go_back_to_the_system),
        cmocka_unit_test(an_impossible_size_gives_null),
        cmocka_unit_test(an_empty_allocation_is_no_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
