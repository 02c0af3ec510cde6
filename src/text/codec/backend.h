/* Sends each run to the host or to a device. No engine here is NULL. */
#ifndef CLEAT_TEXT_CODEC_BACKEND_H
#define CLEAT_TEXT_CODEC_BACKEND_H

#include "text/codec/run.h"

/* How many blocks to give a run that has to be staged: as few as keep the engine at full speed. */
size_t cleat_backend_run_blocks(cleat_engine *engine);

/* Sets `written` to the bytes of the records. */
cleat_status cleat_backend_pack(cleat_engine *engine, const cleat_pack_run *run, size_t *written);

/* Sets `sound` to how many blocks come before the first whose checksum or length is wrong. Those have been unpacked,
 * and the rest of the room holds anything. Damage is no failure here: the front names it. */
cleat_status cleat_backend_unpack(cleat_engine *engine, const cleat_unpack_run *run, size_t *sound);

#endif
