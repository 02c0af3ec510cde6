#include "fixture.h"

#include <stdio.h>
#include <stdlib.h>

#include "runtime/driver.h"

static long references_before;

int reset_gpu(void **state) {
    (void)state;
    fake_gpu_reset();
    references_before = fake_gpu_references();
    return 0;
}

int expect_no_references(void **state) {
    (void)state;
    assert_int_equal(fake_gpu_references(), references_before);
    return 0;
}

void choose_fake_gpu(void) {
    setenv("OCL_ICD_VENDORS", FAKE_GPU_LIBRARY, 1);
    unsetenv("OCL_ICD_FILENAMES");
    unsetenv("CLEAT_DEVICE");
}

void require_fake_gpu(void) {
    choose_fake_gpu();
    if (!cleat_device_at(1)) {
        puts("skipped: PoCL is not installed");
        exit(EXIT_SKIPPED);
    }
}

cleat_device *open_gpu(cleat_engine **engine) {
    cleat_device *device = NULL;
    assert_ok(cleat_engine_open("gpu", engine));
    assert_ok(cleat_engine_device(*engine, &device));
    return device;
}

cl_event new_user_event(const cleat_device *device) {
    cl_event event = CL->clCreateUserEvent(device->context, NULL);
    assert_non_null(event);
    return event;
}
