/* The calls of posix.h that take a path. */
#include <errno.h>

#include "win32.h"

static HANDLE open_handle(int folder, const char *name, DWORD rights, int flags) {
    wchar_t path[PATH_MAX];
    if (!cleat_win32_path(folder, name, path))
        return INVALID_HANDLE_VALUE;
    DWORD manner = flags & O_TRUNC ? TRUNCATE_EXISTING : OPEN_EXISTING;
    if (flags & O_CREAT)
        manner = flags & O_EXCL ? CREATE_NEW : flags & O_TRUNC ? CREATE_ALWAYS : OPEN_ALWAYS;
    DWORD options = (rights & GENERIC_WRITE ? 0 : FILE_FLAG_BACKUP_SEMANTICS) |
                    (flags & O_TEMPORARY ? FILE_FLAG_DELETE_ON_CLOSE : 0);
    HANDLE file =
        CreateFileW(path, rights, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, manner, options, NULL);
    if (file == INVALID_HANDLE_VALUE)
        cleat_win32_fail();
    return file;
}

static int descriptor_of(HANDLE handle) {
    int file = handle == INVALID_HANDLE_VALUE ? -1 : _open_osfhandle((intptr_t)handle, _O_NOINHERIT);
    if (file < 0 && handle != INVALID_HANDLE_VALUE)
        CloseHandle(handle);
    return file;
}

int openat(int folder, const char *name, int flags, ...) {
    DWORD rights = (flags & O_WRONLY ? FILE_READ_ATTRIBUTES : GENERIC_READ) | (flags & O_ACCMODE ? GENERIC_WRITE : 0);
    int file = descriptor_of(open_handle(folder, name, rights, flags));
    struct stat about;
    if (file < 0 || !(flags & O_DIRECTORY) || (fstat(file, &about) == 0 && S_ISDIR(about.st_mode)))
        return file;
    close(file);
    errno = ENOTDIR;
    return -1;
}

int open(const char *path, int flags, ...) {
    return openat(AT_FDCWD, path, flags);
}

FILE *fopen(const char *path, const char *mode) {
    wchar_t wide[PATH_MAX];
    const wchar_t wide_mode[] = {(wchar_t)mode[0], L'b', L'N', strchr(mode, '+') ? L'+' : L'\0', L'\0'};
    return cleat_win32_path(AT_FDCWD, path, wide) ? _wfopen(wide, wide_mode) : NULL;
}

int fstatat(int folder, const char *name, struct stat *about, int flags) {
    int file = descriptor_of(open_handle(folder, name, FILE_READ_ATTRIBUTES, flags));
    if (file < 0)
        return -1;
    int result = fstat(file, about);
    close(file);
    return result;
}

int stat(const char *path, struct stat *about) {
    return fstatat(AT_FDCWD, path, about, 0);
}

int faccessat(int folder, const char *name, int rights, int flags) {
    DWORD wanted = (rights & R_OK ? FILE_READ_DATA : 0) | (rights & W_OK ? FILE_WRITE_DATA : 0);
    HANDLE file = open_handle(folder, name, wanted, flags);
    return file != INVALID_HANDLE_VALUE && CloseHandle(file) ? 0 : -1;
}

int access(const char *path, int rights) {
    return faccessat(AT_FDCWD, path, rights, 0);
}

int mkdir(const char *path, mode_t mode) {
    (void)mode;
    wchar_t wide[PATH_MAX];
    if (!cleat_win32_path(AT_FDCWD, path, wide))
        return -1;
    return CreateDirectoryW(wide, NULL) ? 0 : cleat_win32_fail();
}

int renameat(int old_folder, const char *old_name, int new_folder, const char *new_name) {
    wchar_t from[PATH_MAX], to[PATH_MAX];
    if (!cleat_win32_path(old_folder, old_name, from) || !cleat_win32_path(new_folder, new_name, to))
        return -1;
    return MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING) ? 0 : cleat_win32_fail();
}

int rename(const char *old_path, const char *new_path) {
    return renameat(AT_FDCWD, old_path, AT_FDCWD, new_path);
}

int unlinkat(int folder, const char *name, int flags) {
    (void)flags;
    wchar_t path[PATH_MAX];
    if (!cleat_win32_path(folder, name, path))
        return -1;
    return DeleteFileW(path) ? 0 : cleat_win32_fail();
}

int unlink(const char *path) {
    return unlinkat(AT_FDCWD, path, 0);
}

ssize_t readlink(const char *path, char *target, size_t capacity) {
    wchar_t wide[PATH_MAX];
    DWORD attributes = cleat_win32_path(AT_FDCWD, path, wide) ? GetFileAttributesW(wide) : INVALID_FILE_ATTRIBUTES;
    bool is_link = attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_REPARSE_POINT);
    errno = EINVAL;
    int file = is_link ? descriptor_of(open_handle(AT_FDCWD, path, FILE_READ_ATTRIBUTES, 0)) : -1;
    if (file < 0)
        return -1;
    bool found = cleat_win32_path(file, ".", wide) && cleat_win32_narrow(wide, target, capacity);
    close(file);
    for (char *at = target; found && (at = strchr(at, '\\'));)
        *at = '/';
    return found ? (ssize_t)strlen(target) : -1;
}
