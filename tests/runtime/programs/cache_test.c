#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/threads.h"
#include "runtime/programs/cache.h"
#include "support/folder.h"
#include "support/test.h"

enum { ENTRY_BYTES = 1056, OTHER_USER = 12345 };

static const unsigned char BINARY[1000] = {1, 2, 3};

static cleat_cache_entry entry_named(const char *name) {
    return (cleat_cache_entry){.key = cleat_cache_key_of(&name, 1), .binary = BINARY, .binary_bytes = sizeof BINARY};
}

static void store(const char *name, size_t limit_bytes) {
    cleat_cache_entry entry = entry_named(name);
    int folder = cleat_cache_open();
    if (folder >= 0) {
        cleat_cache_store(folder, &entry, limit_bytes);
        close(folder);
    }
}

static bool has(const char *name) {
    cleat_cache_key key = entry_named(name).key;
    cleat_cache_entry entry;
    int folder = cleat_cache_open();
    if (folder < 0)
        return false;
    unsigned char *file = cleat_cache_load(folder, &key, &entry);
    bool found = file && entry.binary_bytes == sizeof BINARY && !memcmp(entry.binary, BINARY, sizeof BINARY);
    free(file);
    close(folder);
    return found;
}

TEST(the_sample_of_version_1_is_read_and_written_alike) {
    unsigned char sample[256];
    FILE *file = fopen(SAMPLES "/version-1.program", "rb");
    assert_non_null(file);
    size_t bytes = fread(sample, 1, sizeof sample, file);
    (void)fclose(file);

    cleat_cache_entry entry;
    assert_true(cleat_cache_entry_parse(sample, bytes, &entry));
    assert_memory_equal(entry.key.bytes, "sixteen byte key", sizeof entry.key);
    assert_int_equal(entry.binary_bytes, strlen("a binary"));
    assert_memory_equal(entry.binary, "a binary", entry.binary_bytes);
    assert_int_equal(entry.notes_bytes, strlen("notes"));
    assert_memory_equal(entry.notes, "notes", entry.notes_bytes);

    size_t written_bytes;
    unsigned char *written = cleat_cache_entry_format(&entry, &written_bytes);
    assert_int_equal(written_bytes, bytes);
    assert_memory_equal(written, sample, bytes);
    free(written);
}

TEST(every_cut_and_every_flipped_bit_is_noticed) {
    cleat_cache_entry entry = entry_named("a");
    size_t bytes;
    unsigned char *file = cleat_cache_entry_format(&entry, &bytes);
    for (size_t cut = 1; cut < bytes; cut++) {
        unsigned char *start = memcpy(malloc(cut), file, cut);
        assert_false(cleat_cache_entry_parse(start, cut, &entry));
        free(start);
    }
    for (size_t bit = 0; bit < 8 * bytes; bit++) {
        file[bit / 8] ^= 1 << bit % 8;
        assert_false(cleat_cache_entry_parse(file, bytes, &entry));
        file[bit / 8] ^= 1 << bit % 8;
    }
    assert_true(cleat_cache_entry_parse(file, bytes, &entry));
    free(file);
}

TEST(a_key_knows_where_its_parts_end) {
    cleat_cache_key one = cleat_cache_key_of((const char *[]){"ab", "c"}, 2);
    cleat_cache_key other = cleat_cache_key_of((const char *[]){"a", "bc"}, 2);
    assert_memory_not_equal(&one, &other, sizeof one);
}

TEST(the_folder_is_found_in_order_and_made_private) {
    char here[PATH_MAX];
    assert_non_null(getcwd(here, sizeof here));
    setenv("CLEAT_CACHE_DIR", "", 1);
    setenv("XDG_CACHE_HOME", "relative, so ignored", 1);
    unsetenv("HOME");
    assert_int_equal(cleat_cache_open(), -1);
    setenv("HOME", here, 1);
    store("a", SIZE_MAX);
    setenv("XDG_CACHE_HOME", here, 1);
    store("a", SIZE_MAX);
    setenv("CLEAT_CACHE_DIR", "some/deep/cache/", 1);
    store("a", SIZE_MAX);
    setenv("CLEAT_CACHE_DIR", "cache", 1);

    assert_int_equal(count_paths(".cache/cleat/*", NULL), 1);
    assert_int_equal(count_paths("cleat/*", NULL), 1);
    assert_int_equal(count_paths("some/deep/cache/*", NULL), 1);
    struct stat about;
    assert_int_equal(stat("some/deep/cache", &about), 0);
    assert_int_equal(about.st_mode & 0777, 0700);
}

TEST(the_least_recently_used_go_and_strangers_stay) {
    put_file("cache/thesis.tex", BINARY, sizeof BINARY);
    put_file("cache/0123456789abcdef0123456789abcdef.program.of-a-dead-writer", BINARY, sizeof BINARY);
    static const char *const USES[] = {"a", "b", "c", "a", "d"};
    for (size_t i = 0; i < COUNT_OF(USES); i++) {
        usleep(20000); /* past a tick of the file system's clock */
        if (!has(USES[i]))
            store(USES[i], (size_t)3 * ENTRY_BYTES);
    }
    assert_true(has("a") && !has("b") && has("c") && has("d"));
    assert_int_equal(count_paths("cache/*", NULL), 4);
    assert_int_equal(access("cache/thesis.tex", F_OK), 0);
}

TEST(only_a_private_regular_file_of_the_right_key_is_loaded) {
    char first[PATH_MAX];
    char second[PATH_MAX];
    store("a", SIZE_MAX);
    count_paths("cache/*", first);
    assert_int_equal(chmod(first, 0666), 0);
    assert_false(has("a"));
    assert_int_equal(chmod(first, 0600), 0);
    assert_true(has("a"));

    assert_int_equal(rename(first, "a"), 0);
    store("b", SIZE_MAX);
    count_paths("cache/*", second);
    assert_int_equal(rename(second, first), 0);
    assert_false(has("a"));
    assert_true(unlink(first) == 0 && symlink("../a", first) == 0 && !has("a"));
    assert_true(unlink(first) == 0 && mkfifo(first, 0600) == 0 && !has("a"));
    store("a", SIZE_MAX);
    assert_true(has("a"));
}

TEST(a_folder_of_another_user_is_not_used) {
    store("a", SIZE_MAX);
    if (chown("cache", OTHER_USER, OTHER_USER) != 0)
        setenv("CLEAT_CACHE_DIR", "/", 1); /* we are not root, so this is not ours */
    int folder = cleat_cache_open();
    setenv("CLEAT_CACHE_DIR", "cache", 1);
    assert_int_equal(folder, -1);
}

TEST(a_limit_on_file_size_costs_only_the_entry) {
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, before.rlim_max});
    store("a", SIZE_MAX);
    setrlimit(RLIMIT_FSIZE, &before);
    assert_int_equal(count_paths("cache/*", NULL), 0);
}

static void store_and_load(void *found, size_t index) {
    store("a", SIZE_MAX);
    ((bool *)found)[index] = has("a");
}

TEST(a_reader_never_sees_half_an_entry) {
    bool found[300];
    cleat_parallel_for(4, COUNT_OF(found), store_and_load, found);
    assert_null(memchr(found, false, sizeof found));
    assert_int_equal(count_paths("cache/*", NULL), 1);
}

int main(void) {
    setenv("CLEAT_CACHE_DIR", "cache", 1);
    const struct CMUnitTest tests[] = {
        folder_test(the_sample_of_version_1_is_read_and_written_alike),
        folder_test(every_cut_and_every_flipped_bit_is_noticed),
        folder_test(a_key_knows_where_its_parts_end),
        folder_test(the_folder_is_found_in_order_and_made_private),
        folder_test(the_least_recently_used_go_and_strangers_stay),
        folder_test(only_a_private_regular_file_of_the_right_key_is_loaded),
        folder_test(a_folder_of_another_user_is_not_used),
        folder_test(a_limit_on_file_size_costs_only_the_entry),
        folder_test(a_reader_never_sees_half_an_entry),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
