/* Unpacks a run from one buffer to another, with the kernels of unpack.cl. */
#include "base/arithmetic.h"
#include "text/codec/device/job.h"

extern const char cleat_unpack_source[];

enum { UNPACK_BLOCKS, SPELL_TOKENS };
enum { SHORT_ENTRY_BYTES = 8, LONG_ENTRY_BYTES = 16 };

static cleat_status build(const cleat_codec_job *job, cleat_kernel_set **kernels) {
    static const char *const NAMES[] = {"unpack_blocks", "spell_tokens", NULL};
    cleat_kernel_recipe recipe = {cleat_unpack_source, "", NAMES, .items = job->tuning.unpack_items};
    size_t skew;
    cleat_status status = cleat_spot_skew(job->route.from, &skew);
    return status == CLEAT_OK ? cleat_codec_job_kernels(job, recipe, skew % 4 == 0, kernels) : status;
}

static unsigned first_of_length(const cleat_pack_dictionary *dictionary, unsigned length) {
    unsigned low = 0;
    for (unsigned high = dictionary->count; low < high;) {
        unsigned middle = (low + high) / 2;
        if (dictionary->lengths[middle] < length)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void list_blocks(uint32_t *listing, const cleat_unpack_run *run) {
    for (const cleat_record *block = run->blocks; block < run->blocks + run->count; block++) {
        *listing++ = block->head.checksum;
        *listing++ = block->head.kind | block->head.number << 8;
        *listing++ = block->head.size;
        *listing++ = block->offset - run->blocks->offset;
    }
}

static cleat_status add_dictionary(cleat_codec_job *job, const cleat_pack_dictionary *dictionary) {
    codec_call *call = &job->call;
    uint16_t *parents = (uint16_t *)(job->words + call->dictionary_at);
    memcpy(parents, dictionary->parents, call->tokens * sizeof *parents);
    memcpy(parents + call->tokens, dictionary->labels, call->tokens);
    call->first_long = first_of_length(dictionary, SHORT_ENTRY_BYTES);
    call->first_full = first_of_length(dictionary, LONG_ENTRY_BYTES);
    size_t table_bytes =
        (size_t)call->first_long * SHORT_ENTRY_BYTES + ((size_t)call->tokens + 1 - call->first_long) * LONG_ENTRY_BYTES;
    return cleat_pool_take(job->route.device->memory, table_bytes, job->chain.queue, &job->scratch);
}

static cleat_status unpack(cleat_codec_job *job, const cleat_unpack_run *run, uint32_t *result) {
    codec_call *call = &job->call;
    call->tokens = (unsigned)cleat_pack_dictionary_count(run->dictionary);
    call->dictionary_at = (unsigned)(CODEC_BLOCKS_AT + run->count * CODEC_LISTING_WORDS);
    size_t words = call->dictionary_at + cleat_divide_up(call->tokens * (sizeof(uint16_t) + 1), sizeof(uint32_t));
    cleat_kernel_set *kernels;
    cleat_status status = build(job, &kernels);
    if (status == CLEAT_OK)
        status = cleat_codec_job_open_brief(job, words, kernels);
    if (status == CLEAT_OK && run->dictionary)
        status = add_dictionary(job, run->dictionary);
    if (status != CLEAT_OK)
        return status;
    job->words[CODEC_RESULT_AT] = (uint32_t)(2 * run->count + CODEC_UNSOUND);
    list_blocks(job->words + CODEC_BLOCKS_AT, run);

    cleat_codec_job_send(job, words);
    if (run->dictionary)
        cleat_codec_job_launch(job, kernels, SPELL_TOKENS, call->tokens / cleat_kernel_set_items(kernels) + 1);
    for (; call->first_block < run->count; call->first_block += call->blocks) {
        call->blocks = (unsigned)cleat_min(run->count - call->first_block, job->tuning.unpack_blocks);
        cleat_codec_job_launch(job, kernels, UNPACK_BLOCKS, call->blocks);
    }
    return cleat_codec_job_wait(job, "unpack on the device", result);
}

cleat_status cleat_device_unpack_resident(const cleat_unpack_run *run, cleat_route route, size_t *sound,
                                          bool *has_other_head) {
    cleat_codec_job job = cleat_codec_job_start(route, run->dictionary);
    uint32_t result = 0;
    cleat_status status = unpack(&job, run, &result);
    cleat_codec_job_destroy(&job);
    *sound = result / 2;
    *has_other_head = result % 2 == CODEC_OTHER_HEAD;
    return status;
}
