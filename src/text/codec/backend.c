#include "text/codec/backend.h"

#include "base/arithmetic.h"
#include "base/error.h"
#include "runtime/engine.h"
#include "text/codec/choice.h"
#include "text/codec/device/device_codec.h"
#include "text/codec/host/host_codec.h"

enum { BLOCKS_FOR_A_THREAD = 16, MOST_STAGED_BLOCKS = 1024 };

size_t cleat_backend_run_blocks(cleat_engine *engine) {
    if (cleat_engine_kind_of(engine) == CLEAT_ENGINE_DEVICE)
        return MOST_STAGED_BLOCKS;
    return cleat_min((size_t)cleat_engine_threads(engine) * BLOCKS_FOR_A_THREAD, MOST_STAGED_BLOCKS);
}

/* Leaves `device` NULL for the host. */
static cleat_status place(cleat_engine *engine, cleat_codec_work work, cleat_device **device) {
    const char *reason = "it was asked for";
    cleat_status status = CLEAT_OK;
    *device = NULL;
    if (cleat_engine_kind_of(engine) == CLEAT_ENGINE_DEVICE)
        status = cleat_engine_device(engine, device);
    else if (cleat_engine_kind_of(engine) == CLEAT_ENGINE_AUTO)
        *device = cleat_codec_choose(engine, work, &reason);
    if (status == CLEAT_OK)
        cleat_record_choice(*device, reason);
    return status;
}

/* A run changes nothing but its own output, so after a device has failed the host can start it again. */
static bool falls_back(const cleat_engine *engine, cleat_status status) {
    if (status == CLEAT_OK || cleat_engine_kind_of(engine) != CLEAT_ENGINE_AUTO)
        return false;
    cleat_record_choice(NULL, cleat_last_error());
    return true;
}

cleat_status cleat_backend_pack(cleat_engine *engine, const cleat_pack_run *run, size_t *written) {
    unsigned threads = cleat_engine_threads(engine);
    cleat_device *device;
    cleat_status status =
        place(engine, (cleat_codec_work){true, cleat_can_shorten(run->dictionary), run->bytes}, &device);
    if (device)
        status = cleat_device_pack(device, run, threads, written);
    bool is_for_host = device ? falls_back(engine, status) : status == CLEAT_OK;
    return is_for_host ? cleat_host_pack(run, threads, written) : status;
}

cleat_status cleat_backend_unpack(cleat_engine *engine, const cleat_unpack_run *run, size_t *sound) {
    unsigned threads = cleat_engine_threads(engine);
    cleat_device *device;
    cleat_status status = place(
        engine, (cleat_codec_work){false, cleat_can_shorten(run->dictionary), cleat_run_unpacked_bytes(run)}, &device);
    if (device)
        status = cleat_device_unpack(device, run, threads, sound);
    bool is_for_host = device ? falls_back(engine, status) : status == CLEAT_OK;
    return is_for_host ? cleat_host_unpack(run, threads, sound) : status;
}
