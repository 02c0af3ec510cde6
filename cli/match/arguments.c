#include "arguments.h"

#include <getopt.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "messages.h"

enum {
    OPTION_COLOR = FIRST_LONG_OPTION,
    OPTION_LINE_BUFFERED,
    OPTION_RAW_WORDS,
    OPTION_COUNT_MATCHES,
    OPTION_TALLY,
    OPTION_OVERLAPPING,
    OPTION_JSON,
    OPTION_SAVE,
    OPTION_DICT,
    OPTIONS_END
};

static const command_option OPTIONS[] = {
    {'f', "file", "WORDS", "take words from a list, one a line, or from a saved dictionary"},
    {'e', "regexp", "WORD", "take this word"},
    {OPTION_RAW_WORDS, "raw-words", NULL, "take lists byte for byte; an empty word matches every line"},
    {OPTION_SAVE, "save", "OUT", "save the words as a dictionary for -f, and search nothing"},
    {OPTION_DICT, "dict", "DICT", "the shared dictionary that packed files were made with"},
    {'i', "ignore-case", NULL, "let A to Z match a to z"},
    {'w', "word-regexp", NULL, "match only between bytes other than A-Z, a-z, 0-9 and _"},
    {'x', "line-regexp", NULL, "match only whole lines"},
    {'v', "invert-match", NULL, "select the lines that hold no match"},
    {'m', "max-count", "N", "leave a file after N selected lines"},
    {'r', "recursive", NULL, "search folders; with no FILE, the current one"},
    {'o', "only-matching", NULL, "print the matches, not their lines"},
    {'c', "count", NULL, "print the number of selected lines"},
    {OPTION_COUNT_MATCHES, "count-matches", NULL, "print the number of matches"},
    {OPTION_TALLY, "tally", NULL, "print a count for each word, over all files"},
    {OPTION_OVERLAPPING, "overlapping", NULL, "take every occurrence, not only the leftmost and longest"},
    {OPTION_JSON, "json", NULL, "print a line of JSON for each match, count or file"},
    {'l', "files-with-matches", NULL, "print the names of files with a selected line"},
    {'L', "files-without-match", NULL, "print the names of files with none"},
    {'q', "quiet", NULL, "print nothing, and exit with 0 at the first selected line"},
    {'s', "no-messages", NULL, "do not report files that cannot be read"},
    {'n', "line-number", NULL, "start each line with its number"},
    {'b', "byte-offset", NULL, "start each line with its offset, or with -o the match's"},
    {'H', "with-filename", NULL, "start each line with its file's name"},
    {'h', "no-filename", NULL, "never do that"},
    {'A', "after-context", "N", "print N lines after each selected one"},
    {'B', "before-context", "N", "print N lines before it"},
    {'C', "context", "N", "print N lines on both sides"},
    {OPTION_COLOR, "color", "[=WHEN]", "highlight: auto, always or never"},
    {OPTION_COLOR, "colour", "[=WHEN]", "the same"},
    {'F', "fixed-strings", NULL, "always on"},
    {'a', "text", NULL, "always on"},
    {OPTION_LINE_BUFFERED, "line-buffered", NULL, "always on"},
    {0},
};

static const command_syntax SYNTAX = {
    .usage = "match (-f WORDS | -e WORD)... [FILE]... [OPTION]...",
    .description = "Prints the lines of each FILE, or of standard input, that hold any of the words, as\n"
                   "`LC_ALL=C grep -F -a` does. Exits with 0 if a line was selected, 1 if none was, 2 after an error.\n"
                   "What `cleat pack` wrote is searched as the text that it holds.",
    .options = OPTIONS,
    .max_operands = INT_MAX,
};

/* Numbers too large to hold are as good as the largest. */
static long long parse_number(int letter, const char *text, long long least) {
    char *end = NULL;
    long long number = strtoll(text, &end, 10);
    if (end == text || *end || number < least)
        fail("-%c takes a number of lines, not \"%s\"", letter, text);
    return number;
}

static bool is_one_of(const char *word, const char *const names[3]) {
    return strcasecmp(word, names[0]) == 0 || strcasecmp(word, names[1]) == 0 || strcasecmp(word, names[2]) == 0;
}

static bool wants_color(const char *when) {
    if (!when || is_one_of(when, (const char *[]){"auto", "tty", "if-tty"})) {
        const char *terminal = getenv("TERM");
        return isatty(STDOUT_FILENO) && terminal && strcmp(terminal, "dumb") != 0;
    }
    if (is_one_of(when, (const char *[]){"always", "yes", "force"}))
        return true;
    if (!is_one_of(when, (const char *[]){"never", "no", "none"}))
        fail("--color takes auto, always or never, not \"%s\"", when);
    return false;
}

/* Takes the options that have a value, or of which the last one wins. */
static void take_option(match_request *request, int id, const bool *given) {
    switch (id) {
    case 'e':
    case 'f':
        request->words[request->word_count++] = (word_argument){optarg, id == 'f'};
        break;
    case 'm': {
        long long lines = parse_number(id, optarg, LLONG_MIN);
        request->max_lines = lines < 0 ? NO_LIMIT : (uint64_t)lines;
        break;
    }
    case 'A':
    case 'B':
    case 'C': {
        uint64_t lines = (uint64_t)parse_number(id, optarg, 0);
        if (id == 'A' || (id == 'C' && !given['A']))
            request->after = lines;
        if (id == 'B' || (id == 'C' && !given['B']))
            request->before = lines;
        request->groups = true;
        break;
    }
    case 'H':
    case 'h':
        request->names = id == 'H' ? NAMES_ALWAYS : NAMES_NEVER;
        break;
    case 'l':
    case 'L':
        request->report = id == 'l' ? REPORT_FILES_WITH : REPORT_FILES_WITHOUT;
        break;
    case OPTION_COLOR:
        request->color = wants_color(optarg);
        break;
    case OPTION_DICT:
        request->dictionary_path = optarg;
        break;
    case OPTION_SAVE:
        request->save_path = optarg;
        break;
    default:
        break;
    }
}

static match_report choose_report(match_report listing, const bool *given) {
    if (given['q'])
        return REPORT_STATUS;
    if (listing != REPORT_LINES)
        return listing;
    if (given[OPTION_TALLY])
        return REPORT_TALLY;
    if (given[OPTION_COUNT_MATCHES])
        return REPORT_MATCH_COUNT;
    if (given['c'])
        return REPORT_LINE_COUNT;
    return given['o'] || given[OPTION_JSON] ? REPORT_MATCHES : REPORT_LINES;
}

static void refuse_conflicts(const match_request *request) {
    match_report report = request->report;
    bool json_matches = request->json && report == REPORT_MATCHES;
    if (!request->word_count)
        fail("name the words to find, with -e WORD or -f WORDS; see 'cleat match --help'");
    if (request->save_path && request->paths[0])
        fail("--save searches nothing; save first, and then search \"%s\" with -f %s", request->paths[0],
             request->save_path);
    if (request->save_path && (request->whole_words || request->whole_lines || request->invert))
        fail("a dictionary keeps only its words and -i; give -w, -x and -v when you search");
    if (request->overlapping && (report == REPORT_LINES || report == REPORT_LINE_COUNT))
        fail("--overlapping does not change which lines match; add -o, --count-matches, --tally or --json");
    if (request->invert && (report == REPORT_MATCH_COUNT || report == REPORT_TALLY || json_matches))
        fail("-v selects lines that hold no match, so there is none to report; -c counts those lines");
    if (request->groups && json_matches)
        fail("--json prints matches, not lines; leave out -A, -B and -C");
}

match_request parse_match_arguments(int argc, char **argv) {
    match_request request = {.words = calloc((size_t)argc, sizeof *request.words), .max_lines = NO_LIMIT};
    if (!request.words)
        fail("out of memory");
    bool given[OPTIONS_END] = {false};
    for (int id = 0; (id = next_option(argc, argv, &SYNTAX, &request.shared)) != NO_MORE_OPTIONS; given[id] = true)
        take_option(&request, id, given);

    request.paths = argv + optind;
    request.raw_words = given[OPTION_RAW_WORDS];
    request.ignore_case = given['i'];
    request.whole_words = given['w'];
    request.whole_lines = given['x'];
    request.invert = given['v'];
    request.overlapping = given[OPTION_OVERLAPPING];
    request.recursive = given['r'];
    request.hide_file_errors = given['s'];
    request.line_numbers = given['n'];
    request.byte_offsets = given['b'];
    request.json = given[OPTION_JSON];
    request.report = choose_report(request.report, given);
    refuse_conflicts(&request);

    request.color = request.color && !request.json;
    if (!prints_text(request.report)) {
        request.groups = false;
        request.before = request.after = 0;
    }
    return request;
}
