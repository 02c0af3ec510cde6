/* The references that callers hold. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "parts.h"

enum { MAX_OBJECTS = 1 << 16 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* A count is negative for what has been released too often. */
static struct entry {
    const void *handle;
    object_kind kind;
    long count;
} entries[MAX_OBJECTS], *end = entries;

/* The youngest are the likeliest. */
static struct entry *find(const void *handle) {
    for (struct entry *each = end; each > entries;)
        if ((--each)->handle == handle)
            return each;
    return NULL;
}

void count_references(const void *handle, object_kind kind, int change) {
    pthread_mutex_lock(&lock);
    struct entry *found = find(handle);
    if (!found) {
        if (end == entries + MAX_OBJECTS)
            abort();
        found = end++;
        *found = (struct entry){handle, kind, 0};
    }
    found->count += change;
    if (found->count == 0)
        *found = *--end;
    pthread_mutex_unlock(&lock);
}

cl_int count_event(cl_int code, const cl_event *event) {
    if (code == CL_SUCCESS && event)
        count_references(*event, EVENT, 1);
    return code;
}

void note_failure(cl_event event) {
    pthread_mutex_lock(&lock);
    struct entry *found = find(event);
    if (found && found->count > 0)
        found->kind = FAILED_EVENT;
    pthread_mutex_unlock(&lock);
}

/* Of the kinds from `first` to `last`. */
static long sum(object_kind first, object_kind last) {
    long count = 0;
    pthread_mutex_lock(&lock);
    for (const struct entry *each = entries; each < end; each++)
        count += each->kind >= first && each->kind <= last ? each->count : 0;
    pthread_mutex_unlock(&lock);
    return count;
}

long fake_gpu_references(void) {
    return sum(SUB_DEVICE, FAILED_EVENT);
}

const char *fake_gpu_ledger(void) {
    static const char *const NAMES[] = {"sub-device", "context", "queue",  "memory", "shared memory",
                                        "sampler",    "program", "kernel", "event",  "failed event"};
    static _Thread_local char text[512];
    char *at = text;
    for (object_kind kind = SUB_DEVICE; kind <= FAILED_EVENT; kind++)
        at +=
            snprintf(at, (size_t)(text + sizeof text - at), "%s%s %ld", kind ? ", " : "", NAMES[kind], sum(kind, kind));
    return text;
}
