/* sys/mman.h, and sysconf. */
#include <errno.h>
#include <sys/mman.h>

#include "win32.h"

static DWORD page_rights(int protection) {
    return protection & PROT_WRITE ? PAGE_READWRITE : protection & PROT_READ ? PAGE_READONLY : PAGE_NOACCESS;
}

static void *map_file(size_t bytes, int protection, int file, off_t offset) {
    HANDLE section = CreateFileMappingW(cleat_win32_handle(file), NULL, page_rights(protection), 0, 0, NULL);
    void *view = section ? MapViewOfFile(section, protection & PROT_WRITE ? FILE_MAP_WRITE : FILE_MAP_READ,
                                         (DWORD)(offset >> 32), (DWORD)offset, bytes)
                         : NULL;
    if (!view)
        cleat_win32_fail();
    if (section)
        CloseHandle(section);
    return view;
}

void *mmap(void *address, size_t bytes, int protection, int flags, int file, off_t offset) {
    (void)address;
    void *memory = NULL;
    if (flags & MAP_FIXED)
        errno = ENOTSUP;
    else if (!(flags & MAP_ANONYMOUS))
        memory = map_file(bytes, protection, file, offset);
    else if (!(memory = VirtualAlloc(NULL, bytes, MEM_RESERVE | MEM_COMMIT, page_rights(protection))))
        errno = ENOMEM;
    return memory ? memory : MAP_FAILED;
}

static bool is_view(const void *address) {
    MEMORY_BASIC_INFORMATION region;
    return VirtualQuery(address, &region, sizeof region) && region.Type == MEM_MAPPED;
}

int munmap(void *address, size_t bytes) {
    (void)bytes;
    return (is_view(address) ? UnmapViewOfFile(address) : VirtualFree(address, 0, MEM_RELEASE)) ? 0
                                                                                                : cleat_win32_fail();
}

int madvise(void *address, size_t bytes, int advice) {
    (void)advice;
    return is_view(address) || VirtualAlloc(address, bytes, MEM_RESET, PAGE_READWRITE) ? 0 : cleat_win32_fail();
}

int mprotect(void *address, size_t bytes, int protection) {
    DWORD before;
    return VirtualProtect(address, bytes, page_rights(protection), &before) ? 0 : cleat_win32_fail();
}

int msync(void *address, size_t bytes, int flags) {
    (void)flags;
    return FlushViewOfFile(address, bytes) ? 0 : cleat_win32_fail();
}

/* A mask says something only where it is not the machine's own, which covers 64 processors at most. */
static long usable_processors(void) {
    DWORD_PTR own, all;
    bool is_bound = GetProcessAffinityMask(GetCurrentProcess(), &own, &all) && own != all;
    return is_bound ? __builtin_popcountll(own) : (long)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

long sysconf(int what) {
    if (what == _SC_NPROCESSORS_ONLN)
        return usable_processors();
    SYSTEM_INFO machine;
    GetSystemInfo(&machine);
    if (what == _SC_PAGESIZE)
        return (long)machine.dwPageSize;
    MEMORYSTATUSEX memory = {.dwLength = sizeof memory};
    if (!GlobalMemoryStatusEx(&memory))
        return cleat_win32_fail();
    uint64_t pages = memory.ullTotalPhys / machine.dwPageSize;
    return pages < LONG_MAX ? (long)pages : LONG_MAX;
}
