/* The codec on a GPU that is small, full, failing or wrong, and what `auto` makes of it. */
#include "twin.h"

#include "runtime/fake_gpu/fixture.h"
#include "runtime/programs/source.h"

static blob prose, packed;
static cleat_pack_dictionary *trained;

static cleat_engine *open_small(const char *selector) {
    fake_gpu_pose.max_group_items = 16;
    fake_gpu_pose.local_bytes = 16 * KIB;
    cleat_engine *engine;
    cl_command_queue queue;
    assert_ok(cleat_engine_open(selector, &engine));
    assert_ok(cleat_engine_queue(engine, &queue));
    return engine;
}

typedef enum call { PACK, UNPACK, PACK_BUFFER, UNPACK_BUFFER, CALLS } call;

typedef struct fault {
    unsigned calls, nth;
    fake_manner manner;
} fault;

/* CLEAT_OK only with the right output. Sets `has_struck`. */
static cleat_status outcome_of(cleat_engine *engine, call kind, blob text, blob codes, fault at, bool *has_struck) {
    bool packs = kind == PACK || kind == PACK_BUFFER;
    blob input = packs ? text : codes, expected = packs ? codes : text;
    blob output = make(ZEROS, cleat_pack_bound(trained, 0, text.bytes), 0);
    fenced from = {0}, to = {0};
    if (kind >= PACK_BUFFER)
        from = fence(engine, input.at, input.bytes, 0), to = fence(engine, NULL, output.bytes, 0);
    if (at.nth)
        fake_gpu_fail(at.calls, at.nth, at.manner, CL_INVALID_VALUE);
    size_t room = output.bytes, *bytes = &output.bytes;
    cleat_status status =
        kind == PACK     ? cleat_pack(engine, trained, 0, input.at, input.bytes, output.at, room, bytes)
        : kind == UNPACK ? cleat_unpack(engine, NULL, input.at, input.bytes, output.at, room, bytes)
        : packs          ? cleat_pack_buffer(engine, trained, 0, from.buffer, 0, input.bytes, to.buffer, 0, room, bytes)
                         : cleat_unpack_buffer(engine, NULL, from.buffer, 0, input.bytes, to.buffer, 0, room, bytes);
    *has_struck = fake_gpu_heal();
    if (status == CLEAT_OK && to.buffer)
        assert_ok(cleat_buffer_read(engine, to.buffer, 0, output.at, output.bytes));
    if (status == CLEAT_OK)
        assert_same(output, expected);
    cleat_buffer_release(from.buffer);
    cleat_buffer_release(to.buffer);
    free(output.at);
    return status;
}

static void assert_works(cleat_engine *engine, call kind) {
    bool has_struck;
    assert_ok(outcome_of(engine, kind, prose, packed, (fault){0}, &has_struck));
}

TEST(input_larger_than_the_device_or_its_cap_goes_in_pieces) {
    for (unsigned is_capped = 0; is_capped < 2; is_capped++) {
        fake_gpu_pose.memory_bytes = is_capped ? 1024 * MIB : MIB;
        cleat_engine *engine = open_small("gpu");
        assert_ok(cleat_engine_set_limit(engine, CLEAT_LIMIT_DEVICE_BYTES, is_capped ? MIB : 0));
        assert_ok(cleat_engine_set_limit(engine, CLEAT_LIMIT_PINNED_BYTES, 1));
        for (call kind = 0; kind < (is_capped ? CALLS : PACK_BUFFER); kind++)
            assert_works(engine, kind);
        assert_string_equal(cleat_last_engine(), FAKE_GPU_NAME);

        bool has_struck;
        assert_ok(cleat_engine_set_limit(engine, CLEAT_LIMIT_DEVICE_BYTES, 64 * KIB));
        assert_fails(outcome_of(engine, PACK, prose, packed, (fault){0}, &has_struck), CLEAT_ERROR_MEMORY,
                     "CLEAT_LIMIT_DEVICE_BYTES");
        cleat_engine_close(engine);
    }
}

static void assert_auto_packs_on(cleat_engine *engine, blob text, fault at, const char *place, const char *reason) {
    blob codes = pack_by(WHOLE, trained, 0, text);
    bool has_struck;
    assert_ok(cleat_engine_set_limit(engine, CLEAT_LIMIT_THREADS, 1));
    assert_ok(outcome_of(engine, PACK, text, codes, at, &has_struck));
    assert_string_equal(cleat_last_engine(), place);
    assert_non_null(strstr(cleat_last_reason(), reason));
    free(codes.at);
}

TEST(auto_takes_the_gpu_where_it_pays_and_the_host_where_it_fails) {
    cleat_engine *engine = open_small("auto");
    assert_auto_packs_on(engine, (blob){prose.at, BLOCK}, (fault){0}, "host", "sooner");
    assert_auto_packs_on(engine, prose, (fault){0}, FAKE_GPU_NAME, "faster");
    cleat_pack_dictionary *no_tokens = dictionary_of((const char *[]){NULL});
    blob room = make(ZEROS, cleat_pack_bound(no_tokens, 0, prose.bytes), 0);
    assert_ok(cleat_pack(engine, no_tokens, 0, prose.at, prose.bytes, room.at, room.bytes, &room.bytes));
    assert_non_null(strstr(cleat_last_reason(), "only copied"));
    free(room.at);
    cleat_pack_dictionary_close(no_tokens);
    assert_auto_packs_on(engine, prose, (fault){FAKE_KERNEL, 2, FAKE_LOSE}, "host", "CL_INVALID_VALUE");
    cleat_engine_close(engine);
}

TEST(auto_does_not_trust_a_gpu_that_skips_a_kernel) {
    for (unsigned nth = 1; nth <= 4; nth += 3) {
        cleat_engine *engine = open_small("auto");
        assert_auto_packs_on(engine, prose, (fault){FAKE_KERNEL, nth, FAKE_SKIP}, "host", "self-test");
        cleat_engine_close(engine);
    }
}

TEST(a_packed_size_that_cannot_be_right_is_an_error) {
    cleat_engine *engine = open_small("gpu");
    bool has_struck;
    assert_works(engine, PACK);
    assert_fails(outcome_of(engine, PACK, prose, packed, (fault){FAKE_KERNEL, 2, FAKE_SKIP}, &has_struck),
                 CLEAT_ERROR_DRIVER, "cannot be right");
    cleat_engine_close(engine);
}

TEST(the_programs_can_be_cached) {
    extern const char cleat_unpack_source[], cleat_parse_source[], cleat_seal_source[];
    const char *sources[] = {cleat_unpack_source, cleat_parse_source, cleat_seal_source};
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        assert_false(cleat_source_reads_files(sources[i], ""));
}

int main(void) {
    require_fake_gpu();
    setenv("CLEAT_DEVICE", "host", 1);
    prose = make(PROSE, 2 * MIB + 77, 1);
    trained = trained_on((blob){prose.at, MIB / 4}, 12);
    packed = pack_by(WHOLE, trained, 0, prose);
    const struct CMUnitTest tests[] = {
        gpu_test(input_larger_than_the_device_or_its_cap_goes_in_pieces),
        gpu_test(auto_takes_the_gpu_where_it_pays_and_the_host_where_it_fails),
        gpu_test(auto_does_not_trust_a_gpu_that_skips_a_kernel),
        gpu_test(a_packed_size_that_cannot_be_right_is_an_error),
        cmocka_unit_test(the_programs_can_be_cached),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    cleat_pack_dictionary_close(trained);
    free(prose.at);
    free(packed.at);
    return failures;
}
