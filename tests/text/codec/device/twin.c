#include "twin.h"

#include <stdio.h>

#include "base/arithmetic.h"
#include "base/error.h"

enum { GUARD = 0xA5, GUARD_BYTES = 40 };

cleat_engine *open_device(void) {
    const char *name = getenv("TEST_DEVICE");
    cleat_engine *engine;
    setenv("CLEAT_DEVICE", "host", 1);
    if (cleat_engine_open(name ? name : "opencl-cpu", &engine) != CLEAT_OK) {
        printf("skipped: %s\n", cleat_last_error());
        exit(EXIT_SKIPPED);
    }
    return engine;
}

/* A range that starts its buffer also ends it, so that Oclgrind sees any read past either end. */
static size_t buffer_bytes(fenced range) {
    return range.offset + range.bytes + (range.offset ? GUARD_BYTES : 0);
}

fenced fence(cleat_engine *engine, const void *inside, size_t bytes, size_t offset) {
    fenced range = {engine, NULL, offset, bytes};
    blob all = make(ZEROS, buffer_bytes(range), 0);
    memset(all.at, GUARD, all.bytes);
    if (inside)
        memcpy(all.at + offset, inside, bytes);
    assert_ok(cleat_buffer_create(engine, all.at, all.bytes, &range.buffer));
    free(all.at);
    return range;
}

blob unfence(fenced range, size_t touched, size_t bytes) {
    blob all = make(ZEROS, buffer_bytes(range), 0), inside = {0};
    assert_ok(cleat_buffer_read(range.engine, range.buffer, 0, all.at, all.bytes));
    for (size_t at = 0; at < range.offset; at++)
        assert_int_equal(all.at[at], GUARD);
    for (size_t at = range.offset + touched; at < all.bytes; at++)
        if (all.at[at] != GUARD)
            fail_msg("byte %zu of an output of %zu was written", at - range.offset, touched);
    append(&inside, all.at + range.offset, bytes);
    cleat_buffer_release(range.buffer);
    free(all.at);
    return inside;
}

cleat_status pack_resident(cleat_engine *engine, const cleat_pack_dictionary *dictionary, unsigned flags, blob data,
                           offsets at, size_t capacity, blob *packed) {
    fenced from = fence(engine, data.at, data.bytes, at.from), to = fence(engine, NULL, capacity, at.to);
    size_t bytes;
    cleat_status status = cleat_pack_buffer(engine, dictionary, flags, from.buffer, at.from, data.bytes, to.buffer,
                                            at.to, capacity, &bytes);
    cleat_buffer_release(from.buffer);
    *packed = unfence(to, status == CLEAT_OK ? bytes : capacity, bytes);
    return status;
}

cleat_status unpack_resident(cleat_engine *engine, const cleat_pack_dictionary *shared, blob packed, offsets at,
                             size_t capacity, blob *data) {
    fenced from = fence(engine, packed.at, packed.bytes, at.from), to = fence(engine, NULL, capacity, at.to);
    size_t bytes;
    cleat_status status =
        cleat_unpack_buffer(engine, shared, from.buffer, at.from, packed.bytes, to.buffer, at.to, capacity, &bytes);
    cleat_buffer_release(from.buffer);
    *data = unfence(to, status == CLEAT_ERROR_DATA ? capacity : bytes, bytes);
    return status;
}

void assert_packs_as_host(cleat_engine *engine, const cleat_pack_dictionary *dictionary, unsigned flags, blob data,
                          offsets at) {
    blob expected = pack_by(WHOLE, dictionary, flags, data), resident;
    assert_ok(pack_resident(engine, dictionary, flags, data, at, expected.bytes, &resident));
    assert_same(resident, expected);

    blob relayed = make(ZEROS, cleat_pack_bound(dictionary, flags, data.bytes), 0);
    assert_ok(cleat_pack(engine, dictionary, flags, data.at, data.bytes, relayed.at, relayed.bytes, &relayed.bytes));
    assert_same(relayed, expected);
    assert_unpacks_as_host(engine, dictionary, expected, (offsets){at.to, at.from});
    free(expected.at);
    free(resident.at);
    free(relayed.at);
}

static cleat_status unpack_through(cleat_engine *engine, const cleat_pack_dictionary *shared, blob packed, blob *data) {
    cleat_accessor from = accessor_of(&packed), to = accessor_of(data);
    size_t bytes;
    return cleat_unpack_accessor(engine, shared, &from, packed.bytes, &to, SIZE_MAX, &bytes);
}

static void assert_outcome(cleat_status status, const cleat_failure *expected) {
    if (status != CLEAT_OK)
        assert_string_equal(cleat_last_error(), expected->status == CLEAT_OK ? "" : expected->message);
    assert_int_equal(status, expected->status);
}

void assert_unpacks_as_host(cleat_engine *engine, const cleat_pack_dictionary *shared, blob packed, offsets at) {
    blob expected = {0}, relayed = {0}, resident;
    cleat_failure outcome;
    cleat_failure_save(&outcome, unpack_through(NULL, shared, packed, &expected));
    assert_outcome(unpack_through(engine, shared, packed, &relayed), &outcome);
    assert_same(relayed, expected);

    uint64_t capacity = 0;
    if (cleat_unpacked_size(packed.at, packed.bytes, &capacity) != CLEAT_OK)
        capacity = cleat_min(11 * packed.bytes, expected.bytes + 4 * (size_t)BLOCK);
    assert_outcome(unpack_resident(engine, shared, packed, at, capacity, &resident), &outcome);
    if (outcome.status == CLEAT_OK)
        assert_same(resident, expected);
    free(expected.at);
    free(relayed.at);
    free(resident.at);
}
