/* The calls of posix.h and poll.h that take a descriptor. */
#include <errno.h>
#include <poll.h>

#include "win32.h"

/* A count is 32 bits wide, and network drives refuse far less than that. */
enum { MOST_BYTES = 16 << 20 };

/* Windows counts in ticks of 100 ns, from 1601. */
enum { TICKS_PER_SECOND = 10000000 };
#define SECONDS_BEFORE_1970 INT64_C(11644473600)

static uint64_t joined(DWORD high, DWORD low) {
    return (uint64_t)high << 32 | low;
}

int fstat(int file, struct stat *about) {
    HANDLE handle = cleat_win32_handle(file);
    DWORD type = GetFileType(handle);
    if (type == FILE_TYPE_CHAR || type == FILE_TYPE_PIPE) {
        *about = (struct stat){.st_mode = type == FILE_TYPE_CHAR ? S_IFCHR : S_IFIFO};
        return 0;
    }
    BY_HANDLE_FILE_INFORMATION facts;
    if (!GetFileInformationByHandle(handle, &facts))
        return cleat_win32_fail();
    uint64_t ticks = joined(facts.ftLastWriteTime.dwHighDateTime, facts.ftLastWriteTime.dwLowDateTime);
    *about = (struct stat){
        .st_dev = facts.dwVolumeSerialNumber,
        .st_ino = joined(facts.nFileIndexHigh, facts.nFileIndexLow),
        .st_mode = (facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? S_IFDIR : S_IFREG) | S_IRUSR | S_IWUSR,
        .st_size = (off_t)joined(facts.nFileSizeHigh, facts.nFileSizeLow),
        .st_mtim = {(time_t)(ticks / TICKS_PER_SECOND) - SECONDS_BEFORE_1970, (long)(ticks % TICKS_PER_SECOND * 100)},
    };
    return 0;
}

int futimens(int file, const struct timespec *times) {
    (void)times;
    HANDLE writable = ReOpenFile(cleat_win32_handle(file), FILE_WRITE_ATTRIBUTES,
                                 FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, 0);
    if (writable == INVALID_HANDLE_VALUE)
        return cleat_win32_fail();
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    int result = SetFileTime(writable, NULL, &now, &now) ? 0 : cleat_win32_fail();
    CloseHandle(writable);
    return result;
}

/* The C library's own takes NUL for a terminal. */
int isatty(int file) {
    DWORD mode;
    return GetConsoleMode(cleat_win32_handle(file), &mode);
}

static DWORD limited(size_t bytes) {
    return bytes < MOST_BYTES ? (DWORD)bytes : MOST_BYTES;
}

static ssize_t read_at(int file, void *to, size_t bytes, OVERLAPPED *place) {
    DWORD got;
    if (ReadFile(cleat_win32_handle(file), to, limited(bytes), &got, place))
        return got;
    DWORD code = GetLastError();
    if (code == ERROR_BROKEN_PIPE || code == ERROR_HANDLE_EOF)
        return 0;
    cleat_win32_fail();
    struct stat about;
    if (fstat(file, &about) == 0 && S_ISDIR(about.st_mode))
        errno = EISDIR;
    return -1;
}

static ssize_t write_at(int file, const void *from, size_t bytes, OVERLAPPED *place) {
    DWORD put;
    return WriteFile(cleat_win32_handle(file), from, limited(bytes), &put, place) ? (ssize_t)put : cleat_win32_fail();
}

#define AT(offset) (&(OVERLAPPED){.Offset = (DWORD)(offset), .OffsetHigh = (DWORD)((offset) >> 32)})

ssize_t read(int file, void *to, size_t bytes) {
    return read_at(file, to, bytes, NULL);
}

ssize_t pread(int file, void *to, size_t bytes, off_t offset) {
    return read_at(file, to, bytes, AT(offset));
}

ssize_t write(int file, const void *from, size_t bytes) {
    return write_at(file, from, bytes, NULL);
}

ssize_t pwrite(int file, const void *from, size_t bytes, off_t offset) {
    return write_at(file, from, bytes, AT(offset));
}

int poll(struct pollfd *files, unsigned count, int timeout_ms) {
    (void)count;
    DWORD waiting = 0;
    return timeout_ms != 0 || (PeekNamedPipe(cleat_win32_handle(files->fd), NULL, 0, NULL, &waiting, NULL) && waiting);
}
