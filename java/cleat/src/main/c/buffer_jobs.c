/* The native methods of NativeJobs that enqueue work on buffers. Each returns its event. */
#include "glue.h"

NATIVE(jlong, NativeJobs_enqueueSort, jlong engine, jlong keys, jlong first, jlong count, jint type,
       jboolean descending, jint wait_count, jlong waits) {
    cl_event done = NULL;
    glue_check(env, cleat_sort_buffer(glue_pointer(engine), glue_pointer(keys), (size_t)first, (size_t)count,
                                      (cleat_type)type, glue_order(descending), (cl_uint)wait_count,
                                      glue_pointer(waits), &done));
    return glue_handle(done);
}

NATIVE(jlong, NativeJobs_enqueueArgsort, jlong engine, jlong keys, jlong indices, jlong count, jint type,
       jint index_type, jboolean descending, jint wait_count, jlong waits) {
    cl_event done = NULL;
    glue_check(env, cleat_argsort_buffer(glue_pointer(engine), glue_pointer(keys), 0, glue_pointer(indices), 0,
                                         (size_t)count, (cleat_type)type, (cleat_type)index_type,
                                         glue_order(descending), (cl_uint)wait_count, glue_pointer(waits), &done));
    return glue_handle(done);
}

NATIVE(jlong, NativeJobs_enqueueSortByKey, jlong engine, jlong keys, jlong payloads, jlong count, jint type,
       jint payload_bytes, jboolean descending, jint wait_count, jlong waits) {
    cl_event done = NULL;
    glue_check(env, cleat_sort_by_key_buffer(glue_pointer(engine), glue_pointer(keys), 0, glue_pointer(payloads), 0,
                                             (size_t)count, (cleat_type)type, (size_t)payload_bytes,
                                             glue_order(descending), (cl_uint)wait_count, glue_pointer(waits), &done));
    return glue_handle(done);
}

NATIVE(jlong, NativeJobs_enqueueSortSegments, jlong engine, jlong keys, jlong count, jint type, jlong offsets,
       jlong segments, jint offset_type, jboolean descending, jlong verdict, jint wait_count, jlong waits) {
    cl_event done = NULL;
    glue_check(env, cleat_sort_segments_buffer(glue_pointer(engine), glue_pointer(keys), 0, (size_t)count,
                                               (cleat_type)type, glue_pointer(offsets), 0, (size_t)segments,
                                               (cleat_type)offset_type, glue_order(descending), glue_pointer(verdict),
                                               (cl_uint)wait_count, glue_pointer(waits), &done));
    return glue_handle(done);
}

NATIVE(jlong, NativeJobs_enqueueScan, jlong engine, jlong in, jlong out, jlong count, jint type, jint operation,
       jboolean exclusive, jint wait_count, jlong waits) {
    cl_event done = NULL;
    glue_check(env, cleat_scan_buffer(glue_pointer(engine), glue_pointer(out), 0, glue_pointer(in), 0, (size_t)count,
                                      (cleat_type)type, (cleat_operation)operation, exclusive ? CLEAT_EXCLUSIVE : 0,
                                      (cl_uint)wait_count, glue_pointer(waits), &done));
    return glue_handle(done);
}

NATIVE(jlong, NativeJobs_enqueueReduce, jlong engine, jlong in, jlong result, jlong count, jint type, jint operation,
       jint wait_count, jlong waits) {
    cl_event done = NULL;
    glue_check(env, cleat_reduce_buffer(glue_pointer(engine), glue_pointer(result), 0, glue_pointer(in), 0,
                                        (size_t)count, (cleat_type)type, (cleat_operation)operation,
                                        (cl_uint)wait_count, glue_pointer(waits), &done));
    return glue_handle(done);
}
