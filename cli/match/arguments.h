/* What a `cleat match` command line asks for. */
#ifndef CLEAT_CLI_MATCH_ARGUMENTS_H
#define CLEAT_CLI_MATCH_ARGUMENTS_H

#include <stdint.h>

#include "options.h"

#define NO_LIMIT UINT64_MAX

typedef enum match_report {
    REPORT_LINES,
    REPORT_MATCHES,       /* -o, --json */
    REPORT_LINE_COUNT,    /* -c */
    REPORT_MATCH_COUNT,   /* --count-matches */
    REPORT_TALLY,         /* --tally */
    REPORT_FILES_WITH,    /* -l */
    REPORT_FILES_WITHOUT, /* -L */
    REPORT_STATUS         /* -q */
} match_report;

typedef enum name_rule { NAMES_IF_SEVERAL, NAMES_ALWAYS, NAMES_NEVER } name_rule;

/* One -e or -f. */
typedef struct word_argument {
    const char *value;
    bool is_path;
} word_argument;

typedef struct match_request {
    shared_options shared;
    word_argument *words; /* the caller frees them */
    size_t word_count;
    char **paths; /* ends with NULL */
    const char *save_path, *dictionary_path;
    bool raw_words, ignore_case, whole_words, whole_lines, invert, overlapping;
    uint64_t max_lines;
    bool recursive, hide_file_errors;

    match_report report;
    name_rule names;
    bool line_numbers, byte_offsets, color, json;
    bool groups; /* some context was asked for, if only of 0 lines, so "--" stands for lines left out */
    uint64_t before, after;
} match_request;

/* Misuse ends the process. */
match_request parse_match_arguments(int argc, char **argv);

static inline bool prints_text(match_report report) {
    return report == REPORT_LINES || report == REPORT_MATCHES;
}

/* Whether a file's first selected line settles the report on it. */
static inline bool ends_at_first(match_report report) {
    return report == REPORT_FILES_WITH || report == REPORT_FILES_WITHOUT || report == REPORT_STATUS;
}

#endif
