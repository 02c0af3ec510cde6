/* The native methods of NativeJobs that work on host memory. */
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

NATIVE(void, NativeJobs_argsort, jlong engine, jarray key_array, jintArray index_array, jint type, jboolean descending,
       jbyteArray report) {
    heap_array keys, indices;
    size_t count = heap_array_open_whole(&keys, env, key_array, (cleat_type)type);
    heap_array_open_whole(&indices, env, index_array, CLEAT_I32);
    cleat_status status = cleat_argsort_accessor(glue_pointer(engine), &keys.accessor, &indices.accessor, count,
                                                 keys.type, CLEAT_I32, glue_order(descending));
    heap_array_close(&indices, env);
    heap_array_close(&keys, env);
    glue_finish_job(env, status, report);
}

NATIVE(void, NativeJobs_argsortAt, jlong engine, jlong keys, jlong indices, jlong count, jint type, jboolean descending,
       jbyteArray report) {
    cleat_status status = cleat_argsort(glue_pointer(engine), glue_pointer(keys), glue_pointer(indices), (size_t)count,
                                        (cleat_type)type, CLEAT_I64, glue_order(descending));
    glue_finish_job(env, status, report);
}

NATIVE(void, NativeJobs_sortByKey, jlong engine, jarray key_array, jarray payload_array, jint type, jint payload_type,
       jboolean descending, jbyteArray report) {
    heap_array keys, payloads;
    size_t count = heap_array_open_whole(&keys, env, key_array, (cleat_type)type);
    heap_array_open_whole(&payloads, env, payload_array, (cleat_type)payload_type);
    cleat_status status = cleat_sort_by_key_accessor(glue_pointer(engine), &keys.accessor, &payloads.accessor, count,
                                                     keys.type, cleat_type_size(payloads.type), glue_order(descending));
    heap_array_close(&payloads, env);
    heap_array_close(&keys, env);
    glue_finish_job(env, status, report);
}

NATIVE(void, NativeJobs_sortByKeyAt, jlong engine, jlong keys, jlong payloads, jlong count, jint type,
       jlong payload_bytes, jboolean descending, jbyteArray report) {
    cleat_status status =
        cleat_sort_by_key(glue_pointer(engine), glue_pointer(keys), glue_pointer(payloads), (size_t)count,
                          (cleat_type)type, (size_t)payload_bytes, glue_order(descending));
    glue_finish_job(env, status, report);
}

NATIVE(void, NativeJobs_sortSegments, jlong engine, jarray key_array, jintArray offset_array, jint type,
       jboolean descending, jbyteArray report) {
    heap_array keys, offsets;
    size_t count = heap_array_open_whole(&keys, env, key_array, (cleat_type)type);
    size_t segments = heap_array_open_whole(&offsets, env, offset_array, CLEAT_I32) - 1;
    cleat_status status = cleat_sort_segments_accessor(glue_pointer(engine), &keys.accessor, count, keys.type,
                                                       &offsets.accessor, segments, CLEAT_I32, glue_order(descending));
    heap_array_close(&offsets, env);
    heap_array_close(&keys, env);
    glue_finish_job(env, status, report);
}

NATIVE(void, NativeJobs_sortSegmentsAt, jlong engine, jlong keys, jlong count, jint type, jlong offsets, jlong segments,
       jint offset_type, jboolean descending, jbyteArray report) {
    cleat_status status =
        cleat_sort_segments(glue_pointer(engine), glue_pointer(keys), (size_t)count, (cleat_type)type,
                            glue_pointer(offsets), (size_t)segments, (cleat_type)offset_type, glue_order(descending));
    glue_finish_job(env, status, report);
}

NATIVE(void, NativeJobs_scanAt, jlong values, jlong count, jint type, jint operation, jboolean exclusive) {
    glue_check(env, cleat_scan(glue_pointer(values), glue_pointer(values), (size_t)count, (cleat_type)type,
                               (cleat_operation)operation, exclusive ? CLEAT_EXCLUSIVE : 0));
}
