/* What every file of the JNI glue shares. */
#ifndef CLEAT_JNI_GLUE_H
#define CLEAT_JNI_GLUE_H

#include <jni.h>
#include <stdbool.h>

#include <cleat/cleat.h>

/* Defines a static native method of the package cleat: NATIVE(void, Engine_nativeClose, jlong engine) { ... }.
 * The body sees `env`. */
#define NATIVE(result, method, ...)                                                                                    \
    JNIEXPORT result JNICALL Java_cleat_##method(JNIEnv *, jclass, __VA_ARGS__);                                       \
    JNIEXPORT result JNICALL Java_cleat_##method(JNIEnv *env __attribute__((unused)),                                  \
                                                 jclass owner __attribute__((unused)), __VA_ARGS__)

extern JavaVM *glue_vm;

static inline void *glue_pointer(jlong handle) {
    return (void *)(uintptr_t)handle;
}

static inline jlong glue_handle(const void *pointer) {
    return (jlong)(uintptr_t)pointer;
}

/* For a size that Java has not checked against real memory: with 32 bits, too large a one must not become a small one.
 */
static inline size_t glue_size(jlong size) {
    return (size_t)size == (uint64_t)size ? (size_t)size : SIZE_MAX;
}

static inline unsigned glue_order(jboolean descending) {
    return descending ? CLEAT_DESCENDING : 0;
}

/* Memory that suits OpenCL's widest type, long16; NULL if there is none. */
void *glue_allocate(jlong bytes);
void glue_free(jlong address);

/* True for CLEAT_OK. Otherwise leaves an exception pending, with cleat_last_error as its message. */
bool glue_check(JNIEnv *env, cleat_status status);

/* Leaves an exception of the JDK's pending, unless one is: `type` is like "java/lang/Error", and `message` is ASCII. */
void glue_throw(JNIEnv *env, const char *type, const char *message);
void glue_throw_no_memory(JNIEnv *env);

/* The same for an IOException, whose message may hold any bytes. */
void glue_throw_io(JNIEnv *env, const char *message);

/* The text as a byte[], for CStrings.decode; NULL, with an exception pending, if the heap is full. */
jbyteArray glue_text(JNIEnv *env, const char *text);

/* Ends a job: throws for a failure, and otherwise copies the choice of engine into LastChoice's report. */
void glue_finish_job(JNIEnv *env, cleat_status status, jbyteArray report);

#endif
