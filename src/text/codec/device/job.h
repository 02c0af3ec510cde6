/* What packing and unpacking a run on a device share: kernels, the brief (kernels/call.h), scratch, and the launches.
 * Nothing is kept from run to run but kernels and pooled memory. */
#ifndef CLEAT_TEXT_CODEC_DEVICE_JOB_H
#define CLEAT_TEXT_CODEC_DEVICE_JOB_H

#include "runtime/kernel_set.h"
#include "runtime/pool.h"
#include "text/codec/device/device_codec.h"
#include "text/codec/device/tuning.h"
#include "text/codec/layout.h"

#include "text/codec/kernels/call.h"

typedef struct cleat_codec_job {
    cleat_route route;
    cleat_codec_tuning tuning;
    codec_call call;
    cleat_chain chain;

    uint32_t *words; /* the host's copy of the brief */
    cleat_block *pinned, *brief, *scratch;
} cleat_codec_job;

/* `dictionary` may be NULL. */
cleat_codec_job cleat_codec_job_start(cleat_route route, const cleat_pack_dictionary *dictionary);

/* The low 4 bits in which the byte's address may be unaligned, whether or not the driver has copied the buffer. */
cleat_status cleat_spot_skew(cleat_spot spot, size_t *skew);

/* `recipe` needs only its source, options, names and items. */
cleat_status cleat_codec_job_kernels(const cleat_codec_job *job, cleat_kernel_recipe recipe, bool is_aligned,
                                     cleat_kernel_set **set);

/* Takes the memory of a brief, and fills in the tables with which the groups of `set` work out checksums. */
cleat_status cleat_codec_job_open_brief(cleat_codec_job *job, size_t words, const cleat_kernel_set *set);

/* These only enqueue. The first sends the start of the brief, and the last fetches a part of it. */
void cleat_codec_job_send(cleat_codec_job *job, size_t words);
void cleat_codec_job_launch(cleat_codec_job *job, cleat_kernel_set *set, unsigned kernel, size_t groups);
void cleat_codec_job_fetch(cleat_codec_job *job, size_t at, size_t words);

/* Fetches the result, and waits. `action` is for the message. */
cleat_status cleat_codec_job_wait(cleat_codec_job *job, const char *action, uint32_t *result);

/* Whatever was enqueued must have been waited for. */
void cleat_codec_job_destroy(cleat_codec_job *job);

#endif
