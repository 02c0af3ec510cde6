/* The text passes through a window, and from there into a stream of the library's. Each match that comes back settles
 * the lines before its own. The window keeps only what may yet be printed: for -o, a word's length of a line.
 *
 * Positions count from the text's first byte. A last line without a newline is given one. */
#include <string.h>

#include "job.h"
#include "messages.h"
#include "system.h"

typedef struct search {
    match_job *job;
    const match_request *request;
    bool holds_lines;  /* the window keeps the whole of the current line, and the stream gets only whole lines */
    bool lists;        /* every match is wanted, and not only each line's first */
    bool takes_joined; /* see list_joined_matches */

    buffer *window;
    uint64_t base; /* the position of the window's first byte */
    size_t kept;   /* its size when it was last trimmed */

    uint64_t line;    /* where the current line starts */
    uint64_t scanned; /* no newline lies between `line` and here */
    bool matched;     /* the current line holds a match */
    bool taken;       /* and is selected for it */
    uint64_t cursor;  /* where the latest match of the line being printed ends, or that line starts */

    uint64_t selected, matches;
    uint64_t selected_end;       /* of the latest selected line */
    uint64_t printed_end;        /* of the latest printed line, or 0 */
    uint64_t context_due;        /* lines still to print after it */
    uint64_t numbered, newlines; /* there are so many `newlines` before this position */
} search;

static inline const char *text_at(const search *run, uint64_t position) {
    return run->window->bytes + (position - run->base);
}

/* The start of the first line after `from` that starts at or before `to`, or 0. */
static uint64_t next_line(const search *run, uint64_t from, uint64_t to) {
    const char *newline = memchr(text_at(run, from), '\n', to - from);
    return newline ? from + (uint64_t)(newline - text_at(run, from)) + 1 : 0;
}

/* The start of the last such line, or 0. */
static uint64_t last_line(const search *run, uint64_t from, uint64_t to) {
    const char *newline = last_newline(text_at(run, from), to - from);
    return newline ? from + (uint64_t)(newline - text_at(run, from)) + 1 : 0;
}

static uint64_t line_number_at(search *run, uint64_t position) {
    if ((run->request->line_numbers || run->request->json) && position > run->numbered) {
        run->newlines += count_newlines(text_at(run, run->numbered), position - run->numbered);
        run->numbered = position;
    }
    return run->newlines + 1;
}

static bool is_done(const search *run) {
    if (ends_at_first(run->request->report) && run->selected)
        return true;
    return run->selected == run->request->max_lines && !run->taken && !run->context_due;
}

static bool is_word_byte(char byte) {
    return (unsigned char)((byte | 0x20) - 'a') < 26 || (unsigned char)(byte - '0') < 10 || byte == '_';
}

/* ---- Matches ---- */

static void list_match(search *run, cleat_match match) {
    const match_request *request = run->request;
    run->matches++;
    if (request->report == REPORT_TALLY)
        run->job->tally[match.word]++;
    if (!prints_text(request->report))
        return;
    /* Given one word and both -w and -x, grep counts the newline into the match. */
    match.end += request->whole_words && request->whole_lines && !run->job->words.varied && !request->json;
    print_match(&run->job->out, match.start - run->cursor, text_at(run, match.start), &match);
    run->cursor = match.end;
}

static int keep_first(void *first, const cleat_match *matches, size_t count) {
    (void)count;
    *(cleat_match *)first = matches[0];
    return 1;
}

/* With -w and several words, grep does not look behind the end of a match: after "a" in "a-b" it finds "-b". */
static void list_joined_matches(search *run) {
    const match_job *job = run->job;
    for (;;) {
        const char *text = text_at(run, run->cursor);
        if (!job->words.starts[(unsigned char)*text] || !is_word_byte(text[-1]))
            return;
        size_t reach = job->words.longest + 1, left = run->base + run->window->size - run->cursor;
        cleat_match first = {.start = NO_LIMIT};
        require_ok(cleat_match_find(job->engine, job->words.matcher, text, left < reach ? left : reach,
                                    CLEAT_MATCH_LONGEST_AT_EACH, job->flags, keep_first, &first));
        if (first.start != 0)
            return;
        list_match(run, (cleat_match){run->cursor, run->cursor + first.end, first.word});
    }
}

static void offer_match(search *run, cleat_match match) {
    if (!run->takes_joined) {
        list_match(run, match);
    } else if (match.start >= run->cursor) {
        list_match(run, match);
        list_joined_matches(run);
    }
}

static cleat_match_mode listing_mode(const search *run) {
    return run->takes_joined ? CLEAT_MATCH_LONGEST_AT_EACH : mode_of_matches(run->request);
}

/* ---- Printing lines ---- */

static void start_line(search *run, uint64_t start, bool selected) {
    print_line_start(&run->job->out, line_number_at(run, start), start, selected);
    run->cursor = start;
}

static void end_line(search *run, uint64_t end) {
    if (run->request->report == REPORT_LINES)
        print_line_end(&run->job->out, text_at(run, run->cursor), end - run->cursor);
    run->printed_end = end;
}

static int offer_context_matches(void *context, const cleat_match *matches, size_t count) {
    search *run = context;
    uint64_t start = run->printed_end;
    for (size_t i = 0; i < count; i++)
        offer_match(run, (cleat_match){start + matches[i].start, start + matches[i].end, matches[i].word});
    return 0;
}

/* Prints the line that starts at `printed_end`. Under -v it holds matches, which were not kept. */
static void print_context_line(search *run, uint64_t end) {
    match_job *job = run->job;
    uint64_t start = run->printed_end;
    start_line(run, start, false);
    if (run->request->invert && (run->request->report == REPORT_MATCHES || job->out.match_color.length))
        require_ok(cleat_match_find(job->engine, job->words.matcher, text_at(run, start), end - start,
                                    listing_mode(run), job->flags, offer_context_matches, run));
    end_line(run, end);
}

/* Where the context before the current line starts. */
static uint64_t context_start(const search *run) {
    uint64_t floor = run->printed_end > run->base ? run->printed_end : run->base;
    uint64_t start = run->line;
    for (uint64_t lines = run->request->before; lines && start > floor; lines--) {
        start = last_line(run, floor, start - 1);
        if (!start)
            start = floor;
    }
    return start;
}

static void print_context_before(search *run) {
    uint64_t start = context_start(run);
    if (run->job->selected_any && (run->selected == 0 || start != run->printed_end))
        print_group_separator(&run->job->out);
    for (run->printed_end = start; run->printed_end < run->line;)
        print_context_line(run, next_line(run, run->printed_end, run->line));
}

/* ---- Selecting lines ---- */

static void take_line(search *run) {
    if (run->request->groups)
        print_context_before(run);
    if (prints_text(run->request->report))
        start_line(run, run->line, true);
    run->selected++;
    run->taken = run->job->selected_any = true;
}

static bool holds_empty_word(const search *run, uint64_t end) {
    if (!run->job->words.has_empty || !run->job->flags)
        return run->job->words.has_empty;
    if (run->request->whole_lines)
        return end - run->line == 1;
    bool after_word = false;
    for (const char *at = text_at(run, run->line); at < text_at(run, end); at++) {
        if (!after_word && !is_word_byte(*at))
            return true;
        after_word = is_word_byte(*at);
    }
    return false;
}

static void finish_line(search *run, uint64_t end) {
    const match_request *request = run->request;
    if (!run->taken && run->selected < request->max_lines &&
        (run->matched || holds_empty_word(run, end)) != request->invert)
        take_line(run);
    if (run->taken) {
        end_line(run, end);
        run->selected_end = end;
        run->context_due = request->after;
    } else if (run->context_due) {
        print_context_line(run, end);
        run->context_due--;
    }
    run->line = run->scanned = end;
    run->matched = run->taken = false;
}

/* Finishes the lines that end before `position`. All their matches have been seen. */
static void finish_lines(search *run, uint64_t position) {
    bool each_counts = run->request->invert || run->job->words.has_empty;
    while (run->scanned < position && !is_done(run)) {
        bool skips = !each_counts && !run->matched && !run->context_due;
        uint64_t end = (skips ? last_line : next_line)(run, run->scanned, position);
        if (end && !skips) {
            finish_line(run, end);
            continue;
        }
        if (end)
            run->line = end;
        run->scanned = position;
    }
}

static int take_matches(void *context, const cleat_match *matches, size_t count) {
    search *run = context;
    for (size_t i = 0; i < count; i++) {
        finish_lines(run, matches[i].start);
        if (is_done(run))
            return 1;
        if (!run->matched && !run->request->invert && run->selected < run->request->max_lines)
            take_line(run);
        run->matched = true;
        if (run->taken && run->lists)
            offer_match(run, matches[i]);
    }
    return is_done(run);
}

/* ---- The window ---- */

static void trim_window(search *run) {
    buffer *window = run->window;
    /* Waiting until it has doubled keeps the time linear, however much stays. */
    if (window->size < 2 * run->kept)
        return;
    /* The stream holds back no match that starts earlier than this from the end. */
    size_t unsettled = 2 * run->job->words.longest + 1;
    uint64_t from = run->holds_lines ? context_start(run) : run->line;
    if (!run->holds_lines && window->size > unsettled && from < run->base + window->size - unsettled)
        from = run->base + window->size - unsettled;
    from -= from % READ_ALIGNMENT_BYTES;
    if (from > run->base) {
        line_number_at(run, from);
        window->size -= from - run->base;
        memmove(window->bytes, text_at(run, from), window->size);
        run->base = from;
    }
    run->kept = window->size;
}

static void read_piece(search *run, text_source *source) {
    buffer *window = run->window;
    size_t size = next_piece_bytes(run->job, source);
    printer_flush(&run->job->out);
    source->watch_reader = run->job->out.sink.written && run->job->selected_any;
    window->size += read_text_piece(source, buffer_room(window, size), size);
    if (source->ended && window->size && window->bytes[window->size - 1] != '\n')
        buffer_append(window, "\n", 1);
}

static search plan_search(match_job *job) {
    const match_request *request = &job->request;
    search run = {.job = job, .request = request, .window = &job->buffers[0]};
    bool by_words = job->flags == CLEAT_MATCH_WHOLE_WORDS;
    bool highlights = request->report == REPORT_LINES && request->color;
    run.lists =
        !request->invert && (request->report == REPORT_MATCHES || request->report == REPORT_MATCH_COUNT ||
                             request->report == REPORT_TALLY || (highlights && job->out.colors.selected_match.length));
    if (by_words && job->words.varied && (highlights || request->report == REPORT_MATCHES) && !request->json &&
        !request->overlapping)
        for (int byte = 0; byte < 256; byte++)
            run.takes_joined |= job->words.starts[byte] && !is_word_byte((char)byte);
    run.holds_lines =
        request->report == REPORT_LINES || request->groups || run.takes_joined || (by_words && job->words.has_empty);
    return run;
}

uint64_t search_text(match_job *job, text_source *source) {
    search run = plan_search(job);
    cleat_match_stream *stream = NULL;
    require_ok(cleat_match_stream_open(job->engine, job->words.matcher,
                                       run.lists ? listing_mode(&run) : CLEAT_MATCH_FIRST_IN_LINE, job->flags,
                                       take_matches, &run, NULL, &stream));
    uint64_t fed = 0;
    do {
        trim_window(&run);
        uint64_t start = source->position;
        read_piece(&run, source);
        uint64_t end = run.base + run.window->size;
        if (run.holds_lines && !(end = last_line(&run, start, end)))
            continue;
        require_ok(cleat_match_stream_feed(stream, text_at(&run, fed), end - fed));
        finish_lines(&run, fed = end);
    } while (!source->ended && !is_done(&run));
    cleat_match_stream_close(stream);
    run.window->size = 0;

    if (run.selected == job->request.max_lines && !ends_at_first(job->request.report))
        give_back_text(source, run.selected_end);
    return job->request.report == REPORT_MATCH_COUNT ? run.matches : run.selected;
}
