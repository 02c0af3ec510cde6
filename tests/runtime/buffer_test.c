#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/accessor.h"
#include "runtime/driver.h"
#include "runtime/fake_gpu/fixture.h"

enum { LARGE_BYTES = (5 << 20) + 3 };

static unsigned char sent[LARGE_BYTES], received[LARGE_BYTES];

TEST(bytes_come_back_from_any_offset_staged_or_mapped) {
    static const size_t SIZES[] = {0, 1, 1000, MIB, LARGE_BYTES - 7};
    for (size_t i = 0; i < 2 * COUNT_OF(SIZES); i++) {
        size_t bytes = SIZES[i / 2];
        fake_gpu_pose.shares_host_memory = i % 2;
        cleat_engine *engine;
        open_gpu(&engine);
        cl_mem buffer;
        assert_ok(cleat_buffer_create(engine, NULL, bytes + 7, &buffer));
        assert_ok(cleat_buffer_write(engine, buffer, 5, sent, bytes));
        assert_ok(cleat_buffer_read(engine, buffer, 0, received, bytes + 7));
        assert_memory_equal(received, "\0\0\0\0", 5);
        assert_true(memcmp(received + 5, sent, bytes) == 0);
        assert_memory_equal(received + 5 + bytes, "\0", 2);
        cleat_engine_close(engine);
        cleat_buffer_release(buffer);
    }
}

/* Slots are joined only for 7 threads or more. */
TEST(threads_that_share_long_chunks_move_every_byte) {
    static const size_t THREADS[] = {7, 16};
    enum { BYTES = (37 << 20) + 5 };
    uint32_t *there = malloc(BYTES + 3), *back = malloc(BYTES);
    for (size_t i = 0; i < COUNT_OF(THREADS); i++) {
        for (uint32_t word = 0; word <= BYTES / 4; word++)
            there[word] = (word + (uint32_t)i) * 0x9E3779B1U;
        cleat_engine *engine;
        open_gpu(&engine);
        assert_ok(cleat_engine_set_limit(engine, CLEAT_LIMIT_THREADS, THREADS[i]));
        cl_mem buffer;
        assert_ok(cleat_buffer_create(engine, there, BYTES, &buffer));
        fake_gpu_fail(FAKE_READ, 3, FAKE_QUIETLY, CL_OUT_OF_RESOURCES);
        assert_fails(cleat_buffer_read(engine, buffer, 0, back, BYTES), CLEAT_ERROR_DRIVER, "CL_OUT_OF_RESOURCES");
        fake_gpu_heal();
        assert_ok(cleat_buffer_read(engine, buffer, 0, back, BYTES));
        assert_true(memcmp(back, there, BYTES) == 0);
        cleat_buffer_release(buffer);
        cleat_engine_close(engine);
    }
    free(back);
    free(there);
}

TEST(a_table_whose_index_takes_many_pieces_arrives_whole) {
    enum { COUNT = 400000 };
    static int32_t offsets[COUNT + 1];
    static uint64_t index[COUNT + 2];
    for (int32_t i = 0; i <= COUNT; i++)
        offsets[i] = 9 + 3 * i;
    cleat_engine *engine;
    open_gpu(&engine);
    cleat_string_table *table;
    cl_mem buffer;
    assert_ok(cleat_string_table_wrap(&(cleat_string_column){sent, sizeof sent, offsets, CLEAT_I32, COUNT}, &table));
    assert_ok(cleat_string_table_upload(engine, table, &buffer));
    assert_ok(cleat_buffer_read(engine, buffer, 0, index, sizeof index));
    assert_ok(cleat_buffer_read(engine, buffer, sizeof index, received, 3 * COUNT));
    assert_int_equal(index[0], COUNT);
    for (size_t i = 0; i <= COUNT; i++)
        assert_int_equal(index[i + 1], sizeof index + 3 * i);
    assert_true(memcmp(received, sent + 9, 3 * COUNT) == 0);
    cleat_buffer_release(buffer);
    cleat_string_table_close(table);
    cleat_engine_close(engine);
}

TEST(misuse_and_failures_are_named) {
    cleat_engine *engine, *other;
    open_gpu(&engine);
    cl_command_queue foreign = open_gpu(&other)->queue;
    cleat_accessor memory = cleat_accessor_of(sent);
    cl_mem buffer, none;
    assert_ok(cleat_buffer_create(engine, sent, 10, &buffer));
    assert_fails(cleat_buffer_read(engine, buffer, 5, received, 6), CLEAT_ERROR_ARGUMENT, "holds 10");
    assert_fails(cleat_buffer_write(engine, buffer, SIZE_MAX, sent, 2), CLEAT_ERROR_ARGUMENT, "holds 10");
    assert_fails(cleat_buffer_write(engine, buffer, 0, NULL, 2), CLEAT_ERROR_ARGUMENT, "NULL");
    assert_fails(cleat_buffer_write(engine, NULL, 0, sent, 2), CLEAT_ERROR_ARGUMENT, "the buffer is NULL");
    assert_fails(cleat_buffer_write(other, buffer, 0, sent, 2), CLEAT_ERROR_ARGUMENT, "another context");
    assert_fails(cleat_buffer_write_accessor(engine, foreign, buffer, 0, &memory, 2, 0, NULL), CLEAT_ERROR_ARGUMENT,
                 "the queue belongs to another context");
    assert_fails(cleat_buffer_create(engine, NULL, SIZE_MAX, &none), CLEAT_ERROR_MEMORY, "more than " FAKE_GPU_NAME);
    fake_gpu_fail(FAKE_WRITE, 1, FAKE_QUIETLY, CL_OUT_OF_RESOURCES);
    assert_fails(cleat_buffer_create(engine, sent, 10, &none), CLEAT_ERROR_DRIVER, "CL_OUT_OF_RESOURCES");
    assert_null(none);
    fake_gpu_heal();
    cleat_buffer_release(buffer);
    cleat_engine_close(other);
    cleat_engine_close(engine);
}

static void *complete_later(void *event) {
    usleep(30000);
    CL->clSetUserEventStatus(event, CL_COMPLETE);
    return NULL;
}

/* The memory that is sent is first filled by a read that an event holds back. */
static void send_what_a_read_is_filling(cleat_engine *engine, cleat_device *device, bool is_in_order) {
    cl_command_queue queue = CL->clCreateCommandQueue(device->context, device->id,
                                                      is_in_order ? 0 : CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    cl_mem first, second;
    assert_ok(cleat_buffer_create(engine, sent, LARGE_BYTES, &first));
    assert_ok(cleat_buffer_create(engine, NULL, LARGE_BYTES, &second));
    cl_event gate = new_user_event(device), filled;
    memset(received, 0, LARGE_BYTES);
    CL->clEnqueueReadBuffer(queue, first, CL_FALSE, 0, LARGE_BYTES, received, 1, &gate, &filled);
    pthread_t opener;
    pthread_create(&opener, NULL, complete_later, gate);
    cleat_accessor memory = cleat_accessor_of(received);
    assert_ok(cleat_buffer_write_accessor(engine, queue, second, 0, &memory, LARGE_BYTES, !is_in_order, &filled));
    pthread_join(opener, NULL);

    memset(received, 0, LARGE_BYTES);
    assert_ok(cleat_buffer_read_accessor(engine, queue, second, 0, &memory, LARGE_BYTES, 0, NULL));
    assert_true(memcmp(received, sent, LARGE_BYTES) == 0);
    CL->clReleaseEvent(filled);
    CL->clReleaseEvent(gate);
    cleat_buffer_release(second);
    cleat_buffer_release(first);
    CL->clReleaseCommandQueue(queue);
}

TEST(an_accessor_is_read_only_after_earlier_commands_and_the_wait_list) {
    cleat_engine *engine;
    cleat_device *device = open_gpu(&engine);
    send_what_a_read_is_filling(engine, device, true);
    send_what_a_read_is_filling(engine, device, false);
    cleat_engine_close(engine);
}

TEST(memory_is_sent_only_after_all_that_is_on_the_engines_queue) {
    cleat_engine *engine;
    cleat_device *device = open_gpu(&engine);
    cl_mem first, second;
    assert_ok(cleat_buffer_create(engine, sent, LARGE_BYTES, &first));
    assert_ok(cleat_buffer_create(engine, NULL, LARGE_BYTES, &second));
    static const size_t SIZES[] = {1000, LARGE_BYTES};
    for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
        cl_event gate = new_user_event(device);
        memset(received, 0, SIZES[i]);
        CL->clEnqueueReadBuffer(device->queue, first, CL_FALSE, 0, SIZES[i], received, 1, &gate, NULL);
        pthread_t opener;
        pthread_create(&opener, NULL, complete_later, gate);
        assert_ok(cleat_buffer_write(engine, second, 0, received, SIZES[i]));
        pthread_join(opener, NULL);
        assert_ok(cleat_buffer_read(engine, second, 0, received, SIZES[i]));
        assert_true(memcmp(received, sent, SIZES[i]) == 0);
        CL->clReleaseEvent(gate);
    }
    cleat_buffer_release(second);
    cleat_buffer_release(first);
    cleat_engine_close(engine);
}

TEST(a_failed_event_stops_the_copy) {
    cleat_engine *engine;
    cl_event failed = new_user_event(open_gpu(&engine));
    CL->clSetUserEventStatus(failed, -1);
    cl_mem buffer;
    assert_ok(cleat_buffer_create(engine, "new", 4, &buffer));
    char text[] = "old";
    cleat_accessor memory = cleat_accessor_of(text);
    assert_fails(cleat_buffer_read_accessor(engine, NULL, buffer, 0, &memory, 4, 1, &failed), CLEAT_ERROR_DRIVER,
                 "EVENTS_IN_WAIT_LIST");
    assert_string_equal(text, "old");
    CL->clReleaseEvent(failed);
    cleat_buffer_release(buffer);
    cleat_engine_close(engine);
}

TEST(a_buffer_that_shuts_the_host_out_is_refused_by_name) {
    cleat_engine *engine;
    cl_context context = open_gpu(&engine)->context;
    cleat_accessor host = cleat_accessor_of(received);
    cl_mem readable = CL->clCreateBuffer(context, CL_MEM_HOST_READ_ONLY, 8, NULL, NULL);
    cl_mem closed = CL->clCreateBuffer(context, CL_MEM_HOST_NO_ACCESS, 8, NULL, NULL);
    cleat_status refused = CLEAT_ERROR_ARGUMENT;
    assert_ok(cleat_buffer_read(engine, readable, 0, received, 8));
    assert_fails(cleat_buffer_write(engine, readable, 0, sent, 8), refused, "may not write");
    assert_fails(cleat_buffer_write_accessor(engine, NULL, readable, 0, &host, 8, 0, NULL), refused, "may not write");
    assert_fails(cleat_buffer_read(engine, closed, 0, received, 8), refused, "may not read");
    assert_fails(cleat_buffer_read_accessor(engine, NULL, closed, 0, &host, 8, 0, NULL), refused, "may not read");
    cleat_buffer_release(closed);
    cleat_buffer_release(readable);
    cleat_engine_close(engine);
}

TEST(a_device_that_falls_short_does_what_it_can_and_names_the_rest) {
    cleat_engine *engine;
    cleat_traits *traits = &open_gpu(&engine)->traits;
    cl_mem buffer, second;
    cl_command_queue queue;
    traits->shortfall = "has no compiler";
    assert_ok(cleat_buffer_create(engine, sent, 8, &buffer));
    assert_fails(cleat_sort_buffer(engine, buffer, 0, 2, CLEAT_I32, 0, 0, NULL, NULL), CLEAT_ERROR_UNSUPPORTED,
                 FAKE_GPU_NAME " has no compiler");
    traits->predates_1_2 = true;
    assert_fails(cleat_buffer_create(engine, NULL, 8, &second), CLEAT_ERROR_UNSUPPORTED, "lacks OpenCL 1.2");
    assert_ok(cleat_engine_queue(engine, &queue));
    cleat_buffer_release(buffer);
    cleat_engine_close(engine);
}

int main(void) {
    require_fake_gpu();
    for (size_t i = 0; i < LARGE_BYTES; i++)
        sent[i] = (unsigned char)(i * 2654435761u >> 24);
    const struct CMUnitTest tests[] = {
        gpu_test(bytes_come_back_from_any_offset_staged_or_mapped),
        gpu_test(threads_that_share_long_chunks_move_every_byte),
        gpu_test(a_table_whose_index_takes_many_pieces_arrives_whole),
        gpu_test(misuse_and_failures_are_named),
        gpu_test(an_accessor_is_read_only_after_earlier_commands_and_the_wait_list),
        gpu_test(memory_is_sent_only_after_all_that_is_on_the_engines_queue),
        gpu_test(a_failed_event_stops_the_copy),
        gpu_test(a_buffer_that_shuts_the_host_out_is_refused_by_name),
        gpu_test(a_device_that_falls_short_does_what_it_can_and_names_the_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
