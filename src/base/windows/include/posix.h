/* What Cleat uses of POSIX and MinGW-w64 lacks, or has in a form that will not do. Every file of a build for Windows
 * starts with this header, so the rest of the project is written for POSIX alone.
 *
 * Paths and the environment are UTF-8, whatever the code page. Files are binary, may be of any size, and can be
 * removed while they are open. A folder can be opened. Links are always followed. There is one user, who owns every
 * file, and no fork. */
#ifndef CLEAT_WINDOWS_POSIX_H
#define CLEAT_WINDOWS_POSIX_H

/* These come first, so that the names below do not change their declarations. */
#include <direct.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <wchar.h>

#undef PATH_MAX
#undef X_OK
#undef fstat
#undef lseek
#undef pthread_atfork
#undef stat

#define PATH_MAX 4096
#define X_OK     0

#define O_CLOEXEC   _O_NOINHERIT
#define O_DIRECTORY 0x1000000
#define O_NOCTTY    0
#define O_NOFOLLOW  0
#define O_NONBLOCK  0

#define AT_FDCWD            (-100)
#define AT_SYMLINK_NOFOLLOW 0

#define access    cleat_posix_access
#define faccessat cleat_posix_faccessat
#define fopen     cleat_posix_fopen
#define fstat     cleat_posix_fstat
#define fstatat   cleat_posix_fstatat
#define fsync     _commit
#define futimens  cleat_posix_futimens
#define getenv    cleat_posix_getenv
#define getline   cleat_posix_getline
#define isatty    cleat_posix_isatty
#define lseek     cleat_posix_lseek
#define lstat     cleat_posix_stat
#define mkdir     cleat_posix_mkdir
#define open      cleat_posix_open
#define openat    cleat_posix_openat
#define pread     cleat_posix_pread
#define pwrite    cleat_posix_pwrite
#define read      cleat_posix_read
#define readlink  cleat_posix_readlink
#define rename    cleat_posix_rename
#define renameat  cleat_posix_renameat
#define stat      cleat_posix_stat
#define strndup   cleat_posix_strndup
#define strsep    cleat_posix_strsep
#define sysconf   cleat_posix_sysconf
#define unlink    cleat_posix_unlink
#define unlinkat  cleat_posix_unlinkat
#define write     cleat_posix_write

struct stat {
    uint64_t st_dev, st_ino;
    unsigned st_mode, st_uid, st_gid;
    off_t st_size;
    struct timespec st_atim, st_mtim;
};

/* A name within a folder has no slash. */
int openat(int folder, const char *name, int flags, ...);
int faccessat(int folder, const char *name, int rights, int flags);
int fstatat(int folder, const char *name, struct stat *about, int flags);
int renameat(int old_folder, const char *old_name, int new_folder, const char *new_name);
int unlinkat(int folder, const char *name, int flags);

int open(const char *path, int flags, ...);
FILE *fopen(const char *path, const char *mode);
int access(const char *path, int rights);
int stat(const char *path, struct stat *about);
int mkdir(const char *path, mode_t mode);
int rename(const char *old_path, const char *new_path);
int unlink(const char *path);

/* Gives the end of a chain of links, which must exist. */
ssize_t readlink(const char *path, char *target, size_t capacity);

int fstat(int file, struct stat *about);
int isatty(int file);
ssize_t read(int file, void *to, size_t bytes);
ssize_t write(int file, const void *from, size_t bytes);
off_t lseek(int file, off_t offset, int origin);
ssize_t pread(int file, void *to, size_t bytes, off_t offset);
ssize_t pwrite(int file, const void *from, size_t bytes, off_t offset);
int futimens(int file, const struct timespec *times);

char *getenv(const char *name);
ssize_t getline(char **line, size_t *capacity, FILE *file);
char *strndup(const char *text, size_t most);
char *strsep(char **rest, const char *separators);

enum { _SC_NPROCESSORS_ONLN, _SC_PAGESIZE, _SC_PHYS_PAGES };
long sysconf(int what);

#define getuid()  0u
#define geteuid() 0u
#define getgid()  0u
#define getegid() 0u

#define pthread_atfork(prepare, in_parent, in_child) (void)(in_child)

#endif
