#include "primitives/host/host_array.h"

#include <stdalign.h>
#include <stdbool.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/cpu.h"
#include "base/threads.h"
#include "primitives/host/pieces.h"

enum { BOUNCE_BYTES = 4096 };

const cleat_loops *cleat_loops_for(cleat_type type) {
#ifdef __x86_64__
    switch (cleat_cpu_isa()) {
    case CLEAT_ISA_AVX512:
        return cleat_loops_avx512[type];
    case CLEAT_ISA_AVX2:
        return cleat_loops_avx2[type];
    case CLEAT_ISA_NEON:
    case CLEAT_ISA_PORTABLE:
        break;
    }
#endif
    return cleat_loops_portable[type];
}

typedef struct updating {
    cleat_update_loop *loop;
    char *out;
    const char *in;
    const cleat_scalars *scalar;
    size_t count, element_bytes;
} updating;

static void update_piece(void *context, size_t index) {
    const updating *job = context;
    size_t piece = piece_elements(job->count), start = index * piece, offset = start * job->element_bytes;
    job->loop(job->out + offset, job->in + offset, cleat_min(piece, job->count - start), job->scalar);
}

/* Copies `in` aside a little at a time, starting from the end that the writes reach first. */
static void update_overlapping(const updating *job) {
    alignas(64) char aside[BOUNCE_BYTES];
    size_t bytes = job->count * job->element_bytes;
    for (size_t done = 0; done < bytes; done += BOUNCE_BYTES) {
        size_t step = cleat_min(BOUNCE_BYTES, bytes - done);
        size_t offset = job->out < job->in ? done : bytes - done - step;
        memcpy(aside, job->in + offset, step);
        job->loop(job->out + offset, aside, step / job->element_bytes, job->scalar);
    }
}

void cleat_host_update(cleat_array_job job, cleat_update update, void *out, const void *in,
                       const cleat_scalars *scalar) {
    const cleat_loops *loops = cleat_loops_for(job.type);
    size_t bytes = job.count * loops->element_bytes;
    bool overlaps = out != in && ((uintptr_t)out - (uintptr_t)in < bytes || (uintptr_t)in - (uintptr_t)out < bytes);
    if (overlaps ? update == CLEAT_UPDATE_COPY : job.threads == 1) {
        loops->update[update](out, in, job.count, scalar);
        return;
    }
    updating work = {loops->update[update], out, in, scalar, job.count, loops->element_bytes};
    if (overlaps)
        update_overlapping(&work);
    else
        cleat_parallel_for(job.threads, cleat_divide_up(job.count, piece_elements(job.count)), update_piece, &work);
}

typedef struct reducing {
    cleat_reduce_loop *loop;
    const char *a, *b;
    size_t count, element_bytes, result_bytes;
    cleat_scalars *results; /* packed, `result_bytes` each */
} reducing;

static void reduce_piece(void *context, size_t index) {
    const reducing *job = context;
    size_t piece = piece_elements(job->count), start = index * piece, offset = start * job->element_bytes;
    job->loop(job->a + offset, job->b + offset, cleat_min(piece, job->count - start),
              (char *)job->results + index * job->result_bytes);
}

/* The pieces' results form an array, with `elements_each` elements for each, which `combine` reduces in its turn. */
static cleat_scalars reduce(reducing work, unsigned threads, cleat_reduce_loop *combine, size_t elements_each) {
    cleat_scalars result = {{0}};
    if (work.count <= MIN_PIECE_ELEMENTS) {
        work.loop(work.a, work.b, work.count, &result);
        return result;
    }
    cleat_scalars results[MAX_PIECES];
    size_t pieces = cleat_divide_up(work.count, piece_elements(work.count));
    work.results = results;
    cleat_parallel_for(threads, pieces, reduce_piece, &work);
    combine(results, results, pieces * elements_each, &result);
    return result;
}

cleat_scalars cleat_host_total(cleat_array_job job, const void *a, const void *b) {
    const cleat_loops *loops = cleat_loops_for(job.type);
    const cleat_loops *totals = cleat_loops_for(cleat_is_float(job.type) ? CLEAT_F64 : CLEAT_U64);
    reducing work = {
        b ? loops->dot : loops->sum, a, b ? b : a, job.count, loops->element_bytes, sizeof(uint64_t), NULL};
    return reduce(work, job.threads, totals->sum, 1);
}

cleat_scalars cleat_host_min_max(cleat_array_job job, const void *in) {
    const cleat_loops *loops = cleat_loops_for(job.type);
    reducing work = {loops->min_max, in, in, job.count, loops->element_bytes, 2 * loops->element_bytes, NULL};
    return reduce(work, job.threads, loops->min_max, 2);
}
