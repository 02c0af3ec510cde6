/* Packs a run from one buffer to another, with the kernels of parse.cl and seal.cl. */
#include "base/arithmetic.h"
#include "base/error.h"
#include "text/codec/device/job.h"
#include "text/codec/parser.h"

extern const char cleat_parse_source[], cleat_seal_source[];

typedef struct packing {
    cleat_codec_job job;
    const cleat_parser *parser; /* NULL makes every block raw */
    cleat_kernel_set *parse, *seal;
    size_t blocks, launch_blocks;
} packing;

static cleat_status build(packing *all) {
    static const char *const PARSE[] = {"parse_strands", NULL}, *const SEAL[] = {"seal_blocks", NULL};
    const cleat_codec_job *job = &all->job;
    const cleat_codec_tuning *tuning = &job->tuning;
    cleat_kernel_recipe parse = {cleat_parse_source, tuning->parse_options, PARSE, .items = tuning->parse_items};
    cleat_kernel_recipe seal = {cleat_seal_source, "", SEAL, .items = tuning->seal_items};
    size_t from_skew, to_skew;
    cleat_status status = cleat_spot_skew(job->route.from, &from_skew);
    if (status == CLEAT_OK)
        status = cleat_spot_skew(job->route.to, &to_skew);
    if (status == CLEAT_OK)
        status = cleat_codec_job_kernels(job, seal, (from_skew | to_skew) % 4 == 0, &all->seal);
    if (status == CLEAT_OK && all->parser)
        status = cleat_codec_job_kernels(job, parse, from_skew == 0, &all->parse);
    return status;
}

/* Launches are all about as long, and shorter where memory is short. */
static cleat_status take_scratch(packing *all) {
    cleat_codec_job *job = &all->job;
    for (size_t most = job->tuning.pack_blocks;; most = all->launch_blocks / 4 + 1) {
        all->launch_blocks = cleat_divide_up(all->blocks, cleat_divide_up(all->blocks, most));
        if (!all->parser)
            return CLEAT_OK;
        cleat_status status =
            cleat_pool_take(job->route.device->memory, all->launch_blocks * CODEC_SCRATCH_BYTES_FOR_A_BLOCK,
                            job->chain.queue, &job->scratch);
        if (status != CLEAT_ERROR_MEMORY || all->launch_blocks == 1)
            return status;
    }
}

/* After the tallies come the launches' places, the parser, and room for the heads, which is not sent. */
static cleat_status write_brief(packing *all) {
    cleat_codec_job *job = &all->job;
    codec_call *call = &job->call;
    call->slots = all->parser ? (unsigned)all->parser->slots : 0;
    call->places_at = (unsigned)(CODEC_BLOCKS_AT + all->blocks);
    call->dictionary_at = (unsigned)(call->places_at + all->blocks + 1 + 31) / 32 * 32;
    call->heads_at = call->dictionary_at + (all->parser ? 256 + call->slots + call->slots / 2 : 0);
    cleat_status status = cleat_codec_job_open_brief(job, call->heads_at + all->blocks * CODEC_HEAD_WORDS, all->seal);
    if (status != CLEAT_OK)
        return status;
    memset(job->words + CODEC_BLOCKS_AT, 0, (call->dictionary_at - CODEC_BLOCKS_AT) * sizeof(uint32_t));
    if (all->parser) {
        uint32_t *roots = job->words + call->dictionary_at, *steps = roots + 256;
        memcpy(roots, all->parser->roots, sizeof all->parser->roots);
        memcpy(steps, all->parser->steps, call->slots * sizeof *steps);
        memcpy(steps + call->slots, all->parser->codes, call->slots * sizeof(uint16_t));
    }
    return CLEAT_OK;
}

static void launch_all(packing *all) {
    cleat_codec_job *job = &all->job;
    codec_call *call = &job->call;
    size_t most_groups = (size_t)job->route.device->traits.compute_units * job->tuning.parse_groups_per_unit;
    for (; call->first_block < all->blocks; call->first_block += call->blocks, call->places_at++) {
        call->blocks = (unsigned)cleat_min(all->blocks - call->first_block, all->launch_blocks);
        if (all->parser) {
            size_t strands = (size_t)call->blocks * CODEC_BLOCK_STRANDS;
            size_t groups = cleat_divide_up(strands, cleat_kernel_set_items(all->parse));
            cleat_codec_job_launch(job, all->parse, 0, cleat_min(groups, most_groups));
        }
        cleat_codec_job_launch(job, all->seal, 0, call->blocks);
    }
}

cleat_status cleat_device_pack_resident(const cleat_pack_run *run, cleat_route route, size_t room, uint8_t *heads,
                                        size_t *written) {
    packing all = {.job = cleat_codec_job_start(route, run->dictionary),
                   .blocks = cleat_divide_up(run->bytes, CLEAT_BLOCK_BYTES)};
    cleat_codec_job *job = &all.job;
    job->call.bytes = (unsigned)run->bytes;
    job->call.first_number = (unsigned)(run->first_number & CLEAT_NUMBER_MASK);
    job->call.room = (unsigned)cleat_min(room, UINT32_MAX);

    cleat_status status = run->dictionary ? cleat_parser_of(run->dictionary, &all.parser) : CLEAT_OK;
    if (status == CLEAT_OK)
        status = build(&all);
    if (status == CLEAT_OK)
        status = write_brief(&all);
    if (status == CLEAT_OK)
        status = take_scratch(&all);
    uint32_t result = 0;
    if (status == CLEAT_OK) {
        cleat_codec_job_send(job, job->call.heads_at);
        launch_all(&all);
        if (heads)
            cleat_codec_job_fetch(job, job->call.heads_at, all.blocks * CODEC_HEAD_WORDS);
        status = cleat_codec_job_wait(job, "pack on the device", &result);
    }
    /* The host copies so many bytes into its own memory, so a faulty device must not get that far. */
    if (status == CLEAT_OK && (result <= all.blocks * CLEAT_HEAD_BYTES || result > cleat_blocks_bound(run->bytes)))
        status =
            cleat_fail(CLEAT_ERROR_DRIVER, "%s returned a packed size that cannot be right", route.device->traits.name);
    if (status == CLEAT_OK && heads)
        memcpy(heads, job->words + job->call.heads_at, all.blocks * CLEAT_HEAD_BYTES);
    cleat_codec_job_destroy(job);
    *written = result;
    return status;
}
