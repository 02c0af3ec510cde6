/* The native methods of Core. */
#include <stdlib.h>

#include <cleat/program.h>

#include "heap_array.h"
#include "opencl/table.h"

static jbyteArray take_text(JNIEnv *env, cleat_status status, char *text) {
    jbyteArray bytes = glue_check(env, status) ? glue_text(env, text) : NULL;
    free(text);
    return bytes;
}

OPENCL_NATIVE(jlong, Core_openContext, jlong selector, jlong status_out) {
    cleat_engine *engine;
    cl_command_queue queue;
    cl_context context = NULL;
    if (!glue_check(env, cleat_engine_open(glue_pointer(selector), &engine)))
        return 0;
    cl_int code = CL_INVALID_COMMAND_QUEUE;
    if (glue_check(env, cleat_engine_queue(engine, &queue)))
        code = glue_cl->clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
    if (code == CL_SUCCESS)
        code = glue_cl->clRetainContext(context);
    cleat_engine_close(engine);
    *(cl_int *)glue_pointer(status_out) = code;
    return code == CL_SUCCESS ? glue_handle(context) : 0;
}

OPENCL_NATIVE(jlong, Core_wrapEngine, jlong queue) {
    cleat_engine *engine = NULL;
    glue_check(env, cleat_engine_wrap(glue_pointer(queue), &engine));
    return glue_handle(engine);
}

OPENCL_NATIVE(void, Core_closeEngine, jlong engine) {
    cleat_engine_close(glue_pointer(engine));
}

OPENCL_NATIVE(jlong, Core_deviceLimit, jlong engine) {
    size_t bytes = 0;
    glue_check(env, cleat_engine_get_limit(glue_pointer(engine), CLEAT_LIMIT_DEVICE_BYTES, &bytes));
    return (jlong)bytes;
}

OPENCL_NATIVE(void, Core_setDeviceLimit, jlong engine, jlong bytes) {
    glue_check(env, cleat_engine_set_limit(glue_pointer(engine), CLEAT_LIMIT_DEVICE_BYTES, glue_size(bytes)));
}

OPENCL_NATIVE(void, Core_transfer, jlong engine, jlong queue, jlong buffer, jlong offset, jarray array, jint type,
              jint first, jint count, jboolean to_device) {
    heap_array host;
    heap_array_open(&host, env, array, first, count, (cleat_type)type);
    cleat_status status = (to_device ? cleat_buffer_write_accessor : cleat_buffer_read_accessor)(
        glue_pointer(engine), glue_pointer(queue), glue_pointer(buffer), (size_t)offset, &host.accessor,
        (size_t)count * cleat_type_size(host.type), 0, NULL);
    heap_array_close(&host, env);
    glue_check(env, status);
}

OPENCL_NATIVE(jbyteArray, Core_build, jlong context, jlong source, jlong options, jlong program_out) {
    char *arguments = NULL;
    cleat_status status = cleat_program_build(glue_pointer(context), 0, NULL, glue_pointer(source),
                                              glue_pointer(options), glue_pointer(program_out), &arguments);
    return take_text(env, status, arguments);
}

OPENCL_NATIVE(jlong, Core_header, jlong name) {
    return glue_handle(cleat_program_header(glue_pointer(name)));
}

OPENCL_NATIVE(jbyteArray, Core_explain, jlong source, jlong log) {
    char *explained = NULL;
    cleat_status status = cleat_program_explain(glue_pointer(source), glue_pointer(log), &explained);
    return take_text(env, status, explained);
}
