/* A range of a Java primitive array, as a cleat_accessor.
 *
 * The array is never pinned. Each piece is one region copy, so the collector waits for one piece at most, and may
 * move the array between two. */
#ifndef CLEAT_JNI_HEAP_ARRAY_H
#define CLEAT_JNI_HEAP_ARRAY_H

#include "glue.h"

typedef struct heap_array {
    cleat_accessor accessor;
    jarray array;
    jint first;
    cleat_type type;
    bool shared; /* `array` is a global reference, and Cleat's threads may copy too */
} heap_array;

/* Java has checked the range, and that `type` is the array's. `view` must not move until it is closed. */
void heap_array_open(heap_array *view, JNIEnv *env, jarray array, jint first, jint count, cleat_type type);
/* The same for all of an array. Returns its length. */
size_t heap_array_open_whole(heap_array *view, JNIEnv *env, jarray array, cleat_type type);
void heap_array_close(heap_array *view, JNIEnv *env);

#endif
