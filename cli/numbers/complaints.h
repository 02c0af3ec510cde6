/* Why a line of text was refused, in words that name the way out. */
#ifndef CLEAT_CLI_COMPLAINTS_H
#define CLEAT_CLI_COMPLAINTS_H

#include "numbers/scan.h"

enum { EXCERPT_BYTES = 64, COMPLAINT_BYTES = 384 };

typedef struct excerpt {
    char text[EXCERPT_BYTES];
} excerpt;

typedef struct complaint {
    size_t line_number; /* 0 for no complaint */
    char text[COMPLAINT_BYTES];
} complaint;

/* The start of a line, fit to print. */
excerpt quote_line(const char *line);

complaint describe_problem(scan_problem problem, const char *line, size_t line_number, const text_rules *rules);

#endif
