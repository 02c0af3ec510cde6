/* Any bytes survive training, packing and unpacking, and a change to the packed bytes never gives other ones.
 * The first byte picks one job, as all of them together would leave time for few inputs. */
#include "base/arithmetic.h"
#include "records.h"
#include "text/codec/checksum.h"

static void assert_damage_shows(const cleat_pack_dictionary *shared, blob packed, blob data, uint64_t seed) {
    uint64_t draw = next_random(&seed);
    packed.at[draw % packed.bytes] ^= (uint8_t)(1 + (draw >> 32) % 255);
    blob back;
    way how = (way)(seed % WAYS);
    cleat_status status = unpack_by(how, shared, packed, &back);
    /* Ranges read no dictionary that goes unused. */
    assert_true(status == CLEAT_ERROR_DATA || (status == CLEAT_OK && how == RANGES && shared));
    assert_true(status == CLEAT_OK ? back.bytes == data.bytes : back.bytes <= data.bytes);
    assert_same(back, (blob){data.at, back.bytes});
    free(back.at);
}

static void assert_bytes_survive(const cleat_pack_dictionary *dictionary, unsigned flags, blob data) {
    uint64_t seed = cleat_crc(0, data.at, data.bytes);
    blob packed = pack_by((way)(next_random(&seed) % RANGES), dictionary, flags, data), back;
    assert_ok(unpack_by((way)(next_random(&seed) % WAYS), dictionary, packed, &back));
    assert_same(back, data);
    assert_damage_shows(dictionary, packed, data, seed);
    free(back.at);
    free(packed.at);
}

static void assert_rows_survive(const cleat_pack_dictionary *dictionary, const cleat_string_table *rows) {
    cleat_string_table *back;
    cleat_packed_table *table;
    assert_ok(cleat_packed_table_create(NULL, dictionary, rows, &table));
    assert_ok(cleat_packed_table_unpack(table, &back));
    assert_int_equal(cleat_string_table_count(back), cleat_string_table_count(rows));
    for (size_t i = 0; i < cleat_string_table_count(rows); i++)
        assert_same(row_of(back, i), row_of(rows, i));
    cleat_string_table_close(back);
    cleat_packed_table_close(table);
}

/* No short input makes a dictionary with codes of 16 bits, so it is taken for the codes of a ready one. */
static void assert_wide_codes_survive(blob codes) {
    static cleat_pack_dictionary *wide;
    if (!wide)
        wide = prose_dictionary(16);
    blob data = copy_of(NULL, 0);
    append_tokens(&data, wide, codes);
    assert_bytes_survive(wide, CLEAT_PACK_SHARED, data);
    free(data.at);
}

/* Up to EXTENDED the input's lines are the dictionary. From there on they train, which parses the data a dozen times.
 */
typedef enum job { STORED, SHARED, ROWS, EXTENDED, TRAINED, TRAINED_ROWS, WIDE, JOBS } job;

enum { MOST_TRAINED_BYTES = 512 };

static void run_job(job picked, size_t repeats, blob text) {
    blob data = copy_of(text.at, text.bytes);
    /* Repeats make a dictionary pay. */
    for (size_t i = 0; i < repeats && i < text.bytes; i++)
        append(&data, text.at + i, text.bytes - i);
    if (picked >= EXTENDED)
        data.bytes = cleat_min(data.bytes, MOST_TRAINED_BYTES);

    cleat_string_table *lines;
    cleat_pack_dictionary *words = NULL;
    assert_ok(cleat_string_table_split_lines(text.at, cleat_min(text.bytes, data.bytes), &lines));
    if (picked < TRAINED)
        assert_ok(cleat_pack_dictionary_create(lines, &words));
    if (picked == ROWS || picked == TRAINED_ROWS)
        assert_rows_survive(words, lines);
    else
        assert_bytes_survive(words,
                             picked == SHARED     ? CLEAT_PACK_SHARED
                             : picked == EXTENDED ? CLEAT_PACK_EXTEND
                                                  : 0,
                             data);
    cleat_pack_dictionary_close(words);
    cleat_string_table_close(lines);
    free(data.at);
}

void fuzz(blob file) {
    if (!file.bytes)
        return;
    blob text = {file.at + 1, file.bytes - 1};
    if (file.at[0] % JOBS == WIDE)
        assert_wide_codes_survive(text);
    else
        run_job((job)(file.at[0] % JOBS), file.at[0] / 16, text);
}
