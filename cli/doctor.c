/* cleat doctor: tests each engine, and explains what is missing.
 * A driver may crash or hang, so each step runs apart. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include <cleat/cleat.h>

#include "commands.h"
#include "messages.h"
#include "options.h"
#include "progress.h"
#include "system.h"

/* Enough keys for many work-groups, and no multiple of any tile. */
enum { TEST_KEYS = 100003 };

static const command_syntax SYNTAX = {
    .usage = "doctor",
    .description =
        "Tests each engine, or the one that --device names, and says why a GPU is not usable and what to do.\n"
        "Exits with 2 if an engine fails its test. A machine with no GPU is no failure.",
};

/* Shared with the steps. */
typedef struct examination {
    shared_options options;
    size_t engine_count;
} examination;

static int compare_keys(const void *left, const void *right) {
    int32_t a = *(const int32_t *)left, b = *(const int32_t *)right;
    return (a > b) - (a < b);
}

/* NULL if the engine sorts as qsort does, else what went wrong. */
static const char *try_sort(cleat_engine *engine) {
    static int32_t keys[TEST_KEYS], expected[TEST_KEYS];
    uint64_t random = 1;
    for (size_t i = 0; i < TEST_KEYS; i++) {
        random = random * 6364136223846793005u + 1442695040888963407u;
        keys[i] = expected[i] = (int32_t)(random >> 32);
    }
    qsort(expected, TEST_KEYS, sizeof *expected, compare_keys);
    if (cleat_sort(engine, keys, TEST_KEYS, CLEAT_I32, 0) != CLEAT_OK)
        return cleat_last_error();
    return memcmp(keys, expected, sizeof keys) == 0 ? NULL : "it sorted wrongly; do not use it, and update its driver";
}

static bool test_engine(void *context) {
    examination *exam = context;
    const char *selector = exam->options.device;
    char *rest = NULL;
    size_t index = strtoul(selector, &rest, 10);
    if (*selector && !*rest && index < exam->engine_count)
        printf("  %zu  %s: ", index, cleat_device_at(index)->name);
    else
        printf("  %s: ", selector);
    (void)fflush(stdout);

    double start = seconds_now();
    cleat_engine *engine = NULL;
    cleat_status status = cleat_engine_open(selector, &engine);
    if (status == CLEAT_OK)
        status = cleat_engine_set_limit(engine, CLEAT_LIMIT_THREADS, exam->options.threads);
    const char *fault = status == CLEAT_OK ? try_sort(engine) : cleat_last_error();
    if (fault)
        printf("FAILED: %s\n", fault);
    else if (exam->options.verbose)
        printf("ok, %d keys sorted on %s in %.2f s from a cold start\n", TEST_KEYS, cleat_last_engine(),
               seconds_now() - start);
    else
        puts("ok");
    cleat_engine_close(engine);
    return !fault;
}

static bool count_engines(void *context) {
    examination *exam = context;
    for (exam->engine_count = 1; cleat_device_at(exam->engine_count);)
        exam->engine_count++;
    return true;
}

static bool explain(void *context) {
    (void)context;
    bool has_gpu = false;
    for (size_t i = 0; cleat_device_at(i); i++)
        has_gpu |= cleat_device_at(i)->kind == CLEAT_DEVICE_GPU;
    if (cleat_device_problem_at(0))
        puts("\nProblems:");
    for (size_t i = 0; cleat_device_problem_at(i); i++)
        printf("  - %s\n", cleat_device_problem_at(i));
    if (!has_gpu && cleat_device_problem_at(0))
        puts("\nNo GPU is usable. Work runs on the host, which needs no driver.");
    else if (!has_gpu)
        puts("\nNo GPU was found. Work runs on the host, which needs no driver.\n"
             "If this is a container or a virtual machine, pass the GPU in (docker run --gpus all).");

    const char *setting = getenv("CLEAT_DEVICE");
    cleat_engine *engine = NULL;
    cleat_status status = setting && *setting ? cleat_engine_open(NULL, &engine) : CLEAT_OK;
    if (status != CLEAT_OK)
        printf("\nCLEAT_DEVICE is \"%s\", so every job fails: %s\n", setting, cleat_last_error());
    else if (engine)
        printf("\nCLEAT_DEVICE makes %s the default engine.\n", cleat_engine_name(engine));
    cleat_engine_close(engine);
    return status == CLEAT_OK;
}

static void report(const char *event, const char *detail) {
    printf("FAILED: a driver %s (%s); update or remove that driver, which CLEAT_LOG=1 shows\n", event, detail);
}

int command_doctor(int argc, char **argv) {
    examination *exam = mmap(NULL, sizeof *exam, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (exam == MAP_FAILED)
        fail("memory ran out");
    next_option(argc, argv, &SYNTAX, &exam->options);

    printf("Cleat %s\n", cleat_version());
    bool drivers_load = run_apart(count_engines, exam, report), healthy = drivers_load;
    puts("\nEngines:");
    if (exam->options.device) {
        healthy &= run_apart(test_engine, exam, report);
    } else {
        char index[24];
        exam->options.device = index;
        for (size_t i = 0; i < exam->engine_count; i++) {
            (void)snprintf(index, sizeof index, "%zu", i);
            healthy &= run_apart(test_engine, exam, report);
        }
        exam->options.device = NULL;
    }
    if (drivers_load)
        healthy &= run_apart(explain, exam, report);
    flush_standard_output();
    if (!healthy)
        fail("a test failed; the report says which");
    return 0;
}
