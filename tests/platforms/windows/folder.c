/* support/folder.h, for Windows. */
#include "support/folder.h"

#include <dirent.h>

#include "base/windows/win32.h"
#include "support/test.h"

static char folder[32];

int enter_new_folder(void **state) {
    (void)state;
    (void)snprintf(folder, sizeof folder, "scratch-%d-%lu", getpid(), GetTickCount());
    return mkdir(folder, S_IRWXU) || chdir(folder);
}

static void remove_tree(const char *path) {
    DIR *listing = opendir(path);
    if (!listing) {
        unlink(path);
        return;
    }
    for (const struct dirent *entry; (entry = readdir(listing));) {
        char below[PATH_MAX];
        (void)snprintf(below, sizeof below, "%s/%s", path, entry->d_name);
        if (strspn(entry->d_name, ".") < strlen(entry->d_name))
            remove_tree(below);
    }
    closedir(listing);
    wchar_t wide[PATH_MAX];
    if (cleat_win32_path(AT_FDCWD, path, wide))
        RemoveDirectoryW(wide);
}

int leave_folder(void **state) {
    (void)state;
    if (chdir("..") != 0)
        return -1;
    remove_tree(folder);
    return 0;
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
