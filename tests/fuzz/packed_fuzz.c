/* Packed data: as it is, with its checksums made valid, and with its counts, indexes and ends mended too.
 * Every way of unpacking gives the same verdict, and delivers only what the records spell. */
#include "base/arithmetic.h"
#include "records.h"
#include "text/codec/checksum.h"

static cleat_pack_dictionary *shared;

static bool has_header(blob file, size_t at) {
    return at + CLEAT_HEADER_BYTES <= file.bytes && memcmp(file.at + at, CLEAT_PACKED_MAGIC, 7) == 0;
}

/* What the blocks hold, in order, by no rule but their lengths. */
static blob spelled(blob file) {
    blob text = copy_of(NULL, 0);
    cleat_pack_dictionary *own = NULL;
    for (size_t at = 0; has_header(file, at);) {
        cleat_head head = {0};
        for (at += CLEAT_HEADER_BYTES; !cleat_is_closing(head) && has_record(file, at);
             at += cleat_record_bytes(head)) {
            head = cleat_head_load(file.at + at);
            blob payload = {file.at + at + CLEAT_HEAD_BYTES, cleat_payload_bytes(head)};
            if (cleat_is_dictionary(head)) {
                cleat_pack_dictionary_close(own);
                (void)cleat_pack_dictionary_parse(payload.at, payload.bytes, &own);
            } else if (head.kind == CLEAT_RECORD_RAW) {
                append(&text, payload.at, payload.bytes);
            } else if (head.kind == CLEAT_RECORD_CODED) {
                append_tokens(&text, own ? own : shared, payload);
            }
        }
    }
    cleat_pack_dictionary_close(own);
    return text;
}

static bool unpacks(blob file) {
    blob text = spelled(file);
    cleat_status verdict = CLEAT_OK;
    for (way how = WHOLE; how < WAYS; how++) {
        blob back;
        cleat_status status = unpack_by(how, shared, file, &back);
        verdict = how == WHOLE ? status : verdict;
        assert_true(status == CLEAT_OK || status == CLEAT_ERROR_DATA);
        /* Ranges read no dictionary that goes unused, and trust the index for where records lie. */
        if (how != RANGES || verdict == CLEAT_OK) {
            assert_int_equal(status, verdict);
            assert_true(status == CLEAT_OK ? back.bytes == text.bytes : back.bytes <= text.bytes);
            assert_same(back, (blob){text.at, back.bytes});
        }
        free(back.at);
    }
    if (verdict == CLEAT_OK)
        assert_true(info_of(file).frames > 0);
    free(text.at);
    return verdict == CLEAT_OK;
}

typedef struct frame {
    size_t start, index_bytes, unpacked_bytes;
    uint32_t id;
    blob heads;
} frame;

static void mend(uint8_t *record, size_t at, uint32_t blocks, frame *so_far) {
    cleat_head head = cleat_head_load(record);
    cleat_store_4(record + 4, head.kind | blocks << 8);
    if (head.kind == CLEAT_RECORD_INDEX) {
        memcpy(record + CLEAT_HEAD_BYTES, so_far->heads.at, cleat_min(head.size, so_far->heads.bytes));
        so_far->index_bytes = cleat_record_bytes(head);
    } else if (cleat_is_closing(head)) {
        cleat_store_4(record + 8, (uint32_t)so_far->unpacked_bytes);
        cleat_store_4(record + 12, (uint32_t)(at + CLEAT_END_BYTES - so_far->start));
        cleat_store_4(record + 16, (uint32_t)so_far->index_bytes);
    }
}

static blob forged(blob file, bool mends) {
    uint32_t blocks = 0;
    for (size_t at = 0; has_header(file, at);) {
        frame so_far = {.start = at, .heads = copy_of(NULL, 0)};
        cleat_head head = {0};
        for (at += CLEAT_HEADER_BYTES; !cleat_is_closing(head) && has_record(file, at);
             at += cleat_record_bytes(head)) {
            if (mends)
                mend(file.at + at, at, blocks, &so_far);
            forge_record(file, at, so_far.id);
            head = cleat_head_load(file.at + at);
            if (cleat_is_dictionary(head))
                so_far.id = head.kind == CLEAT_RECORD_SHARED ? head.size
                                                             : cleat_crc(0, file.at + at + CLEAT_HEAD_BYTES, head.size);
            so_far.unpacked_bytes += cleat_is_block(head) ? cleat_block_unpacked_bytes(head) : 0;
            blocks = head.kind == CLEAT_RECORD_END ? 0 : blocks + cleat_is_block(head);
            append(&so_far.heads, file.at + at, CLEAT_HEAD_BYTES);
        }
        free(so_far.heads.at);
    }
    return file;
}

void fuzz(blob file) {
    if (!shared)
        shared = dictionary_of((const char *[]){"aaaaaaaaaaaaaaaa", "the quick brown ", "fox", NULL});
    if (!unpacks(file) && !unpacks(forged(file, false)))
        (void)unpacks(forged(file, true));
}
