#include <getopt.h>
#include <unistd.h>

#include <cleat/cleat.h>

#include "commands.h"
#include "messages.h"
#include "numbers/binary.h"
#include "numbers/format.h"
#include "numbers/text.h"
#include "options.h"
#include "progress.h"

enum { OPTION_TYPE = FIRST_LONG_OPTION, OPTION_FORMAT, OPTION_DECIMAL_COMMA };

#define TYPE_NAMES "i8, u8, i16, u16, i32, u32, i64, u64, f32 or f64"

static const command_option OPTIONS[] = {
    {'o', "output", "OUT", "write to OUT, which may be FILE; it is replaced in one step"},
    {'r', "reverse", NULL, "put the largest first; NaNs stay last"},
    {'u', "unique", NULL, "keep one of each value; -0.0 and 0.0 differ, all NaNs are one"},
    {OPTION_TYPE, "type", "TYPE", TYPE_NAMES},
    {OPTION_FORMAT, "format", "FORMAT", "text, raw or npy"},
    {OPTION_DECIMAL_COMMA, "decimal-comma", NULL, "read and write 1,5 for 1.5"},
    {0},
};

static const command_syntax SYNTAX = {
    .usage = "sort [FILE] [OPTION]...",
    .description =
        "Sorts the numbers in FILE, or standard input: text with one a line, raw keys, or a NumPy .npy array.\n"
        "The format comes from the content or the extension. Text is read as i64, u64 or f64, whichever\n"
        "changes no value; raw keys need --type.",
    .options = OPTIONS,
    .max_operands = 1,
};

typedef struct sort_job {
    shared_options shared;
    const char *input_path, *output_path;
    bool reverse, unique;
    file_format given_format;
    text_rules rules;

    size_t threads;
    input source;
    output sink;
    file_format input_format;
    bool swapped;
    key_array keys;
} sort_job;

static void parse_arguments(int argc, char **argv, sort_job *job) {
    for (int id = 0; (id = next_option(argc, argv, &SYNTAX, &job->shared)) != NO_MORE_OPTIONS;) {
        switch (id) {
        case 'o':
            job->output_path = optarg;
            break;
        case 'r':
            job->reverse = true;
            break;
        case 'u':
            job->unique = true;
            break;
        case OPTION_TYPE:
            if (!find_type(optarg, &job->rules.type))
                fail("--type takes " TYPE_NAMES ", not \"%s\"", optarg);
            job->rules.infer_type = false;
            break;
        case OPTION_FORMAT:
            job->given_format = format_by_name(optarg);
            if (job->given_format == FORMAT_UNKNOWN)
                fail("--format takes text, raw or npy, not \"%s\"", optarg);
            break;
        default:
            job->rules.mark = ',';
        }
    }
    job->input_path = optind < argc ? argv[optind] : NULL;
}

static void report_title(const sort_job *job, const text_title *title) {
    const char *name = job->source.name;
    if (output_replaces(&job->sink, &job->source.file))
        fail("%s:%zu: the title \"%s\" would be lost by sorting in place; give -o another file, or remove the title",
             name, title->first_line, title->start.text);
    if (title->first_line == title->last_line)
        notice("%s: skipped line %zu as a title: \"%s\"", name, title->first_line, title->start.text);
    else
        notice("%s: skipped lines %zu to %zu as a title, starting \"%s\"", name, title->first_line, title->last_line,
               title->start.text);
}

static void read_keys(sort_job *job) {
    input *source = &job->source;
    cleat_type type = job->rules.type;
    if (!isatty(source->descriptor))
        progress_begin("reading", source->size);
    input_peek(source);
    job->input_format = job->given_format ? job->given_format : detect_format(source);
    if (job->input_format == FORMAT_TEXT) {
        text_title title = read_text(source, &job->rules, job->threads, &job->keys);
        if (title.first_line)
            report_title(job, &title);
    } else if (job->input_format == FORMAT_RAW) {
        if (job->rules.infer_type && !type_by_extension(source->name, &type))
            fail("%s is not text or .npy; to sort it as raw keys, pass --type with " TYPE_NAMES, source->name);
        read_raw(source, type, &job->keys);
    } else {
        job->swapped = read_npy(source, &job->keys);
        if (!job->rules.infer_type && type != job->keys.type)
            fail("%s holds %s, not %s; leave out --type", source->name, cleat_type_name(job->keys.type),
                 cleat_type_name(type));
    }
    input_close(source);
}

/* The input's format, unless the output is a terminal or its name asks for text or .npy. */
static file_format output_format(const sort_job *job) {
    if (isatty(job->sink.descriptor))
        return FORMAT_TEXT;
    file_format named = format_by_extension(job->sink.name);
    bool converts = (named == FORMAT_TEXT || named == FORMAT_NPY) && named != format_by_extension(job->source.name) &&
                    !output_replaces(&job->sink, &job->source.file);
    return converts ? named : job->input_format;
}

static void write_keys(sort_job *job) {
    key_array *keys = &job->keys;
    file_format format = output_format(job);
    bool narrowed = job->input_format == FORMAT_TEXT && job->rules.infer_type && cleat_type_size(keys->type) < 8;
    if (format == FORMAT_NPY && narrowed)
        widen_keys(keys, CLEAT_I64);

    /* The line would mix with the keys on a terminal, also where a pipe leads there. */
    if (!isatty(job->sink.descriptor) && lseek(job->sink.descriptor, 0, SEEK_CUR) >= 0)
        progress_begin("writing", keys->data.size);
    else
        progress_end();
    if (format == FORMAT_TEXT)
        write_text(&job->sink, keys, job->rules.mark, job->threads);
    else if (format == FORMAT_RAW)
        write_raw(&job->sink, keys);
    else
        write_npy(&job->sink, keys, job->swapped);
    output_commit(&job->sink);
    progress_end();
}

int command_sort(int argc, char **argv) {
    sort_job job = {.rules = {.infer_type = true, .mark = '.'}};
    parse_arguments(argc, argv, &job);
    input_open(&job.source, job.input_path);
    output_open(&job.sink, job.output_path);
    cleat_engine *engine = open_engine(&job.shared);
    require_ok(cleat_engine_get_limit(engine, CLEAT_LIMIT_THREADS, &job.threads));

    double started = seconds_now();
    read_keys(&job);
    double read = seconds_now();

    size_t count = key_count(&job.keys);
    progress_begin("sorting", 0);
    require_ok(cleat_sort(engine, job.keys.data.bytes, count, job.keys.type, job.reverse ? CLEAT_DESCENDING : 0));
    if (job.shared.verbose)
        notice("sorted %zu keys as %s on %s: %s", count, cleat_type_name(job.keys.type), cleat_last_engine(),
               cleat_last_reason());
    if (job.unique)
        drop_repeated_keys(&job.keys);
    double sorted = seconds_now();

    write_keys(&job);
    if (job.shared.verbose)
        notice("reading took %.1f ms, sorting %.1f ms, writing %.1f ms", (read - started) * 1e3, (sorted - read) * 1e3,
               (seconds_now() - sorted) * 1e3);
    buffer_free(&job.keys.data);
    cleat_engine_close(engine);
    return 0;
}
