/* The table of -l, from the indexes alone. */
#include <inttypes.h>
#include <stdio.h>

#include "messages.h"
#include "pack/job.h"

static void print_sizes(uint64_t packed, uint64_t unpacked) {
    printf("%14" PRIu64 " %14" PRIu64 " %7.3f", packed, unpacked, (double)unpacked / (double)packed);
}

static void print_row(const char *name, uint64_t packed, uint64_t unpacked, const cleat_packed_info *info) {
    char dictionary[32] = "none";
    if (info->shared_dictionaries)
        snprintf(dictionary, sizeof dictionary, "needs:%08" PRIx32, info->shared_id);
    else if (info->dictionaries)
        snprintf(dictionary, sizeof dictionary, "stored:%" PRIu64, info->dictionaries);
    print_sizes(packed, unpacked);
    printf(" %7" PRIu64 " %8" PRIu64 " %8" PRIu64 "  %-14s  %s\n", info->frames, info->blocks, info->raw_blocks,
           dictionary, name);
}

bool list_file(pack_job *job) {
    if (!S_ISREG(job->source.file.st_mode)) {
        notice("%s is not a regular file, and -l reads from the end; -t checks a pipe", job->source.name);
        return false;
    }
    uint64_t packed = 0;
    cleat_packed_info info;
    cleat_packed_file *file = open_packed_file(job, &packed);
    bool sound = file && is_sound(job, cleat_packed_file_info(file, &info));
    if (sound) {
        if (job->listed_files++ == 0)
            printf("%14s %14s %7s %7s %8s %8s  %-14s  %s\n", "packed", "unpacked", "ratio", "frames", "blocks", "raw",
                   "dictionary", "file");
        print_row(job->source.name, packed, cleat_packed_file_size(file), &info);
        job->listed_packed += packed;
        job->listed_unpacked += cleat_packed_file_size(file);
    }
    cleat_packed_file_close(file);
    return sound;
}

void list_totals(const pack_job *job) {
    if (job->listed_files < 2)
        return;
    print_sizes(job->listed_packed, job->listed_unpacked);
    printf("%44s%" PRIu64 " files\n", "", job->listed_files);
}
