#include "text/codec/device/job.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "runtime/driver.h"
#include "text/codec/checksum.h"

enum { BUFFERS = 4 };

cleat_codec_job cleat_codec_job_start(cleat_route route, const cleat_pack_dictionary *dictionary) {
    return (cleat_codec_job){.route = route,
                             .tuning = cleat_codec_tuning_for(route.device),
                             .call = {.out_at = route.to.offset,
                                      .in_at = route.from.offset,
                                      .code_bits = dictionary ? dictionary->code_bits : 16,
                                      .id = cleat_pack_dictionary_id(dictionary)},
                             .chain = cleat_chain_start(route.device, route.queue, 0, NULL)};
}

cleat_status cleat_spot_skew(cleat_spot spot, size_t *skew) {
    void *borrowed = NULL; /* a driver may use the caller's own memory, wherever that lies */
    cl_int code = CL->clGetMemObjectInfo(spot.buffer, CL_MEM_HOST_PTR, sizeof borrowed, (void *)&borrowed, NULL);
    *skew = ((uintptr_t)borrowed | spot.offset) % 16;
    return cleat_check(code, "ask about a buffer");
}

cleat_status cleat_codec_job_kernels(const cleat_codec_job *job, cleat_kernel_recipe recipe, bool is_aligned,
                                     cleat_kernel_set **set) {
    char options[128];
    (void)snprintf(options, sizeof options, "-DALIGNED=%d -DHAS_PTX=%d %s", is_aligned, job->tuning.has_ptx,
                   recipe.options);
    recipe.options = options;
    recipe.buffer_count = BUFFERS;
    recipe.call_bytes = sizeof(codec_call);
    recipe.probe = job->tuning.has_ptx;
    return cleat_kernel_set_shared(job->route.device, &recipe, set);
}

/* As in the CRC's register, the highest bit is the lowest power. */
static void fill_checksum_tables(uint32_t *words, unsigned items) {
    static const uint32_t ZERO;
    uint32_t power = 1u << 31;
    for (unsigned i = 0; i < items; i++)
        words[CODEC_POWERS_AT + i] = power = ~cleat_crc(~power, &ZERO, sizeof ZERO);

    uint32_t of_bit[32 + CODEC_DIGIT_BITS] = {0};
    for (unsigned bit = 32; bit--; power = power >> 1 ^ (power & 1 ? CLEAT_CRC_POLYNOMIAL : 0))
        of_bit[bit] = power;
    uint32_t *strides = words + CODEC_STRIDES_AT;
    for (unsigned i = 0; i < CODEC_STRIDE_WORDS; i++) {
        unsigned digit = i >> CODEC_DIGIT_BITS, value = i % (1 << CODEC_DIGIT_BITS);
        strides[i] =
            value ? strides[i & (i - 1)] ^ of_bit[digit * CODEC_DIGIT_BITS + (unsigned)__builtin_ctz(value)] : 0;
    }
}

cleat_status cleat_codec_job_open_brief(cleat_codec_job *job, size_t words, const cleat_kernel_set *set) {
    cleat_device *device = job->route.device;
    size_t bytes = words * sizeof(uint32_t);
    bool is_pinned = cleat_pool_take(device->pinned, bytes, NULL, &job->pinned) == CLEAT_OK;
    if (!(job->words = is_pinned ? job->pinned->host : cleat_allocate(bytes)))
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for a device's tables");
    memset(job->words, 0, CODEC_BLOCKS_AT * sizeof(uint32_t));
    fill_checksum_tables(job->words, cleat_kernel_set_items(set));
    return cleat_pool_take(device->memory, bytes, job->route.queue, &job->brief);
}

void cleat_codec_job_send(cleat_codec_job *job, size_t words) {
    cl_event event = NULL;
    cl_int code = CL->clEnqueueWriteBuffer(job->chain.queue, job->brief->buffer, CL_FALSE, 0, words * sizeof(uint32_t),
                                           job->words, 0, NULL, &event);
    cleat_chain_extend(&job->chain, code, event);
}

void cleat_codec_job_launch(cleat_codec_job *job, cleat_kernel_set *set, unsigned kernel, size_t groups) {
    cl_mem buffers[BUFFERS] = {job->route.to.buffer, job->route.from.buffer, job->brief->buffer,
                               (job->scratch ? job->scratch : job->brief)->buffer};
    cleat_chain_launch(&job->chain, set, kernel, groups, buffers, &job->call);
}

void cleat_codec_job_fetch(cleat_codec_job *job, size_t at, size_t words) {
    cleat_chain *chain = &job->chain;
    if (chain->error != CL_SUCCESS)
        return;
    cl_event event = NULL;
    cl_int code =
        CL->clEnqueueReadBuffer(chain->queue, job->brief->buffer, CL_FALSE, at * sizeof(uint32_t),
                                words * sizeof(uint32_t), job->words + at, chain->wait_count, chain->wait, &event);
    cleat_chain_extend(chain, code, event);
}

cleat_status cleat_codec_job_wait(cleat_codec_job *job, const char *action, uint32_t *result) {
    cleat_codec_job_fetch(job, CODEC_RESULT_AT, 1);
    cleat_status status = cleat_check(cleat_chain_settle(&job->chain), action);
    *result = job->words[CODEC_RESULT_AT];
    return status;
}

void cleat_codec_job_destroy(cleat_codec_job *job) {
    if (!job->pinned)
        free(job->words);
    cleat_pool_give(job->route.device->pinned, job->pinned, NULL);
    cleat_pool_give(job->route.device->memory, job->brief, NULL);
    cleat_pool_give(job->route.device->memory, job->scratch, NULL);
}
