#include "text/codec/host/host_codec.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/arithmetic.h"
#include "base/memory.h"
#include "base/threads.h"
#include "text/codec/host/parse.h"
#include "text/codec/host/spell.h"

/* A thread takes a share at a time, which is enough to repay waking it. */
enum { SHARE_BLOCKS = 4, SHARE_BYTES = SHARE_BLOCKS * CLEAT_BLOCK_BYTES };

typedef struct packing {
    const cleat_pack_run *run;
    const cleat_parser *parser;
    size_t shares;
    uint8_t *drafts; /* room for a share's records, for each worker */
    atomic_size_t claimed;

    /* A share's place is known once every share before it has been packed. */
    pthread_mutex_t lock;
    pthread_cond_t moved_on;
    size_t placed, written;
} packing;

static size_t pack_block(const packing *job, size_t start, uint8_t *record) {
    const cleat_pack_run *run = job->run;
    size_t bytes = cleat_min(run->bytes - start, CLEAT_BLOCK_BYTES), payload_bytes = bytes;
    uint8_t *payload = record + CLEAT_HEAD_BYTES;
    if (job->parser)
        payload_bytes = cleat_parse_payload(job->parser, run->dictionary->code_bits, run->data + start, bytes, payload);
    else
        memcpy(payload, run->data + start, bytes);
    return cleat_record_seal(record, payload_bytes < bytes ? CLEAT_RECORD_CODED : CLEAT_RECORD_RAW,
                             run->first_number + start / CLEAT_BLOCK_BYTES, cleat_block_size(bytes, payload_bytes),
                             cleat_pack_dictionary_id(run->dictionary));
}

static size_t pack_blocks(const packing *job, size_t start, size_t end, uint8_t *to) {
    size_t written = 0;
    for (; start < end; start += CLEAT_BLOCK_BYTES)
        written += pack_block(job, start, to + written);
    return written;
}

static size_t await_place(packing *job, size_t share, size_t bytes) {
    pthread_mutex_lock(&job->lock);
    while (job->placed != share)
        pthread_cond_wait(&job->moved_on, &job->lock);
    size_t place = job->written;
    job->written += bytes;
    job->placed++;
    pthread_cond_broadcast(&job->moved_on);
    pthread_mutex_unlock(&job->lock);
    return place;
}

static void pack_shares(void *context, unsigned worker) {
    packing *job = context;
    uint8_t *draft = job->drafts + worker * cleat_blocks_bound(SHARE_BYTES);
    for (size_t share; (share = atomic_fetch_add(&job->claimed, 1)) < job->shares;) {
        size_t start = share * SHARE_BYTES;
        size_t bytes = pack_blocks(job, start, cleat_min(start + SHARE_BYTES, job->run->bytes), draft);
        memcpy(job->run->to + await_place(job, share, bytes), draft, bytes);
    }
}

cleat_status cleat_host_pack(const cleat_pack_run *run, unsigned threads, size_t *written) {
    packing job = {.run = run,
                   .shares = cleat_divide_up(run->bytes, SHARE_BYTES),
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .moved_on = PTHREAD_COND_INITIALIZER};
    cleat_status status = cleat_can_shorten(run->dictionary) ? cleat_parser_of(run->dictionary, &job.parser) : CLEAT_OK;
    if (status != CLEAT_OK)
        return status;
    threads = (unsigned)cleat_min(threads, job.shares);
    if (threads > 1 && (job.drafts = cleat_allocate(threads * cleat_blocks_bound(SHARE_BYTES))))
        cleat_parallel(threads, pack_shares, &job);
    else
        job.written = pack_blocks(&job, 0, run->bytes, run->to);
    free(job.drafts);
    pthread_cond_destroy(&job.moved_on);
    pthread_mutex_destroy(&job.lock);
    *written = job.written;
    return CLEAT_OK;
}

typedef struct unpacking {
    const cleat_unpack_run *run;
    const cleat_speller *speller;
    atomic_size_t sound;
} unpacking;

static bool unpack_block(const unpacking *job, size_t index) {
    const cleat_unpack_run *run = job->run;
    cleat_head head = run->blocks[index].head;
    const uint8_t *record = run->packed + (run->blocks[index].offset - run->blocks->offset);
    uint8_t *to = run->to + index * CLEAT_BLOCK_BYTES;
    if (head.kind == CLEAT_RECORD_CODED)
        return cleat_spell_block(job->speller, record, to);
    memcpy(to, record + CLEAT_HEAD_BYTES, cleat_block_unpacked_bytes(head));
    return cleat_record_is_sound(record, 0);
}

static void unpack_share(void *context, size_t share) {
    unpacking *job = context;
    for (size_t index = share * SHARE_BLOCKS; index < (share + 1) * SHARE_BLOCKS; index++) {
        size_t sound = atomic_load(&job->sound);
        if (index >= sound)
            return;
        if (!unpack_block(job, index))
            while (index < sound && !atomic_compare_exchange_weak(&job->sound, &sound, index))
                ;
    }
}

cleat_status cleat_host_unpack(const cleat_unpack_run *run, unsigned threads, size_t *sound) {
    unpacking job = {.run = run, .sound = run->count};
    cleat_status status = run->dictionary ? cleat_speller_of(run->dictionary, &job.speller) : CLEAT_OK;
    if (status != CLEAT_OK)
        return status;
    cleat_parallel_for(threads, cleat_divide_up(run->count, SHARE_BLOCKS), unpack_share, &job);
    *sound = job.sound;
    return CLEAT_OK;
}
