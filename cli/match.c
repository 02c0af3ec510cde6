/* cleat match: grep -F on the library's matcher. */
#include <stdlib.h>

#include "commands.h"
#include "match/files.h"
#include "match/job.h"
#include "messages.h"
#include "progress.h"

enum { EXIT_NO_MATCH = 1, THREAD_PIECE_BYTES = 1 << 20, DEVICE_PIECE_BYTES = 32 << 20 };

static void choose_engine(match_job *job) {
    job->engine = open_engine(&job->request.shared);
    job->readers = 1;
    job->piece_bytes = DEVICE_PIECE_BYTES;
    if (is_named_device(job->engine))
        return;
    job->readers = engine_threads(job->engine);
    if (job->readers > MAX_WORKERS)
        job->readers = MAX_WORKERS;
    job->piece_bytes = job->readers > 1 ? job->readers * THREAD_PIECE_BYTES : CACHED_PIECE_BYTES;
}

/* Where the words alone show that no line can be selected, grep opens no file, and prints not even a count. */
static bool is_futile(const match_job *job) {
    const match_request *request = &job->request;
    if (request->report == REPORT_FILES_WITHOUT || request->report == REPORT_MATCH_COUNT ||
        request->report == REPORT_TALLY || request->json)
        return false;
    if (request->max_lines == 0)
        return true;
    if (job->words.count)
        return false;
    return job->words.has_empty ? request->invert && !job->flags : !request->invert;
}

static bool report_on_text(void *context, text_source *source) {
    match_job *job = context;
    match_report report = job->request.report;
    bool counts = report == REPORT_LINE_COUNT || report == REPORT_MATCH_COUNT;
    source->unpacker = &job->unpacker;
    printer_begin_text(&job->out, source);
    uint64_t count = counts && job->request.max_lines == NO_LIMIT && !job->words.has_empty ? count_text(job, source)
                                                                                           : search_text(job, source);
    job->selected_any |= count > 0;
    if (counts)
        print_count(&job->out, count);
    else if (report == (count ? REPORT_FILES_WITH : REPORT_FILES_WITHOUT))
        print_file_name(&job->out);
    printer_flush(&job->out);
    return !(report == REPORT_STATUS && count);
}

static void print_tally(match_job *job) {
    bool *repeats = find_repeats(&job->words, job->engine);
    for (size_t word = 0; word < job->words.count; word++)
        if (!repeats[word])
            print_word_count(&job->out, word, job->tally[word]);
    free(repeats);
}

static int search_all(match_job *job) {
    const match_request *request = &job->request;
    if (request->report == REPORT_TALLY && !(job->tally = calloc(job->words.count + 1, sizeof *job->tally)))
        fail("out of memory");
    unpacker_open(&job->unpacker, request);
    printer_open(&job->out, request, job->words.matcher);
    bool all_read = visit_texts(request, report_on_text, job);
    if (job->tally)
        print_tally(job);
    printer_close(&job->out);
    unpacker_close(&job->unpacker);
    free(job->tally);
    for (size_t i = 0; i < MAX_WORKERS; i++)
        buffer_free(&job->buffers[i]);

    if (job->selected_any && (all_read || request->report == REPORT_STATUS))
        return EXIT_SUCCESS;
    return all_read ? EXIT_NO_MATCH : EXIT_TROUBLE;
}

int command_match(int argc, char **argv) {
    match_job job = {.request = parse_match_arguments(argc, argv)};
    const match_request *request = &job.request;
    if (request->whole_lines || request->whole_words)
        job.flags = request->whole_lines ? CLEAT_MATCH_WHOLE_LINES : CLEAT_MATCH_WHOLE_WORDS;
    choose_engine(&job);

    double started = seconds_now();
    job.words = load_words(request);
    double loaded = seconds_now();
    int status = EXIT_SUCCESS;
    if (request->save_path)
        save_words(&job.words, request);
    else
        status = is_futile(&job) ? EXIT_NO_MATCH : search_all(&job);
    if (request->shared.verbose) {
        if (*cleat_last_engine())
            notice("searched on %s: %s", cleat_last_engine(), cleat_last_reason());
        notice("preparing %zu words took %.1f ms, the rest %.1f ms", job.words.count, (loaded - started) * 1e3,
               (seconds_now() - loaded) * 1e3);
    }

    cleat_matcher_close(job.words.matcher);
    cleat_engine_close(job.engine);
    free(job.request.words);
    return status;
}
