#include "support/folder.h"

#include <ftw.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/test.h"

static char folder[PATH_MAX];

int enter_new_folder(void **state) {
    (void)state;
    char name[] = "scratch-XXXXXX";
    return mkdtemp(name) && realpath(name, folder) ? chdir(folder) : -1;
}

static int remove_path(const char *path, const struct stat *about, int kind, struct FTW *place) {
    (void)about, (void)kind, (void)place;
    return remove(path);
}

int leave_folder(void **state) {
    (void)state;
    return chdir(folder) || chdir("..") || nftw(folder, remove_path, 16, FTW_DEPTH | FTW_PHYS);
}

void put_file(const char *path, const void *content, size_t bytes) {
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        char parent[PATH_MAX];
        (void)snprintf(parent, sizeof parent, "%.*s", (int)(slash - path), path);
        mkdir(parent, S_IRWXU);
    }
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(content, 1, bytes, file), bytes);
    assert_int_equal(fclose(file), 0);
}

size_t count_paths(const char *pattern, char *first) {
    glob_t found;
    size_t count = glob(pattern, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    if (count && first)
        (void)snprintf(first, PATH_MAX, "%s", found.gl_pathv[0]);
    globfree(&found);
    return count;
}
