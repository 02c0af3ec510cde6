/* Where `auto` searches host memory. */
#ifndef CLEAT_TEXT_MATCH_CHOICE_H
#define CLEAT_TEXT_MATCH_CHOICE_H

#include "runtime/engine.h"
#include "text/match/dictionary.h"

/* The GPU to search `bytes` on, or NULL for the host, with the reason for either. `forgone_ns` starts at 0, and adds up
 * what a search's windows would have saved with the dictionary's tables on the GPU. */
cleat_device *cleat_match_choose(cleat_engine *engine, const cleat_dictionary *dictionary, size_t bytes,
                                 double *forgone_ns, const char **reason);

#endif
