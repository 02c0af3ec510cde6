/* From lines of one number each to keys. A pure function over memory. */
#ifndef CLEAT_CLI_SCAN_H
#define CLEAT_CLI_SCAN_H

#include <stdbool.h>

#include <cleat/types.h>

typedef struct text_rules {
    bool infer_type;
    cleat_type type; /* unless inferred */
    char mark;       /* the decimal mark */
} text_rules;

typedef enum scan_problem {
    SCAN_FINE,
    SCAN_NOT_ONE_NUMBER,
    SCAN_NOT_WHOLE,
    SCAN_OUT_OF_RANGE,
    SCAN_TOO_PRECISE
} scan_problem;

typedef struct text_place {
    const char *line; /* NULL for nowhere */
    size_t lines_before;
} text_place;

typedef struct scan_result {
    cleat_type type; /* if inferred: i64, else u64, else f64 */
    size_t count;
    scan_problem problem;
    text_place end; /* the line with the problem, or the end of the text */

    /* For integers, what it takes to join them with those of other chunks. */
    uint64_t largest[2]; /* magnitudes, above and below zero */
    size_t negative_zeros;
    text_place too_precise; /* the first that f64 would change */
} scan_result;

/* `text` is whole lines and then LINE_PADDING_BYTES zeros. `words` (see keys.h) has room for size / 2. */
scan_result scan_lines(const char *text, size_t size, const text_rules *rules, uint64_t *words);

#endif
