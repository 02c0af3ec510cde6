#include "win32.h"

#include <errno.h>

int cleat_win32_fail(void) {
    static const struct {
        DWORD code;
        int number;
    } MEANINGS[] = {
        {ERROR_ACCESS_DENIED, EACCES},
        {ERROR_ALREADY_EXISTS, EEXIST},
        {ERROR_BAD_NETPATH, ENOENT},
        {ERROR_BROKEN_PIPE, EPIPE},
        {ERROR_COMMITMENT_LIMIT, ENOMEM},
        {ERROR_DIRECTORY, ENOTDIR},
        {ERROR_DISK_FULL, ENOSPC},
        {ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG},
        {ERROR_FILE_EXISTS, EEXIST},
        {ERROR_FILE_NOT_FOUND, ENOENT},
        {ERROR_HANDLE_DISK_FULL, ENOSPC},
        {ERROR_INSUFFICIENT_BUFFER, ENAMETOOLONG},
        {ERROR_INVALID_HANDLE, EBADF},
        {ERROR_INVALID_NAME, ENOENT},
        {ERROR_INVALID_PARAMETER, EINVAL},
        {ERROR_LOCK_VIOLATION, EBUSY},
        {ERROR_NOT_ENOUGH_MEMORY, ENOMEM},
        {ERROR_NOT_SAME_DEVICE, EXDEV},
        {ERROR_NO_DATA, EPIPE},
        {ERROR_NO_UNICODE_TRANSLATION, EILSEQ},
        {ERROR_OUTOFMEMORY, ENOMEM},
        {ERROR_PATH_NOT_FOUND, ENOENT},
        {ERROR_PIPE_NOT_CONNECTED, EPIPE},
        {ERROR_SHARING_VIOLATION, EBUSY},
        {ERROR_USER_MAPPED_FILE, EBUSY},
        {ERROR_WRITE_PROTECT, EROFS},
    };
    DWORD code = GetLastError();
    errno = EIO;
    for (size_t i = 0; i < sizeof MEANINGS / sizeof *MEANINGS; i++)
        if (MEANINGS[i].code == code)
            errno = MEANINGS[i].number;
    return -1;
}

/* The C library would end the process for a negative descriptor. */
HANDLE cleat_win32_handle(int file) {
    return file < 0 ? INVALID_HANDLE_VALUE : (HANDLE)_get_osfhandle(file);
}

bool cleat_win32_widen(const char *text, wchar_t wide[PATH_MAX]) {
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, wide, PATH_MAX) || !cleat_win32_fail();
}

bool cleat_win32_narrow(const wchar_t *wide, char *text, size_t capacity) {
    return WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, (int)capacity, NULL, NULL) || !cleat_win32_fail();
}

static bool join(const wchar_t *start, const wchar_t *middle, const wchar_t *end, wchar_t path[PATH_MAX]) {
    if (wcslen(start) + wcslen(middle) + wcslen(end) >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    wcscat(wcscat(wcscpy(path, start), middle), end);
    return true;
}

bool cleat_win32_path(int folder, const char *name, wchar_t path[PATH_MAX]) {
    wchar_t wide[PATH_MAX], full[PATH_MAX];
    if (!cleat_win32_widen(strcmp(name, "/dev/null") == 0 ? "NUL" : name, wide))
        return false;
    DWORD length = folder == AT_FDCWD ? GetFullPathNameW(wide, PATH_MAX, full, NULL)
                                      : GetFinalPathNameByHandleW(cleat_win32_handle(folder), full, PATH_MAX, 0);
    if (length >= PATH_MAX)
        SetLastError(ERROR_FILENAME_EXCED_RANGE);
    if (length == 0 || length >= PATH_MAX)
        return !cleat_win32_fail();
    if (folder != AT_FDCWD)
        return strcmp(name, ".") == 0 ? join(full, L"", L"", path)
                                      : join(full, full[length - 1] == L'\\' ? L"" : L"\\", wide, path);

    /* Without the prefix, a folder's path must leave room for a name of 12 characters. */
    if (length < MAX_PATH - 12 || full[2] == L'?')
        return join(full, L"", L"", path);
    return full[0] == L'\\' ? join(L"\\\\?\\", L"UNC", full + 1, path) : join(L"\\\\?\\", L"", full, path);
}
