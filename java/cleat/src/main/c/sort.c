/* The native sorts. */
#include "heap_array.h"

NATIVE(void, NativeJobs_sort, jlong engine, jarray array, jint from, jint count, jint type, jbyteArray report) {
    heap_array keys;
    heap_array_open(&keys, env, array, from, count, (cleat_type)type);
    cleat_status status = cleat_sort_accessor(glue_pointer(engine), &keys.accessor, (size_t)count, keys.type, 0);
    heap_array_close(&keys, env);
    glue_finish_job(env, status, report);
}

NATIVE(void, NativeJobs_sortAt, jlong engine, jlong keys, jlong count, jint type, jbyteArray report) {
    glue_finish_job(env, cleat_sort(glue_pointer(engine), glue_pointer(keys), (size_t)count, (cleat_type)type, 0),
                    report);
}
