#include "sort/spill.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "messages.h"
#include "system.h"

enum { BLOCK_BYTES = 4096 };

static _Noreturn void fail_to(const char *verb, const spill_file *file) {
    fail("cannot %s a temporary file in %s: %s; name another folder with -T or TMPDIR, or raise --memory", verb,
         file->folder, strerror(errno));
}

void spill_add_folder(spill *store, const char *folder) {
    if (!*folder)
        fail("the temporary folder's name is empty");
    if (store->file_count == MAX_SPILL_FOLDERS)
        fail("-T may be given %d times at most", MAX_SPILL_FOLDERS);
    store->files[store->file_count++] = (spill_file){.folder = folder, .descriptor = -1};
}

static void open_file(spill_file *file) {
    file->descriptor = open_temporary(file->folder);
    if (file->descriptor < 0)
        fail_to("make", file);
    survive_size_limit();
}

spill_extent spill_reserve(spill *store, uint64_t bytes) {
    if (store->file_count == 0) {
        const char *folder = getenv("TMPDIR");
        spill_add_folder(store, folder && *folder ? folder : temporary_folder());
    }
    spill_file *file = &store->files[store->turns++ % store->file_count];
    if (file->descriptor < 0)
        open_file(file);
    spill_extent extent = {file, file->reserved_bytes, bytes};
    file->reserved_bytes += (bytes + BLOCK_BYTES - 1) / BLOCK_BYTES * BLOCK_BYTES;
    return extent;
}

void spill_write(const spill_extent *extent, uint64_t offset, const void *from, size_t bytes) {
    for (size_t done = 0; done < bytes;) {
        ssize_t put = pwrite(extent->file->descriptor, (const char *)from + done, bytes - done,
                             (off_t)(extent->start + offset + done));
        if (put < 0 && errno != EINTR)
            fail_to("write", extent->file);
        done += put < 0 ? 0 : (size_t)put;
    }
}

void spill_read(const spill_extent *extent, uint64_t offset, void *to, size_t bytes) {
    for (size_t done = 0; done < bytes;) {
        errno = EIO; /* for a file that ends early */
        ssize_t got =
            pread(extent->file->descriptor, (char *)to + done, bytes - done, (off_t)(extent->start + offset + done));
        if (got <= 0 && errno != EINTR)
            fail_to("read", extent->file);
        done += got < 0 ? 0 : (size_t)got;
    }
}

void spill_discard(const spill_extent *extent, uint64_t offset, uint64_t bytes) {
#ifdef FALLOC_FL_PUNCH_HOLE
    if (bytes)
        fallocate(extent->file->descriptor, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)(extent->start + offset),
                  (off_t)bytes);
#else
    (void)extent, (void)offset, (void)bytes;
#endif
}
