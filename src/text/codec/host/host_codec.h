/* Runs of blocks on the host's threads. The results are as in backend.h. */
#ifndef CLEAT_TEXT_CODEC_HOST_HOST_CODEC_H
#define CLEAT_TEXT_CODEC_HOST_HOST_CODEC_H

#include "text/codec/run.h"

cleat_status cleat_host_pack(const cleat_pack_run *run, unsigned threads, size_t *written);
cleat_status cleat_host_unpack(const cleat_unpack_run *run, unsigned threads, size_t *sound);

#endif
