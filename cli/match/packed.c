#include "packed.h"

#include <string.h>
#include <unistd.h>

#include "messages.h"
#include "pack/arguments.h"
#include "pack/dictionary.h"

enum { MAGIC_BYTES = sizeof CLEAT_PACKED_MAGIC - 1, USUAL_RATIO = 3 };

void unpacker_open(text_unpacker *unpacker, const match_request *request) {
    *unpacker = (text_unpacker){
        .host = open_engine(&(shared_options){.device = "host", .threads = request->shared.threads}),
        .shared = load_shared_dictionary(request->dictionary_path),
    };
}

static void close_stream(text_unpacker *unpacker) {
    cleat_unpack_stream_close(unpacker->stream);
    unpacker->stream = NULL;
}

void unpacker_close(text_unpacker *unpacker) {
    close_stream(unpacker);
    cleat_pack_dictionary_close(unpacker->shared);
    cleat_engine_close(unpacker->host);
    buffer_free(&unpacker->packed);
    buffer_free(&unpacker->unpacked);
    buffer_free(&unpacker->damage);
}

bool may_start_packed(const char *head, size_t size) {
    return size < MAGIC_BYTES && memcmp(head, CLEAT_PACKED_MAGIC, size) == 0;
}

bool starts_packed(const char *name, const char *head, size_t size) {
    if (size < MAGIC_BYTES)
        return has_packed_suffix(name) && may_start_packed(head, size);
    size_t wrong = 0;
    for (size_t i = 0; i < MAGIC_BYTES; i++)
        wrong += head[i] != CLEAT_PACKED_MAGIC[i];
    return wrong == 0 || (wrong == 1 && has_packed_suffix(name));
}

bool is_packed_file(const text_source *source) {
    char head[MAGIC_BYTES];
    ssize_t size = pread(source->descriptor, head, sizeof head, 0);
    return size >= 0 && starts_packed(source->name, head, (size_t)size);
}

static int keep_unpacked(void *unpacked, const void *bytes, size_t count) {
    buffer_append(unpacked, bytes, count);
    return 0;
}

static void feed(text_unpacker *unpacker, const char *packed, size_t size) {
    cleat_status status = cleat_unpack_stream_feed(unpacker->stream, packed, size);
    if (status == CLEAT_OK && unpacker->stored.ended && !unpacker->stored.error)
        status = cleat_unpack_stream_finish(unpacker->stream);
    if (status == CLEAT_ERROR_DATA) {
        const char *why = explain_unpacking_failure();
        buffer_append(&unpacker->damage, why, strlen(why) + 1);
    } else {
        require_ok(status);
    }
    if (status != CLEAT_OK || unpacker->stored.ended)
        close_stream(unpacker);
}

void begin_unpacking(text_source *source, const char *head, size_t size) {
    text_unpacker *unpacker = source->unpacker;
    unpacker->stored = *source;
    unpacker->unpacked.size = unpacker->delivered = unpacker->damage.size = 0;
    source->is_packed = true;
    source->position = 0;
    close_stream(unpacker);
    require_ok(cleat_unpack_stream_open(unpacker->host, unpacker->shared, keep_unpacked, &unpacker->unpacked,
                                        &unpacker->stream));
    feed(unpacker, head, size);
}

size_t read_unpacked_piece(text_source *source, char *to, size_t size) {
    text_unpacker *unpacker = source->unpacker;
    buffer *unpacked = &unpacker->unpacked;
    unpacker->stored.watch_reader = source->watch_reader;
    while (unpacker->delivered == unpacked->size && unpacker->stream) {
        unpacker->delivered = unpacked->size = 0;
        size_t wanted = size / USUAL_RATIO + 1;
        char *packed = buffer_room(&unpacker->packed, wanted);
        feed(unpacker, packed, read_stored_piece(&unpacker->stored, packed, wanted));
    }
    size_t left = unpacked->size - unpacker->delivered, filled = left < size ? left : size;
    if (filled)
        memcpy(to, unpacked->bytes + unpacker->delivered, filled);
    unpacker->delivered += filled;
    source->position += filled;
    source->ended = filled == left && !unpacker->stream;
    if (source->ended) {
        source->error = unpacker->stored.error;
        source->damage = unpacker->damage.size ? unpacker->damage.bytes : NULL;
    }
    return filled;
}
