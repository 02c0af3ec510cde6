#include "lines.h"
#include "messages.h"
#include "numbers/float_layout.h"
#include "numbers/layout.h"
#include "numbers/text.h"
#include "pipeline.h"

typedef struct piece {
    _Alignas(64) buffer text;
    buffer words;
    buffer floats; /* the words once more, if they are integers of which some were "-0" */
    scan_result found;
} piece;

typedef struct text_reading {
    const text_rules *rules;
    line_reader reader;
    sorter *keys;
    size_t line_number; /* of the next line to deliver */
    bool is_list;       /* all numbers come from that one line */

    /* Over all pieces of integers so far. */
    uint64_t largest[2];
    complaint too_precise;

    piece pieces[MAX_WORKERS];
} text_reading;

static _Noreturn void refuse(const text_reading *reading, const complaint *cause) {
    fail("%s:%zu: %s", reading->reader.source->name, cause->line_number, cause->text);
}

static complaint complain(const text_reading *reading, scan_problem problem, text_place place) {
    size_t line_number = reading->line_number + (reading->is_list ? 0 : place.lines_before);
    return describe_problem(problem, place.line, line_number, reading->rules);
}

/* Skips to the first line that starts like a number, and returns it; NULL if there is none. */
static char *skip_title(text_reading *reading, buffer *chunk, text_title *title) {
    while (lines_read(&reading->reader, chunk)) {
        const char *end = chunk->bytes + chunk->size;
        for (const char *line = chunk->bytes; line < end; line = skip_line_end(find_line_end(line))) {
            if (starts_like_number(line, reading->rules->mark))
                return chunk->bytes + (line - chunk->bytes);
            if (!is_blank_line(line)) {
                if (!title->first_line)
                    *title = (text_title){.first_line = reading->line_number, .start = quote_line(line)};
                title->last_line = reading->line_number;
            }
            reading->line_number++;
        }
    }
    return NULL;
}

static bool rest_is_blank(line_reader *reader, buffer *chunk) {
    while (lines_read(reader, chunk))
        for (const char *line = chunk->bytes; line < chunk->bytes + chunk->size;
             line = skip_line_end(find_line_end(line)))
            if (!is_blank_line(line))
                return false;
    return true;
}

/* Leaves the reader at the first number, with one number on each line from there. */
static text_title read_to_first_number(text_reading *reading) {
    line_reader *reader = &reading->reader;
    text_title title = {0};
    buffer chunk = {0};
    char *line = skip_title(reading, &chunk, &title);
    if (!line && title.first_line)
        fail("%s:%zu: \"%s\" is not a number, and no other line starts with one; if there are columns, pick one with "
             "cut or awk",
             reader->source->name, title.first_line, title.start.text);
    if (line) {
        const char *next = skip_line_end(find_line_end(line));
        size_t size = (size_t)(next - line);
        lines_give_back(reader, next, (size_t)(chunk.bytes + chunk.size - next));
        decimal number;
        reading->is_list = !scan_lone_number(line, reading->rules->mark, &number);
        if (reading->is_list) {
            if (survey_line(line, reading->rules->mark).shape != LINE_NUMBERS ||
                !rest_is_blank(reader, &reading->pieces[0].text)) {
                complaint cause = complain(reading, SCAN_NOT_ONE_NUMBER, (text_place){line, 0});
                refuse(reading, &cause);
            }
            size = split_line(line, reading->rules->mark);
        }
        lines_give_back(reader, line, size);
    }
    buffer_free(&chunk);
    return title;
}

static cleat_type narrowest_type(const uint64_t largest[2]) {
    static const cleat_type CHOICES[] = {CLEAT_I16, CLEAT_U16, CLEAT_I32, CLEAT_U32, CLEAT_I64, CLEAT_U64};
    for (size_t i = 0; i < sizeof CHOICES / sizeof *CHOICES; i++)
        if (largest[0] <= integer_limit(CHOICES[i], false) && largest[1] <= integer_limit(CHOICES[i], true))
            return CHOICES[i];
    return CLEAT_F64;
}

/* Brings the keys so far and the piece's own to one type. */
static void agree_on_type(text_reading *reading, piece *own) {
    const scan_result *found = &own->found;
    key_array *keys = &reading->keys->batch.keys;
    bool integers = found->type != CLEAT_F64;
    if (integers) {
        for (int side = 0; side < 2; side++)
            if (found->largest[side] > reading->largest[side])
                reading->largest[side] = found->largest[side];
        if (found->too_precise.line && !reading->too_precise.line_number)
            reading->too_precise = complain(reading, SCAN_TOO_PRECISE, found->too_precise);
    }
    cleat_type type = integers && keys->type != CLEAT_F64 ? narrowest_type(reading->largest) : CLEAT_F64;
    if (type == CLEAT_F64 && reading->too_precise.line_number)
        refuse(reading, &reading->too_precise);
    change_key_type(keys, type);
    if (type == CLEAT_F64 && integers)
        integers_to_f64((uint64_t *)own->words.bytes, found->count, found->type);
}

static bool take_lines(void *context, size_t worker) {
    text_reading *reading = context;
    return lines_read(&reading->reader, &reading->pieces[worker].text);
}

static bool has_lost_signs(const text_reading *reading, const piece *own) {
    return reading->rules->infer_type && own->found.type != CLEAT_F64 && own->found.negative_zeros;
}

static void scan_piece(void *context, size_t worker) {
    text_reading *reading = context;
    piece *own = &reading->pieces[worker];
    uint64_t *words = (uint64_t *)buffer_room(&own->words, own->text.size / 2 * sizeof *words);
    own->found = scan_lines(own->text.bytes, own->text.size, reading->rules, words);
    if (has_lost_signs(reading, own)) {
        text_rules as_floats = {.type = CLEAT_F64, .mark = reading->rules->mark};
        words = (uint64_t *)buffer_room(&own->floats, own->text.size / 2 * sizeof *words);
        scan_lines(own->text.bytes, own->text.size, &as_floats, words);
    }
}

static void append_piece(text_reading *reading, const piece *own) {
    key_array *keys = &reading->keys->batch.keys;
    const uint64_t *floats = has_lost_signs(reading, own) ? (const uint64_t *)own->floats.bytes : NULL;
    for (size_t done = 0, count; done < own->found.count; done += count) {
        count = sorter_room(reading->keys);
        count = count < own->found.count - done ? count : own->found.count - done;
        for (size_t i = 0; floats && i < count; i++)
            if (floats[done + i] == sign_bit(float_layout_of(CLEAT_F64)))
                sorter_note_negative_zero(reading->keys, key_count(keys) + i);
        append_keys(keys, (const uint64_t *)own->words.bytes + done, count);
    }
}

static void deliver_keys(void *context, size_t worker) {
    text_reading *reading = context;
    piece *own = &reading->pieces[worker];
    if (reading->rules->infer_type)
        agree_on_type(reading, own);
    if (own->found.problem != SCAN_FINE) {
        complaint cause = complain(reading, own->found.problem, own->found.end);
        refuse(reading, &cause);
    }
    append_piece(reading, own);
    if (!reading->is_list)
        reading->line_number += own->found.end.lines_before;
}

text_title read_text(input *source, const text_rules *rules, size_t threads, sorter *keys) {
    text_reading reading = {.rules = rules, .keys = keys, .line_number = 1};
    sorter_begin(keys, rules->infer_type ? narrowest_type(reading.largest) : rules->type, rules->infer_type, 0);
    lines_open(&reading.reader, source);
    text_title title = read_to_first_number(&reading);
    run_pipeline(&(pipeline_stages){take_lines, scan_piece, deliver_keys}, &reading, threads);

    for (size_t i = 0; i < MAX_WORKERS; i++) {
        buffer_free(&reading.pieces[i].text);
        buffer_free(&reading.pieces[i].words);
        buffer_free(&reading.pieces[i].floats);
    }
    lines_close(&reading.reader);
    return title;
}
