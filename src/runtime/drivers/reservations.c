#include "runtime/drivers/reservations.h"

#if defined(__linux__) && defined(__LP64__)

#include <dlfcn.h>
#include <stdbool.h>
#include <sys/mman.h>

#include "runtime/drivers/libraries.h"

typedef struct range {
    void *start;
    size_t bytes;
} range;

/* What this thread's latest call has mapped into a reservation, to be pinned. */
static _Thread_local range to_pin;

static void *intercepted_mmap(void *start, size_t bytes, int protection, int flags, int file, off_t offset) {
    const int for_pinning = MAP_FIXED | MAP_SHARED | MAP_ANONYMOUS;
    to_pin = (flags & for_pinning) == for_pinning ? (range){start, bytes} : (range){0};
    return mmap(start, bytes, protection, flags, file, offset);
}

/* If the driver did mean to give the range up, only address space is lost. */
static int intercepted_munmap(void *start, size_t bytes) {
    bool is_retreat = start == to_pin.start && bytes == to_pin.bytes;
    to_pin = (range){0};
    if (!is_retreat)
        return munmap(start, bytes);
    return mmap(start, bytes, PROT_NONE, MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED ? -1 : 0;
}

void cleat_guard_reservations(void) {
    void *driver = dlopen("libnvidia-opencl.so.1", RTLD_LAZY | RTLD_NOLOAD);
    if (!driver)
        return;
    cleat_redirect_import(driver, "mmap", intercepted_mmap);
    cleat_redirect_import(driver, "mmap64", intercepted_mmap);
    cleat_redirect_import(driver, "munmap", intercepted_munmap);
    dlclose(driver);
}

#else

void cleat_guard_reservations(void) {}

#endif
