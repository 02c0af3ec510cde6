#include "numbers/print.h"
#include "numbers/text.h"
#include "pipeline.h"
#include "progress.h"

enum { PIECE_KEYS = 32768, BLOCK_KEYS = 512 };

typedef struct piece {
    _Alignas(64) size_t first;
    size_t end;
    buffer text;
} piece;

typedef struct text_writing {
    output *sink;
    const key_array *keys;
    char mark;
    size_t taken;
    piece pieces[MAX_WORKERS];
} text_writing;

static bool take_keys(void *context, size_t worker) {
    text_writing *writing = context;
    piece *own = &writing->pieces[worker];
    size_t left = key_count(writing->keys) - writing->taken;
    own->first = writing->taken;
    writing->taken += left < PIECE_KEYS ? left : PIECE_KEYS;
    own->end = writing->taken;
    return left > 0;
}

static void print_piece(void *context, size_t worker) {
    text_writing *writing = context;
    piece *own = &writing->pieces[worker];
    own->text.size = 0;
    char *to = buffer_room(&own->text, (size_t)PIECE_KEYS * MAX_LINE_BYTES + PRINT_SLACK_BYTES);
    for (size_t first = own->first; first < own->end; first += BLOCK_KEYS) {
        uint64_t words[BLOCK_KEYS];
        size_t count = own->end - first < BLOCK_KEYS ? own->end - first : BLOCK_KEYS;
        load_keys(writing->keys, first, count, words);
        to = print_lines(to, words, count, writing->keys->type, writing->mark);
    }
    own->text.size = (size_t)(to - own->text.bytes);
}

static void deliver_text(void *context, size_t worker) {
    text_writing *writing = context;
    const piece *own = &writing->pieces[worker];
    output_write(writing->sink, own->text.bytes, own->text.size);
    progress_advance((own->end - own->first) * cleat_type_size(writing->keys->type));
}

void write_text(output *sink, const key_array *keys, char mark, size_t threads) {
    text_writing writing = {.sink = sink, .keys = keys, .mark = mark};
    run_pipeline(&(pipeline_stages){take_keys, print_piece, deliver_text}, &writing, threads);
    for (size_t i = 0; i < MAX_WORKERS; i++)
        buffer_free(&writing.pieces[i].text);
}
