/* Engines, buffers, and the caller's own programs. */
#include <cleat/program.h>

#include "base/accessor.h"
#include "operation.h"

static const char SOURCE[] = "#include <cleat/strings.h>\n"
                             "kernel void add(global int *to, global const cleat_strings *rows, int more) {\n"
                             "    to[get_global_id(0)] += (int)cleat_strings_count(rows) + more;\n"
                             "}\n";

OPERATION(constants) {
    bool are_there;
    RUN(are_there = cleat_version() && cleat_type_size(CLEAT_U8) && cleat_type_name(CLEAT_U8) && cleat_opencl() &&
                    cleat_opencl_error_name(CL_SUCCESS) && cleat_program_header("cleat/strings.h") &&
                    cleat_last_error() && cleat_last_driver_error() <= 0 && cleat_last_engine() &&
                    cleat_last_reason() && cleat_device_at(1) && !cleat_device_problem_at(SIZE_MAX));
    expect(are_there);
    return CLEAT_OK;
}

/* An engine that opens must have the device's own traits, whichever of them it could not read. */
static void close_checked(cleat_engine *opened, cleat_engine *usual) {
    cleat_device *device = NULL, *right;
    assert_ok(cleat_engine_device(usual, &right));
    if (opened)
        assert_ok(cleat_engine_device(opened, &device));
    const cleat_traits *got = device ? &device->traits : &right->traits, *own = &right->traits;
    expect(got->local_bytes == own->local_bytes && got->max_group_items == own->max_group_items &&
           got->has_doubles == own->has_doubles && got->shares_host_memory == own->shares_host_memory &&
           got->needs_cancelled_events == own->needs_cancelled_events && got->shortfall == own->shortfall);
    RUN(cleat_engine_close(opened));
}

OPERATION(open_engine) {
    cleat_status status;
    cleat_engine *opened;
    size_t limit;
    const char *name;
    if (TRY(cleat_engine_open("gpu", &opened)) && TRY(cleat_engine_set_limit(opened, CLEAT_LIMIT_PINNED_BYTES, 77)) &&
        TRY(cleat_engine_get_limit(opened, CLEAT_LIMIT_PINNED_BYTES, &limit))) {
        RUN(name = cleat_engine_name(opened));
        expect(limit == 77 && strcmp(name, FAKE_GPU_NAME) == 0);
    }
    close_checked(opened, engine);
    return status;
}

OPERATION(wake_auto_and_wrap_its_queue) {
    cleat_status status;
    cleat_engine *automatic, *wrapping = NULL;
    cl_command_queue queue;
    (void)(TRY(cleat_engine_open("auto", &automatic)) && TRY(cleat_engine_queue(automatic, &queue)) &&
           TRY(cleat_engine_wrap(queue, &wrapping)));
    close_checked(wrapping, engine);
    if (status == CLEAT_OK)
        close_checked(automatic, engine);
    else
        RUN(cleat_engine_close(automatic));
    return status;
}

OPERATION(close_a_used_engine) {
    cleat_engine *used;
    int32_t *keys = copy_of(in->keys, in->key_bytes);
    open_gpu(&used);
    cleat_status status = cleat_sort(used, keys, in->count, CLEAT_I32, 0);
    RUN(cleat_engine_close(used));
    free(keys);
    return status;
}

OPERATION(create_buffers) {
    cleat_status status;
    cl_mem full = NULL, blank = NULL;
    void *zeros = calloc(in->key_bytes, 1);
    if (TRY(cleat_buffer_create(engine, in->keys, in->key_bytes, &full)) &&
        TRY(cleat_buffer_create(engine, NULL, in->key_bytes, &blank)))
        expect(buffer_holds(engine, full, in->keys, in->key_bytes) &&
               buffer_holds(engine, blank, zeros, in->key_bytes));
    RUN((cleat_buffer_release(full), cleat_buffer_release(blank)));
    free(zeros);
    return status;
}

OPERATION(write_and_read) {
    cleat_status status;
    size_t bytes = in->key_bytes;
    cl_mem buffer = new_buffer(engine, in->order, bytes);
    void *back = calloc(bytes, 1);
    cleat_accessor from = cleat_accessor_of(in->sorted), to = cleat_accessor_of(back);
    if (TRY(cleat_buffer_write(engine, buffer, 0, in->keys, bytes)) &&
        TRY(cleat_buffer_read_accessor(engine, NULL, buffer, 0, &to, bytes, 0, NULL)))
        expect(memcmp(back, in->keys, bytes) == 0);
    if (status == CLEAT_OK && TRY(cleat_buffer_write_accessor(engine, NULL, buffer, 0, &from, bytes, 0, NULL)) &&
        TRY(cleat_buffer_read(engine, buffer, 0, back, bytes)))
        expect(memcmp(back, in->sorted, bytes) == 0);
    cleat_buffer_release(buffer);
    free(back);
    return status;
}

OPERATION(launch_on_a_table) {
    cleat_status status;
    int32_t numbers[] = {1, 2};
    cl_mem buffer = new_buffer(engine, numbers, sizeof numbers), rows = NULL;
    cleat_kernel *kernel = NULL;
    if (TRY(cleat_kernel_build(engine, SOURCE, "add", NULL, &kernel)) &&
        TRY(cleat_string_table_upload(engine, in->rows, &rows))) {
        const cleat_arg args[] = {cleat_arg_buffer(buffer), cleat_arg_buffer(rows), cleat_arg_i32(100)};
        if (TRY(cleat_launch(kernel, cleat_range_of(2), args, COUNT_OF(args))) &&
            TRY(cleat_buffer_read(engine, buffer, 0, numbers, sizeof numbers)))
            expect(numbers[0] == 101 + ROWS && numbers[1] == 102 + ROWS);
    }
    RUN(cleat_kernel_close(kernel));
    cleat_buffer_release(rows);
    cleat_buffer_release(buffer);
    return status;
}

/* The table of arguments goes into the cache, so a wrong one would outlast its fault, and show the second time. */
OPERATION(build_a_program) {
    cleat_status status;
    cleat_device *device;
    assert_ok(cleat_engine_device(engine, &device));
    cl_program program;
    char *arguments, *explained = NULL;
    for (int time = 0;
         time < 2 && TRY(cleat_program_build(device->context, 0, NULL, "kernel void k(global const int *in) {}", NULL,
                                             &program, &arguments));
         time++) {
        expect(strcmp(arguments, fake_gpu_pose.withholds_arguments ? "" : "k\tin\tint*\t4507\t4515\t1\n") == 0);
        CL->clReleaseProgram(program);
        free(arguments);
    }
    if (status == CLEAT_OK && TRY(cleat_program_explain("first\nsecond\n", "<source>:2:1: error: no", &explained)))
        expect(strstr(explained, "second"));
    free(explained);
    return status;
}

const operation RUNTIME_OPERATIONS[] = {
    ROW(constants, HOST_ONLY),
    ROW(open_engine, DEVICE_ONLY),
    ROW(wake_auto_and_wrap_its_queue, DEVICE_ONLY),
    ROW(close_a_used_engine, DEVICE_ONLY),
    ROW(create_buffers, DEVICE_ONLY),
    ROW(write_and_read, DEVICE_ONLY),
    ROW(launch_on_a_table, DEVICE_ONLY),
    ROW(build_a_program, DEVICE_ONLY),
    {0},
};
