/* One thread scans the pieces in turn. Several first total every piece, and then each knows where its own starts from.
 * Either way a piece's total is added to what came before it, so float sums come out the same. */
#include "primitives/host/host_array.h"
#include "primitives/host/pieces.h"

typedef struct scanning {
    cleat_scan_loop *loop;
    char *out;
    const char *in;
    size_t count, element_bytes;
    bool exclusive;
    cleat_scalars *running; /* for each piece */
} scanning;

static void scan_from(const scanning *job, size_t index, cleat_scalars *running) {
    size_t piece = piece_elements(job->count), start = index * piece, offset = start * job->element_bytes;
    job->loop(job->out ? job->out + offset : NULL, job->in + offset, cleat_min(piece, job->count - start),
              job->exclusive, running);
}

static void scan_piece(void *context, size_t index) {
    const scanning *job = context;
    scan_from(job, index, &job->running[index]);
}

static void scan_in_parallel(scanning job, cleat_scan_request request, unsigned threads, size_t pieces) {
    cleat_scalars running[MAX_PIECES];
    cleat_scalars before = cleat_host_identity(request.type, request.operation);
    for (size_t i = 0; i < pieces; i++)
        running[i] = before;
    job.running = running;
    scanning totalling = job;
    totalling.out = NULL;
    cleat_parallel_for(threads, pieces - 1, scan_piece, &totalling);

    bool adds_floats = request.operation == CLEAT_SUM && cleat_is_float(request.type);
    cleat_scan_loop *combine = cleat_loops_for(adds_floats ? CLEAT_F64 : request.type)->scan[request.operation];
    for (size_t i = 0; i < pieces; i++) {
        cleat_scalars total = running[i];
        running[i] = before;
        combine(NULL, &total, 1, false, &before);
    }
    cleat_parallel_for(threads, pieces, scan_piece, &job);
}

cleat_scalars cleat_host_identity(cleat_type type, cleat_operation operation) {
    uint64_t bits = cleat_identity_bits(type, operation);
    if (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)
        bits <<= 64 - 8 * cleat_type_size(type);
    return (cleat_scalars){{bits}};
}

void cleat_host_scan(cleat_scan_request request, unsigned threads, void *out, const void *in) {
    const cleat_loops *loops = cleat_loops_for(request.type);
    scanning job = {
        loops->scan[request.operation], out, in, request.count, loops->element_bytes, request.exclusive, NULL};
    size_t pieces = cleat_divide_up(request.count, piece_elements(request.count));
    if (threads > 1 && pieces > 1) {
        scan_in_parallel(job, request, threads, pieces);
        return;
    }
    cleat_scalars running = cleat_host_identity(request.type, request.operation);
    for (size_t index = 0; index < pieces; index++)
        scan_from(&job, index, &running);
}
