/* Where `auto` packs or unpacks a run that is in host memory. */
#ifndef CLEAT_TEXT_CODEC_CHOICE_H
#define CLEAT_TEXT_CODEC_CHOICE_H

#include "runtime/engine.h"

typedef struct cleat_codec_work {
    bool packs, has_codes;
    size_t bytes; /* unpacked */
} cleat_codec_work;

/* A GPU that has passed its self-test, or NULL for the host. `reason` lasts until this thread's next failure. */
cleat_device *cleat_codec_choose(cleat_engine *engine, cleat_codec_work work, const char **reason);

#endif
