/* cleat/devices.h: the host, then what the drivers give. */
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include "base/cpu.h"
#include "runtime/drivers/diagnosis.h"
#include "runtime/drivers/platforms.h"
#include "runtime/drivers/problems.h"
#include "runtime/programs/cache.h"

static cleat_device_info host;

/* The processor's maker, where /proc/cpuinfo gives it. */
static const char *host_vendor(void) {
    static char vendor[64];
    FILE *file = fopen("/proc/cpuinfo", "re");
    if (!file)
        return vendor;
    char line[256];
    while (!*vendor && fgets(line, sizeof line, file))
        (void)sscanf(line, "vendor_id : %63s", vendor);
    (void)fclose(file);
    return vendor;
}

static void describe_host(void) {
    long pages = sysconf(_SC_PHYS_PAGES);
    uint64_t memory_bytes = pages > 0 ? (uint64_t)pages * (uint64_t)sysconf(_SC_PAGESIZE) : 0;
    host = (cleat_device_info){.kind = CLEAT_DEVICE_HOST,
                               .name = "host",
                               .vendor = host_vendor(),
                               .platform = "",
                               .version = cleat_isa_name(cleat_cpu_isa()),
                               .driver = "",
                               .compute_units = cleat_cpu_count(),
                               .memory_bytes = memory_bytes,
                               .max_allocation_bytes = memory_bytes};
}

const cleat_device_info *cleat_device_at(size_t index) {
    if (index == 0) {
        static pthread_once_t once = PTHREAD_ONCE_INIT;
        pthread_once(&once, describe_host);
        return &host;
    }
    cleat_device_list all = cleat_find_devices(CLEAT_ALL_DRIVERS);
    return index <= all.count ? &all.devices[index - 1].info : NULL;
}

static bool cache_is_writable(void) {
    int folder = cleat_cache_open();
    if (folder < 0)
        return false;
    bool writable = faccessat(folder, ".", W_OK | X_OK, 0) == 0;
    close(folder);
    return writable;
}

static void diagnose(void) {
    cleat_diagnose_gpus("");
    if (cleat_device_at(1) && !cache_is_writable())
        cleat_note_problem("the program cache cannot be written, so every process compiles its kernels anew; set "
                           "CLEAT_CACHE_DIR to a writable folder that this user owns");
}

const char *cleat_device_problem_at(size_t index) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, diagnose);
    return cleat_noted_problem(index);
}
