/* Matching on the host's processors. */
#ifndef CLEAT_TEXT_MATCH_HOST_HOST_MATCH_H
#define CLEAT_TEXT_MATCH_HOST_HOST_MATCH_H

#include "text/match/host/scanner.h"
#include "text/match/results.h"

/* Memory that one window leaves for the next. It starts as zeros. */
typedef struct cleat_host_workspace {
    struct cleat_chunk_slot *slots;
    size_t slot_count;
} cleat_host_workspace;

/* Scans the window on up to `threads` threads, and hands its hits to `results`, in order, on this one. */
cleat_status cleat_host_match(cleat_scanner *scanner, const cleat_window *window, unsigned threads,
                              cleat_host_workspace *workspace, cleat_results *results);

void cleat_host_workspace_destroy(cleat_host_workspace *workspace);

#endif
