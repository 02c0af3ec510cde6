/* The native methods of cleat.text.CodecStream. Output waits here until Java takes it, so C never calls Java, and a
 * virtual thread never blocks above a native frame. */
#include <stdlib.h>
#include <string.h>

#include "glue.h"

#define METHOD(result, name, ...) NATIVE(result, text_CodecStream_##name, __VA_ARGS__)

typedef struct growing_bytes {
    jbyte *at;
    size_t capacity;
} growing_bytes;

typedef struct codec_stream {
    cleat_engine *engine;
    const cleat_pack_dictionary *dictionary;
    unsigned flags;

    cleat_pack_stream *packer; /* at most one of the two is set */
    cleat_unpack_stream *unpacker;
    growing_bytes piece, output;
    size_t filled, taken; /* of `output` */
} codec_stream;

static bool make_room(growing_bytes *store, size_t bytes) {
    if (bytes <= store->capacity)
        return true;
    size_t capacity = bytes > 2 * store->capacity ? bytes : 2 * store->capacity;
    jbyte *grown = realloc(store->at, capacity);
    if (grown)
        *store = (growing_bytes){grown, capacity};
    return grown != NULL;
}

static int keep_output(void *context, const void *bytes, size_t count) {
    codec_stream *stream = context;
    if (!make_room(&stream->output, stream->filled + count))
        return -1;
    memcpy(stream->output.at + stream->filled, bytes, count);
    stream->filled += count;
    return 0;
}

/* Here a callback fails only for want of memory. */
static bool check(JNIEnv *env, cleat_status status) {
    if (status == CLEAT_ERROR_CALLBACK)
        glue_throw_no_memory(env);
    return glue_check(env, status);
}

static cleat_status start_packing(codec_stream *stream) {
    cleat_pack_stream_close(stream->packer);
    return cleat_pack_stream_open(stream->engine, stream->dictionary, stream->flags, keep_output, stream,
                                  &stream->packer);
}

METHOD(jlong, nativeOpen, jlong engine, jlong dictionary, jint flags, jboolean packs) {
    codec_stream *stream = malloc(sizeof *stream);
    cleat_status status = CLEAT_ERROR_CALLBACK;
    if (stream) {
        *stream = (codec_stream){
            .engine = glue_pointer(engine), .dictionary = glue_pointer(dictionary), .flags = (unsigned)flags};
        status = packs ? start_packing(stream)
                       : cleat_unpack_stream_open(stream->engine, stream->dictionary, keep_output, stream,
                                                  &stream->unpacker);
    }
    if (check(env, status))
        return glue_handle(stream);
    free(stream);
    return 0;
}

static cleat_status feed(codec_stream *stream, size_t bytes) {
    return stream->packer ? cleat_pack_stream_feed(stream->packer, stream->piece.at, bytes)
                          : cleat_unpack_stream_feed(stream->unpacker, stream->piece.at, bytes);
}

METHOD(void, nativeFeed, jlong handle, jbyteArray piece, jint offset, jint length) {
    codec_stream *stream = glue_pointer(handle);
    cleat_status status = CLEAT_ERROR_CALLBACK;
    if (make_room(&stream->piece, (size_t)length)) {
        (*env)->GetByteArrayRegion(env, piece, offset, length, stream->piece.at);
        status = feed(stream, (size_t)length);
    }
    check(env, status);
}

METHOD(void, nativeFinish, jlong handle) {
    codec_stream *stream = glue_pointer(handle);
    if (!stream->packer)
        check(env, cleat_unpack_stream_finish(stream->unpacker));
    else if (check(env, cleat_pack_stream_finish(stream->packer)))
        check(env, start_packing(stream));
}

METHOD(jint, nativeTake, jlong handle, jbyteArray to, jint offset, jint length) {
    codec_stream *stream = glue_pointer(handle);
    size_t left = stream->filled - stream->taken;
    jint count = left < (size_t)length ? (jint)left : length;
    if (count)
        (*env)->SetByteArrayRegion(env, to, offset, count, stream->output.at + stream->taken);
    stream->taken += (size_t)count;
    if (stream->taken == stream->filled)
        stream->taken = stream->filled = 0;
    return count;
}

METHOD(void, nativeClose, jlong handle) {
    codec_stream *stream = glue_pointer(handle);
    cleat_pack_stream_close(stream->packer);
    cleat_unpack_stream_close(stream->unpacker);
    free(stream->piece.at);
    free(stream->output.at);
    free(stream);
}
