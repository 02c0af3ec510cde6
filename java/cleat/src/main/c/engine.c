/* The native methods of cleat.Engine. */
#include "glue.h"

NATIVE(jlong, Engine_nativeOpen, jbyteArray selector) {
    jbyte *text = (*env)->GetByteArrayElements(env, selector, NULL);
    if (!text)
        return 0;
    cleat_engine *engine = NULL;
    cleat_status status = cleat_engine_open((const char *)text, &engine);
    (*env)->ReleaseByteArrayElements(env, selector, text, JNI_ABORT);
    glue_check(env, status);
    return glue_handle(engine);
}

NATIVE(void, Engine_nativeClose, jlong engine) {
    cleat_engine_close(glue_pointer(engine));
}

NATIVE(jbyteArray, Engine_nativeName, jlong engine) {
    return glue_text(env, cleat_engine_name(glue_pointer(engine)));
}

NATIVE(jlong, Engine_nativeLimit, jlong engine, jint limit) {
    size_t value = 0;
    glue_check(env, cleat_engine_get_limit(glue_pointer(engine), (cleat_limit)limit, &value));
    return value >= glue_size(INT64_MAX) ? INT64_MAX : (jlong)value;
}

NATIVE(void, Engine_nativeSetLimit, jlong engine, jint limit, jlong value) {
    size_t capped = value == INT64_MAX ? SIZE_MAX : glue_size(value);
    glue_check(env, cleat_engine_set_limit(glue_pointer(engine), (cleat_limit)limit, capped));
}
