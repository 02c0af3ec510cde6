#include "sort/stable/trial.h"

#include <stdlib.h>
#include <string.h>

#include "base/accessor.h"
#include "support/test.h"

/* Blocks of their own and of the exact size, so that a sanitizer sees any overrun. */
static trial_array allocate(size_t bytes) {
    size_t size = bytes ? bytes : 1;
    return (trial_array){bytes, malloc(size), malloc(size), malloc(size)};
}

static void restore_input(trial *run) {
    memcpy(run->keys.actual, run->keys.input, run->keys.bytes);
    memcpy(run->values.actual, run->values.input, run->values.bytes);
}

void trial_expect_anew(trial *changed) {
    size_t key_bytes = cleat_type_size(changed->type);
    size_t value_bytes = changed->value_bytes;
    size_t *order = stable_order(changed->keys.input, changed->count, changed->type, changed->flags);
    for (size_t i = 0; i < changed->count; i++) {
        size_t key = changed->is_argsort ? i : order[i];
        uint64_t index = order[i];
        const void *value = changed->values.input + order[i] * value_bytes;
        memcpy(changed->keys.expected + i * key_bytes, changed->keys.input + key * key_bytes, key_bytes);
        memcpy(changed->values.expected + i * value_bytes, changed->is_argsort ? &index : value, value_bytes);
    }
    free(order);
    restore_input(changed);
}

trial trial_open(trial wanted) {
    wanted.keys = allocate(wanted.count * cleat_type_size(wanted.type));
    wanted.values = allocate(wanted.count * wanted.value_bytes);
    fill_keys(wanted.keys.input, wanted.count, wanted.type, wanted.shape, wanted.seed);
    fill_keys(wanted.values.input, wanted.values.bytes, CLEAT_U8, KEYS_RANDOM_BITS, ~wanted.seed);
    trial_expect_anew(&wanted);
    return wanted;
}

static void release(const trial_array *array) {
    free(array->input);
    free(array->expected);
    free(array->actual);
}

void trial_close(trial *used) {
    release(&used->keys);
    release(&used->values);
}

cleat_type trial_index_type(const trial *run) {
    static const cleat_type TYPES[][2] = {{CLEAT_U32, CLEAT_I32}, {CLEAT_U64, CLEAT_I64}};
    return TYPES[run->value_bytes == 8][run->seed % 2];
}

cleat_status trial_sort(trial *run, cleat_engine *engine) {
    restore_input(run);
    if (run->is_argsort)
        return cleat_argsort(engine, run->keys.actual, run->values.actual, run->count, run->type, trial_index_type(run),
                             run->flags);
    return cleat_sort_by_key(engine, run->keys.actual, run->values.actual, run->count, run->type, run->value_bytes,
                             run->flags);
}

cleat_status trial_sort_accessors(trial *run, cleat_engine *engine) {
    restore_input(run);
    cleat_accessor keys = cleat_accessor_of(run->keys.actual);
    cleat_accessor values = cleat_accessor_of(run->values.actual);
    if (!run->is_argsort)
        return cleat_sort_by_key_accessor(engine, &keys, &values, run->count, run->type, run->value_bytes, run->flags);
    keys.write = NULL;
    return cleat_argsort_accessor(engine, &keys, &values, run->count, run->type, trial_index_type(run), run->flags);
}

static void assert_holds(const trial *run, const char *name, const trial_array *array) {
    if (memcmp(array->actual, array->expected, array->bytes) == 0)
        return;
    size_t byte = 0;
    while (array->actual[byte] == array->expected[byte])
        byte++;
    fail_msg("%s %zu of %zu is wrong: %s keys of shape %d, %s of %zu bytes, flags %u, seed %llu", name,
             byte * run->count / array->bytes, run->count, cleat_type_name(run->type), run->shape,
             run->is_argsort ? "indices" : "payloads", run->value_bytes, run->flags, (unsigned long long)run->seed);
}

void assert_trial_sorted(const trial *run) {
    assert_holds(run, "key", &run->keys);
    assert_holds(run, "value", &run->values);
}

void assert_sorts_stably(cleat_engine *engine, trial wanted) {
    trial run = trial_open(wanted);
    assert_ok(trial_sort(&run, engine));
    assert_trial_sorted(&run);
    trial_close(&run);
}
