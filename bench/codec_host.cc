/* The codec on the host beside zstd -1 and lz4.
 *
 *   bench_codec_host INPUTS [english] [logs] [json] [dna] [executable] [random] [range] [threads]     (default: all)
 *
 * INPUTS is the folder that scripts/bench/codec.sh filled. The peers keep their contexts, and check no checksum. */
#include <cstring>
#include <random>

#include <lz4.h>
#include <zstd.h>

#include "texts.h"

namespace {

using bench::milliseconds;
using bench::require;
using bench::require_ok;
using bench::Times;

constexpr int PACK_RUNS = 3, UNPACK_RUNS = 11;
const std::string ZSTD = std::string("zstd ") + ZSTD_versionString() + " -1";
const std::string LZ4 = std::string("lz4 ") + LZ4_versionString();

std::string inputs;
cleat_engine *engine;

std::string read_text(const std::string &name) {
    return bench::read_text(inputs + "/" + name + ".txt");
}

/* Room that has been touched, and how much of it is in use. */
struct Packed {
    std::string room;
    size_t bytes = 0;

    explicit Packed(const std::string &text) : room(text.size() + text.size() / 64 + (1 << 20), 1) {}

    Times megabytes() const {
        return {bytes / 1e6};
    }
    double by_cleat(const std::string &text, const cleat_pack_dictionary *dictionary) {
        return milliseconds([&] {
            require_ok(cleat_pack(engine, dictionary, 0, text.data(), text.size(), room.data(), room.size(), &bytes));
        });
    }
    double by_zstd(const std::string &text) {
        static ZSTD_CCtx *context = ZSTD_createCCtx();
        return milliseconds(
            [&] { bytes = ZSTD_compressCCtx(context, room.data(), room.size(), text.data(), text.size(), 1); });
    }
    double by_lz4(const std::string &text) {
        return milliseconds([&] { bytes = LZ4_compress_default(text.data(), room.data(), text.size(), room.size()); });
    }
};

size_t unpack_cleat(const Packed &packed, std::string &to) {
    size_t bytes;
    require_ok(cleat_unpack(engine, nullptr, packed.room.data(), packed.bytes, to.data(), to.size(), &bytes));
    return bytes;
}

size_t unpack_zstd(const Packed &packed, std::string &to) {
    static ZSTD_DCtx *context = ZSTD_createDCtx();
    return ZSTD_decompressDCtx(context, to.data(), to.size(), packed.room.data(), packed.bytes);
}

size_t unpack_lz4(const Packed &packed, std::string &to) {
    return LZ4_decompress_safe(packed.room.data(), to.data(), packed.bytes, to.size());
}

double time_unpack(size_t (*unpack)(const Packed &, std::string &), const Packed &packed, const std::string &text) {
    static std::string back;
    back.assign(text.size(), 1);
    size_t bytes = 0;
    double time = milliseconds([&] { bytes = unpack(packed, back); });
    require(bytes == text.size() && back == text, "a round trip gave other bytes");
    return time;
}

cleat_pack_dictionary *train(const std::string &text) {
    cleat_pack_dictionary *dictionary;
    require_ok(cleat_pack_dictionary_train(engine, nullptr, text.data(), text.size(), 16, &dictionary));
    return dictionary;
}

void compare(const std::string &name, const std::string &text) {
    Packed ours(text), ready(text), zstd(text), lz4(text);
    cleat_pack_dictionary *dictionary = train(text);
    Times pack_ours, pack_ready, pack_zstd, pack_lz4, added, back_ours, back_zstd, back_lz4;
    for (int run = 0; run < PACK_RUNS; run++) {
        pack_ours.push_back(ours.by_cleat(text, nullptr));
        pack_ready.push_back(ready.by_cleat(text, dictionary));
        pack_zstd.push_back(zstd.by_zstd(text));
        pack_lz4.push_back(lz4.by_lz4(text));
        added.push_back(pack_ours.back() - pack_ready.back());
    }
    cleat_pack_dictionary_close(dictionary);
    time_unpack(unpack_cleat, ready, text);
    for (int run = 0; run < UNPACK_RUNS; run++) {
        back_ours.push_back(time_unpack(unpack_cleat, ours, text));
        back_zstd.push_back(time_unpack(unpack_zstd, zstd, text));
        back_lz4.push_back(time_unpack(unpack_lz4, lz4, text));
    }

    std::string group = "Host, one thread, " + name + ", " + std::to_string(text.size()) + " bytes";
    double aimed = name == "english";
    Times unpacked = {text.size() / 1e6};
    bench::report(group, "size: the ratio", ours.megabytes(), "unpacked", unpacked, 2.8 * aimed, "MB");
    bench::report(group, "size", ours.megabytes(), ZSTD, zstd.megabytes(), 0, "MB");
    bench::report(group, "size", ours.megabytes(), LZ4, lz4.megabytes(), 0, "MB");
    bench::report(group, "unpack", back_ours, ZSTD, back_zstd, 3 * aimed);
    bench::report(group, "unpack", back_ours, LZ4, back_lz4, aimed);
    bench::report(group, "pack, ready dictionary", pack_ready, ZSTD, pack_zstd, 0.7 * aimed);
    bench::report(group, "pack, ready dictionary", pack_ready, LZ4, pack_lz4, 0);
    bench::report(group, "pack, with training", pack_ours, ZSTD, pack_zstd, 0);
    bench::report(group, "what training adds", added, "the limit", {500}, aimed);
}

void bench_random() {
    std::string text(40'000'000, 0);
    std::generate(text.begin(), text.end(), std::mt19937(1));
    Packed ours(text);
    ours.by_cleat(text, nullptr);
    time_unpack(unpack_cleat, ours, text);
    bench::report("Random bytes", "growth of 40 MB", {(ours.bytes - text.size()) / 1e3}, "0.1% and 64 bytes",
                  {(text.size() / 1e3 + 64) / 1e3}, 1, "kB");
}

struct Source {
    std::string packed;
    size_t bytes_read = 0;

    static int append(void *self, const void *bytes, size_t count) {
        static_cast<Source *>(self)->packed.append(static_cast<const char *>(bytes), count);
        return 0;
    }
    static int read(void *self, size_t offset, void *to, size_t bytes) {
        static_cast<Source *>(self)->bytes_read += bytes;
        std::memcpy(to, static_cast<Source *>(self)->packed.data() + offset, bytes);
        return 0;
    }
};

void bench_range() {
    constexpr size_t TOTAL_BYTES = size_t{1} << 30, RANGE_BYTES = 4096;
    std::string text = read_text("english"), range(RANGE_BYTES, 0);
    Source source;
    cleat_pack_stream *stream;
    require_ok(cleat_pack_stream_open(engine, nullptr, 0, Source::append, &source, &stream));
    for (size_t done = 0; done < TOTAL_BYTES; done += text.size())
        require_ok(cleat_pack_stream_feed(stream, text.data(), std::min(text.size(), TOTAL_BYTES - done)));
    require_ok(cleat_pack_stream_finish(stream));
    cleat_pack_stream_close(stream);

    Times read, first, later;
    cleat_accessor accessor = {&source, Source::read, nullptr, nullptr, nullptr};
    for (size_t copy = 0; copy < TOTAL_BYTES / text.size(); copy++) {
        cleat_packed_file *file = nullptr;
        auto read_range = [&](size_t offset) {
            if (!file)
                require_ok(cleat_packed_file_open(&accessor, source.packed.size(), nullptr, &file));
            require_ok(cleat_packed_file_read(engine, file, copy * text.size() + offset, range.data(), RANGE_BYTES));
            require(text.compare(offset, RANGE_BYTES, range) == 0, "a range gave other bytes");
        };
        source.bytes_read = 0;
        first.push_back(milliseconds([&] { read_range(text.size() / 3); }));
        read.push_back(source.bytes_read / 1e6);
        later.push_back(milliseconds([&] { read_range(text.size() / 2); }));
        cleat_packed_file_close(file);
    }
    std::string group = "4 KiB of 1 GiB of english";
    bench::report(group, "bytes read", read, "the packed file", {source.packed.size() / 1e6}, 0, "MB");
    bench::report(group, "from a file that is open", later, "opening it first", first, 0);
}

void bench_threads() {
    std::string text = read_text("english");
    cleat_pack_dictionary *dictionary = train(text);
    Packed packed(text);
    Times pack[2], trained[2], back[2];
    size_t threads = 0;
    for (int run = 0; run < 2 * PACK_RUNS; run++) {
        require_ok(cleat_engine_set_limit(engine, CLEAT_LIMIT_THREADS, run % 2 ? 0 : 1));
        require_ok(cleat_engine_get_limit(engine, CLEAT_LIMIT_THREADS, &threads));
        pack[run % 2].push_back(packed.by_cleat(text, dictionary));
        trained[run % 2].push_back(packed.by_cleat(text, nullptr));
        back[run % 2].push_back(time_unpack(unpack_cleat, packed, text));
    }
    cleat_pack_dictionary_close(dictionary);
    std::string group = "Host, " + std::to_string(threads) + " threads, english";
    bench::report(group, "unpack", back[1], "one thread", back[0], 0);
    bench::report(group, "pack, ready dictionary", pack[1], "one thread", pack[0], 0);
    bench::report(group, "pack, with training", trained[1], "one thread", trained[0], 0);
}

} // namespace

int main(int count, char **words) {
    require(count > 1, "usage: bench_codec_host INPUTS [PART]...");
    inputs = words[1];
    std::vector<std::string> parts(words + 2, words + count);
    if (parts.empty())
        parts = {"english", "logs", "json", "dna", "executable", "random", "range", "threads"};
    require_ok(cleat_engine_open("host", &engine));
    for (const std::string &part : parts) {
        require_ok(cleat_engine_set_limit(engine, CLEAT_LIMIT_THREADS, part == "range" ? 0 : 1));
        if (part == "random")
            bench_random();
        else if (part == "range")
            bench_range();
        else if (part == "threads")
            bench_threads();
        else
            compare(part, read_text(part));
    }
    cleat_engine_close(engine);
}
