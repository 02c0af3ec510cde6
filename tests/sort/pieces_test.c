/* Sorts that a GPU cannot hold at once. */
#include <stdlib.h>
#include <string.h>

#include "base/accessor.h"
#include "runtime/fake_gpu/fixture.h"
#include "sort/host/host_stable.h"
#include "sort/pieces/cut.h"
#include "support/sorting.h"

enum { COUNT = 100003, RUNS = 7 };

static float input[COUNT], keys[COUNT];

static cleat_engine *open_capped(size_t bytes) {
    cleat_engine *engine;
    assert_ok(cleat_engine_open("gpu", &engine));
    assert_ok(cleat_engine_set_limit(engine, CLEAT_LIMIT_DEVICE_BYTES, bytes));
    return engine;
}

/* Each cut must take from each run what a stable sort of all the runs takes next. */
static void check_cuts(cleat_type type, key_shape shape, bool descending, uint64_t seed) {
    enum { KEYS = 500 };
    uint64_t all[KEYS];
    uint32_t order[KEYS];
    cleat_run runs[RUNS];
    fill_keys(all, KEYS, type, shape, seed);
    for (size_t i = 0, start = 0; i < RUNS; start = runs[i++].end) {
        runs[i] = (cleat_run){.next = start, .end = i == RUNS - 1 ? KEYS : start + next_random(&seed) % (KEYS / RUNS)};
        assert_ok(cleat_sort(NULL, (char *)all + start * cleat_type_size(type), runs[i].end - start, type, descending));
    }
    assert_ok(cleat_host_argsort(all, order, sizeof *order, KEYS, type, descending, CLEAT_ISA_PORTABLE, 1));

    for (size_t taken = 0, wanted = 1; taken + wanted <= KEYS; taken += wanted, wanted = 1 + next_random(&seed) % 90) {
        cleat_cut_runs(all, type, descending, runs, RUNS, wanted);
        for (cleat_run *run = runs; run < runs + RUNS; run++) {
            for (size_t i = taken; i < taken + wanted; i++)
                run->next += order[i] == run->next && run->next < run->end;
            assert_int_equal(run->cut, run->next);
        }
    }
}

TEST(cuts_follow_the_stable_order_of_every_type) {
    for (cleat_type type = CLEAT_I8; type <= CLEAT_F64; type++)
        for (key_shape shape = 0; shape < KEY_SHAPES; shape++)
            for (int descending = 0; descending < 2; descending++)
                check_cuts(type, shape, descending, 100 * type + shape);
}

static void expect_pieces(cleat_engine *engine) {
    assert_sorts(engine, COUNT, CLEAT_F32, KEYS_RANDOM_BITS, 0, 1);
    assert_sorts(engine, COUNT, CLEAT_I32, KEYS_FEW_VALUES, CLEAT_DESCENDING, 2);
    assert_string_equal(cleat_last_engine(), FAKE_GPU_NAME);
    cleat_engine_close(engine);
}

TEST(keys_past_the_cap_are_sorted) {
    expect_pieces(open_capped(2 * sizeof keys));
    expect_pieces(open_capped(sizeof keys + 1));
    expect_pieces(open_capped(sizeof keys / 10));
}

TEST(keys_past_the_largest_allocation_are_sorted) {
    fake_gpu_pose.max_allocation_bytes = sizeof keys - 1;
    expect_pieces(open_capped(0));
}

TEST(keys_past_the_free_memory_are_sorted) {
    cleat_engine *engine = open_capped(0);
    fake_gpu_pose.memory_bytes = sizeof keys / 2;
    expect_pieces(engine);
}

TEST(a_device_that_shares_memory_sorts_in_pieces) {
    fake_gpu_pose.shares_host_memory = CL_TRUE;
    expect_pieces(open_capped(sizeof keys));
}

static cleat_status sort_input(cleat_engine *engine) {
    cleat_accessor alone = cleat_accessor_of(memcpy(keys, input, sizeof keys));
    alone.enter = NULL;
    alone.leave = NULL;
    return cleat_sort_accessor(engine, &alone, COUNT, CLEAT_F32, 0);
}

TEST(a_gpu_that_is_lost_at_any_piece_costs_no_key) {
    fill_keys(input, COUNT, CLEAT_F32, KEYS_BELL, 3);
    cleat_engine *engine = open_capped(sizeof keys * 3 / 2);
    unsigned nth = 1;
    for (;; nth++) {
        fake_gpu_fail(FAKE_READ, nth, FAKE_LOSE, CL_DEVICE_NOT_AVAILABLE);
        cleat_status status = sort_input(engine);
        if (!fake_gpu_heal())
            break;
        assert_int_equal(status, CLEAT_ERROR_DRIVER);
        assert_ok(cleat_sort(NULL, keys, COUNT, CLEAT_F32, 0));
        assert_null(sort_mismatch(input, keys, COUNT, CLEAT_F32, 0));
    }
    assert_true(nth > 4);
    assert_null(sort_mismatch(input, keys, COUNT, CLEAT_F32, 0));
    cleat_engine_close(engine);
}

TEST(pieces_shrink_when_memory_runs_out_part_way) {
    fill_keys(input, COUNT, CLEAT_F32, KEYS_ZIPF, 4);
    cleat_engine *engine = open_capped(sizeof keys * 3 / 2);
    for (unsigned nth = 1; nth <= 4; nth++) {
        fake_gpu_fail(FAKE_WRITE, nth, FAKE_REFUSE, CL_OUT_OF_HOST_MEMORY);
        assert_ok(sort_input(engine));
        assert_true(fake_gpu_heal());
        assert_null(sort_mismatch(input, keys, COUNT, CLEAT_F32, 0));
    }
    cleat_engine_close(engine);
}

/* A payload is its key's place in the input, and then as much of that key as there is room for. */
static void make_payload(char *to, size_t bytes, uint32_t place) {
    memcpy(to, &place, sizeof place);
    memcpy(to + sizeof place, &input[place], bytes - sizeof place);
}

static void expect_pairs(cleat_engine *engine, size_t bytes, const uint32_t *order) {
    static char payloads[COUNT * 8];
    memcpy(keys, input, sizeof keys);
    for (uint32_t i = 0; i < COUNT; i++)
        make_payload(payloads + i * bytes, bytes, i);
    /* Ever later failures, each of which leaves the next attempt its input. */
    for (unsigned nth = 3;; nth += 11) {
        fake_gpu_fail(FAKE_READ, nth, FAKE_LOSE, CL_DEVICE_NOT_AVAILABLE);
        cleat_status status = cleat_sort_by_key(engine, keys, payloads, COUNT, CLEAT_F32, bytes, CLEAT_DESCENDING);
        assert_int_equal(status, fake_gpu_heal() ? CLEAT_ERROR_DRIVER : CLEAT_OK);
        if (status == CLEAT_OK)
            break;
    }
    for (size_t i = 0; i < COUNT; i++) {
        char expected[8];
        make_payload(expected, bytes, order[i]);
        assert_memory_equal(&keys[i], &input[order[i]], sizeof *keys);
        assert_memory_equal(payloads + i * bytes, expected, bytes);
    }
}

TEST(stable_sorts_past_the_cap_stay_stable_through_failures) {
    static uint32_t order[COUNT], indices[COUNT];
    fill_keys(input, COUNT, CLEAT_F32, KEYS_EXTREMES, 7);
    assert_ok(cleat_host_argsort(input, order, sizeof *order, COUNT, CLEAT_F32, true, CLEAT_ISA_PORTABLE, 1));
    cleat_engine *engine = open_capped(2 * sizeof keys);
    assert_ok(cleat_argsort(engine, input, indices, COUNT, CLEAT_F32, CLEAT_U32, CLEAT_DESCENDING));
    assert_memory_equal(indices, order, sizeof order);
    expect_pairs(engine, 4, order);
    expect_pairs(engine, 7, order);
    cleat_engine_close(engine);
}

/* Empty and short segments, more of them than fit a piece, and two that are longer than one. */
static size_t make_offsets(int32_t *offsets) {
    uint64_t seed = 5;
    size_t segments = 0;
    for (offsets[0] = 3; offsets[segments] < COUNT - 1000; segments++) {
        uint64_t most = segments < 6000 ? 2 : segments < 12000 ? 4 : 900;
        bool is_long = segments == 7000 || segments == 7001;
        offsets[segments + 1] = offsets[segments] + (is_long ? 25000 : (int32_t)(next_random(&seed) % most));
    }
    return segments;
}

TEST(segments_past_the_cap_are_sorted_and_survive_a_failure) {
    static int32_t offsets[COUNT];
    size_t segments = make_offsets(offsets);
    fill_keys(input, COUNT, CLEAT_F32, KEYS_BELL, 6);
    memcpy(keys, input, sizeof keys);
    cleat_engine *engine = open_capped(sizeof keys / 3);
    fake_gpu_fail(FAKE_READ, 6, FAKE_LOSE, CL_DEVICE_NOT_AVAILABLE);
    assert_int_equal(cleat_sort_segments(engine, keys, COUNT, CLEAT_F32, offsets, segments, CLEAT_I32, 0),
                     CLEAT_ERROR_DRIVER);
    fake_gpu_heal();
    assert_ok(cleat_sort_segments(engine, keys, COUNT, CLEAT_F32, offsets, segments, CLEAT_I32, CLEAT_DESCENDING));
    for (const int32_t *at = offsets; at < offsets + segments; at++)
        assert_null(sort_mismatch(input + *at, keys + *at, (size_t)(at[1] - *at), CLEAT_F32, CLEAT_DESCENDING));
    assert_memory_equal(keys, input, offsets[0] * sizeof *keys);
    assert_memory_equal(keys + offsets[segments], input + offsets[segments],
                        (COUNT - offsets[segments]) * sizeof *keys);
    cleat_engine_close(engine);
}

int main(void) {
    require_fake_gpu();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cuts_follow_the_stable_order_of_every_type),
        gpu_test(keys_past_the_cap_are_sorted),
        gpu_test(keys_past_the_largest_allocation_are_sorted),
        gpu_test(keys_past_the_free_memory_are_sorted),
        gpu_test(a_device_that_shares_memory_sorts_in_pieces),
        gpu_test(a_gpu_that_is_lost_at_any_piece_costs_no_key),
        gpu_test(pieces_shrink_when_memory_runs_out_part_way),
        gpu_test(stable_sorts_past_the_cap_stay_stable_through_failures),
        gpu_test(segments_past_the_cap_are_sorted_and_survive_a_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
