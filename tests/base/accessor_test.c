#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#include "base/accessor.h"
#include "support/keys.h"
#include "support/test.h"

enum { BYTES = (9 << 20) + 8, THREADS = 4 };

static unsigned char source[BYTES], target[BYTES];

/* An accessor that refuses a thread that has not been let in, as a JVM would. */
static _Thread_local bool is_inside;
static atomic_int entries, exits;
static bool admits;
static size_t failing_offset;

static int enter(void *memory) {
    (void)memory;
    is_inside = admits;
    entries += admits;
    return !admits;
}

static void leave(void *memory) {
    (void)memory;
    is_inside = false;
    exits++;
}

static bool allows(size_t offset, size_t bytes) {
    usleep(1000); /* gives other threads time to join */
    return is_inside && bytes <= CLEAT_PIECE_BYTES && (offset | bytes) % 8 == 0 && offset != failing_offset;
}

static int read_piece(void *memory, size_t offset, void *to, size_t bytes) {
    return allows(offset, bytes) ? cleat_accessor_of(memory).read(memory, offset, to, bytes) : 1;
}

static int write_piece(void *memory, size_t offset, const void *from, size_t bytes) {
    return allows(offset, bytes) ? cleat_accessor_of(memory).write(memory, offset, from, bytes) : 1;
}

static void copy_both_ways(cleat_accessor accessor) {
    memset(target, 0, BYTES);
    accessor.context = source;
    assert_ok(cleat_accessor_read(&accessor, target, BYTES, THREADS));
    assert_true(!memcmp(target, source, BYTES));
    memset(target, 0, BYTES);
    accessor.context = target;
    assert_ok(cleat_accessor_write(&accessor, source, BYTES, THREADS));
    assert_true(!memcmp(target, source, BYTES));
    assert_int_equal(entries, exits);
}

TEST(only_threads_that_entered_copy) {
    failing_offset = SIZE_MAX;
    copy_both_ways((cleat_accessor){NULL, read_piece, write_piece, NULL, NULL});
    copy_both_ways((cleat_accessor){NULL, read_piece, write_piece, enter, NULL});
    copy_both_ways((cleat_accessor){NULL, read_piece, write_piece, enter, leave});
    admits = true;
    for (int tries = 0; tries < 1000 && entries == 0; tries++)
        copy_both_ways((cleat_accessor){NULL, read_piece, write_piece, enter, leave});
    assert_true(entries > 0 && is_inside);
}

TEST(a_failure_on_any_thread_reaches_the_caller) {
    cleat_accessor accessor = {target, read_piece, write_piece, enter, leave};
    admits = true;
    for (failing_offset = 0; failing_offset < BYTES; failing_offset += CLEAT_PIECE_BYTES) {
        assert_fails(cleat_accessor_read(&accessor, source, BYTES, THREADS), CLEAT_ERROR_CALLBACK, "read failed");
        assert_fails(cleat_accessor_write(&accessor, source, BYTES, THREADS), CLEAT_ERROR_CALLBACK, "write failed");
        assert_int_equal(entries, exits);
    }
}

int main(void) {
    is_inside = true;
    fill_keys(source, BYTES, CLEAT_U8, KEYS_RANDOM_BITS, 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_threads_that_entered_copy),
        cmocka_unit_test(a_failure_on_any_thread_reaches_the_caller),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
