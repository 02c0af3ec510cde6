#include "text/codec/backend.h"

#include "base/arithmetic.h"
#include "base/error.h"
#include "runtime/engine.h"
#include "text/codec/host/host_codec.h"

enum { BLOCKS_FOR_A_THREAD = 16, MOST_STAGED_BLOCKS = 1024 };

size_t cleat_backend_run_blocks(cleat_engine *engine) {
    return cleat_min((size_t)cleat_engine_threads(engine) * BLOCKS_FOR_A_THREAD, MOST_STAGED_BLOCKS);
}

static cleat_status choose_host(const cleat_engine *engine) {
    cleat_engine_kind kind = cleat_engine_kind_of(engine);
    if (kind == CLEAT_ENGINE_DEVICE)
        return cleat_fail(CLEAT_ERROR_UNSUPPORTED, "the codec runs on the host only");
    cleat_record_choice(NULL, kind == CLEAT_ENGINE_HOST ? "it was asked for" : "the codec runs on the host only");
    return CLEAT_OK;
}

cleat_status cleat_backend_pack(cleat_engine *engine, const cleat_pack_run *run, size_t *written) {
    cleat_status status = choose_host(engine);
    return status == CLEAT_OK ? cleat_host_pack(run, cleat_engine_threads(engine), written) : status;
}

cleat_status cleat_backend_unpack(cleat_engine *engine, const cleat_unpack_run *run, size_t *sound) {
    cleat_status status = choose_host(engine);
    return status == CLEAT_OK ? cleat_host_unpack(run, cleat_engine_threads(engine), sound) : status;
}
