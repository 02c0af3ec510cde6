/* Finds the words of a list in a text that arrives in pieces.
 *
 *   cc match.c -lcleat */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include <cleat/cleat.h>

static const char *const WORDS[] = {"error", "disk", "disk full"};
static const char *const PIECES[] = {"ERROR: di", "sk full\n", "no errors on this disk\n"};

static int print_matches(void *context, const cleat_match *matches, size_t count) {
    (void)context;
    for (size_t i = 0; i < count; i++)
        printf("\"%s\" at %" PRIu64 "\n", WORDS[matches[i].word], matches[i].start);
    return 0; /* anything else ends the search */
}

int main(void) {
    cleat_string_table *words = NULL;
    cleat_matcher *matcher = NULL;
    cleat_match_stream *stream = NULL;
    uint64_t total = 0;

    cleat_status status = cleat_string_table_create(WORDS, NULL, sizeof WORDS / sizeof *WORDS, &words);
    if (status == CLEAT_OK)
        status = cleat_matcher_compile(words, CLEAT_MATCH_IGNORE_CASE, &matcher);

    /* For a text that is all in memory, cleat_match_find does the rest in one call. */
    if (status == CLEAT_OK)
        status = cleat_match_stream_open(NULL, matcher, CLEAT_MATCH_LEFTMOST_LONGEST, CLEAT_MATCH_WHOLE_WORDS,
                                         print_matches, NULL, NULL, &stream);
    for (size_t i = 0; status == CLEAT_OK && i < sizeof PIECES / sizeof *PIECES; i++)
        status = cleat_match_stream_feed(stream, PIECES[i], strlen(PIECES[i]));
    if (status == CLEAT_OK)
        status = cleat_match_stream_finish(stream, &total);
    if (status != CLEAT_OK)
        fprintf(stderr, "%s\n", cleat_last_error());

    cleat_match_stream_close(stream);
    cleat_matcher_close(matcher);
    cleat_string_table_close(words);
    return total == 3 ? 0 : 1;
}
