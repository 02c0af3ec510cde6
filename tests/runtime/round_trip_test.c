#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/accessor.h"
#include "runtime/driver.h"
#include "runtime/fake_gpu/fixture.h"
#include "runtime/pool.h"
#include "runtime/round_trip.h"
#include "runtime/transfer.h"
#include "support/keys.h"

enum { MAX_BYTES = 53 << 20, THREADS = 4 };

static unsigned char *input, *data;

/* Each is another way through the transfers. */
static const struct route {
    size_t pinned_limit;
    bool shares_host_memory;
} ROUTES[] = {
    {0, false},         /* a pinned snapshot */
    {5 * MIB, false},   /* a pageable snapshot, if it is large */
    {600 * KIB, false}, /* one pinned slot */
    {1, false},         /* nothing pinned */
    {0, true},
};

static cleat_device *open_route(const struct route *route, cleat_engine **engine) {
    fake_gpu_pose.shares_host_memory = route->shares_host_memory;
    cleat_device *device = open_gpu(engine);
    assert_ok(cleat_engine_set_limit(*engine, CLEAT_LIMIT_PINNED_BYTES, route->pinned_limit));
    return device;
}

/* The work: copies the first half over the second, and clears the first. Every byte changes, and no kernel is built. */
static cleat_status shift(void *bytes, cl_command_queue queue, const cl_mem *buffers) {
    cl_mem buffer = buffers[0];
    size_t half = *(size_t *)bytes / 2;
    cl_int code = CL->clEnqueueCopyBuffer(queue, buffer, buffer, 0, half, half, 0, NULL, NULL);
    if (code == CL_SUCCESS)
        code = CL->clEnqueueFillBuffer(queue, buffer, &(int){0}, sizeof(int), 0, half, 0, NULL, NULL);
    return cleat_check(code, "shift");
}

static bool is_shifted(const unsigned char *result, const unsigned char *original, size_t bytes) {
    size_t half = bytes / 2;
    return result[0] == 0 && !memcmp(result, result + 1, half - 1) && !memcmp(result + half, original, half);
}

static cleat_status shift_through(cleat_device *device, const cleat_accessor *accessor, size_t bytes,
                                  unsigned threads) {
    memcpy(data, input, bytes + 1);
    cleat_status status =
        cleat_round_trip(device, &(cleat_cargo){accessor, accessor, bytes}, 1, threads, shift, &bytes);
    assert_int_equal(data[bytes], input[bytes]);
    return status;
}

static cleat_status shift_data(cleat_device *device, size_t bytes, unsigned threads) {
    cleat_accessor accessor = cleat_accessor_of(data);
    return shift_through(device, &accessor, bytes, threads);
}

TEST(every_size_arrives_by_every_route) {
    static const size_t SIZES[] = {8,       4096,        512 * KIB - 8, 512 * KIB, 512 * KIB + 8,
                                   2 * MIB, 2 * MIB + 8, 9 * MIB + 24};
    for (size_t r = 0; r < COUNT_OF(ROUTES); r++) {
        cleat_engine *engine;
        cleat_device *device = open_route(&ROUTES[r], &engine);
        for (size_t s = 0; s < COUNT_OF(SIZES); s++) {
            for (unsigned threads = 1; threads <= THREADS; threads += THREADS - 1) {
                assert_ok(shift_data(device, SIZES[s], threads));
                assert_true(is_shifted(data, input, SIZES[s]));
                assert_true(cleat_pool_held_bytes(device->pinned) <= cleat_pool_limit(device->pinned));
            }
        }
        cleat_engine_close(engine);
    }
}

TEST(a_large_trip_takes_one_copy_and_the_staging_memory_once) {
    cleat_engine *engine;
    cleat_device *device = open_gpu(&engine);
    size_t bytes = 52 * MIB;
    for (int round = 0; round < 2; round++) {
        assert_ok(shift_data(device, bytes, 64));
        assert_true(is_shifted(data, input, bytes));
    }
    assert_int_equal(fake_gpu_calls(FAKE_ALLOCATE), 3);
    assert_in_range(cleat_pool_held_bytes(device->pinned), bytes, bytes + 64 * MIB);
    cleat_engine_close(engine);
}

TEST(a_small_trip_is_one_write_and_one_read) {
    cleat_engine *engine;
    cleat_device *device = open_gpu(&engine);
    assert_ok(shift_data(device, 100 * KIB, THREADS));
    fake_gpu_reset();
    assert_ok(shift_data(device, 100 * KIB, THREADS));
    assert_int_equal(fake_gpu_calls(FAKE_ANY) - fake_gpu_calls(FAKE_OTHER_COMMAND), 2);
    cleat_engine_close(engine);
}

/* False once `nth` is past the trip's last call. */
static bool survives_fault(const struct route *route, fake_manner manner, unsigned nth) {
    size_t bytes = 2 * MIB + 520 * KIB;
    cleat_engine *engine;
    cleat_device *device = open_route(route, &engine);
    fake_gpu_fail(FAKE_ANY, nth, manner, CL_OUT_OF_RESOURCES);
    cleat_status status = shift_data(device, bytes, 2);
    bool has_struck = fake_gpu_heal();
    if (status == CLEAT_OK) {
        assert_true(is_shifted(data, input, bytes));
    } else {
        assert_true(has_struck && !memcmp(data, input, bytes));
        assert_non_null(strstr(cleat_last_error(), "CL_OUT_OF_RESOURCES"));
        assert_ok(shift_data(device, bytes, 2));
        assert_true(is_shifted(data, input, bytes));
    }
    cleat_engine_close(engine);
    return has_struck;
}

TEST(a_fault_at_any_call_leaves_the_result_or_the_input) {
    for (size_t r = 0; r < COUNT_OF(ROUTES); r++) {
        for (fake_manner manner = FAKE_REFUSE; manner <= FAKE_LOSE; manner++) {
            unsigned nth = 1;
            while (survives_fault(&ROUTES[r], manner, nth))
                nth++;
            assert_true(nth > 7);
        }
    }
}

TEST(a_late_shortage_of_memory_is_retried_without_the_idle_blocks) {
    cleat_engine *engine;
    cleat_device *device = open_gpu(&engine);
    assert_ok(shift_data(device, 4096, 1));
    fake_gpu_fail(FAKE_WRITE, 1, FAKE_QUIETLY, CL_MEM_OBJECT_ALLOCATION_FAILURE);
    assert_ok(shift_data(device, MIB, 1));
    assert_true(fake_gpu_heal() && is_shifted(data, input, MIB));
    assert_int_equal(cleat_pool_held_bytes(device->memory), MIB);
    cleat_engine_close(engine);
}

static atomic_int writes_left;

static int write_with_one_failure(void *memory, size_t offset, const void *from, size_t bytes) {
    if (writes_left-- == 0)
        return 1;
    memcpy((char *)memory + offset, from, bytes);
    return 0;
}

static int refuse_read(void *memory, size_t offset, void *to, size_t bytes) {
    (void)memory, (void)to, (void)bytes;
    return offset >= MIB;
}

TEST(an_accessor_that_fails_is_reported) {
    for (size_t r = 0; r < COUNT_OF(ROUTES); r++) {
        cleat_engine *engine;
        cleat_device *device = open_route(&ROUTES[r], &engine);
        cleat_accessor accessor = cleat_accessor_of(data);
        accessor.write = write_with_one_failure;
        writes_left = 2;
        assert_fails(shift_through(device, &accessor, 6 * MIB, THREADS), CLEAT_ERROR_CALLBACK, "write failed");
        assert_true(ROUTES[r].shares_host_memory || !memcmp(data, input, 6 * MIB));
        accessor.read = refuse_read;
        assert_fails(shift_through(device, &accessor, 6 * MIB, THREADS), CLEAT_ERROR_CALLBACK, "read failed");
        assert_true(!memcmp(data, input, 6 * MIB));
        cleat_engine_close(engine);
    }
}

typedef struct traveller {
    pthread_t thread;
    cleat_device *device;
    size_t start;
    int arrivals;
} traveller;

static void *travel(void *argument) {
    traveller *self = argument;
    cleat_accessor accessor = cleat_accessor_of(data + self->start);
    for (size_t bytes = 8; bytes <= 8 * MIB; bytes *= 4) {
        memcpy(data + self->start, input + self->start, bytes);
        cleat_cargo cargo = {&accessor, &accessor, bytes};
        self->arrivals += cleat_round_trip(self->device, &cargo, 1, 3, shift, &bytes) == CLEAT_OK &&
                          is_shifted(data + self->start, input + self->start, bytes);
    }
    return NULL;
}

TEST(threads_share_one_device) {
    for (size_t r = 0; r < COUNT_OF(ROUTES); r++) {
        cleat_engine *engine;
        cleat_device *device = open_route(&ROUTES[r], &engine);
        traveller all[THREADS];
        for (size_t i = 0; i < THREADS; i++) {
            all[i] = (traveller){.device = device, .start = i * 8 * MIB};
            assert_int_equal(pthread_create(&all[i].thread, NULL, travel, &all[i]), 0);
        }
        for (size_t i = 0; i < THREADS; i++)
            pthread_join(all[i].thread, NULL);
        for (size_t i = 0; i < THREADS; i++)
            assert_int_equal(all[i].arrivals, 11);
        cleat_engine_close(engine);
    }
}

TEST(transfers_keep_to_their_range_on_an_out_of_order_queue) {
    size_t whole = 8 * MIB;
    for (size_t r = 0; r < COUNT_OF(ROUTES); r++) {
        cleat_engine *engine;
        cleat_device *device = open_route(&ROUTES[r], &engine);
        cl_command_queue queue =
            CL->clCreateCommandQueue(device->context, device->id, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
        cl_mem buffer = CL->clCreateBuffer(device->context, CL_MEM_COPY_HOST_PTR, whole, input, NULL);
        cleat_accessor source = cleat_accessor_of(input + whole);
        cleat_accessor target = cleat_accessor_of(data);
        size_t bytes = 7 * MIB + 3;
        assert_ok(cleat_upload(&(cleat_transfer){device, queue, buffer, 101, bytes, &source, THREADS}));
        assert_ok(cleat_download(&(cleat_transfer){device, queue, buffer, 1, whole - 1, &target, THREADS}));
        assert_true(!memcmp(data, input + 1, 100) && !memcmp(data + 100, input + whole, bytes));
        assert_true(!memcmp(data + 100 + bytes, input + 101 + bytes, whole - 101 - bytes));
        CL->clReleaseMemObject(buffer);
        CL->clReleaseCommandQueue(queue);
        cleat_engine_close(engine);
    }
}

int main(void) {
    require_fake_gpu();
    input = malloc(MAX_BYTES);
    data = malloc(MAX_BYTES);
    fill_keys(input, MAX_BYTES / sizeof(uint64_t), CLEAT_U64, KEYS_RANDOM_BITS, 1);
    const struct CMUnitTest tests[] = {
        gpu_test(every_size_arrives_by_every_route),
        gpu_test(a_large_trip_takes_one_copy_and_the_staging_memory_once),
        gpu_test(a_small_trip_is_one_write_and_one_read),
        gpu_test(a_fault_at_any_call_leaves_the_result_or_the_input),
        gpu_test(a_late_shortage_of_memory_is_retried_without_the_idle_blocks),
        gpu_test(an_accessor_that_fails_is_reported),
        gpu_test(threads_share_one_device),
        gpu_test(transfers_keep_to_their_range_on_an_out_of_order_queue),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
