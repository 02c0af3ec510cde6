/* Uploads packed text, unpacks it on the device and counts words there. Only the counts come back.
 *
 *   cc match_packed.c -lcleat */
#include <inttypes.h>
#include <stdio.h>

#include <cleat/cleat.h>

enum { LINES = 20000, LINE_BYTES = 40, WORD_COUNT = 2 };
static const char *const WORDS[WORD_COUNT] = {"disk full", "timeout"};

/* Stands in for reading a .cleat file. */
static cleat_status pack_a_log(void *packed, size_t capacity, size_t *packed_bytes) {
    static char log[LINES * LINE_BYTES];
    size_t bytes = 0;
    for (int line = 0; line < LINES; line++)
        bytes += (size_t)snprintf(log + bytes, LINE_BYTES, "request %d: %s\n", line,
                                  line % 10 ? "served" : WORDS[line % 100 != 0]);
    return cleat_pack(NULL, NULL, 0, log, bytes, packed, capacity, packed_bytes);
}

static cleat_status count_in_packed(cleat_engine *engine, const cleat_matcher *matcher, const void *packed,
                                    size_t packed_bytes, uint64_t *counts) {
    cl_mem uploaded = NULL, text = NULL;
    uint64_t size = 0;
    size_t bytes = 0;
    cleat_status status = cleat_unpacked_size(packed, packed_bytes, &size);
    if (status == CLEAT_OK)
        status = cleat_buffer_create(engine, packed, packed_bytes, &uploaded);
    if (status == CLEAT_OK)
        status = cleat_buffer_create(engine, NULL, size, &text);
    if (status == CLEAT_OK)
        status = cleat_unpack_buffer(engine, NULL, uploaded, 0, packed_bytes, text, 0, size, &bytes);
    if (status == CLEAT_OK)
        status = cleat_match_count_buffer(engine, matcher, text, 0, bytes, CLEAT_MATCH_ALL, 0, NULL, counts);
    if (status == CLEAT_OK)
        printf("%zu bytes went to %s, and became %zu\n", packed_bytes, cleat_engine_name(engine), bytes);
    cleat_buffer_release(uploaded);
    cleat_buffer_release(text);
    return status;
}

int main(void) {
    static char packed[LINES * LINE_BYTES];
    size_t packed_bytes = 0;
    cleat_engine *engine = NULL;
    cleat_string_table *words = NULL;
    cleat_matcher *matcher = NULL;
    uint64_t counts[WORD_COUNT] = {0};

    cleat_status status = pack_a_log(packed, sizeof packed, &packed_bytes);
    if (status == CLEAT_OK)
        status = cleat_engine_open("opencl", &engine); /* a GPU, else any device */
    if (status == CLEAT_OK)
        status = cleat_string_table_create(WORDS, NULL, WORD_COUNT, &words);
    if (status == CLEAT_OK)
        status = cleat_matcher_compile(words, 0, &matcher);
    if (status == CLEAT_OK)
        status = count_in_packed(engine, matcher, packed, packed_bytes, counts);
    if (status != CLEAT_OK)
        fprintf(stderr, "%s\n", cleat_last_error());
    for (size_t i = 0; status == CLEAT_OK && i < WORD_COUNT; i++)
        printf("\"%s\": %" PRIu64 "\n", WORDS[i], counts[i]);

    cleat_matcher_close(matcher);
    cleat_string_table_close(words);
    cleat_engine_close(engine);
    return counts[0] == 200 && counts[1] == 1800 ? 0 : 1;
}
