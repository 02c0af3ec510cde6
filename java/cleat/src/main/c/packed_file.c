/* The native methods of cleat.text.PackedFile. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "heap_array.h"

#define METHOD(result, name, ...) NATIVE(result, text_PackedFile_##name, __VA_ARGS__)

/* On a descriptor, or else on a global reference to an array. A file is read, not mapped: one that shrinks under a
 * mapping kills the process. */
typedef struct java_file {
    cleat_packed_file *file;
    int descriptor;
    int error; /* the errno of a read that failed, or 0 if it met the end */
    heap_array array;
} java_file;

static void throw_for_errno(JNIEnv *env, int error) {
    glue_throw_io(env, error ? strerror(error) : "the file has become shorter");
}

static bool check(JNIEnv *env, const java_file *source, cleat_status status) {
    if (status == CLEAT_ERROR_CALLBACK)
        throw_for_errno(env, source->error);
    return glue_check(env, status);
}

static int read_part(void *context, size_t offset, void *to, size_t bytes) {
    java_file *source = context;
    for (size_t done = 0; done < bytes;) {
        ssize_t got = pread(source->descriptor, (char *)to + done, bytes - done, (off_t)(offset + done));
        if (got > 0) {
            done += (size_t)got;
        } else if (got == 0 || errno != EINTR) {
            source->error = got ? errno : 0;
            return -1;
        }
    }
    return 0;
}

static java_file *allocate(JNIEnv *env) {
    java_file *source = calloc(1, sizeof *source);
    if (source)
        source->descriptor = -1;
    else
        glue_throw_no_memory(env);
    return source;
}

static void destroy(JNIEnv *env, java_file *source) {
    cleat_packed_file_close(source->file);
    if (source->descriptor >= 0)
        close(source->descriptor);
    if (source->array.array)
        (*env)->DeleteGlobalRef(env, source->array.array);
    free(source);
}

static jlong finish_opening(JNIEnv *env, java_file *source, const cleat_accessor *reader, size_t bytes, jlong shared) {
    if (!(*env)->ExceptionCheck(env) &&
        check(env, source, cleat_packed_file_open(reader, bytes, glue_pointer(shared), &source->file)))
        return glue_handle(source);
    destroy(env, source);
    return 0;
}

METHOD(jlong, nativeOpen, jlong path, jlong shared) {
    java_file *source = allocate(env);
    if (!source)
        return 0;
    struct stat file = {0};
    source->descriptor = open(glue_pointer(path), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (source->descriptor < 0 || fstat(source->descriptor, &file) != 0)
        throw_for_errno(env, errno);
    else if (!S_ISREG(file.st_mode))
        glue_throw_io(env, "it is not a regular file");
    else if (glue_size(file.st_size) == SIZE_MAX)
        glue_throw_io(env, "a 32-bit JVM reads ranges only of a file below 4 GiB");
    return finish_opening(env, source, &(cleat_accessor){.context = source, .read = read_part}, (size_t)file.st_size,
                          shared);
}

METHOD(jlong, nativeWrap, jbyteArray packed, jlong shared) {
    java_file *source = allocate(env);
    if (!source)
        return 0;
    jsize length = (*env)->GetArrayLength(env, packed);
    heap_array_open(&source->array, env, (*env)->NewGlobalRef(env, packed), 0, 0, CLEAT_I8);
    if (!source->array.array)
        glue_throw_no_memory(env);
    return finish_opening(env, source, &source->array.accessor, (size_t)length, shared);
}

METHOD(jlong, nativeSize, jlong handle) {
    const java_file *source = glue_pointer(handle);
    return (jlong)cleat_packed_file_size(source->file);
}

METHOD(void, nativeRead, jlong engine, jlong handle, jlong offset, jlong to, jint bytes) {
    java_file *source = glue_pointer(handle);
    check(
        env, source,
        cleat_packed_file_read(glue_pointer(engine), source->file, (uint64_t)offset, glue_pointer(to), (size_t)bytes));
}

METHOD(void, nativeClose, jlong handle) {
    destroy(env, glue_pointer(handle));
}
