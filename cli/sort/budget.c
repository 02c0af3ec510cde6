#include "sort/budget.h"

#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "messages.h"
#include "options.h"

enum { PROGRAM_BYTES = 4 << 20, THREAD_BYTES = 3 << 19, LEAST_KEY_BYTES = 16 << 10 };

static size_t smaller(size_t a, uint64_t b) {
    return a < b ? a : (size_t)b;
}

/* The tightest limit in the file `name` of the group at `path` and of those above it. */
static size_t limit_along(const char *mount, char *path, const char *name) {
    size_t bytes = SIZE_MAX;
    for (char *end = strchr(path, '\0'); end; end = strrchr(path, '/')) {
        char file_path[2 * PATH_MAX], text[32] = "";
        *end = '\0';
        snprintf(file_path, sizeof file_path, "%s%s/%s", mount, path, name);
        FILE *file = fopen(file_path, "re");
        if (file && fgets(text, sizeof text, file) && strtoull(text, NULL, 10))
            bytes = smaller(bytes, strtoull(text, NULL, 10));
        if (file)
            fclose(file);
    }
    return bytes;
}

static size_t machine_bytes(void) {
    /* With addresses of 32 bits, a process can use only a part of a machine. */
    size_t bytes = smaller(SIZE_MAX / 4, (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE));
    FILE *groups = fopen("/proc/self/cgroup", "re");
    for (char line[PATH_MAX]; groups && fgets(line, sizeof line, groups);) {
        line[strcspn(line, "\n")] = '\0';
        char *version_1 = strstr(line, ":memory:");
        if (version_1)
            bytes = smaller(bytes,
                            limit_along("/sys/fs/cgroup/memory", strrchr(version_1, ':') + 1, "memory.limit_in_bytes"));
        else if (strncmp(line, "0::", 3) == 0)
            bytes = smaller(bytes, limit_along("/sys/fs/cgroup", line + 3, "memory.max"));
    }
    if (groups)
        fclose(groups);
    return bytes;
}

size_t default_memory_size(void) {
    size_t bytes = machine_bytes() / 4 * 3;
    /* These count addresses, of which threads and growing buffers hold many that they do not use. */
    static const int LIMITS[] = {RLIMIT_AS, RLIMIT_DATA};
    for (size_t i = 0; i < sizeof LIMITS / sizeof *LIMITS; i++) {
        struct rlimit limit;
        if (getrlimit(LIMITS[i], &limit) == 0)
            bytes = smaller(bytes, limit.rlim_cur / 3);
    }
    return bytes;
}

/* 0 for what is no unit. */
static double unit_bytes(const char *unit) {
    if (strcmp(unit, "%") == 0)
        return (double)machine_bytes() / 100;
    uint64_t bytes = 1;
    return *scan_size_unit(unit, &bytes) ? 0 : (double)bytes;
}

size_t parse_memory_size(const char *text) {
    char *unit = NULL;
    double number = strtod(text, &unit);
    double bytes = unit == text + strspn(text, "0123456789.") ? number * unit_bytes(unit) : 0;
    if (bytes < 1)
        fail("--memory takes a size such as 500M, 1.5G or 25%%, not \"%s\"", text);
    return bytes < (double)PTRDIFF_MAX ? (size_t)bytes : PTRDIFF_MAX;
}

memory_shares share_memory(size_t bytes, size_t threads) {
    threads = smaller(threads, 1 + bytes / 8 / THREAD_BYTES);
    size_t fixed = PROGRAM_BYTES + threads * THREAD_BYTES;
    size_t key_bytes = bytes - smaller(fixed, bytes / 4 * 3);
    return (memory_shares){threads, key_bytes < LEAST_KEY_BYTES ? LEAST_KEY_BYTES : key_bytes};
}
