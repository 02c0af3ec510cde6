/* The kernel sets that a device keeps, one for each recipe that it has been asked for. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "runtime/kernel_set.h"

typedef struct entry {
    struct entry *next;
    pthread_mutex_t building; /* its own, so that a build holds up no other recipe */
    cleat_kernel_set *set;
    const char *source;
    unsigned items, registers;
    char options[];
} entry;

typedef struct shelf {
    pthread_mutex_t lock;
    entry *entries;
} shelf;

static cleat_status create_shelf(cleat_device *device, void **state) {
    (void)device;
    shelf *made = cleat_allocate(sizeof *made);
    if (!made)
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for kernels");
    *made = (shelf){PTHREAD_MUTEX_INITIALIZER, NULL};
    *state = made;
    return CLEAT_OK;
}

static void destroy_shelf(void *state) {
    shelf *kept = state;
    for (entry *each = kept->entries, *next; each; each = next) {
        next = each->next;
        cleat_kernel_set_free(each->set);
        pthread_mutex_destroy(&each->building);
        free(each);
    }
    pthread_mutex_destroy(&kept->lock);
    free(kept);
}

static entry *find_or_add(shelf *kept, const cleat_kernel_recipe *recipe) {
    for (entry *each = kept->entries; each; each = each->next)
        if (each->source == recipe->source && each->items == recipe->items && each->registers == recipe->registers &&
            !strcmp(each->options, recipe->options))
            return each;
    size_t option_bytes = strlen(recipe->options) + 1;
    entry *added = cleat_allocate(sizeof *added + option_bytes);
    if (!added)
        return NULL;
    *added = (entry){kept->entries, PTHREAD_MUTEX_INITIALIZER, NULL, recipe->source, recipe->items, recipe->registers};
    memcpy(added->options, recipe->options, option_bytes);
    kept->entries = added;
    return added;
}

cleat_status cleat_kernel_set_shared(cleat_device *device, const cleat_kernel_recipe *recipe, cleat_kernel_set **set) {
    static const cleat_module MODULE = {create_shelf, destroy_shelf};
    void *state;
    cleat_status status = cleat_device_module(device, &MODULE, &state);
    if (status != CLEAT_OK)
        return status;
    shelf *kept = state;
    pthread_mutex_lock(&kept->lock);
    entry *found = find_or_add(kept, recipe);
    pthread_mutex_unlock(&kept->lock);
    if (!found)
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for kernels");

    pthread_mutex_lock(&found->building);
    if (!found->set)
        status = cleat_kernel_set_build(device, recipe, &found->set);
    *set = found->set;
    pthread_mutex_unlock(&found->building);
    return status;
}
