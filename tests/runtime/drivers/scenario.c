#include "scenario.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runtime/drivers/problems.h"
#include "support/folder.h"

static bool passes(const struct CMUnitTest *test) {
    if (enter_new_folder(NULL) != 0)
        return false;
    (void)fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        unsetenv("OCL_ICD_FILENAMES");
        unsetenv("CUDA_VISIBLE_DEVICES");
        setenv("OCL_ICD_VENDORS", ".", true);
        exit(_cmocka_run_group_tests(test->name, test, 1, NULL, NULL) != 0);
    }
    int status = -1;
    waitpid(child, &status, 0);
    leave_folder(NULL);
    if (status != 0)
        print_error("%s ended with status %#x\n", test->name, (unsigned)status);
    return status == 0;
}

int run_scenarios(const struct CMUnitTest *tests, size_t count) {
    bool passed = true;
    for (size_t i = 0; i < count; i++)
        passed &= passes(&tests[i]);
    return !passed;
}

void use_drivers(const char *libraries) {
    setenv("OCL_ICD_FILENAMES", libraries, true);
}

void put_text(const char *path, const char *content) {
    put_file(path, content, strlen(content));
}

bool is_loaded(const char *library) {
    return dlopen(library, RTLD_LAZY | RTLD_NOLOAD) != NULL;
}

size_t problems_with(const char *words) {
    size_t count = 0;
    for (size_t i = 0; cleat_noted_problem(i); i++)
        count += strstr(cleat_noted_problem(i), words) != NULL;
    return count;
}
