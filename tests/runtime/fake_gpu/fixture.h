/* cmocka fixtures for tests on the fake GPU. */
#ifndef CLEAT_TESTS_FAKE_GPU_FIXTURE_H
#define CLEAT_TESTS_FAKE_GPU_FIXTURE_H

#include "fake_gpu.h"
#include "runtime/engine.h"
#include "support/test.h"

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

/* The test starts with a healthy GPU in its usual pose, and fails if it leaves a reference to any OpenCL object. */
#define gpu_test(name) cmocka_unit_test_setup_teardown(name, reset_gpu, expect_no_references)

int reset_gpu(void **state);
int expect_no_references(void **state);

/* Makes the fake GPU the only driver. */
void choose_fake_gpu(void);

/* The same, and loads it. If there is no PoCL behind it, says so and exits with EXIT_SKIPPED. */
void require_fake_gpu(void);

/* Opens "gpu". */
cleat_device *open_gpu(cleat_engine **engine);

cl_event new_user_event(const cleat_device *device);

#endif
