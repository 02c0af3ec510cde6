#include "harness.h"

#include <stdio.h>

#include "base/arithmetic.h"

enum { VOCABULARY = 8192, LONGEST_WORD = 12 };

static uint8_t *grow(blob *to, size_t count) {
    to->at = realloc(to->at, cleat_max(to->bytes + count, 1));
    assert_non_null(to->at);
    to->bytes += count;
    return to->at + to->bytes - count;
}

void append(blob *to, const void *bytes, size_t count) {
    uint8_t *room = grow(to, count);
    if (count)
        memcpy(room, bytes, count);
}

/* Words of a fixed vocabulary, of which a few are common and most are rare. */
static void fill_prose(uint8_t *to, size_t bytes, uint64_t *seed) {
    for (size_t at = 0; at < bytes;) {
        uint64_t draw = next_random(seed), word = draw % VOCABULARY >> (draw >> 32) % 13;
        size_t length = 2 + word % (LONGEST_WORD - 2);
        uint64_t letters = next_random(&word);
        for (size_t i = 0; i < length && at < bytes; i++, letters /= 19)
            to[at++] = (uint8_t) "etaoinshrdlucmfwypg"[letters % 19];
        if (at < bytes)
            to[at++] = draw >> 60 ? ' ' : '\n';
    }
}

void append_content(blob *to, content kind, size_t bytes, uint64_t seed) {
    uint8_t *room = memset(grow(to, bytes), 0, bytes);
    if (kind == PROSE)
        fill_prose(room, bytes, &seed);
    uint64_t draw = 0;
    for (size_t at = 0; (kind == BASES || kind == NOISE) && at < bytes; at++, draw >>= 8) {
        draw = at % 8 ? draw : next_random(&seed);
        room[at] = kind == BASES ? (uint8_t) "ACGT"[draw % 4] : (uint8_t)draw;
    }
}

blob make(content kind, size_t bytes, uint64_t seed) {
    blob made = {0};
    append_content(&made, kind, bytes, seed);
    return made;
}

void assert_same(blob actual, blob expected) {
    assert_int_equal(actual.bytes, expected.bytes);
    assert_true(!actual.bytes || memcmp(actual.at, expected.at, actual.bytes) == 0);
}

blob row_of(const cleat_string_table *table, size_t index) {
    size_t length;
    const char *row = cleat_string_table_at(table, index, &length);
    return (blob){(uint8_t *)row, length};
}

static int read_blob(void *context, size_t offset, void *to, size_t bytes) {
    const blob *memory = context;
    assert_true(offset <= memory->bytes && bytes <= memory->bytes - offset && bytes <= CLEAT_PIECE_BYTES);
    memcpy(to, memory->at + offset, bytes);
    return 0;
}

static int append_piece(void *context, const void *bytes, size_t count) {
    assert_in_range(count, 1, CLEAT_PIECE_BYTES);
    append(context, bytes, count);
    return 0;
}

static int write_blob(void *context, size_t offset, const void *from, size_t bytes) {
    assert_int_equal(offset, ((blob *)context)->bytes);
    return append_piece(context, from, bytes);
}

cleat_accessor accessor_of(blob *memory) {
    return (cleat_accessor){memory, read_blob, write_blob, NULL, NULL};
}

cleat_pack_dictionary *dictionary_of(const char *const *words) {
    size_t count = 0;
    while (words[count])
        count++;
    cleat_string_table *table;
    cleat_pack_dictionary *dictionary;
    assert_ok(cleat_string_table_create(words, NULL, count, &table));
    assert_ok(cleat_pack_dictionary_create(table, &dictionary));
    cleat_string_table_close(table);
    return dictionary;
}

cleat_pack_dictionary *trained_on(blob sample, unsigned code_bits) {
    cleat_pack_dictionary *dictionary;
    assert_ok(cleat_pack_dictionary_train(NULL, NULL, sample.at, sample.bytes, code_bits, &dictionary));
    return dictionary;
}

cleat_pack_dictionary *dictionary_of_pieces(blob text, size_t length) {
    size_t count = text.bytes / length;
    int32_t *offsets = malloc((count + 1) * sizeof *offsets);
    for (size_t i = 0; i <= count; i++)
        offsets[i] = (int32_t)(i * length);
    cleat_string_table *words;
    cleat_pack_dictionary *dictionary;
    assert_ok(cleat_string_table_wrap(&(cleat_string_column){text.at, text.bytes, offsets, CLEAT_I32, count}, &words));
    assert_ok(cleat_pack_dictionary_create(words, &dictionary));
    cleat_string_table_close(words);
    free(offsets);
    return dictionary;
}

cleat_pack_dictionary *prose_dictionary(unsigned code_bits) {
    blob sample = make(PROSE, 3 * BLOCK / 8, 1);
    cleat_pack_dictionary *dictionary = code_bits == 12 ? trained_on(sample, 12) : dictionary_of_pieces(sample, 12);
    assert_int_equal(cleat_pack_dictionary_count(dictionary) > 4096, code_bits == 16);
    free(sample.at);
    return dictionary;
}

blob saved_dictionary(const cleat_pack_dictionary *dictionary) {
    blob saved = {0};
    size_t bytes;
    assert_ok(cleat_pack_dictionary_save(dictionary, NULL, 0, &bytes));
    assert_ok(cleat_pack_dictionary_save(dictionary, grow(&saved, bytes), bytes, &bytes));
    return saved;
}

void set_frame_blocks(unsigned blocks) {
    static char others[512];
    static bool has_read;
    const char *given = getenv("CLEAT_TUNING");
    if (!has_read)
        (void)snprintf(others, sizeof others, "%s", given ? given : "");
    has_read = true;
    char tuning[600];
    (void)snprintf(tuning, sizeof tuning, "codec.frame_blocks=%u %s", blocks, others);
    setenv("CLEAT_TUNING", blocks ? tuning : others, 1);
}

uint64_t piece_seed;

/* From one byte to all that is left, with every order of magnitude as likely. */
static size_t next_piece(size_t left) {
    uint64_t draw = next_random(&piece_seed);
    return cleat_min(left, 1 + (draw % cleat_max(2 * left, 64) >> (draw >> 40) % 16));
}

static void pack_as_stream(const cleat_pack_dictionary *dictionary, unsigned flags, blob data, blob *packed) {
    cleat_pack_stream *stream;
    assert_ok(cleat_pack_stream_open(NULL, dictionary, flags, append_piece, packed, &stream));
    for (size_t done = 0, count; done < data.bytes; done += count)
        assert_ok(cleat_pack_stream_feed(stream, data.at + done, count = next_piece(data.bytes - done)));
    assert_ok(cleat_pack_stream_finish(stream));
    cleat_pack_stream_close(stream);
}

blob pack_by(way how, const cleat_pack_dictionary *dictionary, unsigned flags, blob data) {
    blob packed = {0};
    size_t bound = cleat_pack_bound(dictionary, flags, data.bytes), bytes = 0;
    cleat_accessor from = accessor_of(&data), to = accessor_of(&packed);
    if (how == WHOLE) {
        assert_ok(cleat_pack(NULL, dictionary, flags, data.at, data.bytes, grow(&packed, bound), bound, &bytes));
        packed.bytes = 0;
        grow(&packed, bytes);
    } else if (how == ACCESSORS) {
        assert_ok(cleat_pack_accessor(NULL, dictionary, flags, &from, data.bytes, &to, bound, &bytes));
        assert_int_equal(bytes, packed.bytes);
    } else {
        pack_as_stream(dictionary, flags, data, &packed);
    }
    assert_in_range(packed.bytes, 1, bound);
    return packed;
}

static cleat_status unpack_whole(const cleat_pack_dictionary *shared, blob packed, blob *data) {
    uint64_t size;
    cleat_status status = cleat_unpacked_size(packed.at, packed.bytes, &size);
    if (status != CLEAT_OK)
        return status;
    assert_true(size < 11 * packed.bytes);
    return cleat_unpack(NULL, shared, packed.at, packed.bytes, grow(data, size), size, &data->bytes);
}

static cleat_status unpack_as_stream(const cleat_pack_dictionary *shared, blob packed, blob *data) {
    cleat_unpack_stream *stream;
    cleat_status status = cleat_unpack_stream_open(NULL, shared, append_piece, data, &stream);
    for (size_t done = 0, count; status == CLEAT_OK && done < packed.bytes; done += count)
        status = cleat_unpack_stream_feed(stream, packed.at + done, count = next_piece(packed.bytes - done));
    if (status == CLEAT_OK)
        status = cleat_unpack_stream_finish(stream);
    cleat_unpack_stream_close(stream);
    return status;
}

static cleat_status unpack_in_ranges(const cleat_pack_dictionary *shared, blob packed, blob *data) {
    cleat_accessor source = accessor_of(&packed);
    cleat_packed_file *file;
    cleat_status status = cleat_packed_file_open(&source, packed.bytes, shared, &file);
    size_t size = cleat_packed_file_size(file);
    while (status == CLEAT_OK && data->bytes < size) {
        size_t offset = data->bytes, count = cleat_min(size - offset, next_piece(size) + size / 8);
        if ((status = cleat_packed_file_read(NULL, file, offset, grow(data, count), count)) != CLEAT_OK)
            data->bytes = offset;
    }
    cleat_packed_file_close(file);
    return status;
}

cleat_status unpack_by(way how, const cleat_pack_dictionary *shared, blob packed, blob *data) {
    *data = (blob){0};
    if (how != ACCESSORS)
        return (how == WHOLE    ? unpack_whole
                : how == STREAM ? unpack_as_stream
                                : unpack_in_ranges)(shared, packed, data);
    cleat_accessor from = accessor_of(&packed), to = accessor_of(data);
    size_t bytes;
    cleat_status status = cleat_unpack_accessor(NULL, shared, &from, packed.bytes, &to, SIZE_MAX, &bytes);
    assert_int_equal(bytes, status == CLEAT_OK ? data->bytes : 0);
    return status;
}

void assert_unpacks(const cleat_pack_dictionary *shared, blob packed, blob data) {
    for (way how = WHOLE; how < WAYS; how++) {
        blob back;
        assert_ok(unpack_by(how, shared, packed, &back));
        assert_same(back, data);
        free(back.at);
    }
}

cleat_packed_info info_of(blob packed) {
    cleat_accessor source = accessor_of(&packed);
    cleat_packed_file *file;
    cleat_packed_info info;
    assert_ok(cleat_packed_file_open(&source, packed.bytes, NULL, &file));
    assert_ok(cleat_packed_file_info(file, &info));
    cleat_packed_file_close(file);
    return info;
}
