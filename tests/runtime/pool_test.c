#include <unistd.h>

#include "base/clock.h"
#include "runtime/driver.h"
#include "runtime/fake_gpu/fixture.h"
#include "runtime/pool.h"

static cleat_engine *engine;

static cleat_block *take(cleat_pool *pool, size_t bytes, cl_command_queue queue) {
    cleat_block *block;
    assert_ok(cleat_pool_take(pool, bytes, queue, &block));
    assert_true(block->bytes >= bytes);
    return block;
}

static void use_once(cleat_pool *pool, size_t bytes) {
    cleat_pool_give(pool, take(pool, bytes, NULL), NULL);
}

static void end(cl_event gate) {
    CL->clSetUserEventStatus(gate, CL_COMPLETE);
    CL->clReleaseEvent(gate);
}

TEST(a_repeated_job_allocates_only_once) {
    cleat_device *device = open_gpu(&engine);
    for (size_t round = 0; round < 5; round++) {
        cleat_block *keys = take(device->memory, 100 * MIB - round, NULL);
        cleat_block *scratch = take(device->memory, 100 * MIB - round, NULL);
        use_once(device->memory, 5000);
        use_once(device->pinned, 100 * MIB + 1 + round);
        cleat_pool_give(device->memory, keys, NULL);
        cleat_pool_give(device->memory, scratch, NULL);
    }
    assert_int_equal(fake_gpu_calls(FAKE_ALLOCATE), 4);
    cleat_engine_close(engine);
}

TEST(a_tiny_request_does_not_get_a_huge_block) {
    cleat_device *device = open_gpu(&engine);
    use_once(device->memory, 10 * MIB);
    cleat_block *tiny = take(device->memory, 0, NULL);
    assert_true(tiny->bytes <= 64 * KIB);
    cleat_pool_give(device->memory, tiny, NULL);
    cleat_engine_close(engine);
}

TEST(growing_jobs_leave_no_trail_of_large_blocks) {
    cleat_device *device = open_gpu(&engine);
    for (size_t bytes = 64 * MIB; bytes <= 256 * MIB; bytes *= 2)
        use_once(device->memory, bytes);
    assert_int_equal(cleat_pool_held_bytes(device->memory), 256 * MIB);
    cleat_engine_close(engine);
}

TEST(a_pending_block_goes_only_to_its_own_in_order_queue) {
    cleat_device *device = open_gpu(&engine);
    cl_command_queue unordered =
        CL->clCreateCommandQueue(device->context, device->id, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    cl_event gate = new_user_event(device);
    cleat_block *first = take(device->memory, MIB, device->queue);
    cleat_pool_give(device->memory, first, gate);
    assert_ptr_equal(take(device->memory, MIB, device->queue), first);
    cleat_pool_give(device->memory, first, NULL); /* the first use is still pending */

    cleat_block *second = take(device->memory, MIB, unordered);
    assert_ptr_not_equal(second, first);
    cleat_pool_give(device->memory, second, gate);
    cleat_block *third = take(device->memory, MIB, unordered);
    assert_true(third != first && third != second);

    end(gate);
    use_once(device->memory, MIB);
    assert_int_equal(fake_gpu_calls(FAKE_ALLOCATE), 3);
    cleat_pool_give(device->memory, third, NULL);
    CL->clReleaseCommandQueue(unordered);
    cleat_engine_close(engine);
}

TEST(a_block_whose_work_failed_is_not_lent_again) {
    cleat_device *device = open_gpu(&engine);
    cleat_block *block = take(device->memory, MIB, device->queue);
    cl_event failed;
    fake_gpu_fail(FAKE_OTHER_COMMAND, 1, FAKE_QUIETLY, CL_OUT_OF_RESOURCES);
    CL->clEnqueueMarkerWithWaitList(device->queue, 0, NULL, &failed);
    CL->clFinish(device->queue);
    cleat_pool_give(device->memory, block, failed);
    CL->clReleaseEvent(failed);
    use_once(device->memory, MIB);
    assert_int_equal(fake_gpu_calls(FAKE_ALLOCATE), 2);
    assert_int_equal(cleat_pool_held_bytes(device->memory), MIB);
    cleat_engine_close(engine);
}

TEST(the_limit_frees_idle_blocks_before_it_refuses) {
    cleat_device *device = open_gpu(&engine);
    assert_ok(cleat_engine_set_limit(engine, CLEAT_LIMIT_DEVICE_BYTES, 10 * MIB + 1));
    use_once(device->memory, 4 * MIB);
    cleat_block *all = take(device->memory, 10 * MIB + 1, NULL);
    cleat_block *refused;
    assert_fails(cleat_pool_take(device->memory, 7, NULL, &refused), CLEAT_ERROR_MEMORY,
                 "7 more bytes of device memory, beside 10485761 held, would pass the limit of 10485761");
    assert_null(refused);

    assert_ok(cleat_engine_set_limit(engine, CLEAT_LIMIT_DEVICE_BYTES, MIB));
    cleat_pool_give(device->memory, all, NULL);
    assert_int_equal(cleat_pool_held_bytes(device->memory), 0);
    cleat_engine_close(engine);
}

TEST(a_limit_below_what_is_lent_frees_every_idle_block) {
    cleat_device *device = open_gpu(&engine);
    cleat_block *lent = take(device->memory, 2 * MIB, NULL);
    use_once(device->memory, 4 * MIB);
    assert_ok(cleat_engine_set_limit(engine, CLEAT_LIMIT_DEVICE_BYTES, MIB));
    assert_int_equal(cleat_pool_held_bytes(device->memory), lent->bytes);
    cleat_pool_give(device->memory, lent, NULL);
    cleat_engine_close(engine);
}

TEST(a_hopeless_request_frees_nothing) {
    fake_gpu_pose.max_allocation_bytes = 16 * MIB;
    cleat_device *device = open_gpu(&engine);
    assert_ok(cleat_engine_set_limit(engine, CLEAT_LIMIT_PINNED_BYTES, 8 * MIB));
    use_once(device->pinned, MIB);
    cleat_block *block;
    assert_fails(cleat_pool_take(device->pinned, 9 * MIB, NULL, &block), CLEAT_ERROR_MEMORY,
                 "CLEAT_LIMIT_PINNED_BYTES");
    assert_fails(cleat_pool_take(device->pinned, SIZE_MAX, NULL, &block), CLEAT_ERROR_MEMORY,
                 "the largest allocation on Fake GPU, 16777216");
    assert_int_equal(cleat_pool_held_bytes(device->pinned), MIB);
    cleat_engine_close(engine);
}

TEST(a_full_device_gets_its_idle_blocks_back) {
    fake_gpu_pose.memory_bytes = 10 * MIB;
    cleat_device *device = open_gpu(&engine);
    use_once(device->memory, 4 * MIB);
    cleat_block *large = take(device->memory, 8 * MIB, NULL);
    cleat_block *refused;
    assert_fails(cleat_pool_take(device->memory, 4 * MIB, NULL, &refused), CLEAT_ERROR_MEMORY,
                 "4194304 bytes of device memory on Fake GPU");
    assert_int_equal(cleat_last_driver_error(), CL_MEM_OBJECT_ALLOCATION_FAILURE);
    assert_int_equal(cleat_pool_held_bytes(device->memory), 8 * MIB);
    cleat_pool_give(device->memory, large, NULL);
    cleat_engine_close(engine);
}

TEST(only_old_idle_blocks_are_shrunk_away) {
    cleat_device *device = open_gpu(&engine);
    cleat_pool *pool = device->memory;
    cl_event gate = new_user_event(device);
    cleat_pool_give(pool, take(pool, 128 * MIB, device->queue), gate);
    use_once(pool, 96 * MIB);
    uint64_t later_ns = cleat_now_ns() + CLEAT_POOL_IDLE_NS;
    use_once(pool, MIB);

    assert_true(cleat_pool_shrink(pool, cleat_now_ns()));
    assert_int_equal(cleat_pool_held_bytes(pool), 225 * MIB);
    assert_true(cleat_pool_shrink(pool, later_ns));
    assert_int_equal(cleat_pool_held_bytes(pool), 129 * MIB);
    end(gate);
    assert_false(cleat_pool_shrink(pool, later_ns + CLEAT_POOL_IDLE_NS));
    assert_int_equal(cleat_pool_held_bytes(pool), MIB);
    cleat_engine_close(engine);
}

TEST(idle_pools_shrink_by_themselves) {
    cleat_device *device = open_gpu(&engine);
    uint64_t start_ns = cleat_now_ns();
    use_once(device->memory, CLEAT_POOL_KEPT_BYTES + 1);
    use_once(device->pinned, CLEAT_POOL_KEPT_BYTES + 1);
    while (cleat_pool_held_bytes(device->memory) + cleat_pool_held_bytes(device->pinned) > 0) {
        assert_true(cleat_now_ns() - start_ns < 10 * CLEAT_POOL_IDLE_NS);
        usleep(50000);
    }
    assert_true(cleat_now_ns() - start_ns >= CLEAT_POOL_IDLE_NS);
    cleat_engine_close(engine);
}

int main(void) {
    require_fake_gpu();
    const struct CMUnitTest tests[] = {
        gpu_test(a_repeated_job_allocates_only_once),
        gpu_test(a_tiny_request_does_not_get_a_huge_block),
        gpu_test(growing_jobs_leave_no_trail_of_large_blocks),
        gpu_test(a_pending_block_goes_only_to_its_own_in_order_queue),
        gpu_test(a_block_whose_work_failed_is_not_lent_again),
        gpu_test(the_limit_frees_idle_blocks_before_it_refuses),
        gpu_test(a_limit_below_what_is_lent_frees_every_idle_block),
        gpu_test(a_hopeless_request_frees_nothing),
        gpu_test(a_full_device_gets_its_idle_blocks_back),
        gpu_test(only_old_idle_blocks_are_shrunk_away),
        gpu_test(idle_pools_shrink_by_themselves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
