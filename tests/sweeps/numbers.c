/* Sorts, scans and bulk operations. */
#include "base/accessor.h"
#include "operation.h"
#include "support/keys.h"

static uint32_t *new_positions(const inputs *in) {
    uint32_t *positions = malloc(in->key_bytes);
    for (size_t i = 0; i < in->count; i++)
        positions[i] = (uint32_t)i;
    return positions;
}

static bool same(const inputs *in, const void *a, const void *b) {
    return memcmp(a, b, in->key_bytes) == 0;
}

/* After a failure each segment has its own keys, in some order. Frees them. */
static cleat_status check_keys(const inputs *in, cleat_status status, int32_t *keys, bool in_segments) {
    const int32_t *sorted = in_segments ? in->sorted_in_segments : in->sorted;
    const uint32_t *offsets = in_segments ? in->offsets : (uint32_t[]){0, (uint32_t)in->count};
    if (status == CLEAT_OK)
        expect(same(in, keys, sorted));
    else if (!same(in, keys, in->keys))
        for (const uint32_t *at = offsets; *at < in->count; at++)
            expect(!sort_mismatch(keys + at[0], sorted + at[0], at[1] - at[0], CLEAT_I32, 0));
    free(keys);
    return status;
}

/* After a failure every key has its payload, and equal keys are in their order. Frees both. */
static cleat_status check_pairs(const inputs *in, cleat_status status, int32_t *keys, uint32_t *payloads) {
    bool is_untouched = status != CLEAT_OK && same(in, keys, in->keys);
    size_t *order = status == CLEAT_OK || is_untouched ? NULL : stable_order(keys, in->count, CLEAT_I32, 0);
    size_t wrong = 0;
    for (size_t i = 0; i < in->count; i++) {
        size_t at = order ? order[i] : i;
        wrong += is_untouched ? payloads[i] != i : keys[at] != in->sorted[i] || payloads[at] != in->order[i];
    }
    expect(wrong == 0);
    free(order);
    free(keys);
    free(payloads);
    return status;
}

/* Releases the buffer. */
static cleat_status check_buffer(cleat_engine *engine, cleat_status status, cl_mem buffer, const void *right,
                                 size_t bytes) {
    expect(status != CLEAT_OK || buffer_holds(engine, buffer, right, bytes));
    cleat_buffer_release(buffer);
    return status;
}

OPERATION(sort) {
    cleat_status status;
    int32_t *keys = copy_of(in->keys, in->key_bytes);
    (void)TRY(cleat_sort(engine, keys, in->count, CLEAT_I32, 0));
    return check_keys(in, status, keys, false);
}

OPERATION(sort_accessor) {
    cleat_status status;
    int32_t *keys = copy_of(in->keys, in->key_bytes);
    cleat_accessor accessor = cleat_accessor_of(keys);
    (void)TRY(cleat_sort_accessor(engine, &accessor, in->count, CLEAT_I32, 0));
    return check_keys(in, status, keys, false);
}

OPERATION(sort_buffer) {
    cleat_status status;
    cl_event done;
    cl_mem keys = new_buffer(engine, in->keys, in->key_bytes);
    (void)TRY(cleat_sort_buffer(engine, keys, 0, in->count, CLEAT_I32, 0, 0, NULL, &done));
    return check_buffer(engine, await(status, &done), keys, in->sorted, in->key_bytes);
}

OPERATION(sort_by_key) {
    cleat_status status;
    int32_t *keys = copy_of(in->keys, in->key_bytes);
    uint32_t *payloads = new_positions(in);
    (void)TRY(cleat_sort_by_key(engine, keys, payloads, in->count, CLEAT_I32, sizeof *payloads, 0));
    return check_pairs(in, status, keys, payloads);
}

OPERATION(sort_by_key_accessor) {
    cleat_status status;
    int32_t *keys = copy_of(in->keys, in->key_bytes);
    uint32_t *payloads = new_positions(in);
    cleat_accessor of_keys = cleat_accessor_of(keys), of_payloads = cleat_accessor_of(payloads);
    (void)TRY(cleat_sort_by_key_accessor(engine, &of_keys, &of_payloads, in->count, CLEAT_I32, sizeof *payloads, 0));
    return check_pairs(in, status, keys, payloads);
}

/* These are gathered after their indices have been sorted. */
OPERATION(sort_by_key_with_wide_payloads) {
    cleat_status status;
    int32_t *keys = copy_of(in->keys, in->key_bytes);
    uint32_t *payloads = new_positions(in);
    uint32_t(*wide)[3] = malloc(in->count * sizeof *wide);
    for (size_t i = 0; i < in->count; i++)
        wide[i][0] = wide[i][1] = wide[i][2] = payloads[i];
    (void)TRY(cleat_sort_by_key(engine, keys, wide, in->count, CLEAT_I32, sizeof *wide, 0));
    for (size_t i = 0; i < in->count; i++)
        payloads[i] = wide[i][0] == wide[i][1] && wide[i][1] == wide[i][2] ? wide[i][0] : UINT32_MAX;
    free(wide);
    return check_pairs(in, status, keys, payloads);
}

OPERATION(sort_by_key_buffer) {
    cleat_status status;
    cl_event done;
    uint32_t *positions = new_positions(in);
    cl_mem keys = new_buffer(engine, in->keys, in->key_bytes), payloads = new_buffer(engine, positions, in->key_bytes);
    free(positions);
    (void)TRY(cleat_sort_by_key_buffer(engine, keys, 0, payloads, 0, in->count, CLEAT_I32, 4, 0, 0, NULL, &done));
    status = check_buffer(engine, await(status, &done), keys, in->sorted, in->key_bytes);
    return check_buffer(engine, status, payloads, in->order, in->key_bytes);
}

OPERATION(argsort) {
    cleat_status status;
    uint32_t *indices = new_positions(in);
    if (TRY(cleat_argsort(engine, in->keys, indices, in->count, CLEAT_I32, CLEAT_U32, 0)))
        expect(same(in, indices, in->order));
    free(indices);
    return status;
}

OPERATION(argsort_accessor) {
    cleat_status status;
    uint64_t *indices = calloc(in->count, sizeof *indices);
    cleat_accessor of_keys = cleat_accessor_of(in->keys), of_indices = cleat_accessor_of(indices);
    size_t wrong = 0;
    if (TRY(cleat_argsort_accessor(engine, &of_keys, &of_indices, in->count, CLEAT_I32, CLEAT_U64, 0)))
        for (size_t i = 0; i < in->count; i++)
            wrong += indices[i] != in->order[i];
    expect(wrong == 0);
    free(indices);
    return status;
}

OPERATION(argsort_buffer) {
    cleat_status status;
    cl_event done;
    cl_mem keys = new_buffer(engine, in->keys, in->key_bytes), indices = new_buffer(engine, in->keys, in->key_bytes);
    (void)TRY(cleat_argsort_buffer(engine, keys, 0, indices, 0, in->count, CLEAT_I32, CLEAT_U32, 0, 0, NULL, &done));
    status = check_buffer(engine, await(status, &done), keys, in->keys, in->key_bytes);
    return check_buffer(engine, status, indices, in->order, in->key_bytes);
}

OPERATION(sort_segments) {
    cleat_status status;
    int32_t *keys = copy_of(in->keys, in->key_bytes);
    (void)TRY(cleat_sort_segments(engine, keys, in->count, CLEAT_I32, in->offsets, SEGMENTS, CLEAT_U32, 0));
    return check_keys(in, status, keys, true);
}

OPERATION(sort_segments_accessor) {
    cleat_status status;
    int32_t *keys = copy_of(in->keys, in->key_bytes);
    cleat_accessor of_keys = cleat_accessor_of(keys), offsets = cleat_accessor_of((void *)in->offsets);
    (void)TRY(cleat_sort_segments_accessor(engine, &of_keys, in->count, CLEAT_I32, &offsets, SEGMENTS, CLEAT_U32, 0));
    return check_keys(in, status, keys, true);
}

OPERATION(sort_segments_buffer) {
    cleat_status status;
    cl_event done;
    cl_mem keys = new_buffer(engine, in->keys, in->key_bytes);
    cl_mem offsets = new_buffer(engine, in->offsets, sizeof in->offsets);
    cl_mem verdict = new_buffer(engine, &(uint64_t){99}, sizeof(uint64_t));
    (void)TRY(cleat_sort_segments_buffer(engine, keys, 0, in->count, CLEAT_I32, offsets, 0, SEGMENTS, CLEAT_U32, 0,
                                         verdict, 0, NULL, &done));
    cleat_buffer_release(offsets);
    status = check_buffer(engine, await(status, &done), verdict, &(uint64_t){0}, sizeof(uint64_t));
    return check_buffer(engine, status, keys, in->sorted_in_segments, in->key_bytes);
}

OPERATION(scan_and_reduce) {
    cleat_status status;
    int32_t *sums = copy_of(in->keys, in->key_bytes);
    int64_t sum = 0;
    if (TRY(cleat_scan(sums, sums, in->count, CLEAT_I32, CLEAT_SUM, 0)) &&
        TRY(cleat_reduce(&sum, in->keys, in->count, CLEAT_I32, CLEAT_SUM)))
        expect(same(in, sums, in->running_sums) && sum == in->sum);
    else
        expect(same(in, sums, in->running_sums) || same(in, sums, in->keys));
    free(sums);
    return status;
}

OPERATION(scan_buffer) {
    cleat_status status;
    cl_event done;
    cl_mem data = new_buffer(engine, in->keys, in->key_bytes);
    (void)TRY(cleat_scan_buffer(engine, data, 0, data, 0, in->count, CLEAT_I32, CLEAT_SUM, 0, 0, NULL, &done));
    return check_buffer(engine, await(status, &done), data, in->running_sums, in->key_bytes);
}

OPERATION(reduce_buffer) {
    cleat_status status;
    cl_event done;
    cl_mem data = new_buffer(engine, in->keys, in->key_bytes);
    (void)TRY(cleat_reduce_buffer(engine, data, 0, data, 0, in->count, CLEAT_I32, CLEAT_SUM, 0, NULL, &done));
    return check_buffer(engine, await(status, &done), data, &in->sum, sizeof in->sum);
}

/* Each key k becomes (1 * k + k) * 2 + 2 * k - k, and then moves down by one place. */
OPERATION(bulk_arithmetic) {
    cleat_status status;
    const uint32_t one = 1, two = 2, *keys = (const uint32_t *)in->keys;
    uint32_t *out = malloc(in->key_bytes);
    size_t count = in->count, wrong = 0;
    if (TRY(cleat_array_fill(out, &one, count, CLEAT_U32)) && TRY(cleat_array_multiply(out, keys, count, CLEAT_U32)) &&
        TRY(cleat_array_add(out, keys, count, CLEAT_U32)) && TRY(cleat_array_scale(out, &two, count, CLEAT_U32)) &&
        TRY(cleat_array_multiply_add(out, keys, &two, count, CLEAT_U32)) &&
        TRY(cleat_array_subtract(out, keys, count, CLEAT_U32)) &&
        TRY(cleat_array_copy(out, out + 1, count - 1, CLEAT_U32)))
        for (size_t i = 0; i + 1 < count; i++)
            wrong += out[i] != 5 * keys[i + 1];
    expect(wrong == 0);
    free(out);
    return status;
}

OPERATION(bulk_reductions) {
    cleat_status status;
    uint64_t squares = 0, dot;
    for (size_t i = 0; i < in->count; i++)
        squares += (uint64_t)((int64_t)in->keys[i] * in->keys[i]);
    int64_t sum;
    int32_t least, most;
    if (TRY(cleat_array_sum(in->keys, in->count, CLEAT_I32, &sum)) &&
        TRY(cleat_array_dot(in->keys, in->keys, in->count, CLEAT_I32, &dot)) &&
        TRY(cleat_array_min_max(in->keys, in->count, CLEAT_I32, &least, &most)))
        expect(sum == in->sum && dot == squares && least == in->sorted[0] && most == in->sorted[in->count - 1]);
    return status;
}

const operation NUMBER_OPERATIONS[] = {
    ROW(sort, ANYWHERE),
    ROW(sort_accessor, ANYWHERE),
    ROW(sort_buffer, DEVICE_ONLY),
    ROW(sort_by_key, ANYWHERE),
    ROW(sort_by_key_accessor, ANYWHERE),
    ROW(sort_by_key_with_wide_payloads, ANYWHERE),
    ROW(sort_by_key_buffer, DEVICE_ONLY),
    ROW(argsort, ANYWHERE),
    ROW(argsort_accessor, ANYWHERE),
    ROW(argsort_buffer, DEVICE_ONLY),
    ROW(sort_segments, ANYWHERE),
    ROW(sort_segments_accessor, ANYWHERE),
    ROW(sort_segments_buffer, DEVICE_ONLY),
    ROW(scan_and_reduce, HOST_ONLY),
    ROW(scan_buffer, DEVICE_ONLY),
    ROW(reduce_buffer, DEVICE_ONLY),
    ROW(bulk_arithmetic, HOST_ONLY),
    ROW(bulk_reductions, HOST_ONLY),
    {0},
};
