#include "glue.h"

#include <stdlib.h>
#include <string.h>

/* As in LastChoice.java. */
enum { REASON_OFFSET = 128, REPORT_BYTES = 384 };

JavaVM *glue_vm;

static bool java_has_our_version(JNIEnv *env) {
    jclass library = (*env)->FindClass(env, "cleat/internal/NativeLibrary");
    jfieldID field = library ? (*env)->GetStaticFieldID(env, library, "VERSION", "Ljava/lang/String;") : NULL;
    jstring version = field ? (*env)->GetStaticObjectField(env, library, field) : NULL;
    const char *text = version ? (*env)->GetStringUTFChars(env, version, NULL) : NULL;
    if (!text)
        return false;
    bool same = strcmp(text, CLEAT_VERSION) == 0;
    (*env)->ReleaseStringUTFChars(env, version, text);
    return same;
}

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
    (void)reserved;
    JNIEnv *env;
    if ((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_6) != JNI_OK)
        return JNI_ERR;
    glue_vm = vm;
    if (java_has_our_version(env))
        return JNI_VERSION_1_6;

    (*env)->ExceptionClear(env);
    glue_throw(env, "java/lang/UnsatisfiedLinkError", "the library is of Cleat " CLEAT_VERSION ", and the jar is not");
    return JNI_ERR;
}

void glue_throw(JNIEnv *env, const char *type, const char *message) {
    jclass found = (*env)->ExceptionCheck(env) ? NULL : (*env)->FindClass(env, type);
    if (found)
        (*env)->ThrowNew(env, found, message);
}

void glue_throw_no_memory(JNIEnv *env) {
    glue_throw(env, "java/lang/OutOfMemoryError", "no native memory is left");
}

jbyteArray glue_text(JNIEnv *env, const char *text) {
    jsize length = (jsize)strnlen(text, INT32_MAX);
    jbyteArray bytes = (*env)->NewByteArray(env, length);
    if (bytes)
        (*env)->SetByteArrayRegion(env, bytes, 0, length, (const jbyte *)text);
    return bytes;
}

/* Throws what a method of Failures makes of `arguments`, the last of which becomes `text`. The class is looked up each
 * time, because a global reference would keep its loader alive. */
static void throw_made(JNIEnv *env, const char *method, const char *signature, jvalue *arguments, size_t last,
                       const char *text) {
    if ((*env)->ExceptionCheck(env))
        return;
    arguments[last].l = glue_text(env, text);
    jclass failures = arguments[last].l ? (*env)->FindClass(env, "cleat/internal/Failures") : NULL;
    jmethodID make = failures ? (*env)->GetStaticMethodID(env, failures, method, signature) : NULL;
    jthrowable exception = make ? (*env)->CallStaticObjectMethodA(env, failures, make, arguments) : NULL;
    if (!(*env)->ExceptionCheck(env))
        (*env)->Throw(env, exception);
}

void glue_throw_io(JNIEnv *env, const char *message) {
    throw_made(env, "ofSystem", "([B)Ljava/io/IOException;", &(jvalue){0}, 0, message);
}

bool glue_check(JNIEnv *env, cleat_status status) {
    if (status == CLEAT_OK)
        return true;
    jvalue arguments[3] = {{.i = (jint)status}, {.i = cleat_last_driver_error()}};
    throw_made(env, "of", "(II[B)Ljava/lang/RuntimeException;", arguments, 2, cleat_last_error());
    return false;
}

static jsize put_text(jbyte *to, size_t capacity, const char *text) {
    size_t length = strnlen(text, capacity - 1);
    memcpy(to, text, length);
    to[length] = 0;
    return (jsize)length + 1;
}

void glue_finish_job(JNIEnv *env, cleat_status status, jbyteArray report) {
    if (!glue_check(env, status))
        return;
    jbyte bytes[REPORT_BYTES];
    memset(bytes, 0, REASON_OFFSET);
    put_text(bytes, REASON_OFFSET, cleat_last_engine());
    jsize reason_bytes = put_text(bytes + REASON_OFFSET, REPORT_BYTES - REASON_OFFSET, cleat_last_reason());
    (*env)->SetByteArrayRegion(env, report, 0, REASON_OFFSET + reason_bytes, bytes);
}

enum { ALIGNMENT_BYTES = 128 };

void *glue_allocate(jlong bytes) {
#ifdef _WIN32
    return _aligned_malloc(bytes ? glue_size(bytes) : 1, ALIGNMENT_BYTES);
#else
    void *memory;
    return posix_memalign(&memory, ALIGNMENT_BYTES, bytes ? glue_size(bytes) : 1) == 0 ? memory : NULL;
#endif
}

void glue_free(jlong address) {
#ifdef _WIN32
    _aligned_free(glue_pointer(address));
#else
    free(glue_pointer(address));
#endif
}
