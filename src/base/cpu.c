#include "base/cpu.h"

#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/error.h"

static const char *const ISA_NAMES[] = {"portable", "neon", "avx2", "avx512"};

static cleat_isa isa;
static unsigned cpu_count;

#ifdef __x86_64__
#include <cpuid.h>

/* The registers that the system saves for a thread, as bits of XCR0. */
enum { SAVES_YMM = 0x06, SAVES_ZMM = 0xe6 };

static bool has_all(unsigned bits, unsigned wanted) {
    return (bits & wanted) == wanted;
}

/* Not __builtin_cpu_supports, which takes a library that not every toolchain has. */
static cleat_isa best_isa(void) {
    unsigned basic, extended, saved, other[3];
    if (!__get_cpuid(1, &other[0], &other[1], &basic, &other[2]) ||
        !has_all(basic, bit_OSXSAVE | bit_AVX | bit_POPCNT) ||
        !__get_cpuid_count(7, 0, &other[0], &extended, &other[1], &other[2]))
        return CLEAT_ISA_PORTABLE;
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(other[0]) : "c"(0));
    if (!has_all(saved, SAVES_YMM) || !has_all(extended, bit_AVX2 | bit_BMI2))
        return CLEAT_ISA_PORTABLE;
    bool wide =
        has_all(saved, SAVES_ZMM) && has_all(extended, bit_AVX512F | bit_AVX512VL | bit_AVX512DQ | bit_AVX512BW);
    return wide ? CLEAT_ISA_AVX512 : CLEAT_ISA_AVX2;
}
#else
static cleat_isa best_isa(void) {
#ifdef __aarch64__
    return CLEAT_ISA_NEON;
#else
    return CLEAT_ISA_PORTABLE;
#endif
}
#endif

static bool includes(cleat_isa whole, cleat_isa part) {
    return part == CLEAT_ISA_NEON ? whole == part : whole >= part;
}

static void choose_isa(void) {
    isa = best_isa();
    const char *cap = getenv("CLEAT_ISA");
    for (cleat_isa lower = CLEAT_ISA_PORTABLE; cap && lower < isa; lower++)
        if (includes(isa, lower) && strcasecmp(cap, ISA_NAMES[lower]) == 0)
            isa = lower;
    cleat_log("the host uses %s code", ISA_NAMES[isa]);
}

cleat_isa cleat_cpu_isa(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose_isa);
    return isa;
}

bool cleat_cpu_has(cleat_isa which) {
    return includes(cleat_cpu_isa(), which);
}

const char *cleat_isa_name(cleat_isa which) {
    return ISA_NAMES[which];
}

/* Reads the one or two numbers of a cgroup file. What is missing, or "max", reads as 0. */
static void read_numbers(const char *folder, const char *name, long long numbers[2]) {
    char path[2 * PATH_MAX];
    char text[64] = "";
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (file) {
        if (!fgets(text, sizeof text, file))
            text[0] = '\0';
        (void)fclose(file);
    }
    char *rest;
    numbers[0] = strtoll(text, &rest, 10);
    numbers[1] = strtoll(rest, NULL, 10);
}

static unsigned quota_of(const char *folder) {
    long long limit[2];
    read_numbers(folder, "cpu.max", limit);
    if (limit[0] <= 0) {
        long long period[2];
        read_numbers(folder, "cpu.cfs_quota_us", limit);
        read_numbers(folder, "cpu.cfs_period_us", period);
        limit[1] = period[0];
    }
    long long cpus = limit[0] > 0 && limit[1] > 0 ? (limit[0] - 1) / limit[1] + 1 : LLONG_MAX;
    return cpus < INT_MAX ? (unsigned)cpus : UINT_MAX;
}

/* The tightest quota on `path` and its parents. */
static unsigned quota_along(const char *mount, const char *hierarchy, const char *path) {
    unsigned cpus = UINT_MAX;
    for (size_t end = strlen(path) + 1; end-- > 0;) {
        if (path[end] != '/' && path[end] != '\0')
            continue;
        char folder[PATH_MAX];
        (void)snprintf(folder, sizeof folder, "%s/%s%.*s", mount, hierarchy, (int)end, path);
        unsigned quota = quota_of(folder);
        cpus = quota < cpus ? quota : cpus;
    }
    return cpus;
}

unsigned cleat_cgroup_quota(const char *membership_path, const char *mount) {
    unsigned cpus = UINT_MAX;
    FILE *membership = fopen(membership_path, "re");
    if (!membership)
        return cpus;
    /* A line is "ID:CONTROLLERS:PATH". Version 2 names no controllers; version 1 mounts each list under its name. */
    for (char line[PATH_MAX]; fgets(line, sizeof line, membership);) {
        line[strcspn(line, "\n")] = '\0';
        char *controllers = strchr(line, ':');
        char *path = controllers ? strchr(++controllers, ':') : NULL;
        if (!path)
            continue;
        *path++ = '\0';
        if (*controllers && !strstr(controllers, "cpu"))
            continue;
        unsigned quota = quota_along(mount, controllers, path);
        /* Some systems list "cpuacct,cpu" but mount it in the other order, with a link named "cpu". */
        if (quota == UINT_MAX && (strcmp(controllers, "cpuacct,cpu") == 0 || strcmp(controllers, "cpu,cpuacct") == 0))
            quota = quota_along(mount, "cpu", path);
        cpus = quota < cpus ? quota : cpus;
    }
    (void)fclose(membership);
    return cpus;
}

static void count_cpus(void) {
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    cpu_count = online > 0 ? (unsigned)online : 1;
#ifdef __linux__
    /* The process's mask, not that of a caller who happens to be bound to one core. */
    cpu_set_t allowed;
    if (sched_getaffinity(getpid(), sizeof allowed, &allowed) == 0)
        cpu_count = (unsigned)CPU_COUNT(&allowed);
    unsigned quota = cleat_cgroup_quota("/proc/self/cgroup", "/sys/fs/cgroup");
    cpu_count = quota < cpu_count ? quota : cpu_count;
#endif
}

unsigned cleat_cpu_count(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, count_cpus);
    return cpu_count;
}
