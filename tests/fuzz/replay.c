/* Runs a fuzzer, without libFuzzer, on each file of a folder. */
#include <glob.h>
#include <stdio.h>
#include <unistd.h>

#include "fuzz.h"

static void replay(void **path) {
    FILE *in = fopen(*path, "rb");
    assert_non_null(in);
    blob file = copy_of(NULL, 0);
    char piece[4096];
    for (size_t count; (count = fread(piece, 1, sizeof piece, in)) > 0;)
        append(&file, piece, count);
    assert_int_equal(fclose(in), 0);
    LLVMFuzzerTestOneInput(file.at, file.bytes);
    free(file.at);
}

int main(int argc, char **argv) {
    glob_t found;
    if (argc != 2 || chdir(argv[1]) != 0 || glob("*", 0, NULL, &found) != 0) {
        (void)fprintf(stderr, "usage: %s FOLDER, which holds some files\n", argv[0]);
        return 2;
    }
    int failures = 0;
    for (char **path = found.gl_pathv; *path; path++) {
        const struct CMUnitTest tests[] = {{*path, replay, NULL, NULL, *path}};
        failures += cmocka_run_group_tests(tests, NULL, NULL);
    }
    globfree(&found);
    return failures > 0;
}
