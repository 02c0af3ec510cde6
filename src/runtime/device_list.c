/* cleat/devices.h: the host, then what the drivers give. */
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/cpu.h"
#include "runtime/platforms.h"
#include "runtime/problems.h"

static cleat_device_info host;

/* Leaves `value` alone where /proc/cpuinfo or the key is missing. */
static void read_cpu_field(const char *key, char *value, size_t capacity) {
    FILE *file = fopen("/proc/cpuinfo", "re");
    if (!file)
        return;
    char line[256];
    while (fgets(line, sizeof line, file)) {
        const char *colon = strstr(line, ": ");
        if (colon && strncmp(line, key, strlen(key)) == 0) {
            (void)snprintf(value, capacity, "%.*s", (int)strcspn(colon + 2, "\n"), colon + 2);
            break;
        }
    }
    (void)fclose(file);
}

static void describe_host(void) {
    static char vendor[64];
    read_cpu_field("vendor_id", vendor, sizeof vendor);
    long pages = sysconf(_SC_PHYS_PAGES);
    uint64_t memory_bytes = pages > 0 ? (uint64_t)pages * (uint64_t)sysconf(_SC_PAGESIZE) : 0;
    host = (cleat_device_info){.kind = CLEAT_DEVICE_HOST,
                               .name = "host",
                               .vendor = vendor,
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

const char *cleat_device_problem_at(size_t index) {
    cleat_find_devices(CLEAT_ALL_DRIVERS);
    return cleat_noted_problem(index);
}
