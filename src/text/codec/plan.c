/* A window is cut where its mix of bytes changes for long. A part keeps the dictionary in use while that does about as
 * well as it first did; otherwise a rival is trained, and the two are compared on some of the part's blocks.
 * All the arithmetic is on integers, so that every machine decides alike. */
#include "text/codec/plan.h"

#include "base/arithmetic.h"
#include "base/error.h"
#include "text/codec/host/parse.h"
#include "text/codec/train.h"

enum {
    STEP_BYTES = 4 * CLEAT_BLOCK_BYTES, /* parts are made of whole steps */
    LASTING_STEPS = 4,
    SNIPPETS = 64,
    SNIPPET_BYTES = 61,
    UNLIKE_PERCENT = 25, /* of the bytes of one profile, that would have to change to give the other */
    DRIFT_PERCENT = 12,
    PROBE_BLOCKS = 16,
    RATE_ONE = 1 << 16,
    BYTES_FOR_A_GIVEN_TOKEN = 256
};

cleat_status cleat_plan_init(cleat_plan *plan, const cleat_pack_dictionary *given, unsigned flags) {
    *plan = (cleat_plan){.given = given, .flags = flags};
    unsigned known = CLEAT_PACK_SHARED | CLEAT_PACK_EXTEND;
    if (flags & ~known)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "unknown pack flags %#x", flags & ~known);
    if (flags == known)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "a dictionary cannot be both shared and extended");
    if (flags && !given)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "the dictionary to share or extend is NULL");
    return CLEAT_OK;
}

void cleat_plan_destroy(cleat_plan *plan) {
    cleat_pack_dictionary_close(plan->trained);
}

static void profile_step(cleat_profile *profile, const uint8_t *data, size_t bytes, size_t start) {
    size_t end = cleat_min(start + STEP_BYTES, bytes);
    for (; start < end; start += STEP_BYTES / SNIPPETS - 1) {
        size_t count = cleat_min(end - start, SNIPPET_BYTES);
        for (size_t i = 0; i < count; i++)
            profile->counts[data[start + i]]++;
        profile->total += (uint32_t)count;
    }
}

static bool are_unlike(const cleat_profile *a, const cleat_profile *b) {
    uint64_t excess = 0;
    for (size_t byte = 0; byte < 256; byte++) {
        uint64_t in_a = (uint64_t)a->counts[byte] * b->total, in_b = (uint64_t)b->counts[byte] * a->total;
        excess += in_a > in_b ? in_a - in_b : 0;
    }
    return excess * 100 > (uint64_t)a->total * b->total * UNLIKE_PERCENT;
}

static bool changes_at(const cleat_profile *so_far, const uint8_t *data, size_t bytes, size_t start) {
    if (start < LASTING_STEPS * STEP_BYTES || bytes - start <= (LASTING_STEPS - 1) * STEP_BYTES)
        return false;
    for (size_t step = 0; step < LASTING_STEPS; step++) {
        cleat_profile next = {0};
        profile_step(&next, data, bytes, start + step * STEP_BYTES);
        if (!are_unlike(so_far, &next))
            return false;
    }
    return true;
}

static size_t find_part(const uint8_t *data, size_t bytes, cleat_profile *profile) {
    for (size_t start = 0; start < bytes; start += STEP_BYTES) {
        if (changes_at(profile, data, bytes, start))
            return start;
        profile_step(profile, data, bytes, start);
    }
    return bytes;
}

/* What a dictionary, or none, makes of a part. */
typedef struct verdict {
    uint64_t rate;  /* of packed to unpacked bytes, out of RATE_ONE */
    uint64_t bytes; /* for the whole part; UINT64_MAX if the dictionary might not repay its record */
} verdict;

static cleat_status judge(const cleat_pack_dictionary *dictionary, bool is_stated, const uint8_t *data, size_t bytes,
                          verdict *found) {
    *found = (verdict){RATE_ONE, bytes};
    if (!dictionary)
        return CLEAT_OK;
    const cleat_parser *parser;
    cleat_status status = cleat_parser_of(dictionary, &parser);
    if (status != CLEAT_OK)
        return status;
    size_t blocks = cleat_divide_up(bytes, CLEAT_BLOCK_BYTES), probes = cleat_min(blocks, PROBE_BLOCKS);
    uint64_t raw = 0, coded = 0;
    for (size_t probe = 0; probe < probes; probe++) {
        size_t start = (2 * probe + 1) * blocks / (2 * probes) * CLEAT_BLOCK_BYTES;
        size_t count = cleat_min(bytes - start, CLEAT_BLOCK_BYTES);
        raw += cleat_record_bytes_for(count);
        coded += cleat_record_bytes_for(cleat_parse_payload(parser, dictionary->code_bits, data + start, count, NULL));
    }
    size_t cost = is_stated ? 0 : cleat_pack_dictionary_record(dictionary, false, 0, NULL) + CLEAT_HEAD_BYTES;
    found->rate = coded * RATE_ONE / cleat_max(raw, 1);
    found->bytes = raw - coded < cost ? UINT64_MAX : bytes * found->rate / RATE_ONE + cost;
    return CLEAT_OK;
}

static bool still_serves(const cleat_plan *plan, const cleat_profile *profile, size_t bytes, verdict now) {
    return plan->trained && now.bytes != UINT64_MAX && bytes / 4 <= plan->trained_bytes &&
           now.rate * 100 <= plan->trained_rate * (100 + DRIFT_PERCENT) && !are_unlike(&plan->trained_profile, profile);
}

/* Leaves the better of the dictionary in use and a new one in the plan, and its verdict in `best`. */
static cleat_status challenge(cleat_plan *plan, const uint8_t *data, size_t bytes, unsigned threads, verdict *best) {
    cleat_training training = {data,
                               bytes,
                               .code_bits = 16,
                               .base = plan->given,
                               .threads = threads,
                               .base_tokens = cleat_min(bytes / BYTES_FOR_A_GIVEN_TOKEN, CLEAT_WIDE_TOKENS / 4)};
    cleat_pack_dictionary *rival;
    verdict rivals;
    cleat_status status = cleat_train(&training, &rival);
    if (status == CLEAT_OK)
        status = judge(rival, false, data, bytes, &rivals);
    if (status == CLEAT_OK && rivals.bytes < best->bytes) {
        cleat_pack_dictionary *beaten = plan->trained;
        plan->trained = rival;
        plan->is_stated = false;
        *best = rivals;
        rival = beaten;
    }
    cleat_pack_dictionary_close(rival);
    return status;
}

static cleat_status plan_trained(cleat_plan *plan, const uint8_t *data, unsigned threads, cleat_part *part) {
    cleat_profile profile = {0};
    size_t bytes = part->bytes = find_part(data, part->bytes, &profile);
    verdict best;
    cleat_status status = judge(plan->trained, plan->is_stated, data, bytes, &best);
    if (status == CLEAT_OK && !still_serves(plan, &profile, bytes, best)) {
        status = challenge(plan, data, bytes, threads, &best);
        plan->trained_profile = profile;
        plan->trained_bytes = bytes;
        plan->trained_rate = best.rate;
    }
    part->dictionary = best.bytes == UINT64_MAX ? NULL : plan->trained;
    return status;
}

cleat_status cleat_plan_next(cleat_plan *plan, const uint8_t *data, size_t bytes, unsigned threads, cleat_part *part) {
    *part = (cleat_part){bytes, plan->given, .is_shared = plan->flags & CLEAT_PACK_SHARED};
    cleat_status status = cleat_plan_trains(plan) ? plan_trained(plan, data, threads, part) : CLEAT_OK;
    part->needs_record = part->dictionary && !plan->is_stated;
    plan->is_stated |= part->needs_record;
    return status;
}
