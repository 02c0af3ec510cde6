/* The native methods of cleat.internal.Mappings. Those that can fail return a negated errno. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "glue.h"

#define ANONYMOUS (MAP_PRIVATE | MAP_ANONYMOUS)

NATIVE(jboolean, internal_Mappings_exceedsMachine, jlong bytes) {
    return bytes / sysconf(_SC_PAGESIZE) > sysconf(_SC_PHYS_PAGES);
}

NATIVE(jlong, internal_Mappings_wholePages, jlong bytes) {
    jlong page = sysconf(_SC_PAGESIZE);
    return (bytes + page - 1) & -page;
}

NATIVE(jbyteArray, internal_Mappings_describe, jint error) {
    return glue_text(env, strerror(error));
}

NATIVE(jlong, internal_Mappings_allocateTiny, jlong bytes) {
    void *memory = glue_allocate(bytes);
    return memory ? glue_handle(memset(memory, 0, (size_t)bytes)) : -ENOMEM;
}

NATIVE(void, internal_Mappings_freeTiny, jlong address) {
    glue_free(address);
}

NATIVE(jlong, internal_Mappings_map, jlong bytes, jboolean huge) {
    void *memory = mmap(NULL, glue_size(bytes), PROT_READ | PROT_WRITE, ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return -errno;
#ifdef MADV_HUGEPAGE
    madvise(memory, (size_t)bytes, huge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
#else
    (void)huge;
#endif
    return glue_handle(memory);
}

NATIVE(void, internal_Mappings_unmap, jlong address, jlong bytes) {
    munmap(glue_pointer(address), (size_t)bytes);
}

/* The system swaps the old pages for the new ones in one step, so no thread ever finds a hole. */
static bool replace(void *memory, size_t bytes, int protection) {
    return mmap(memory, bytes, protection, ANONYMOUS | MAP_FIXED | MAP_NORESERVE, -1, 0) != MAP_FAILED;
}

NATIVE(void, internal_Mappings_replace, jlong address, jlong bytes, jboolean writable) {
    if (!replace(glue_pointer(address), (size_t)bytes, writable ? PROT_READ | PROT_WRITE : PROT_READ))
        madvise(glue_pointer(address), (size_t)bytes, MADV_DONTNEED);
}

NATIVE(void, internal_Mappings_clear, jlong address, jlong bytes) {
#ifdef __linux__
    bool cleared = madvise(glue_pointer(address), (size_t)bytes, MADV_DONTNEED) == 0;
#else
    bool cleared = replace(glue_pointer(address), (size_t)bytes, PROT_READ | PROT_WRITE);
#endif
    /* Locked pages cannot be given back. */
    if (!cleared)
        memset(glue_pointer(address), 0, (size_t)bytes);
}

/* A write to a hole that the disk has no room for would be a signal, so the room is taken now. */
static int reserve_disk(int file, jlong bytes) {
#ifdef __linux__
    struct stat before;
    if (fstat(file, &before) != 0)
        return errno;
    if (fallocate(file, 0, 0, bytes) == 0)
        return 0;
    int error = errno;
    if (error != EOPNOTSUPP)
        return ftruncate(file, before.st_size) == 0 ? error : errno;
#endif
    return lseek(file, 0, SEEK_END) >= bytes || ftruncate(file, bytes) == 0 ? 0 : errno;
}

NATIVE(jlong, internal_Mappings_mapFile, jbyteArray path, jlong bytes, jboolean writable) {
    jbyte *name = (*env)->GetByteArrayElements(env, path, NULL);
    if (!name)
        return -ENOMEM;
    int file = open((const char *)name, (writable ? O_RDWR : O_RDONLY) | O_CLOEXEC);
    int error = file < 0 ? errno : writable ? reserve_disk(file, bytes) : 0;
    (*env)->ReleaseByteArrayElements(env, path, name, JNI_ABORT);

    void *memory = NULL;
    if (!error) {
        memory = mmap(NULL, glue_size(bytes), writable ? PROT_READ | PROT_WRITE : PROT_READ, MAP_SHARED, file, 0);
        error = memory == MAP_FAILED ? errno : 0;
    }
    if (file >= 0)
        close(file);
    return error ? -error : glue_handle(memory);
}

static char *page_of(jlong address) {
    return glue_pointer(address & -(jlong)sysconf(_SC_PAGESIZE));
}

NATIVE(jboolean, internal_Mappings_isInFile, jlong address) {
#ifdef MADV_POPULATE_READ
    return madvise(page_of(address), 1, MADV_POPULATE_READ) == 0 || errno != EFAULT;
#else
    (void)address;
    return true;
#endif
}

NATIVE(jlong, internal_Mappings_flush, jlong address, jlong bytes) {
    char *start = page_of(address);
    return msync(start, (size_t)(address + bytes - glue_handle(start)), MS_SYNC) == 0 ? 0 : -errno;
}

NATIVE(jobject, internal_Mappings_window, jlong address, jint bytes) {
    return (*env)->NewDirectByteBuffer(env, glue_pointer(address), bytes);
}

NATIVE(jlong, internal_Mappings_addressOf, jobject buffer) {
    return glue_handle((*env)->GetDirectBufferAddress(env, buffer));
}
