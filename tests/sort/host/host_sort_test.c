/* test_host_sort portable|neon|avx2|avx512|emulated: the host sort against qsort, between guard pages. */
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include "sort/host/harness.h"
#include "sort/host/host_sort.h"
#include "sort/host/kernels.h"
#include "support/test.h"

enum { ARENA_BYTES = 16 << 20, MARGIN_BYTES = 128, MARGIN_FILL = 0xa7 };

static cleat_isa isa;
static const wide_kernels *kernels[2];
static bool emulated;
static bool heap_is_full;
static char *arena; /* between two pages that fault */
static char *input;

/* The linker sends the library's allocations here. */
void *__wrap_cleat_allocate(size_t bytes);
void *__wrap_cleat_allocate_zeroed(size_t count, size_t element_bytes);

void *__wrap_cleat_allocate(size_t bytes) {
    return heap_is_full ? NULL : malloc(bytes);
}

void *__wrap_cleat_allocate_zeroed(size_t count, size_t element_bytes) {
    return heap_is_full ? NULL : calloc(count, element_bytes);
}

typedef struct trial {
    cleat_type type;
    size_t count;
    bool descending;
    unsigned threads;
    unsigned splits; /* if not 0, pivots are sampled only for the first `splits` - 1 levels */
    char *keys;
} trial;

static trial trial_of(cleat_type type, size_t count) {
    return (trial){.type = type, .count = count, .descending = pick(2), .threads = 1};
}

static void *sort(void *context) {
    const trial *run = context;
    size_t bytes = cleat_type_size(run->type);
    if (bytes >= 4 && (emulated || run->splits)) {
        key_order order = order_of(run->type, bytes, run->descending);
        key_range range = whole_range(run->count, bytes, &order);
        range.patience = run->splits ? run->splits - 1 : range.patience;
        cleat_sort_in_parallel(kernels[bytes == 8], run->keys, &range, &order, run->threads);
    } else {
        cleat_host_sort(run->keys, run->count, run->type, run->descending, isa, run->threads);
    }
    return NULL;
}

static void assert_sorted(const trial *run) {
    const char *difference = sort_mismatch(input, run->keys, run->count, run->type, run->descending);
    if (difference)
        fail_msg("%s (descending %d, threads %u)", difference, run->descending, run->threads);
}

/* Sorts `input` against one guard page or the other, or a few keys away from it. */
static void check_input(trial run) {
    size_t bytes = run.count * cleat_type_size(run.type);
    size_t offset = pick(3) ? 0 : pick(16) * cleat_type_size(run.type);
    size_t start = pick(2) ? offset : ARENA_BYTES - bytes - offset;
    size_t before = start < MARGIN_BYTES ? start : MARGIN_BYTES;
    size_t after = ARENA_BYTES - start - bytes < MARGIN_BYTES ? ARENA_BYTES - start - bytes : MARGIN_BYTES;
    char margin[MARGIN_BYTES];
    memset(margin, MARGIN_FILL, sizeof margin);
    run.keys = arena + start;
    memcpy(run.keys - before, margin, before);
    memcpy(run.keys, input, bytes);
    memcpy(run.keys + bytes, margin, after);
    sort(&run);
    assert_sorted(&run);
    assert_memory_equal(run.keys - before, margin, before);
    assert_memory_equal(run.keys + bytes, margin, after);
}

static void check(trial run, key_shape shape) {
    fill_keys(input, run.count, run.type, shape, next_random(&seed));
    check_input(run);
}

TEST(every_length_up_to_two_networks_sorts) {
    for (size_t count = 0; count <= 530; count++) {
        for (cleat_type type = 0; type <= CLEAT_F64; type++) {
            check(trial_of(type, count), KEYS_RANDOM_BITS);
            check(trial_of(type, count), pick(KEY_SHAPES));
        }
    }
}

TEST(lengths_around_each_threshold_sort) {
    for (size_t threshold = 1024; threshold <= 16384; threshold *= 2)
        for (size_t count = threshold - 1; count <= threshold + 1; count++)
            for (cleat_type type = 0; type <= CLEAT_F64; type++)
                check(trial_of(type, count), pick(2) ? KEYS_RANDOM_BITS : pick(KEY_SHAPES));
    for (size_t count = (48 << 10) - 1; count <= (48 << 10) + 1; count++)
        for (cleat_type type = CLEAT_I16; type <= CLEAT_U16; type++)
            check(trial_of(type, count), KEYS_RANDOM_BITS);
}

TEST(every_shape_of_every_type_sorts) {
    for (cleat_type type = 0; type <= CLEAT_F64; type++) {
        for (key_shape shape = 0; shape < KEY_SHAPES; shape++) {
            check(trial_of(type, 500 + pick(4000)), shape);
            check(trial_of(type, (cleat_type_size(type) == 2 ? 50000 : 9000) + pick(12000)), shape);
        }
    }
}

/* The values cluster where a rank's sign or a float's class changes, and a stray may spoil the count late. */
TEST(few_or_close_values_sort_wherever_they_lie) {
    static const uint64_t CENTRES[] = {0, 0x8000000000000000u, 0x7ff0000000000000u, 0xfff0000000000000u};
    static const uint32_t CENTRES_32[] = {0, 0x80000000u, 0x7f800000u, 0xff800000u};
    static const size_t VALUES[] = {1, 2, 7, 8, 9, 100, 2048, 2049};
    for (cleat_type type = CLEAT_I32; type <= CLEAT_F64; type++) {
        size_t bytes = cleat_type_size(type);
        for (size_t round = 0; round < 4 * COUNT_OF(VALUES); round++) {
            size_t values = VALUES[round / 4];
            trial run = trial_of(type, 100 + pick(5000) + 9 * values);
            uint64_t lowest = (bytes == 4 ? CENTRES_32[round % 4] : CENTRES[round % 4]) - pick(2) * values / 2;
            for (size_t i = 0; i < run.count; i++)
                memcpy(input + i * bytes, &(uint64_t){lowest + pick(values)}, bytes);
            if (pick(3) == 0)
                fill_keys(input + (run.count - 1) * bytes, 1, type, KEYS_RANDOM_BITS, seed);
            check_input(run);
        }
    }
}

/* Strays may be rare or common, everywhere or only near the end, where they spoil a count that is nearly done. */
TEST(strays_among_few_values_sort) {
    for (size_t round = 0; round < 96; round++) {
        trial run = trial_of(CLEAT_I32 + round % 6, 4200 + pick(12000));
        size_t bytes = cleat_type_size(run.type);
        size_t values = 1 + pick(8);
        size_t rarity = (size_t)4 << round / 6 % 8;
        size_t first_stray = round < 48 ? 0 : run.count - run.count / 5;
        fill_keys(input, run.count, run.type, pick(3) ? KEYS_RANDOM_BITS : KEYS_EXTREMES, next_random(&seed));
        for (size_t i = values; i < run.count; i++)
            if (i < first_stray || pick(rarity))
                memcpy(input + i * bytes, input + pick(values) * bytes, bytes);
        check_input(run);
    }
}

TEST(the_worst_case_fallback_sorts) {
    for (cleat_type type = CLEAT_I32; type <= CLEAT_F64; type++) {
        for (key_shape shape = 0; shape < KEY_SHAPES; shape++) {
            trial run = trial_of(type, 300 + pick(10000));
            run.splits = 1 + (unsigned)pick(3);
            check(run, shape);
        }
    }
}

TEST(any_number_of_threads_sorts) {
    static const unsigned THREADS[] = {2, 3, 5, 16, 5000};
    for (key_shape shape = 0; shape < KEY_SHAPES; shape += emulated ? 5 : 1) {
        cleat_type type = shape % 5 ? CLEAT_I64 + shape % 2 * 3 : CLEAT_I32 + shape / 5 % 2 * 4;
        trial run = trial_of(type, ((shape % 4 ? 1100 : 2700) * (size_t)1024 + 8 * pick(9999)) / cleat_type_size(type));
        run.threads = THREADS[shape % 4 ? shape % 3 : 3 + shape / 4 % 2];
        check(run, shape);
    }
    for (cleat_type type = CLEAT_U8; type <= CLEAT_I16 && isa == CLEAT_ISA_PORTABLE && !emulated; type++) {
        trial run = trial_of(type, (1 << 20) + 77);
        run.threads = 3;
        check(run, KEYS_RANDOM_BITS);
    }
}

TEST(a_full_heap_does_not_stop_the_sort) {
    heap_is_full = true;
    for (cleat_type type = CLEAT_I8; type <= CLEAT_I32; type++) {
        trial run = trial_of(type, 3000);
        check(run, KEYS_RANDOM_BITS);
        run = trial_of(type, type == CLEAT_I32 ? 140000 : 70000);
        run.threads = 2;
        check(run, KEYS_BELL);
    }
    heap_is_full = false;
}

TEST(a_small_stack_is_enough) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
#ifdef FRAMES_ARE_TIGHT
    size_t least = (size_t)PTHREAD_STACK_MIN;
    size_t stack_bytes = emulated ? 1 << 20 : 48 << 10;
    assert_int_equal(pthread_attr_setstacksize(&attributes, stack_bytes < least ? least : stack_bytes), 0);
#endif
    for (key_shape shape = KEYS_CLUSTERS; shape <= KEYS_EXTREMES; shape++) {
        trial run = trial_of(CLEAT_F64, 100000);
        fill_keys(input, run.count, run.type, shape, seed);
        run.keys = memcpy(arena, input, run.count * sizeof(double));
        pthread_t thread;
        assert_int_equal(pthread_create(&thread, &attributes, sort, &run), 0);
        pthread_join(thread, NULL);
        assert_sorted(&run);
    }
    pthread_attr_destroy(&attributes);
}

#if defined(__x86_64__)
enum { FLUSH_TO_ZERO = 0x8000, DENORMALS_ARE_ZERO = 0x40, FLUSHING = FLUSH_TO_ZERO | DENORMALS_ARE_ZERO };
#define float_mode     _mm_getcsr
#define set_float_mode _mm_setcsr
#elif defined(__aarch64__) && !defined(__clang__)
enum { FLUSHING = 1 << 24 };
#define float_mode     __builtin_aarch64_get_fpcr
#define set_float_mode __builtin_aarch64_set_fpcr
#endif

TEST(subnormals_sort_when_the_processor_flushes_them) {
#ifdef float_mode
    for (cleat_type type = CLEAT_I32; type <= CLEAT_F64; type++) {
        trial run = trial_of(type, 6000);
        size_t bytes = cleat_type_size(type);
        for (size_t i = 0; i < run.count; i++)
            memcpy(input + i * bytes, &(uint64_t){pick(1 << 20) | (uint64_t)pick(2) << (8 * bytes - 1)}, bytes);
        run.keys = memcpy(arena, input, run.count * bytes);
        unsigned mode = float_mode();
        set_float_mode(mode | FLUSHING);
        sort(&run);
        set_float_mode(mode);
        assert_sorted(&run);
    }
#else
    skip();
#endif
}

TEST(each_list_of_a_batch_sorts_on_its_own) {
    enum { LISTS = 200, FIRST = 3 };
    for (cleat_type type = 0; type <= CLEAT_F64; type++) {
        size_t bytes = cleat_type_size(type);
        size_t bounds[LISTS + 1] = {FIRST};
        for (size_t i = 0; i < LISTS; i++) {
            size_t count = pick((size_t)2 << pick(10));
            fill_keys(input + bounds[i] * bytes, count, type, pick(KEY_SHAPES), next_random(&seed));
            bounds[i + 1] = bounds[i] + count;
        }
        char *keys = memcpy(arena + ARENA_BYTES - bounds[LISTS] * bytes, input, bounds[LISTS] * bytes);
        bool descending = pick(2);
        cleat_host_sort_each(keys, bounds, LISTS, type, descending, isa);
        assert_memory_equal(keys, input, FIRST * bytes);
        for (size_t i = 0; i < LISTS; i++) {
            size_t start = bounds[i] * bytes;
            assert_null(sort_mismatch(input + start, keys + start, bounds[i + 1] - bounds[i], type, descending));
        }
    }
}

static bool finishes_as_run(trial run) {
    size_t bytes = run.count * cleat_type_size(run.type);
    run.keys = memcpy(pick(2) ? arena : arena + ARENA_BYTES - bytes, input, bytes);
    bool finished = cleat_host_sort_if_monotonic(run.keys, run.count, run.type, run.descending, isa);
    if (finished)
        assert_sorted(&run);
    else
        assert_memory_equal(run.keys, input, bytes);
    return finished;
}

TEST(runs_are_finished_and_anything_else_is_left_alone) {
    for (size_t round = 0; round < 1500; round++) {
        trial run = trial_of(pick(CLEAT_F64 + 1), round % 7 ? round / 10 : pick(5000));
        size_t bytes = cleat_type_size(run.type);
        fill_keys(input, run.count, run.type, pick(2) ? KEYS_BELL : KEYS_ZIPF, next_random(&seed));
        cleat_host_sort(input, run.count, run.type, pick(2), isa, 1);
        assert_true(finishes_as_run(run));

        /* A copy of the first key after one that differs, and before another that does, breaks the run. */
        size_t place = run.count > 3 ? 2 + pick(run.count - 3) : 0;
        if (place && memcmp(input, input + (place - 1) * bytes, bytes) != 0) {
            memcpy(input + place * bytes, input, bytes);
            assert_false(finishes_as_run(run));
        }
        fill_keys(input, run.count % 5, run.type, KEYS_EXTREMES, next_random(&seed));
        finishes_as_run(trial_of(run.type, run.count % 5));
    }
}

static bool choose_kernels(const char *name) {
#ifdef HAS_EMULATION
    extern const wide_kernels cleat_sort_emulated_32, cleat_sort_emulated_64;
    kernels[0] = &cleat_sort_emulated_32;
    kernels[1] = &cleat_sort_emulated_64;
    if ((emulated = strcmp(name, "emulated") == 0))
        return true;
#endif
    if (!find_isa(name, &isa))
        return false;
    kernels[0] = cleat_wide_kernels(sizeof(int32_t), isa);
    kernels[1] = cleat_wide_kernels(sizeof(int64_t), isa);
    return true;
}

int main(int argc, char **argv) {
    const char *name = argc > 1 ? argv[1] : cleat_isa_name(cleat_cpu_isa());
    if (!choose_kernels(name))
        return EXIT_SKIPPED;
    if (argc > 2)
        seed = strtoull(argv[2], NULL, 10);
    arena = map_guarded(ARENA_BYTES);
    input = map_guarded(ARENA_BYTES);

    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_length_up_to_two_networks_sorts),
        cmocka_unit_test(lengths_around_each_threshold_sort),
        cmocka_unit_test(every_shape_of_every_type_sorts),
        cmocka_unit_test(few_or_close_values_sort_wherever_they_lie),
        cmocka_unit_test(strays_among_few_values_sort),
        cmocka_unit_test(the_worst_case_fallback_sorts),
        cmocka_unit_test(any_number_of_threads_sorts),
        cmocka_unit_test(a_full_heap_does_not_stop_the_sort),
        cmocka_unit_test(a_small_stack_is_enough),
        cmocka_unit_test(subnormals_sort_when_the_processor_flushes_them),
        cmocka_unit_test(each_list_of_a_batch_sorts_on_its_own),
        cmocka_unit_test(runs_are_finished_and_anything_else_is_left_alone),
    };
    return cmocka_run_group_tests_name(name, tests, NULL, NULL);
}
