/* A run of `cleat pack` or `cleat unpack`, and what it can do with one input. */
#ifndef CLEAT_CLI_PACK_JOB_H
#define CLEAT_CLI_PACK_JOB_H

#include "input.h"
#include "output.h"
#include "pack/arguments.h"
#include "pack/dictionary.h"

typedef struct pack_job {
    pack_request request;
    cleat_engine *engine;
    given_dictionary given;
    size_t piece_bytes; /* what the engine needs at once for its full speed */
    buffer piece;

    input source;
    output sink;
    bool guards_terminal;         /* the sink is one, and takes only text */
    uint64_t bytes_in, bytes_out; /* of the input at hand */

    uint64_t listed_files, listed_packed, listed_unpacked;
} pack_job;

/* Each reads `source`, and returns false after a notice if that is damaged. Failing to read or write ends the process.
 */
bool pack_stream(pack_job *job);
bool unpack_stream(pack_job *job);
bool unpack_range_of_file(pack_job *job);
bool list_file(pack_job *job);

/* After the last list_file. */
void list_totals(const pack_job *job);

/* Sends results on, unless they are only being tested. */
void deliver(pack_job *job, const void *bytes, size_t count);

/* True for CLEAT_OK. Damage gets a notice, and anything else ends the process. */
bool is_sound(const pack_job *job, cleat_status status);

/* False, after a notice, if the range starts past the end of `size` unpacked bytes. */
bool range_starts_within(const pack_job *job, uint64_t size);

/* `source`, a regular file, to be read in parts from where it stands. NULL after a notice. */
cleat_packed_file *open_packed_file(pack_job *job, uint64_t *packed_bytes);

#endif
