#include "runtime/programs/cache.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/paths.h"

/* An entry is KEY.program, with the key in hexadecimal. While it is written it is KEY.program.UNIQUE. */
static const char SUFFIX[] = ".program";
static const char HEX_DIGITS[] = "0123456789abcdef";

enum { KEY_DIGITS = 2 * sizeof(cleat_cache_key), NAME_BYTES = 80 };

static void name_entry(const cleat_cache_key *key, char name[NAME_BYTES]) {
    for (size_t i = 0; i < sizeof key->bytes; i++) {
        name[2 * i] = HEX_DIGITS[key->bytes[i] >> 4];
        name[2 * i + 1] = HEX_DIGITS[key->bytes[i] & 15];
    }
    memcpy(name + KEY_DIGITS, SUFFIX, sizeof SUFFIX);
}

/* CLEAT_CACHE_DIR may name a folder that holds other things. What a dead writer left is ours, and is evicted in turn.
 */
static bool is_our_name(const char *name) {
    return strspn(name, HEX_DIGITS) == KEY_DIGITS && strncmp(name + KEY_DIGITS, SUFFIX, strlen(SUFFIX)) == 0 &&
           strlen(name) < NAME_BYTES;
}

static bool locate(char path[PATH_MAX]) {
    static const struct {
        const char *variable, *below;
        bool may_be_relative;
    } PLACES[] = {
        {"CLEAT_CACHE_DIR", "", true},
        {"XDG_CACHE_HOME", "/cleat", false},
#if defined(_WIN32)
        {"LOCALAPPDATA", "/cleat", false},
#elif defined(__APPLE__)
        {"HOME", "/Library/Caches/cleat", false},
#else
        {"HOME", "/.cache/cleat", false},
#endif
    };
    for (size_t i = 0; i < sizeof PLACES / sizeof *PLACES; i++) {
        const char *base = getenv(PLACES[i].variable);
        if (base && (PLACES[i].may_be_relative ? *base != '\0' : cleat_is_absolute(base)))
            return snprintf(path, PATH_MAX, "%s%s", base, PLACES[i].below) < PATH_MAX;
    }
    return false;
}

static void make_folders(char *path) {
    for (char *slash = strpbrk(path + 1, CLEAT_SLASHES); slash; slash = strpbrk(slash + 1, CLEAT_SLASHES)) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
    mkdir(path, S_IRWXU);
}

int cleat_cache_open(void) {
    char path[PATH_MAX];
    /* A set-user-ID program must not let its caller's environment say where it writes. */
    if (getuid() != geteuid() || !locate(path)) {
        cleat_log("there is no folder for the program cache; set CLEAT_CACHE_DIR");
        return -1;
    }
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0 && errno == ENOENT) {
        make_folders(path);
        folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    }
    if (folder < 0) {
        cleat_log("cannot open the program cache %s: %s", path, strerror(errno));
        return -1;
    }
    struct stat about;
    if (fstat(folder, &about) == 0 && about.st_uid == geteuid())
        return folder;
    cleat_log("not using the program cache %s, which belongs to another user", path);
    close(folder);
    return -1;
}

/* An entry is code, so nobody else may have had a hand in it. */
static bool is_trusted(const struct stat *about) {
    return S_ISREG(about->st_mode) && about->st_uid == geteuid() && !(about->st_mode & (S_IWGRP | S_IWOTH)) &&
           (uint64_t)about->st_size <= CLEAT_CACHE_BYTES;
}

/* A short read or write of a regular file is rare enough to count as a miss. */
static unsigned char *read_file(int file, size_t *bytes) {
    struct stat about;
    if (fstat(file, &about) != 0 || !is_trusted(&about))
        return NULL;
    *bytes = (size_t)about.st_size;
    unsigned char *content = cleat_allocate(*bytes);
    if (content && read(file, content, *bytes) == (ssize_t)*bytes)
        return content;
    free(content);
    return NULL;
}

unsigned char *cleat_cache_load(int folder, const cleat_cache_key *key, cleat_cache_entry *entry) {
    char name[NAME_BYTES];
    name_entry(key, name);
    int file = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return NULL;
    size_t bytes;
    unsigned char *content = read_file(file, &bytes);
    if (content && cleat_cache_entry_parse(content, bytes, entry) && memcmp(&entry->key, key, sizeof *key) == 0) {
        futimens(file, NULL); /* eviction goes by this time */
    } else {
        cleat_log("ignoring %s in the program cache, which is damaged or not private", name);
        free(content);
        content = NULL;
    }
    close(file);
    return content;
}

typedef struct listed {
    char name[NAME_BYTES];
    struct timespec used;
    size_t bytes;
} listed;

static int newest_first(const void *left, const void *right) {
    const struct timespec *a = &((const listed *)left)->used;
    const struct timespec *b = &((const listed *)right)->used;
    if (a->tv_sec != b->tv_sec)
        return a->tv_sec < b->tv_sec ? 1 : -1;
    return (a->tv_nsec < b->tv_nsec) - (a->tv_nsec > b->tv_nsec);
}

static size_t list_files(DIR *listing, listed **files) {
    size_t count = 0;
    size_t room = 0;
    for (const struct dirent *found; (found = readdir(listing));) {
        struct stat about;
        if (!is_our_name(found->d_name) || fstatat(dirfd(listing), found->d_name, &about, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        if (count == room) {
            room = 2 * room + 64;
            listed *grown = cleat_reallocate(*files, room * sizeof *grown);
            if (!grown)
                break;
            *files = grown;
        }
        listed *file = &(*files)[count++];
        *file = (listed){.used = about.st_mtim, .bytes = (size_t)about.st_size};
        memcpy(file->name, found->d_name, strlen(found->d_name));
    }
    return count;
}

static void evict(int folder, size_t limit_bytes) {
    int own = openat(folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (own < 0)
        return;
    DIR *listing = fdopendir(own);
    if (!listing) {
        close(own);
        return;
    }
    listed *files = NULL;
    size_t count = list_files(listing, &files);
    closedir(listing);
    if (count)
        qsort(files, count, sizeof *files, newest_first);
    size_t kept_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        if (files[i].bytes <= limit_bytes - kept_bytes)
            kept_bytes += files[i].bytes;
        else
            unlinkat(folder, files[i].name, 0);
    }
    free(files);
}

/* Nothing is synced: what a crash leaves half written fails its checksum. */
static bool write_atomically(int folder, const char *name, const unsigned char *content, size_t bytes) {
    char draft[2 * NAME_BYTES];
    (void)snprintf(draft, sizeof draft, "%s.%x-%llx", name, (unsigned)getpid(), (unsigned long long)cleat_now_ns());
    int file = openat(folder, draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0)
        return false;
    errno = ENOSPC; /* the cause of a short write, which sets none */
    bool written = write(file, content, bytes) == (ssize_t)bytes;
    if (close(file) == 0 && written && renameat(folder, draft, folder, name) == 0)
        return true;
    int cause = errno;
    unlinkat(folder, draft, 0);
    errno = cause;
    return false;
}

/* Writing past this limit raises a signal that ends the process. */
static bool may_write(size_t bytes) {
    struct rlimit file_bytes;
    return getrlimit(RLIMIT_FSIZE, &file_bytes) != 0 || bytes <= file_bytes.rlim_cur;
}

void cleat_cache_store(int folder, const cleat_cache_entry *entry, size_t limit_bytes) {
    char name[NAME_BYTES];
    name_entry(&entry->key, name);
    size_t bytes;
    unsigned char *content = cleat_cache_entry_format(entry, &bytes);
    if (content && bytes <= limit_bytes && may_write(bytes) && !write_atomically(folder, name, content, bytes))
        cleat_log("cannot write %s to the program cache: %s", name, strerror(errno));
    free(content);
    evict(folder, limit_bytes);
}
