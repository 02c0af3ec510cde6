#include "heap_array.h"

/* Attaching a thread to the JVM takes about as long as copying one piece. */
#define MIN_SHARED_BYTES (4 * CLEAT_PIECE_BYTES)

#define JAVA_TYPES(X)                                                                                                  \
    X(CLEAT_I8, Byte)                                                                                                  \
    X(CLEAT_I16, Short)                                                                                                \
    X(CLEAT_U16, Char)                                                                                                 \
    X(CLEAT_I32, Int)                                                                                                  \
    X(CLEAT_I64, Long)                                                                                                 \
    X(CLEAT_F32, Float)                                                                                                \
    X(CLEAT_F64, Double)

static _Thread_local bool attached_here;

static JNIEnv *current_env(void) {
    JNIEnv *env;
    return (*glue_vm)->GetEnv(glue_vm, (void **)&env, JNI_VERSION_1_6) == JNI_OK ? env : NULL;
}

static int copy_piece(const heap_array *view, size_t offset, void *native, size_t bytes, bool to_java) {
    JNIEnv *env = current_env();
    if (!env)
        return -1;
    size_t size = cleat_type_size(view->type);
    jsize start = view->first + (jsize)(offset / size);
    jsize count = (jsize)(bytes / size);
    switch (view->type) {
#define COPY(code, Type)                                                                                               \
    case code:                                                                                                         \
        if (to_java)                                                                                                   \
            (*env)->Set##Type##ArrayRegion(env, view->array, start, count, native);                                    \
        else                                                                                                           \
            (*env)->Get##Type##ArrayRegion(env, view->array, start, count, native);                                    \
        return 0;
        JAVA_TYPES(COPY)
#undef COPY
    default:
        return -1;
    }
}

static int read_piece(void *context, size_t offset, void *to, size_t bytes) {
    return copy_piece(context, offset, to, bytes, false);
}

static int write_piece(void *context, size_t offset, const void *from, size_t bytes) {
    return copy_piece(context, offset, (void *)from, bytes, true);
}

/* As a daemon, and only for one copy: Cleat's threads outlive class loaders, and must not hold up the JVM's exit. */
static int enter(void *context) {
    (void)context;
    if (current_env())
        return 0;
    JNIEnv *env;
    JavaVMAttachArgs arguments = {.version = JNI_VERSION_1_6, .name = "cleat-copy"};
    attached_here = (*glue_vm)->AttachCurrentThreadAsDaemon(glue_vm, (void **)&env, &arguments) == JNI_OK;
    return attached_here ? 0 : -1;
}

static void leave(void *context) {
    (void)context;
    if (attached_here)
        (*glue_vm)->DetachCurrentThread(glue_vm);
    attached_here = false;
}

void heap_array_open(heap_array *view, JNIEnv *env, jarray array, jint first, jint count, cleat_type type) {
    jarray global = (size_t)count * cleat_type_size(type) >= MIN_SHARED_BYTES ? (*env)->NewGlobalRef(env, array) : NULL;
    *view = (heap_array){
        .accessor = {view, read_piece, write_piece, global ? enter : NULL, global ? leave : NULL},
        .array = global ? global : array,
        .first = first,
        .type = type,
        .shared = global != NULL,
    };
}

size_t heap_array_open_whole(heap_array *view, JNIEnv *env, jarray array, cleat_type type) {
    jsize length = (*env)->GetArrayLength(env, array);
    heap_array_open(view, env, array, 0, length, type);
    return (size_t)length;
}

void heap_array_close(heap_array *view, JNIEnv *env) {
    if (view->shared)
        (*env)->DeleteGlobalRef(env, view->array);
}
