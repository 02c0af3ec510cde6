#include <pthread.h>
#include <string.h>

#include "runtime/driver.h"
#include "runtime/fake_gpu/fixture.h"

static const char SOURCE[] = "typedef int index;\n"
                             "kernel void add(global long *sums, index at, float3 step, local int *room, char sign) {\n"
                             "    room[0] = step.z;\n"
                             "    sums[at] += sign * room[0];\n"
                             "}\n"
                             "kernel __attribute__((reqd_work_group_size(2, 1, 1))) void pairs(global long *out) {\n"
                             "    out[get_global_id(0)] = get_local_size(0);\n"
                             "}\n";

enum { THREADS = 4, LAUNCHES = 200, ARGS = 5 };

static const float STEP[4] = {1, 2, 3};

static cleat_engine *engine;
static cleat_kernel *add;
static cl_mem sums;

static void good_args(cleat_arg args[ARGS], int at) {
    cleat_arg all[] = {cleat_arg_buffer(sums), cleat_arg_i32(at), cleat_arg_bytes(STEP, sizeof STEP),
                       cleat_arg_local(4), cleat_arg_i8((int8_t)-at)};
    memcpy(args, all, sizeof all);
}

static void *launch_many(void *at) {
    cleat_arg args[ARGS];
    good_args(args, (int)(intptr_t)at);
    for (int i = 0; i < LAUNCHES; i++)
        (void)cleat_launch(add, cleat_range_of(1), args, ARGS);
    return NULL;
}

static void expect_sums(const int64_t expected[THREADS]) {
    int64_t got[THREADS];
    assert_ok(cleat_buffer_read(engine, sums, 0, got, sizeof got));
    assert_memory_equal(got, expected, sizeof got);
}

TEST(threads_share_a_kernel_without_mixing_arguments) {
    pthread_t threads[THREADS];
    for (intptr_t i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, launch_many, (void *)i);
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    expect_sums((int64_t[]){0, -3 * LAUNCHES, -6 * LAUNCHES, -9 * LAUNCHES});
}

TEST(a_wrong_argument_is_named_and_nothing_runs) {
    cleat_engine *other;
    cl_mem foreign;
    open_gpu(&other);
    assert_ok(cleat_buffer_create(other, NULL, 8, &foreign));
    const struct {
        size_t index;
        cleat_arg arg;
        const char *words;
    } cases[] = {
        {0, cleat_arg_u64(1), "kernel add, argument 0 (long* sums): got u64"},
        {0, cleat_arg_bytes(STEP, 8), "got bytes"},
        {0, cleat_arg_buffer(NULL), "got NULL"},
        {0, cleat_arg_buffer(foreign), "another context"},
        {1, cleat_arg_buffer(sums), "argument 1 (index at): got a buffer"},
        {2, cleat_arg_f32(1), "argument 2 (float3 step): got f32"},
        {2, cleat_arg_bytes(STEP, 12), "got 12 bytes, and takes 16"},
        {3, cleat_arg_buffer(sums), "got a buffer"},
        {3, cleat_arg_local(0), "a size of 0"},
        {3, cleat_arg_local(SIZE_MAX), "bytes of local memory"},
        {4, cleat_arg_i32(1), "argument 4 (char sign): got i32"},
        {4, {.kind = CLEAT_ARG_NUMBER, .bytes = 99}, "no cleat_arg_ function"},
    };
    cleat_arg args[ARGS];
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        good_args(args, 1);
        args[cases[i].index] = cases[i].arg;
        assert_fails(cleat_launch(add, cleat_range_of(1), args, ARGS), CLEAT_ERROR_ARGUMENT, cases[i].words);
    }
    assert_fails(cleat_launch(add, cleat_range_of(1), args, 2), CLEAT_ERROR_ARGUMENT, "takes 5 arguments, and got 2");
    assert_int_equal(fake_gpu_calls(FAKE_KERNEL), 0);
    cleat_buffer_release(foreign);
    cleat_engine_close(other);
}

TEST(a_range_is_checked_and_gets_the_required_group) {
    cleat_kernel *pairs;
    assert_ok(cleat_kernel_build(engine, SOURCE, "pairs", NULL, &pairs));
    cleat_arg out = cleat_arg_buffer(sums);
    assert_fails(cleat_launch(pairs, cleat_range_of(3), &out, 1), CLEAT_ERROR_ARGUMENT, "groups of 2 do not divide");
    assert_fails(cleat_launch(pairs, (cleat_range){.axes = 4}, &out, 1), CLEAT_ERROR_ARGUMENT, "1 to 3 axes");
    assert_fails(cleat_launch(pairs, (cleat_range){2, {4, SIZE_MAX}, {0}}, &out, 1), CLEAT_ERROR_ARGUMENT,
                 "more items");
    assert_ok(cleat_launch(pairs, cleat_range_of(0), &out, 1));
    assert_int_equal(fake_gpu_calls(FAKE_KERNEL), 0);
    assert_ok(cleat_launch(pairs, cleat_range_of(THREADS), &out, 1));
    cleat_kernel_close(pairs);
    expect_sums((int64_t[]){2, 2, 2, 2});
}

TEST(a_missing_kernel_lists_those_there_are) {
    cleat_kernel *kernel;
    assert_fails(cleat_kernel_build(engine, SOURCE, "pair", NULL, &kernel), CLEAT_ERROR_ARGUMENT, "it has add;pairs");
    assert_null(kernel);
}

TEST(a_kernel_may_have_the_name_of_a_built_in_function) {
    cleat_kernel *kernel;
    assert_ok(cleat_kernel_build(engine, "kernel void normalize(int length) {}", "normalize", NULL, &kernel));
    cleat_arg wrong = cleat_arg_f32(1);
    assert_fails(cleat_launch(kernel, cleat_range_of(1), &wrong, 1), CLEAT_ERROR_ARGUMENT,
                 "kernel normalize, argument 0 (int length): got f32");
    cleat_kernel_close(kernel);
}

static int set_up(void **state) {
    reset_gpu(state);
    open_gpu(&engine);
    assert_ok(cleat_kernel_build(engine, SOURCE, "add", NULL, &add));
    assert_ok(cleat_buffer_create(engine, NULL, THREADS * sizeof(int64_t), &sums));
    return 0;
}

static int tear_down(void **state) {
    cleat_engine_close(engine);
    cleat_kernel_close(add);
    cleat_buffer_release(sums);
    return expect_no_references(state);
}

#define kernel_test(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    require_fake_gpu();
    const struct CMUnitTest tests[] = {
        kernel_test(threads_share_a_kernel_without_mixing_arguments),
        kernel_test(a_wrong_argument_is_named_and_nothing_runs),
        kernel_test(a_range_is_checked_and_gets_the_required_group),
        kernel_test(a_kernel_may_have_the_name_of_a_built_in_function),
        kernel_test(a_missing_kernel_lists_those_there_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
