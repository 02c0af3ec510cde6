/* A dictionary's tables on a device, with the kernels for their shape. The last few stay there. Thread-safe. */
#ifndef CLEAT_TEXT_MATCH_DEVICE_RESIDENT_H
#define CLEAT_TEXT_MATCH_DEVICE_RESIDENT_H

#include "runtime/kernel_set.h"
#include "runtime/pool.h"
#include "text/match/device/image.h"
#include "text/match/device/tuning.h"

enum {
    MATCH_COUNT_HITS,
    MATCH_LIST_HITS,
    MATCH_ADD_UP,
    MATCH_SETTLE_HITS,
    MATCH_LINK_HITS,
    MATCH_FIND_EXITS,
    MATCH_FIND_ENTRIES,
    MATCH_DROP_OVERLAPS,
    MATCH_COUNT_MATCHES,
    MATCH_WRITE_MATCHES
};

/* Their arguments. */
enum { MATCH_TEXT, MATCH_TABLES, MATCH_WORK, MATCH_BATCH, MATCH_MATCHES, MATCH_BUFFERS };

typedef struct cleat_resident {
    cleat_kernel_set *kernels;
    cleat_block *block;
    cleat_image_shape shape;
} cleat_resident;

cleat_status cleat_resident_acquire(cleat_device *device, const cleat_dictionary *dictionary,
                                    const cleat_match_tuning *tuning, cleat_resident **resident);

/* Every command that uses it must have ended. */
void cleat_resident_release(cleat_resident *resident);

/* Whether acquiring it would build no tables. */
bool cleat_resident_is_there(cleat_device *device, const cleat_dictionary *dictionary);

#endif
