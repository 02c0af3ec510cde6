/* dirent.h */
#include <dirent.h>
#include <errno.h>

#include "win32.h"

struct cleat_listing {
    int folder;
    HANDLE search;
    WIN32_FIND_DATAW found;
    bool is_fresh; /* `found` is yet to be handed out */
    struct dirent entry;
};

DIR *fdopendir(int folder) {
    wchar_t pattern[PATH_MAX];
    DIR *listing = cleat_win32_path(folder, "*", pattern) ? malloc(sizeof *listing) : NULL;
    if (!listing)
        return NULL;
    listing->folder = folder;
    listing->search = FindFirstFileW(pattern, &listing->found);
    listing->is_fresh = listing->search != INVALID_HANDLE_VALUE;
    /* An empty drive has not even ".". */
    if (listing->is_fresh || GetLastError() == ERROR_FILE_NOT_FOUND)
        return listing;
    cleat_win32_fail();
    free(listing);
    return NULL;
}

DIR *opendir(const char *path) {
    int folder = open(path, O_RDONLY | O_DIRECTORY);
    DIR *listing = folder < 0 ? NULL : fdopendir(folder);
    if (folder >= 0 && !listing)
        close(folder);
    return listing;
}

/* Files in a cloud's folder are reparse points too, but no links. */
static unsigned char type_of(const WIN32_FIND_DATAW *found) {
    if ((found->dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) && IsReparseTagNameSurrogate(found->dwReserved0))
        return DT_LNK;
    return found->dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? DT_DIR : DT_REG;
}

struct dirent *readdir(DIR *listing) {
    if (listing->search == INVALID_HANDLE_VALUE)
        return NULL;
    if (!listing->is_fresh && !FindNextFileW(listing->search, &listing->found)) {
        if (GetLastError() != ERROR_NO_MORE_FILES)
            cleat_win32_fail();
        return NULL;
    }
    listing->is_fresh = false;
    struct dirent *entry = &listing->entry;
    entry->d_type = type_of(&listing->found);
    return cleat_win32_narrow(listing->found.cFileName, entry->d_name, sizeof entry->d_name) ? entry : NULL;
}

int dirfd(DIR *listing) {
    return listing->folder;
}

int closedir(DIR *listing) {
    FindClose(listing->search);
    int result = close(listing->folder);
    free(listing);
    return result;
}

int scandir(const char *path, struct dirent ***entries, int (*filter)(const struct dirent *),
            int (*compare)(const struct dirent **, const struct dirent **)) {
    (void)filter;
    DIR *listing = opendir(path);
    if (!listing)
        return -1;
    size_t count = 0;
    const struct dirent *entry;
    for (*entries = NULL; (entry = readdir(listing)); count++) {
        struct dirent **longer = realloc(*entries, (count + 1) * sizeof *longer);
        *entries = longer ? longer : *entries;
        if (!longer || !(longer[count] = malloc(sizeof *entry)))
            break;
        *longer[count] = *entry;
    }
    closedir(listing);
    if (entry) {
        while (count)
            free((*entries)[--count]);
        free(*entries);
        errno = ENOMEM;
        return -1;
    }
    if (count)
        qsort(*entries, count, sizeof **entries, (int (*)(const void *, const void *))compare);
    return (int)count;
}
