#include "pack/dictionary.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <cleat/match.h>

#include "input.h"
#include "messages.h"
#include "word_pile.h"

enum { SAMPLE_BYTES = 128 << 20, SAMPLE_PART_BYTES = 64 << 10, CODE_BITS = 16, MESSAGE_BYTES = 1024 };

static bool is_saved_matcher(const buffer *file) {
    size_t length = strlen(CLEAT_MATCHER_MAGIC);
    return file->size >= length && memcmp(file->bytes, CLEAT_MATCHER_MAGIC, length) == 0;
}

static cleat_status create_from_matcher(const buffer *file, cleat_pack_dictionary **dictionary) {
    cleat_matcher *matcher = NULL;
    cleat_status status = cleat_matcher_load(file->bytes, file->size, &matcher);
    if (status == CLEAT_OK) {
        require_ok(cleat_pack_dictionary_create(cleat_matcher_words(matcher), dictionary));
        cleat_matcher_close(matcher);
    }
    return status;
}

static void create_from_list(buffer *list, const char *name, cleat_pack_dictionary **dictionary) {
    word_pile pile = start_pile(false);
    add_cleaned_list(&pile, list, name);
    cleat_string_table *words = wrap_pile(&pile);
    require_ok(cleat_pack_dictionary_create(words, dictionary));
    cleat_string_table_close(words);
    free_pile(&pile);
}

given_dictionary load_given_dictionary(const char *path) {
    if (!path)
        return (given_dictionary){0};
    buffer file = {0};
    const char *name = read_whole_file(path, &file);
    given_dictionary given = {.flags = CLEAT_PACK_EXTEND};
    cleat_status status = CLEAT_OK;
    if (is_saved_matcher(&file)) {
        status = create_from_matcher(&file, &given.dictionary);
    } else if (is_saved(&file, CLEAT_PACK_DICTIONARY_MAGIC)) {
        status = cleat_pack_dictionary_load(file.bytes, file.size, &given.dictionary);
        given.flags = CLEAT_PACK_SHARED;
    } else {
        create_from_list(&file, name, &given.dictionary);
    }
    if (status != CLEAT_OK)
        fail("%s: %s", name, cleat_last_error());
    buffer_free(&file);
    return given;
}

cleat_pack_dictionary *load_shared_dictionary(const char *path) {
    given_dictionary given = load_given_dictionary(path);
    if (given.flags == CLEAT_PACK_SHARED)
        return given.dictionary;
    cleat_pack_dictionary_close(given.dictionary);
    return NULL;
}

/* Takes about `share` bytes: from all over a file, or from the start of a pipe. */
static void sample_file(const char *path, size_t share, buffer *sample) {
    input source;
    input_open(&source, path);
    size_t part_bytes = share < SAMPLE_PART_BYTES ? share : SAMPLE_PART_BYTES, parts = share / part_bytes;
    uint64_t gap = source.size > share ? (source.size - share) / parts : 0;
    for (size_t part = 0; part < parts && !source.ended; part++) {
        sample->size += input_read(&source, buffer_room(sample, part_bytes), part_bytes);
        if (gap)
            lseek(source.descriptor, (off_t)gap, SEEK_CUR);
    }
    input_close(&source);
}

void train_dictionary(cleat_engine *engine, const cleat_pack_dictionary *base, char **paths, size_t path_count,
                      buffer *saved) {
    buffer sample = {0};
    for (size_t i = 0; i < path_count; i++)
        sample_file(paths[i], SAMPLE_BYTES / path_count + 1, &sample);
    if (!sample.size)
        fail("there is nothing to train on: the input is empty");
    cleat_pack_dictionary *trained = NULL;
    size_t bytes = 0;
    require_ok(cleat_pack_dictionary_train(engine, base, sample.bytes, sample.size, CODE_BITS, &trained));
    require_ok(cleat_pack_dictionary_save(trained, NULL, 0, &bytes));
    require_ok(cleat_pack_dictionary_save(trained, buffer_room(saved, bytes), bytes, &bytes));
    saved->size += bytes;
    cleat_pack_dictionary_close(trained);
    buffer_free(&sample);
}

const char *explain_unpacking_failure(void) {
    static char message[MESSAGE_BYTES];
    const char *why = cleat_last_error();
    snprintf(message, sizeof message, "%s%s", why, strstr(why, "none was given") ? "; name it with --dict" : "");
    return message;
}
