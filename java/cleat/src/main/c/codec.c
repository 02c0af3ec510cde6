/* The native methods of cleat.text.NativeCodec, but for those of streams and files. */
#include <string.h>

#include "heap_array.h"

#define METHOD(result, name, ...) NATIVE(result, text_NativeCodec_##name, __VA_ARGS__)

/* ---- Dictionaries ---- */

METHOD(jlong, dictionaryOfWords, jlong words) {
    cleat_pack_dictionary *dictionary = NULL;
    glue_check(env, cleat_pack_dictionary_create(glue_pointer(words), &dictionary));
    return glue_handle(dictionary);
}

METHOD(jlong, train, jlong engine, jlong base, jlong sample, jlong bytes, jint code_bits) {
    cleat_pack_dictionary *dictionary = NULL;
    glue_check(env, cleat_pack_dictionary_train(glue_pointer(engine), glue_pointer(base), glue_pointer(sample),
                                                (size_t)bytes, (unsigned)code_bits, &dictionary));
    return glue_handle(dictionary);
}

METHOD(jlong, loadDictionary, jlong saved, jlong bytes) {
    cleat_pack_dictionary *dictionary = NULL;
    glue_check(env, cleat_pack_dictionary_load(glue_pointer(saved), (size_t)bytes, &dictionary));
    return glue_handle(dictionary);
}

METHOD(jlong, saveDictionary, jlong dictionary, jlong to, jlong capacity) {
    size_t bytes = 0;
    glue_check(env, cleat_pack_dictionary_save(glue_pointer(dictionary), glue_pointer(to), (size_t)capacity, &bytes));
    return (jlong)bytes;
}

METHOD(jint, dictionaryId, jlong dictionary) {
    return (jint)cleat_pack_dictionary_id(glue_pointer(dictionary));
}

METHOD(void, freeDictionary, jlong dictionary) {
    cleat_pack_dictionary_close(glue_pointer(dictionary));
}

/* ---- Arrays ---- */

METHOD(jlong, bound, jlong dictionary, jint flags, jlong bytes) {
    return (jlong)cleat_pack_bound(glue_pointer(dictionary), (unsigned)flags, glue_size(bytes));
}

static int write_memory(void *memory, size_t offset, const void *from, size_t bytes) {
    memcpy((char *)memory + offset, from, bytes);
    return 0;
}

METHOD(jlong, packArray, jlong engine, jlong dictionary, jint flags, jbyteArray data, jlong to, jlong capacity,
       jbyteArray report) {
    heap_array view;
    size_t bytes = heap_array_open_whole(&view, env, data, CLEAT_I8), packed_bytes = 0;
    cleat_accessor memory = {.context = glue_pointer(to), .write = write_memory};
    cleat_status status = cleat_pack_accessor(glue_pointer(engine), glue_pointer(dictionary), (unsigned)flags,
                                              &view.accessor, bytes, &memory, (size_t)capacity, &packed_bytes);
    heap_array_close(&view, env);
    glue_finish_job(env, status, report);
    return (jlong)packed_bytes;
}

METHOD(jlong, unpackedSize, jbyteArray packed) {
    heap_array view;
    size_t bytes = heap_array_open_whole(&view, env, packed, CLEAT_I8);
    cleat_packed_file *file = NULL;
    glue_check(env, cleat_packed_file_open(&view.accessor, bytes, NULL, &file));
    uint64_t size = cleat_packed_file_size(file);
    cleat_packed_file_close(file);
    heap_array_close(&view, env);
    return (jlong)size;
}

METHOD(jlong, unpackArray, jlong engine, jlong shared, jbyteArray packed, jbyteArray to, jbyteArray report) {
    heap_array source, target;
    size_t bytes = heap_array_open_whole(&source, env, packed, CLEAT_I8);
    size_t capacity = heap_array_open_whole(&target, env, to, CLEAT_I8), unpacked_bytes = 0;
    cleat_status status = cleat_unpack_accessor(glue_pointer(engine), glue_pointer(shared), &source.accessor, bytes,
                                                &target.accessor, capacity, &unpacked_bytes);
    heap_array_close(&target, env);
    heap_array_close(&source, env);
    glue_finish_job(env, status, report);
    return (jlong)unpacked_bytes;
}

/* ---- Buffers on a device ---- */

METHOD(jlong, packBuffer, jlong engine, jlong dictionary, jint flags, jlong data, jlong bytes, jlong to, jlong capacity,
       jbyteArray report) {
    size_t packed_bytes = 0;
    cleat_status status =
        cleat_pack_buffer(glue_pointer(engine), glue_pointer(dictionary), (unsigned)flags, glue_pointer(data), 0,
                          (size_t)bytes, glue_pointer(to), 0, (size_t)capacity, &packed_bytes);
    glue_finish_job(env, status, report);
    return (jlong)packed_bytes;
}

METHOD(jlong, unpackedSizeOfBuffer, jlong engine, jlong packed, jlong bytes) {
    uint64_t size = 0;
    glue_check(env, cleat_unpacked_size_buffer(glue_pointer(engine), glue_pointer(packed), 0, (size_t)bytes, &size));
    return (jlong)size;
}

METHOD(jlong, unpackBuffer, jlong engine, jlong shared, jlong packed, jlong bytes, jlong to, jlong capacity,
       jbyteArray report) {
    size_t unpacked_bytes = 0;
    cleat_status status = cleat_unpack_buffer(glue_pointer(engine), glue_pointer(shared), glue_pointer(packed), 0,
                                              (size_t)bytes, glue_pointer(to), 0, (size_t)capacity, &unpacked_bytes);
    glue_finish_job(env, status, report);
    return (jlong)unpacked_bytes;
}

/* ---- String tables ---- */

METHOD(jlong, packTable, jlong engine, jlong dictionary, jlong rows) {
    cleat_packed_table *table = NULL;
    glue_check(env,
               cleat_packed_table_create(glue_pointer(engine), glue_pointer(dictionary), glue_pointer(rows), &table));
    return glue_handle(table);
}

METHOD(jlong, loadTable, jlong saved, jlong bytes) {
    cleat_packed_table *table = NULL;
    glue_check(env, cleat_packed_table_load(glue_pointer(saved), (size_t)bytes, &table));
    return glue_handle(table);
}

METHOD(jlong, saveTable, jlong table, jlong to, jlong capacity) {
    size_t bytes = 0;
    glue_check(env, cleat_packed_table_save(glue_pointer(table), glue_pointer(to), (size_t)capacity, &bytes));
    return (jlong)bytes;
}

METHOD(jlong, rowCount, jlong table) {
    return (jlong)cleat_packed_table_count(glue_pointer(table));
}

METHOD(jlong, unpackRow, jlong table, jlong index, jlong to, jlong capacity) {
    size_t length = 0;
    glue_check(env,
               cleat_packed_table_row(glue_pointer(table), (size_t)index, glue_pointer(to), (size_t)capacity, &length));
    return (jlong)length;
}

METHOD(jlong, unpackTable, jlong table) {
    cleat_string_table *rows = NULL;
    glue_check(env, cleat_packed_table_unpack(glue_pointer(table), &rows));
    return glue_handle(rows);
}

METHOD(void, freeTable, jlong table) {
    cleat_packed_table_close(glue_pointer(table));
}
