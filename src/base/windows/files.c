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

static struct timespec to_timespec(FILETIME time) {
    uint64_t ticks = joined(time.dwHighDateTime, time.dwLowDateTime);
    return (struct timespec){(time_t)(ticks / TICKS_PER_SECOND) - SECONDS_BEFORE_1970,
                             (long)(ticks % TICKS_PER_SECOND * 100)};
}

static FILETIME to_file_time(struct timespec time) {
    uint64_t ticks = (uint64_t)(time.tv_sec + SECONDS_BEFORE_1970) * TICKS_PER_SECOND + (uint64_t)time.tv_nsec / 100;
    return (FILETIME){(DWORD)ticks, (DWORD)(ticks >> 32)};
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
    *about = (struct stat){
        .st_dev = facts.dwVolumeSerialNumber,
        .st_ino = joined(facts.nFileIndexHigh, facts.nFileIndexLow),
        .st_mode = (facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? S_IFDIR : S_IFREG) | S_IRUSR | S_IWUSR,
        .st_size = (off_t)joined(facts.nFileSizeHigh, facts.nFileSizeLow),
        .st_atim = to_timespec(facts.ftLastAccessTime),
        .st_mtim = to_timespec(facts.ftLastWriteTime),
    };
    return 0;
}

static int set_times(HANDLE file, const struct timespec *times) {
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    FILETIME used = times ? to_file_time(times[0]) : now, changed = times ? to_file_time(times[1]) : now;
    return SetFileTime(file, NULL, &used, &changed) ? 0 : cleat_win32_fail();
}

int futimens(int file, const struct timespec *times) {
    if (set_times(cleat_win32_handle(file), times) == 0)
        return 0;
    HANDLE writable = ReOpenFile(cleat_win32_handle(file), FILE_WRITE_ATTRIBUTES,
                                 FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, 0);
    if (writable == INVALID_HANDLE_VALUE)
        return cleat_win32_fail();
    int result = set_times(writable, times);
    CloseHandle(writable);
    return result;
}

/* The C library's own succeeds on a pipe. */
off_t lseek(int file, off_t offset, int origin) {
    if (GetFileType(cleat_win32_handle(file)) == FILE_TYPE_DISK)
        return _lseeki64(file, offset, origin);
    errno = ESPIPE;
    return -1;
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

ssize_t read(int file, void *to, size_t bytes) {
    return read_at(file, to, bytes, NULL);
}

ssize_t write(int file, const void *from, size_t bytes) {
    return write_at(file, from, bytes, NULL);
}

/* Windows moves the file's position even when it is given a place, so that is put back. */
static ssize_t transfer_at(int file, void *to, const void *from, size_t bytes, off_t offset) {
    static SRWLOCK lock = SRWLOCK_INIT;
    OVERLAPPED place = {.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
    AcquireSRWLockExclusive(&lock);
    off_t position = lseek(file, 0, SEEK_CUR);
    ssize_t result = -1;
    if (position >= 0) {
        result = to ? read_at(file, to, bytes, &place) : write_at(file, from, bytes, &place);
        lseek(file, position, SEEK_SET);
    }
    ReleaseSRWLockExclusive(&lock);
    return result;
}

ssize_t pread(int file, void *to, size_t bytes, off_t offset) {
    return transfer_at(file, to, NULL, bytes, offset);
}

ssize_t pwrite(int file, const void *from, size_t bytes, off_t offset) {
    return transfer_at(file, NULL, from, bytes, offset);
}

int poll(struct pollfd *files, unsigned count, int timeout_ms) {
    (void)count;
    DWORD waiting = 0;
    return timeout_ms != 0 || (PeekNamedPipe(cleat_win32_handle(files->fd), NULL, 0, NULL, &waiting, NULL) && waiting);
}
