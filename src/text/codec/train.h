/* Training. The result depends on nothing but the data and the settings. */
#ifndef CLEAT_TEXT_CODEC_TRAIN_H
#define CLEAT_TEXT_CODEC_TRAIN_H

#include "text/codec/dictionary.h"

typedef struct cleat_training {
    const uint8_t *data;
    size_t bytes;
    unsigned code_bits; /* the most */
    const cleat_pack_dictionary *base;
    size_t base_tokens; /* how many of its tokens, besides the single bytes, stay: all, or the most used */
    unsigned threads;
} cleat_training;

/* The dictionary that makes the data and the dictionary itself smallest, as far as a few rounds can find it. */
cleat_status cleat_train(const cleat_training *training, cleat_pack_dictionary **dictionary);

#endif
