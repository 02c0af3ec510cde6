#ifndef CLEAT_WINDOWS_SYS_MMAN_H
#define CLEAT_WINDOWS_SYS_MMAN_H

#define madvise  cleat_posix_madvise
#define mmap     cleat_posix_mmap
#define mprotect cleat_posix_mprotect
#define msync    cleat_posix_msync
#define munmap   cleat_posix_munmap

#define MAP_FAILED ((void *)-1)

enum { PROT_NONE = 0, PROT_READ = 1, PROT_WRITE = 2 };
enum { MAP_PRIVATE = 0, MAP_SHARED = 0, MAP_NORESERVE = 0, MAP_ANONYMOUS = 1, MAP_FIXED = 2 };
enum { MADV_DONTNEED, MS_SYNC };

/* A file's mapping is always shared. MAP_FIXED fails. */
void *mmap(void *address, size_t bytes, int protection, int flags, int file, off_t offset);

/* Takes only a whole mapping. */
int munmap(void *address, size_t bytes);

/* The pages' contents are undefined afterwards. */
int madvise(void *address, size_t bytes, int advice);

int mprotect(void *address, size_t bytes, int protection);
int msync(void *address, size_t bytes, int flags);

#endif
