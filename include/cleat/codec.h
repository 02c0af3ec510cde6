/* Compression with a frozen dictionary. Blocks of 64 KiB pack and unpack independently, so threads and GPUs share the
 * work, and any part can be read without the rest. docs/format.md lays out the bytes.
 *
 * The same input, dictionary and flags give the same bytes on every engine, whole or streamed.
 * Packed bytes that are damaged, cut short, from a later release or for another dictionary are CLEAT_ERROR_DATA. */
#ifndef CLEAT_CODEC_H
#define CLEAT_CODEC_H

#include <cleat/accessor.h>
#include <cleat/engine.h>
#include <cleat/string_table.h>

/* The first 7 bytes of packed data, of a saved dictionary and of a saved packed table. */
#define CLEAT_PACKED_MAGIC          "\211CLEATZ"
#define CLEAT_PACK_DICTIONARY_MAGIC "\211CLEATD"
#define CLEAT_PACKED_TABLE_MAGIC    "\211CLEATT"

/* ---- Dictionaries ---- */

/* Up to 65,536 tokens of up to 16 bytes: the 256 single bytes, and with each token all its prefixes. Codes have 12 bits
 * if there are at most 4,096 tokens, and else 16. Immutable: threads and engines may share one. */
typedef struct cleat_pack_dictionary cleat_pack_dictionary;

/* The given words, cut every 16 bytes. If they do not all fit, it holds the prefixes that the most words share.
 * A bare word list makes text larger: extend it by training. */
CLEAT_API cleat_status cleat_pack_dictionary_create(const cleat_string_table *words,
                                                    cleat_pack_dictionary **dictionary);

/* Learns from `sample`, which for many small inputs is some of them end to end. Of a long sample it reads parts.
 * `base`, unless NULL, is extended: its tokens all stay if they take at most half of the codes, and else the most used.
 * `code_bits` is the most that a code may have: 12 or 16. Runs on the engine's host threads; the result does not
 * depend on them. */
CLEAT_API cleat_status cleat_pack_dictionary_train(cleat_engine *engine, const cleat_pack_dictionary *base,
                                                   const void *sample, size_t bytes, unsigned code_bits,
                                                   cleat_pack_dictionary **dictionary);

/* Sets `bytes` to the size of the saved form, at most 81 KiB, and unless `to` is NULL writes it there. */
CLEAT_API cleat_status cleat_pack_dictionary_save(const cleat_pack_dictionary *dictionary, void *to, size_t capacity,
                                                  size_t *bytes);

/* Keeps no pointer into `saved`. */
CLEAT_API cleat_status cleat_pack_dictionary_load(const void *saved, size_t bytes, cleat_pack_dictionary **dictionary);

/* Nothing that was given the dictionary may be running or open. NULL is ignored. */
CLEAT_API void cleat_pack_dictionary_close(cleat_pack_dictionary *dictionary);

/* The checksum by which packed data names a shared dictionary, and the number of tokens. Both are 0 for NULL. */
CLEAT_API uint32_t cleat_pack_dictionary_id(const cleat_pack_dictionary *dictionary);
CLEAT_API size_t cleat_pack_dictionary_count(const cleat_pack_dictionary *dictionary);

/* ---- Whole buffers ---- */

/* Packing with a NULL dictionary trains one on the input, and a new one wherever the content changes and that pays.
 * A given dictionary is used as it is, and stored in the output, unless one of these flags says otherwise. */
#define CLEAT_PACK_SHARED 1u /* only its id is stored, and unpacking must be given it */
#define CLEAT_PACK_EXTEND 2u /* training starts from it, and may drop tokens that the input does not repay */

/* The most that `bytes` can pack to: 0.04% and 64 bytes more, and what a given dictionary adds. 0 if that overflows. */
CLEAT_API size_t cleat_pack_bound(const cleat_pack_dictionary *dictionary, unsigned flags, size_t bytes);

/* `capacity` may be less than the bound; if it proves too little, that is CLEAT_ERROR_ARGUMENT. Thread-safe. */
CLEAT_API cleat_status cleat_pack(cleat_engine *engine, const cleat_pack_dictionary *dictionary, unsigned flags,
                                  const void *data, size_t bytes, void *to, size_t capacity, size_t *packed_bytes);

/* What `packed` unpacks to, which is less than 11 times `bytes`. Checks its structure, and not its blocks. */
CLEAT_API cleat_status cleat_unpacked_size(const void *packed, size_t bytes, uint64_t *unpacked_bytes);

/* `packed` is the output of one call that packs, or of several end to end. `shared` may be NULL, and is used only by
 * data that names it. More than `capacity` bytes are refused before any is written, as CLEAT_ERROR_ARGUMENT.
 * After any other failure `to` holds nothing of use. Thread-safe. */
CLEAT_API cleat_status cleat_unpack(cleat_engine *engine, const cleat_pack_dictionary *shared, const void *packed,
                                    size_t bytes, void *to, size_t capacity, size_t *unpacked_bytes);

/* The same through accessors, in bounded memory. Only the calling thread uses `to`, from its start onwards.
 * Unpacking finds that `capacity` is too little only on reaching it: cleat_packed_file_size tells beforehand. */
CLEAT_API cleat_status cleat_pack_accessor(cleat_engine *engine, const cleat_pack_dictionary *dictionary,
                                           unsigned flags, const cleat_accessor *data, size_t bytes,
                                           const cleat_accessor *to, size_t capacity, size_t *packed_bytes);
CLEAT_API cleat_status cleat_unpack_accessor(cleat_engine *engine, const cleat_pack_dictionary *shared,
                                             const cleat_accessor *packed, size_t bytes, const cleat_accessor *to,
                                             size_t capacity, size_t *unpacked_bytes);

/* ---- Streams ---- */

/* One thread at a time may use a stream, and not from the stream's own sink. The engine and the dictionary must last
 * until it is closed. It keeps no pointer into a piece. After a failure it can only be closed, and NULL is ignored. */
typedef struct cleat_pack_stream cleat_pack_stream;
typedef struct cleat_unpack_stream cleat_unpack_stream;

/* Takes the next bytes of output, from 1 to CLEAT_PIECE_BYTES of them, on the thread that called Cleat. They are valid
 * until it returns. Returns 0 for success; anything else is CLEAT_ERROR_CALLBACK. */
typedef int (*cleat_sink)(void *context, const void *bytes, size_t count);

/* Holds back up to 64 MiB of input to train on. Pieces of any size go at full speed. */
CLEAT_API cleat_status cleat_pack_stream_open(cleat_engine *engine, const cleat_pack_dictionary *dictionary,
                                              unsigned flags, cleat_sink sink, void *context,
                                              cleat_pack_stream **stream);
CLEAT_API cleat_status cleat_pack_stream_feed(cleat_pack_stream *stream, const void *piece, size_t bytes);
CLEAT_API cleat_status cleat_pack_stream_finish(cleat_pack_stream *stream);
CLEAT_API void cleat_pack_stream_close(cleat_pack_stream *stream);

/* When `feed` returns, the sink has had every block that has arrived whole, each checked first. Pieces of 64 KiB go at
 * full speed on one thread, and 256 KiB for each thread on several. `finish` fails if the data is cut short. */
CLEAT_API cleat_status cleat_unpack_stream_open(cleat_engine *engine, const cleat_pack_dictionary *shared,
                                                cleat_sink sink, void *context, cleat_unpack_stream **stream);
CLEAT_API cleat_status cleat_unpack_stream_feed(cleat_unpack_stream *stream, const void *piece, size_t bytes);
CLEAT_API cleat_status cleat_unpack_stream_finish(cleat_unpack_stream *stream);
CLEAT_API void cleat_unpack_stream_close(cleat_unpack_stream *stream);

/* ---- Byte ranges ---- */

/* Packed data that is read in parts. It keeps the latest index and dictionary. One thread at a time may use it. */
typedef struct cleat_packed_file cleat_packed_file;

/* Copies `source`, of which only `read` is used, on the calling thread. Reads 28 bytes of each frame; a frame holds up
 * to 1 GiB. `shared` may be NULL, and must last until the file is closed. */
CLEAT_API cleat_status cleat_packed_file_open(const cleat_accessor *source, size_t bytes,
                                              const cleat_pack_dictionary *shared, cleat_packed_file **file);

/* NULL is ignored. */
CLEAT_API void cleat_packed_file_close(cleat_packed_file *file);

/* What it unpacks to; 0 for NULL. */
CLEAT_API uint64_t cleat_packed_file_size(const cleat_packed_file *file);

/* Unpacks `bytes` from `offset` of the unpacked data; a range past its end is refused. Reads and checks only the index,
 * the blocks that hold the range and their dictionary. */
CLEAT_API cleat_status cleat_packed_file_read(cleat_engine *engine, cleat_packed_file *file, uint64_t offset, void *to,
                                              size_t bytes);

typedef struct cleat_packed_info {
    uint64_t frames;
    uint64_t blocks, raw_blocks;             /* all, and those of them that are stored as they were */
    uint64_t dictionaries, dictionary_bytes; /* those that are stored in the data */
    uint64_t shared_dictionaries;            /* how often it names one that is not */
    uint32_t shared_id;                      /* of the first of those */
    uint32_t version;                        /* of the format */
} cleat_packed_info;

/* Reads only the indexes, and needs no shared dictionary. */
CLEAT_API cleat_status cleat_packed_file_info(cleat_packed_file *file, cleat_packed_info *info);

/* ---- String tables ---- */

/* Strings packed so that each unpacks alone. Immutable: threads may share one. */
typedef struct cleat_packed_table cleat_packed_table;

/* Copies `dictionary`, or if that is NULL trains one on the rows. Runs on the engine's host threads. */
CLEAT_API cleat_status cleat_packed_table_create(cleat_engine *engine, const cleat_pack_dictionary *dictionary,
                                                 const cleat_string_table *rows, cleat_packed_table **table);

/* NULL is ignored. */
CLEAT_API void cleat_packed_table_close(cleat_packed_table *table);

/* The number of rows; 0 for NULL. */
CLEAT_API size_t cleat_packed_table_count(const cleat_packed_table *table);

/* Sets `length` to that of row `index`, and writes as much of the row as fits. No NUL ends it, and the rest of
 * `capacity` may be overwritten. `to` may be NULL if `capacity` is 0. */
CLEAT_API cleat_status cleat_packed_table_row(const cleat_packed_table *table, size_t index, void *to, size_t capacity,
                                              size_t *length);

/* All the rows, as a new table. */
CLEAT_API cleat_status cleat_packed_table_unpack(const cleat_packed_table *table, cleat_string_table **rows);

/* As for a dictionary. The saved size is also about what the table takes in memory. */
CLEAT_API cleat_status cleat_packed_table_save(const cleat_packed_table *table, void *to, size_t capacity,
                                               size_t *bytes);
CLEAT_API cleat_status cleat_packed_table_load(const void *saved, size_t bytes, cleat_packed_table **table);

#endif
