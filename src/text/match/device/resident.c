#include "text/match/device/resident.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/accessor.h"
#include "base/memory.h"
#include "runtime/driver.h"
#include "runtime/transfer.h"

extern const char cleat_match_source[];

static const char *const NAMES[] = {"count_hits", "list_hits",    "add_up",        "settle_hits",   "link_hits",
                                    "find_exits", "find_entries", "drop_overlaps", "count_matches", "write_matches",
                                    NULL};

/* A device is not told when a matcher is freed, so its tables go when newer ones push them out. */
enum { MOST_IDLE = 4 };

/* The tables' shapes, each with kernels of its own. */
typedef enum variant { ALL_LOCAL, NARROW, WIDE, WITH_NODES, VARIANTS } variant;

typedef struct entry {
    cleat_resident resident;
    struct shelf *owner;
    uint64_t dictionary_id;
    unsigned users;
    struct entry *next; /* used less recently */
} entry;

typedef struct shelf {
    cleat_device *device;
    pthread_mutex_t building; /* the kernels, and the right to add an entry */
    pthread_mutex_t lock;     /* the list */
    cleat_kernel_set *kernels[VARIANTS];
    entry *entries;
} shelf;

static cleat_status create_shelf(cleat_device *device, void **state) {
    shelf *made = *state = cleat_allocate(sizeof *made);
    if (!made)
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for the matcher's kernels");
    *made = (shelf){.device = device, .building = PTHREAD_MUTEX_INITIALIZER, .lock = PTHREAD_MUTEX_INITIALIZER};
    return CLEAT_OK;
}

static void evict(shelf *held, unsigned idle_kept) {
    pthread_mutex_lock(&held->lock);
    for (entry **link = &held->entries, *at; (at = *link);) {
        if (at->users || idle_kept) {
            idle_kept -= !at->users;
            link = &at->next;
            continue;
        }
        *link = at->next;
        cleat_pool_give(held->device->memory, at->resident.block, NULL);
        free(at);
    }
    pthread_mutex_unlock(&held->lock);
}

static void destroy_shelf(void *state) {
    shelf *held = state;
    evict(held, 0);
    for (variant kind = 0; kind < VARIANTS; kind++)
        cleat_kernel_set_free(held->kernels[kind]);
    pthread_mutex_destroy(&held->building);
    pthread_mutex_destroy(&held->lock);
    free(held);
}

static const cleat_module MODULE = {create_shelf, destroy_shelf};

static entry *use(shelf *held, uint64_t dictionary_id) {
    pthread_mutex_lock(&held->lock);
    entry **link = &held->entries;
    while (*link && (*link)->dictionary_id != dictionary_id)
        link = &(*link)->next;
    entry *found = *link;
    if (found) {
        found->users++;
        *link = found->next;
        found->next = held->entries;
        held->entries = found;
    }
    pthread_mutex_unlock(&held->lock);
    return found;
}

static cleat_status build_kernels(shelf *held, const cleat_match_tuning *tuning, cleat_resident *resident) {
    const cleat_image_shape *shape = &resident->shape;
    size_t row_bytes = (size_t)shape->tables.rows * shape->tables.classes * shape->move_bytes;
    variant kind = shape->has_nodes                  ? WITH_NODES
                   : shape->move_bytes == 4          ? WIDE
                   : row_bytes > tuning->local_bytes ? NARROW
                                                     : ALL_LOCAL;
    char options[256];
    (void)snprintf(options, sizeof options,
                   "-DMOVE_BITS=%zu -DLOCAL_BYTES=%u -DALL_LOCAL=%d -DHAS_NODES=%d -DHAS_PTX=%d", 8 * shape->move_bytes,
                   tuning->local_bytes, kind == ALL_LOCAL, kind == WITH_NODES, tuning->has_ptx);
    cleat_kernel_recipe recipe = {.source = cleat_match_source,
                                  .options = options,
                                  .names = NAMES,
                                  .buffer_count = MATCH_BUFFERS,
                                  .call_bytes = sizeof(match_call),
                                  .items = tuning->items,
                                  .probe = tuning->probe};
    cleat_status status =
        held->kernels[kind] ? CLEAT_OK : cleat_kernel_set_build(held->device, &recipe, &held->kernels[kind]);
    resident->kernels = held->kernels[kind];
    return status;
}

static cleat_status upload_tables(shelf *held, void *image, cleat_resident *resident) {
    cleat_device *device = held->device;
    size_t bytes = resident->shape.bytes;
    cleat_status status = cleat_pool_take(device->memory, bytes, device->own_queue, &resident->block);
    if (status == CLEAT_ERROR_MEMORY) {
        evict(held, 0);
        status = cleat_pool_take(device->memory, bytes, device->own_queue, &resident->block);
    }
    if (status != CLEAT_OK)
        return status;
    cleat_accessor source = cleat_accessor_of(image);
    status = cleat_upload(&(cleat_transfer){device, device->own_queue, resident->block->buffer, 0, bytes, &source, 1});
    if (status != CLEAT_OK)
        cleat_pool_give(device->memory, resident->block, NULL);
    return status;
}

static cleat_status add(shelf *held, const cleat_dictionary *dictionary, const cleat_match_tuning *tuning,
                        entry **added) {
    entry *made = cleat_allocate_zeroed(1, sizeof *made);
    if (!made)
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for a matcher's tables");
    void *image = NULL;
    cleat_status status = cleat_match_image(dictionary, tuning->row_bytes, &made->resident.shape, &image);
    if (status == CLEAT_OK)
        status = build_kernels(held, tuning, &made->resident);
    if (status == CLEAT_OK)
        status = upload_tables(held, image, &made->resident);
    free(image);
    if (status != CLEAT_OK) {
        free(made);
        return status;
    }
    pthread_mutex_lock(&held->lock);
    *made = (entry){made->resident, held, dictionary->id, 1, held->entries};
    *added = held->entries = made;
    pthread_mutex_unlock(&held->lock);
    return CLEAT_OK;
}

cleat_status cleat_resident_acquire(cleat_device *device, const cleat_dictionary *dictionary,
                                    const cleat_match_tuning *tuning, cleat_resident **resident) {
    void *state;
    cleat_status status = cleat_device_module(device, &MODULE, &state);
    if (status != CLEAT_OK)
        return status;
    shelf *held = state;
    entry *found = use(held, dictionary->id);
    if (!found) {
        pthread_mutex_lock(&held->building);
        if (!(found = use(held, dictionary->id)))
            status = add(held, dictionary, tuning, &found);
        pthread_mutex_unlock(&held->building);
    }
    *resident = found ? &found->resident : NULL;
    return status;
}

void cleat_resident_release(cleat_resident *resident) {
    entry *used = (entry *)resident;
    shelf *held = used->owner;
    pthread_mutex_lock(&held->lock);
    used->users--;
    pthread_mutex_unlock(&held->lock);
    evict(held, MOST_IDLE);
}

bool cleat_resident_is_there(cleat_device *device, const cleat_dictionary *dictionary) {
    void *held;
    entry *found = cleat_device_module(device, &MODULE, &held) == CLEAT_OK ? use(held, dictionary->id) : NULL;
    if (found)
        cleat_resident_release(&found->resident);
    return found;
}
