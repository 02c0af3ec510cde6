#include "text/codec/choice.h"

#include <stdlib.h>

#include "base/memory.h"
#include "runtime/calls.h"
#include "runtime/cost.h"
#include "runtime/trust.h"
#include "text/codec/device/device_codec.h"
#include "text/codec/host/host_codec.h"

/* The model's constants are measured on the machines of docs/performance.md. */
static const double HOST_PACK_NS_PER_BYTE = 1.8, HOST_UNPACK_NS_PER_BYTE = 0.2;
static const double GPU_FIXED_NS = 400e3;
static const double MOVED_FOR_A_BYTE = 1.4; /* text goes one way, and its codes the other */

/* How much sooner a warm GPU would finish than the host. Negative if later. */
static double saving_ns(cleat_codec_work work, unsigned threads) {
    double speed_up = cleat_speed_up(threads);
    double host = (work.packs ? HOST_PACK_NS_PER_BYTE : HOST_UNPACK_NS_PER_BYTE) / speed_up;
    double gpu = MOVED_FOR_A_BYTE * cleat_transfer_ns_per_byte(speed_up);
    return (double)work.bytes * (host - gpu) - GPU_FIXED_NS;
}

/* A block that is coded, and a short one that stays raw. */
enum { TRIAL_BYTES = CLEAT_BLOCK_BYTES + 1001, TRIAL_ROOM = TRIAL_BYTES + 64 };

typedef struct trial {
    uint8_t text[TRIAL_BYTES], packed[TRIAL_ROOM], output[TRIAL_ROOM];
} trial;

static cleat_status run_trial(cleat_device *device, const cleat_pack_dictionary *dictionary, trial *room, bool *right) {
    cleat_pack_run pack = {.dictionary = dictionary, .data = room->text, .bytes = TRIAL_BYTES, .to = room->packed};
    size_t expected = 0, written = 0, sound = 0;
    cleat_status status = cleat_host_pack(&pack, 1, &expected);
    pack.to = room->output;
    if (status == CLEAT_OK)
        status = cleat_device_pack(device, &pack, 1, &written);
    if (status != CLEAT_OK || written != expected || memcmp(room->packed, room->output, written) != 0)
        return status;

    cleat_record blocks[2] = {{cleat_head_load(room->packed), 0}};
    blocks[1].offset = (uint32_t)cleat_record_bytes(blocks[0].head);
    blocks[1].head = cleat_head_load(room->packed + blocks[1].offset);
    room->packed[written - 1] ^= 1; /* the second block must be found unsound */
    status =
        cleat_device_unpack(device, &(cleat_unpack_run){dictionary, blocks, 2, room->packed, room->output}, 1, &sound);
    *right = status == CLEAT_OK && sound == 1 && memcmp(room->text, room->output, CLEAT_BLOCK_BYTES) == 0;
    return status;
}

static cleat_status self_test(cleat_device *device, bool *right) {
    static const char *const WORDS[] = {"aaaaaaaaaaaaaaaa", "aaaabaaaaaab", "baaaaaaa", "abaab", "aab"};
    trial *room = cleat_allocate(sizeof *room);
    if (!room)
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for a self-test");
    uint32_t random = 1;
    for (size_t i = 0; i < TRIAL_BYTES; i++, random = random * 1664525 + 1013904223)
        room->text[i] = (uint8_t)(i >= CLEAT_BLOCK_BYTES ? random >> 24 : random >> 29 ? 'a' : 'b');

    cleat_string_table *words = NULL;
    cleat_pack_dictionary *dictionary = NULL;
    cleat_status status = cleat_string_table_create(WORDS, NULL, sizeof WORDS / sizeof *WORDS, &words);
    if (status == CLEAT_OK)
        status = cleat_pack_dictionary_create(words, &dictionary);
    if (status == CLEAT_OK)
        status = run_trial(device, dictionary, room, right);
    cleat_pack_dictionary_close(dictionary);
    cleat_string_table_close(words);
    free(room);
    return cleat_trial_status(status);
}

cleat_device *cleat_codec_choose(cleat_engine *engine, cleat_codec_work work, const char **reason) {
    double saving = saving_ns(work, cleat_engine_threads(engine));
    if (work.has_codes && saving > 0)
        return cleat_trusted_gpu(engine, (uint64_t)saving, self_test, reason);
    *reason = work.has_codes ? "the host's threads finish these blocks sooner than a GPU could, transfers included"
                             : "these blocks are only copied, which no GPU speeds up";
    return NULL;
}
