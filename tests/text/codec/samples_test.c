/* The checked-in samples open. With a folder as its argument, this writes today's samples there, and what they hold. */
#include <stdio.h>

#include "harness.h"
#include "support/folder.h"

/* The packed sample is these inputs' frames end to end, with two blocks to a frame. */
static const struct {
    content kind;
    size_t bytes;
    enum { TRAINED, SHARED } dictionary;
} INPUTS[] = {{PROSE, 20001, TRAINED}, {ZEROS, 0, TRAINED},   {ZEROS, 2 * BLOCK + 33, TRAINED},
              {NOISE, 101, TRAINED},   {PROSE, 9000, SHARED}, {NOISE, 1, SHARED}};

static blob packed_content(void) {
    blob all = {0};
    for (size_t i = 0; i < COUNT_OF(INPUTS); i++)
        append_content(&all, INPUTS[i].kind, INPUTS[i].bytes, i);
    return all;
}

/* The table's rows are its lines. */
static blob table_content(void) {
    blob text = make(PROSE, 3000, 1);
    append(&text, "\n\n\377\376\n", 5);
    return text;
}

static void write_file(const char *folder, const char *name, blob data) {
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    put_file(path, data.at, data.bytes);
    free(data.at);
}

static blob saved_table(blob text) {
    cleat_string_table *lines;
    cleat_packed_table *table;
    blob saved = make(ZEROS, BLOCK, 0);
    assert_ok(cleat_string_table_split_lines(text.at, text.bytes, &lines));
    assert_ok(cleat_packed_table_create(NULL, NULL, lines, &table));
    assert_ok(cleat_packed_table_save(table, saved.at, saved.bytes, &saved.bytes));
    cleat_packed_table_close(table);
    cleat_string_table_close(lines);
    return saved;
}

static void write_samples(const char *folder) {
    blob packed = {0}, data = packed_content(), text = table_content();
    cleat_pack_dictionary *wide = prose_dictionary(16);
    set_frame_blocks(2);
    for (size_t i = 0, at = 0; i < COUNT_OF(INPUTS); at += INPUTS[i++].bytes) {
        bool shares = INPUTS[i].dictionary == SHARED;
        blob frames =
            pack_by(WHOLE, shares ? wide : NULL, shares ? CLEAT_PACK_SHARED : 0, (blob){data.at + at, INPUTS[i].bytes});
        append(&packed, frames.at, frames.bytes);
        free(frames.at);
    }
    write_file(folder, "version-1.cleat", packed);
    write_file(folder, "version-1.dictionary", saved_dictionary(wide));
    write_file(folder, "version-1.table", saved_table(text));
    write_file(folder, "content", data);
    write_file(folder, "lines", text);
    cleat_pack_dictionary_close(wide);
}

static blob read_sample(const char *path) {
    blob sample = make(ZEROS, BLOCK, 0);
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    sample.bytes = fread(sample.at, 1, sample.bytes, file);
    (void)fclose(file);
    return sample;
}

TEST(packed_data_and_its_dictionary_open) {
    blob saved = read_sample(SAMPLES "/version-1.dictionary"), packed = read_sample(SAMPLES "/version-1.cleat");
    blob data = packed_content();
    cleat_pack_dictionary *shared;
    assert_ok(cleat_pack_dictionary_load(saved.at, saved.bytes, &shared));
    assert_true(cleat_pack_dictionary_count(shared) > 4096);
    assert_unpacks(shared, packed, data);
    cleat_pack_dictionary_close(shared);
    free(saved.at);
    free(packed.at);
    free(data.at);
}

TEST(a_packed_table_opens) {
    blob saved = read_sample(SAMPLES "/version-1.table"), expected = table_content(), text = {0};
    cleat_packed_table *table;
    assert_ok(cleat_packed_table_load(saved.at, saved.bytes, &table));
    for (size_t index = 0, length; index < cleat_packed_table_count(table); index++) {
        char row[1000];
        assert_ok(cleat_packed_table_row(table, index, row, sizeof row, &length));
        append(&text, row, length);
        append(&text, "\n", 1);
    }
    assert_same(text, expected);
    cleat_packed_table_close(table);
    free(saved.at);
    free(expected.at);
    free(text.at);
}

int main(int count, char **words) {
    if (count > 1) {
        write_samples(words[1]);
        return 0;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(packed_data_and_its_dictionary_open),
        cmocka_unit_test(a_packed_table_opens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
