#include <getopt.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include <cleat/cleat.h>

#include "commands.h"
#include "messages.h"
#include "numbers/binary.h"
#include "numbers/format.h"
#include "numbers/text.h"
#include "options.h"
#include "progress.h"
#include "sort/budget.h"

enum { OPTION_TYPE = FIRST_LONG_OPTION, OPTION_FORMAT, OPTION_DECIMAL_COMMA, OPTION_INDICES, OPTION_MEMORY };

#define TYPE_NAMES "i8, u8, i16, u16, i32, u32, i64, u64, f32 or f64"

static const command_option OPTIONS[] = {
    {'o', "output", "OUT", "write to OUT, which may be FILE; it is replaced in one step"},
    {'r', "reverse", NULL, "put the largest first; NaNs stay last"},
    {'u', "unique", NULL, "keep one of each value; -0.0 and 0.0 differ, all NaNs are one"},
    {OPTION_INDICES, "indices", NULL, "print each number's place in the input, from 0; equal ones keep their order"},
    {OPTION_TYPE, "type", "TYPE", TYPE_NAMES},
    {OPTION_FORMAT, "format", "FORMAT", "text, raw or npy"},
    {OPTION_DECIMAL_COMMA, "decimal-comma", NULL, "read and write 1,5 for 1.5"},
    {OPTION_MEMORY, "memory", "SIZE", "use about this much, such as 500M, 2G or 25%, and temporary files beyond"},
    {'T', "temporary-directory", "DIR", "put those in DIR, not TMPDIR or /tmp; several are used by turns"},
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
    size_t memory_bytes; /* 0 if not given */
    file_format given_format;
    text_rules rules;

    size_t threads;
    input source;
    output sink;
    file_format input_format;
    bool swapped;
    sorter keys;
} sort_job;

static void parse_arguments(int argc, char **argv, sort_job *job) {
    for (int id = 0; (id = next_option(argc, argv, &SYNTAX, &job->shared)) != NO_MORE_OPTIONS;) {
        switch (id) {
        case 'o':
            job->output_path = optarg;
            break;
        case 'r':
            job->keys.plan.reverse = true;
            break;
        case 'u':
            job->keys.plan.unique = true;
            break;
        case 'T':
            spill_add_folder(&job->keys.store, optarg);
            break;
        case OPTION_INDICES:
            job->keys.plan.indices = true;
            break;
        case OPTION_MEMORY:
            job->memory_bytes = parse_memory_size(optarg);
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
        npy_header header = read_npy_header(source);
        if (!job->rules.infer_type && type != header.type)
            fail("%s holds %s, not %s; leave out --type", source->name, cleat_type_name(header.type),
                 cleat_type_name(type));
        job->swapped = header.swapped;
        read_npy_keys(source, &header, &job->keys);
    }
    input_close(source);
}

/* Keys keep the input's format and indices are text, unless the output is a terminal or its name asks otherwise. */
static file_format output_format(const sort_job *job) {
    if (isatty(job->sink.descriptor))
        return FORMAT_TEXT;
    file_format named = format_by_extension(job->sink.name);
    if (job->keys.plan.indices)
        return named ? named : FORMAT_TEXT;
    bool converts = (named == FORMAT_TEXT || named == FORMAT_NPY) && named != format_by_extension(job->source.name) &&
                    !output_replaces(&job->sink, &job->source.file);
    return converts ? named : job->input_format;
}

static cleat_type index_type(const sort_job *job, uint64_t count) {
    cleat_type type = CLEAT_I64;
    if (type_by_extension(job->sink.name, &type) &&
        (is_float_type(type) || (count && count - 1 > integer_limit(type, false))))
        fail("%s is named for %s, which cannot hold the indices; name it .i64", job->sink.name, cleat_type_name(type));
    return type;
}

static cleat_type output_type(const sort_job *job, uint64_t count) {
    if (job->keys.plan.indices)
        return index_type(job, count);
    cleat_type type = job->keys.batch.keys.type;
    bool narrowed = job->input_format == FORMAT_TEXT && job->rules.infer_type && cleat_type_size(type) < 8;
    return narrowed && output_format(job) == FORMAT_NPY ? CLEAT_I64 : type;
}

static void write_results(sort_job *job, uint64_t count, cleat_type type) {
    bool indices = job->keys.plan.indices, swapped = job->swapped && !indices;
    file_format format = output_format(job);
    if (format == FORMAT_NPY)
        write_npy_header(&job->sink,
                         &(npy_header){.type = type, .swapped = swapped, .count = sorter_count_results(&job->keys)});

    /* The line would mix with the keys on a terminal, also where a pipe leads there. */
    if (!isatty(job->sink.descriptor) && lseek(job->sink.descriptor, 0, SEEK_CUR) >= 0)
        progress_begin("writing", job->keys.plan.unique ? 0 : count * cleat_type_size(type));
    else
        progress_end();
    for (key_batch *batch; (batch = sorter_next(&job->keys));) {
        key_array places = {CLEAT_I64, batch->indices};
        key_array *results = indices ? &places : &batch->keys;
        change_key_type(results, type);
        if (format == FORMAT_TEXT)
            write_text(&job->sink, results, job->rules.mark, job->threads);
        else
            write_binary(&job->sink, results, swapped);
    }
    output_commit(&job->sink);
    progress_end();
}

static void make_plan(sort_job *job) {
    sort_plan *plan = &job->keys.plan;
    if (plan->indices && output_replaces(&job->sink, &job->source.file))
        fail("the indices would replace the numbers in %s; give -o another file", job->source.name);
    if (plan->indices)
        index_type(job, 0);
    plan->engine = open_engine(&job->shared);
    memory_shares shares =
        share_memory(job->memory_bytes ? job->memory_bytes : default_memory_size(), engine_threads(plan->engine));
    plan->memory_bytes = shares.key_bytes;
    job->threads = shares.threads;
    require_ok(cleat_engine_set_limit(plan->engine, CLEAT_LIMIT_THREADS, job->threads));
    if (strcmp(cleat_engine_name(plan->engine), "auto") == 0)
        plan->host = open_engine(&(shared_options){.device = "host", .threads = job->threads});
}

static void report_sort(const sort_job *job, uint64_t count) {
    const sorter *keys = &job->keys;
    notice("sorted %" PRIu64 " keys as %s on %s: %s", count, cleat_type_name(keys->batch.keys.type),
           cleat_last_engine(),
           lacks_room_for_gpu(&keys->plan, keys->batch.keys.type, count)
               ? "there is too little memory for a GPU's driver and copies"
               : cleat_last_reason());
    if (keys->first_runs)
        notice("wrote %zu runs of up to %zu keys to temporary files", keys->first_runs, keys->capacity);
}

int command_sort(int argc, char **argv) {
    sort_job job = {.rules = {.infer_type = true, .mark = '.'}};
    parse_arguments(argc, argv, &job);
    input_open(&job.source, job.input_path);
    output_open(&job.sink, job.output_path);
    make_plan(&job);

    double started = seconds_now();
    read_keys(&job);
    uint64_t count = sorter_key_count(&job.keys);
    cleat_type type = output_type(&job, count);
    double read = seconds_now();

    progress_begin("sorting", 0);
    sorter_finish(&job.keys);
    if (job.shared.verbose)
        report_sort(&job, count);
    double sorted = seconds_now();

    write_results(&job, count, type);
    if (job.shared.verbose)
        notice("reading took %.1f ms, sorting %.1f ms, writing %.1f ms", (read - started) * 1e3, (sorted - read) * 1e3,
               (seconds_now() - sorted) * 1e3);
    cleat_engine_close(job.keys.plan.host);
    cleat_engine_close(job.keys.plan.engine);
    return 0;
}
