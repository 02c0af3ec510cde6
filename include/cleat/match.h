/* Dictionary matching: which words of a list occur where in a text. Words and texts are any bytes.
 * Every engine gives the same matches, in order of start and then of end, in time linear in text plus matches. */
#ifndef CLEAT_MATCH_H
#define CLEAT_MATCH_H

#include <cleat/engine.h>
#include <cleat/string_table.h>

/* ---- Matchers ---- */

/* A compiled list of words. Immutable: threads and engines may share one. */
typedef struct cleat_matcher cleat_matcher;

/* A flag for compiling: A to Z match a to z. No other byte is folded. */
#define CLEAT_MATCH_IGNORE_CASE 1u

/* Copies the words, which may take up to 1 GiB in all. An empty list matches nothing; an empty word is refused. */
CLEAT_API cleat_status cleat_matcher_compile(const cleat_string_table *words, unsigned flags, cleat_matcher **matcher);

/* No call may be running on the matcher, and no stream open. NULL is ignored. */
CLEAT_API void cleat_matcher_close(cleat_matcher *matcher);

/* The words and the flags as they were given. The table lives as long as the matcher. */
CLEAT_API const cleat_string_table *cleat_matcher_words(const cleat_matcher *matcher);
CLEAT_API unsigned cleat_matcher_flags(const cleat_matcher *matcher);

/* The first 8 bytes of a saved matcher. */
#define CLEAT_MATCHER_MAGIC "\211CLEATM\n"

/* Sets `bytes` to the size of the saved form and, unless `to` is NULL, writes it there.
 * It loads on any machine, and in every later release. */
CLEAT_API cleat_status cleat_matcher_save(const cleat_matcher *matcher, void *to, size_t capacity, size_t *bytes);

/* Keeps no pointer into `saved`. Bytes that are damaged, or from a later release, are CLEAT_ERROR_DATA. */
CLEAT_API cleat_status cleat_matcher_load(const void *saved, size_t bytes, cleat_matcher **matcher);

/* ---- Queries ---- */

/* Later releases may add values. */
typedef enum cleat_match_mode {
    CLEAT_MATCH_ALL,              /* every occurrence of every word, overlapping or not */
    CLEAT_MATCH_LEFTMOST_LONGEST, /* the longest word at the first position that has one, and so on from its end */
    CLEAT_MATCH_LONGEST_AT_EACH,  /* the longest word at every position that has one */
    CLEAT_MATCH_FIRST_IN_LINE     /* of LONGEST_AT_EACH, the first to start in each line; a line ends after '\n' */
} cleat_match_mode;

/* Flags for a query. An occurrence that fails them is dropped before the mode chooses among the rest.
 * The two ends of the text pass both. */
#define CLEAT_MATCH_WHOLE_WORDS 2u /* the bytes on either side are none of A-Z, a-z, 0-9 and _ */
#define CLEAT_MATCH_WHOLE_LINES 4u /* the bytes on either side are '\n' */

/* The bytes from `start` up to `end` are word number `word`; of equal words, the first. */
typedef struct cleat_match {
    uint64_t start, end, word;
} cleat_match;

/* Takes the next matches, at least one, on the thread that called Cleat. They are valid until it returns.
 * Returns 0 for more. Anything else ends the search, which is not a failure. */
typedef int (*cleat_match_callback)(void *context, const cleat_match *matches, size_t count);

/* Takes bounded memory, however many matches there are. Thread-safe. */
CLEAT_API cleat_status cleat_match_find(cleat_engine *engine, const cleat_matcher *matcher, const void *text,
                                        size_t bytes, cleat_match_mode mode, unsigned flags,
                                        cleat_match_callback callback, void *context);

/* Counts what cleat_match_find would find. `per_word` receives a count for each word of the list, which is 0 for a
 * repeat of an earlier word. Either of `total` and `per_word` may be NULL. Thread-safe. */
CLEAT_API cleat_status cleat_match_count(cleat_engine *engine, const cleat_matcher *matcher, const void *text,
                                         size_t bytes, cleat_match_mode mode, unsigned flags, uint64_t *total,
                                         uint64_t *per_word);

/* Sets holds[i] to 1 if row i, as a text of its own, holds a match, and else to 0. Thread-safe. */
CLEAT_API cleat_status cleat_match_rows(cleat_engine *engine, const cleat_matcher *matcher,
                                        const cleat_string_table *rows, unsigned flags, uint8_t *holds);

/* ---- Streams ---- */

/* One text that arrives in pieces, with the results of the whole. Positions count from its first byte.
 * One thread at a time may use a stream, and not from the stream's own callback. */
typedef struct cleat_match_stream cleat_match_stream;

/* With a NULL `callback` the stream only counts. `per_word`, unless NULL, is as in cleat_match_count once the stream
 * is finished; it, the engine and the matcher must last until then. */
CLEAT_API cleat_status cleat_match_stream_open(cleat_engine *engine, const cleat_matcher *matcher,
                                               cleat_match_mode mode, unsigned flags, cleat_match_callback callback,
                                               void *context, uint64_t *per_word, cleat_match_stream **stream);

/* Keeps no pointer into the piece. On return, the callback has had every match that starts at or before the latest
 * byte that occurs in no word (in a list of lines, a newline), or more than twice the longest word from the end.
 * Pieces of 64 KiB go at full speed on one thread, and 1 MiB for each thread on several.
 * Once the callback has ended the search, pieces are ignored. After a failure the stream can only be closed. */
CLEAT_API cleat_status cleat_match_stream_feed(cleat_match_stream *stream, const void *piece, size_t bytes);

/* Ends the text, and delivers the last matches. `total`, unless NULL, receives the number of all. */
CLEAT_API cleat_status cleat_match_stream_finish(cleat_match_stream *stream, uint64_t *total);

/* Finished or not. NULL is ignored. */
CLEAT_API void cleat_match_stream_close(cleat_match_stream *stream);

/* ---- Texts on a device ---- */

/* The text is `bytes` of a buffer from byte `offset`, and positions count from there. These calls run on the engine's
 * queue, after what it already holds, and return when they are done. Thread-safe.
 * CLEAT_MATCH_FIRST_IN_LINE is CLEAT_ERROR_UNSUPPORTED here. */
CLEAT_API cleat_status cleat_match_find_buffer(cleat_engine *engine, const cleat_matcher *matcher, cl_mem text,
                                               size_t offset, size_t bytes, cleat_match_mode mode, unsigned flags,
                                               cleat_match_callback callback, void *context);

CLEAT_API cleat_status cleat_match_count_buffer(cleat_engine *engine, const cleat_matcher *matcher, cl_mem text,
                                                size_t offset, size_t bytes, cleat_match_mode mode, unsigned flags,
                                                uint64_t *total, uint64_t *per_word);

/* Leaves the first `capacity` matches at the start of the buffer `matches`, as an array of cleat_match.
 * They must not overlap the text. `total` receives the number of all, which may be more. */
CLEAT_API cleat_status cleat_match_find_to_buffer(cleat_engine *engine, const cleat_matcher *matcher, cl_mem text,
                                                  size_t offset, size_t bytes, cleat_match_mode mode, unsigned flags,
                                                  cl_mem matches, size_t capacity, uint64_t *total);

#endif
