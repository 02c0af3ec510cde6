/* Temporary storage: one file in each folder, made at first use. The files have no names, so the system frees them
 * however the process ends. Every error ends the process. */
#ifndef CLEAT_CLI_SORT_SPILL_H
#define CLEAT_CLI_SORT_SPILL_H

#include <stddef.h>
#include <stdint.h>

enum { MAX_SPILL_FOLDERS = 64 };

typedef struct spill_file {
    const char *folder;
    int descriptor;
    uint64_t reserved_bytes;
} spill_file;

/* All zeros uses TMPDIR, or else /tmp. */
typedef struct spill {
    spill_file files[MAX_SPILL_FOLDERS];
    size_t file_count, turns;
} spill;

typedef struct spill_extent {
    const spill_file *file;
    uint64_t start, bytes;
} spill_extent;

void spill_add_folder(spill *store, const char *folder);

/* In each folder by turns. An extent takes room on the disk only as it is written. */
spill_extent spill_reserve(spill *store, uint64_t bytes);

void spill_write(const spill_extent *extent, uint64_t offset, const void *from, size_t bytes);
void spill_read(const spill_extent *extent, uint64_t offset, void *to, size_t bytes);

/* Gives bytes that are not needed any more back to the disk, if its file system can do that. */
void spill_discard(const spill_extent *extent, uint64_t offset, uint64_t bytes);

#endif
