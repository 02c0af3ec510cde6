#include "scenario.h"

#include <dlfcn.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runtime/problems.h"

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *place) {
    (void)about, (void)kind, (void)place;
    return remove(path);
}

static bool passes(const struct CMUnitTest *test) {
    char folder[] = "/tmp/cleat-test-XXXXXX";
    if (!mkdtemp(folder))
        return false;
    (void)fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        unsetenv("OCL_ICD_FILENAMES");
        unsetenv("CUDA_VISIBLE_DEVICES");
        setenv("OCL_ICD_VENDORS", folder, true);
        exit(chdir(folder) != 0 || _cmocka_run_group_tests(test->name, test, 1, NULL, NULL) != 0);
    }
    int status = -1;
    waitpid(child, &status, 0);
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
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

void put_file(const char *path, const char *content) {
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        char folder[PATH_MAX];
        (void)snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        mkdir(folder, S_IRWXU);
    }
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    assert_true(fputs(content, file) >= 0);
    assert_int_equal(fclose(file), 0);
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
