/* The native methods of Memory. */
#include <string.h>

#include "heap_array.h"
#include "opencl/table.h"

OPENCL_NATIVE(jlong, Memory_tryAllocate, jlong bytes) {
    return glue_handle(glue_allocate(bytes));
}

OPENCL_NATIVE(void, Memory_free, jlong address) {
    glue_free(address);
}

OPENCL_NATIVE(void, Memory_copy, jlong from, jlong to, jlong bytes) {
    memmove(glue_pointer(to), glue_pointer(from), (size_t)bytes);
}

OPENCL_NATIVE(void, Memory_clear, jlong address, jlong bytes) {
    memset(glue_pointer(address), 0, (size_t)bytes);
}

#define ACCESS(Type, type)                                                                                             \
    OPENCL_NATIVE(type, Memory_get##Type, jlong address) {                                                             \
        type value;                                                                                                    \
        memcpy(&value, glue_pointer(address), sizeof value);                                                           \
        return value;                                                                                                  \
    }                                                                                                                  \
    OPENCL_NATIVE(void, Memory_put##Type, jlong address, type value) {                                                 \
        memcpy(glue_pointer(address), &value, sizeof value);                                                           \
    }
ACCESS(Int, jint)
ACCESS(Long, jlong)

OPENCL_NATIVE(jbyteArray, Memory_textBytes, jlong address) {
    return glue_text(env, glue_pointer(address));
}

OPENCL_NATIVE(jlong, Memory_address, jobject buffer) {
    return glue_handle((*env)->GetDirectBufferAddress(env, buffer));
}

OPENCL_NATIVE(jobject, Memory_wrap, jlong address, jint bytes) {
    return (*env)->NewDirectByteBuffer(env, glue_pointer(address), bytes);
}

/* JNI copies whole elements, so one that the range only touches is read, and patched if need be. */
static void copy_part(const cleat_accessor *array, size_t size, size_t offset, char *native, size_t bytes,
                      bool to_java) {
    _Alignas(8) char element[8];
    size_t skipped = offset % size;
    array->read(array->context, offset - skipped, element, size);
    if (to_java) {
        memcpy(element + skipped, native, bytes);
        array->write(array->context, offset - skipped, element, size);
    } else {
        memcpy(native, element + skipped, bytes);
    }
}

OPENCL_NATIVE(void, Memory_copyArray, jarray array, jint type, jlong start, jlong address, jlong length,
              jboolean to_java) {
    heap_array view;
    heap_array_open(&view, env, array, 0, 0, (cleat_type)type);
    size_t size = cleat_type_size(view.type), offset = (size_t)start, left = (size_t)length;
    char *native = glue_pointer(address);
    while (left > 0 && !(*env)->ExceptionCheck(env)) {
        size_t bytes = left < CLEAT_PIECE_BYTES ? left & -size : CLEAT_PIECE_BYTES;
        if (offset % size || bytes == 0) {
            bytes = size - offset % size < left ? size - offset % size : left;
            copy_part(&view.accessor, size, offset, native, bytes, to_java);
        } else if (to_java) {
            view.accessor.write(&view, offset, native, bytes);
        } else {
            view.accessor.read(&view, offset, native, bytes);
        }
        offset += bytes;
        native += bytes;
        left -= bytes;
    }
    heap_array_close(&view, env);
}
