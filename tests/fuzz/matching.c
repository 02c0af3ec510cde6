#include "matching.h"

#include "text/match/harness.h"

enum { MODES = 4, METHODS = 7, CHUNK_BYTES = 61 };

void assert_searches(cleat_matcher *matcher, blob text) {
    static const unsigned FLAGS[] = {0, CLEAT_MATCH_WHOLE_WORDS, CLEAT_MATCH_WHOLE_LINES};
    uint64_t seed = text.bytes;
    query asked = {matcher, text.at, text.bytes, (cleat_match_mode)(seed % MODES), FLAGS[seed % COUNT_OF(FLAGS)]};
    match_list expected = naive_matches(asked);
    (void)force_method(matcher, (unsigned)(seed % METHODS), CHUNK_BYTES);
    assert_matches(asked, &expected, CHUNK_BYTES, &seed);
    free(expected.matches);
}
