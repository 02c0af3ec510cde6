/* The native methods of cleat.text.StringTable. */
#include "glue.h"

NATIVE(jlong, text_StringTable_nativeWrap, jlong bytes, jlong byte_count, jlong offsets, jboolean wide, jlong count) {
    cleat_string_column column = {
        .bytes = glue_pointer(bytes),
        .byte_count = (size_t)byte_count,
        .offsets = glue_pointer(offsets),
        .offset_type = wide ? CLEAT_I64 : CLEAT_I32,
        .count = (size_t)count,
    };
    cleat_string_table *table = NULL;
    glue_check(env, cleat_string_table_wrap(&column, &table));
    return glue_handle(table);
}

NATIVE(jlong, text_StringTable_nativeReadLines, jbyteArray path) {
    jbyte *name = (*env)->GetByteArrayElements(env, path, NULL);
    if (!name)
        return 0;
    cleat_string_table *table = NULL;
    cleat_status status = cleat_string_table_read_lines((const char *)name, &table);
    (*env)->ReleaseByteArrayElements(env, path, name, JNI_ABORT);
    glue_check(env, status);
    return glue_handle(table);
}

NATIVE(void, text_StringTable_nativeClose, jlong table) {
    cleat_string_table_close(glue_pointer(table));
}

NATIVE(jlong, text_StringTable_nativeCount, jlong table) {
    return (jlong)cleat_string_table_count(glue_pointer(table));
}

/* The offsets of a wrapped table are the caller's to spoil, so each string is checked against the bytes. */
NATIVE(jbyteArray, text_StringTable_nativeBytes, jlong table, jlong index) {
    const cleat_string_column *column = cleat_string_table_column(glue_pointer(table));
    size_t length = 0;
    const char *string = cleat_string_table_at(glue_pointer(table), (size_t)index, &length);
    size_t start = (uintptr_t)string - (uintptr_t)column->bytes;
    if (start > column->byte_count || length > column->byte_count - start || length > INT32_MAX - 8)
        return NULL;
    jbyteArray bytes = (*env)->NewByteArray(env, (jsize)length);
    if (bytes)
        (*env)->SetByteArrayRegion(env, bytes, 0, (jsize)length, (const jbyte *)string);
    return bytes;
}

NATIVE(jlong, text_StringTable_nativeUpload, jlong engine, jlong table) {
    cl_mem buffer = NULL;
    glue_check(env, cleat_string_table_upload(glue_pointer(engine), glue_pointer(table), &buffer));
    return glue_handle(buffer);
}
