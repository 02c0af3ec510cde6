#include "text/match/choice.h"

#include <math.h>

#include "runtime/calls.h"
#include "runtime/cost.h"
#include "runtime/trust.h"
#include "text/match/device/device_match.h"
#include "text/match/device/resident.h"
#include "text/match/search.h"

/* Below this no GPU repays its launches and transfers. */
enum { LEAST_GPU_BYTES = 1 << 20 };

/* The model's constants are measured on the machines of docs/performance.md. */
static const double HOST_NS_PER_BYTE_OF_ONE_WORD = 0.05;
static const double HOST_WORDS_EXPONENT = 0.37;
static const double GPU_NS_PER_BYTE = 0.01;
static const double GPU_FIXED_NS = 300e3;
static const double TABLES_NS_PER_BYTE = 100;

/* How much sooner a warm GPU, with the tables on it, would finish than the host. Negative if later. */
static double saving_ns(const cleat_dictionary *dictionary, size_t bytes, unsigned threads) {
    double speed_up = cleat_speed_up(threads);
    double host = HOST_NS_PER_BYTE_OF_ONE_WORD * pow(dictionary->count, HOST_WORDS_EXPONENT) / speed_up;
    double gpu = cleat_transfer_ns_per_byte(speed_up) + GPU_NS_PER_BYTE;
    return (double)bytes * (host - gpu) - GPU_FIXED_NS;
}

static int add_to_hash(void *context, const cleat_match *matches, size_t count) {
    uint64_t *hash = context;
    for (size_t i = 0; i < count; i++)
        *hash = ((*hash * 31 + matches[i].start) * 31 + matches[i].end) * 31 + matches[i].word;
    return 0;
}

static cleat_status hash_matches(cleat_device *device, const cleat_matcher *matcher, const cleat_window *window,
                                 uint64_t *hash) {
    cleat_engine *host = NULL;
    cleat_search search = {0};
    cleat_status status = cleat_engine_open("host", &host);
    if (status == CLEAT_OK)
        status = cleat_search_init(&search, host, matcher, CLEAT_MATCH_ALL, 0);
    if (status == CLEAT_OK) {
        cleat_search_send(&search, add_to_hash, hash, NULL);
        status = device ? cleat_device_match(device, window, 1, &search.results) : cleat_search_window(&search, window);
    }
    cleat_search_destroy(&search);
    cleat_engine_close(host);
    return status;
}

static cleat_status self_test(cleat_device *device, bool *right) {
    static const char *const WORDS[] = {"abc", "ab", "cab", "bbbb", "c", "cacbacab"};
    uint8_t text[10007];
    uint32_t random = 1;
    for (size_t i = 0; i < sizeof text; i++, random = random * 1664525 + 1013904223)
        text[i] = (uint8_t)('a' + (random >> 30));
    cleat_window window = {.text = text, .to = sizeof text, .bytes = sizeof text};

    cleat_string_table *words = NULL;
    cleat_matcher *matcher = NULL;
    uint64_t hashes[2] = {0};
    cleat_status status = cleat_string_table_create(WORDS, NULL, sizeof WORDS / sizeof *WORDS, &words);
    if (status == CLEAT_OK)
        status = cleat_matcher_compile(words, 0, &matcher);
    for (size_t i = 0; i < 2 && status == CLEAT_OK; i++)
        status = hash_matches(i ? device : NULL, matcher, &window, &hashes[i]);
    *right = status == CLEAT_OK && hashes[0] == hashes[1];
    cleat_matcher_close(matcher);
    cleat_string_table_close(words);
    return cleat_trial_status(status);
}

cleat_device *cleat_match_choose(cleat_engine *engine, const cleat_dictionary *dictionary, size_t bytes,
                                 double *forgone_ns, const char **reason) {
    if (bytes < LEAST_GPU_BYTES) {
        *reason = "too little text to repay a GPU";
        return NULL;
    }
    double saving = saving_ns(dictionary, bytes, cleat_engine_threads(engine));
    if (saving <= 0) {
        *reason = "the host's threads search this text sooner than it could be moved";
        return NULL;
    }
    cleat_device *device = cleat_trusted_gpu(engine, (uint64_t)saving, self_test, reason);
    if (device && (*forgone_ns += saving) < TABLES_NS_PER_BYTE * (double)dictionary->total_bytes &&
        !cleat_resident_is_there(device, dictionary)) {
        *reason = "the text so far would not repay making the GPU's tables for these words";
        return NULL;
    }
    return device;
}
