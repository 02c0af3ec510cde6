/* Packing and unpacking over 1 GiB on a GPU, beside the rates that the project aims for, and beside the host.
 *
 * The text is an input repeated. Times are those of whole calls. The GPU's bytes are compared with the host's.
 * Usage: bench_codec_gpu INPUTS [TEXT]... */
#include <cstring>

#include "kernel_times.h"
#include "texts.h"

using namespace bench;

namespace {

constexpr size_t LEAST_TEXT_BYTES = size_t(1) << 30;
constexpr int RESIDENT_RUNS = 9, HOST_RUNS = 3, UNPACK_GB_PER_S = 300, PACK_GB_PER_S = 30;

/* Memory that stays touched from one text to the next. */
struct Bench {
    cleat_engine *gpu, *host;
    std::string name, text, packed, copy;
    size_t once_bytes = 0, packed_bytes = 0;
    cleat_pack_dictionary *dictionary = nullptr;
    cl_mem input = nullptr, output = nullptr;
};

void load(Bench &on, const std::string &path) {
    std::string once = read_text(path);
    require_ok(cleat_pack_dictionary_train(on.host, nullptr, once.data(), once.size(), 16, &on.dictionary));
    on.once_bytes = once.size();
    on.text.reserve(2 * LEAST_TEXT_BYTES);
    for (on.text.clear(); on.text.size() < LEAST_TEXT_BYTES;)
        on.text += once;
    for (std::string *room : {&on.packed, &on.copy}) {
        room->reserve(2 * LEAST_TEXT_BYTES);
        room->resize(cleat_pack_bound(on.dictionary, 0, on.text.size()));
    }
    require_ok(cleat_buffer_create(on.gpu, nullptr, on.copy.size(), &on.input));
    require_ok(cleat_buffer_create(on.gpu, nullptr, on.copy.size(), &on.output));
}

template <class Work> Times repeat(int runs, cleat_engine *engine, Work &&work) {
    return bench::repeat(runs, [&] { require_ok(work(engine)); });
}

std::string with_rate(const Bench &on, const std::string &work, const Times &times) {
    return on.name + ", " + work + ": " + std::to_string(int(double(on.text.size()) / 1e6 / median(times))) + " GB/s";
}

void report_resident(const Bench &on, const std::string &work, const Times &times, int gb_per_s) {
    report(std::string("The codec between buffers, ") + cleat_engine_name(on.gpu), with_rate(on, work, times), times,
           std::to_string(gb_per_s) + " GB/s", {double(on.text.size()) / 1e6 / gb_per_s}, on.name == "english");
}

void require_copy(const Bench &on, size_t bytes, const std::string &expected, size_t expected_bytes) {
    require(bytes == expected_bytes && std::memcmp(on.copy.data(), expected.data(), bytes) == 0,
            "the GPU's bytes differ from the host's");
}

cleat_status pack_on_host(Bench &on, const cleat_pack_dictionary *dictionary, size_t bytes) {
    return cleat_pack(on.host, dictionary, 0, on.text.data(), bytes, on.packed.data(), on.packed.size(),
                      &on.packed_bytes);
}

void measure_pack(Bench &on, KernelTimer *timer) {
    size_t bytes = 0;
    auto pack = [&](cleat_engine *engine) {
        return cleat_pack_buffer(engine, on.dictionary, 0, on.input, 0, on.text.size(), on.output, 0, on.copy.size(),
                                 &bytes);
    };
    require_ok(cleat_buffer_write(on.gpu, on.input, 0, on.text.data(), on.text.size()));
    Times times = repeat(RESIDENT_RUNS, on.gpu, pack);
    require_ok(cleat_buffer_read(on.gpu, on.output, 0, on.copy.data(), bytes));
    require_copy(on, bytes, on.packed, on.packed_bytes);
    report_resident(on, "pack to " + std::to_string(100 * bytes / on.text.size()) + "%", times, PACK_GB_PER_S);
    if (timer)
        timer->report_shares(
            on.name, {{"parse_strands", on.text.size() + bytes}, {"seal_blocks", 2 * bytes}}, [] {}, pack);
}

void measure_unpack(Bench &on, const char *work, KernelTimer *timer) {
    size_t bytes = 0;
    auto unpack = [&](cleat_engine *engine) {
        return cleat_unpack_buffer(engine, nullptr, on.input, 0, on.packed_bytes, on.output, 0, on.text.size(), &bytes);
    };
    require_ok(cleat_buffer_write(on.gpu, on.input, 0, on.packed.data(), on.packed_bytes));
    Times times = repeat(RESIDENT_RUNS, on.gpu, unpack);
    require_ok(cleat_buffer_read(on.gpu, on.output, 0, on.copy.data(), bytes));
    require_copy(on, bytes, on.text, on.text.size());
    report_resident(on, work, times, UNPACK_GB_PER_S);
    if (timer)
        timer->report_shares(
            on.name, {{"unpack_blocks", on.packed_bytes + bytes}}, [] {}, unpack);
}

template <class Work>
void compare_with_host(Bench &on, const char *name, const std::string &expected, size_t expected_bytes, Work &&work) {
    size_t bytes = 0, threads = 0;
    auto run = [&](cleat_engine *engine) { return work(engine, &bytes); };
    Times times = repeat(HOST_RUNS, on.gpu, run);
    require_copy(on, bytes, expected, expected_bytes);
    require_ok(cleat_engine_get_limit(on.host, CLEAT_LIMIT_THREADS, &threads));
    report(std::string("The codec from host memory and back, ") + cleat_engine_name(on.gpu), with_rate(on, name, times),
           times, "the host, " + std::to_string(threads) + " threads", repeat(HOST_RUNS, on.host, run), 0);
}

void measure_from_host_memory(Bench &on) {
    compare_with_host(on, "pack", on.packed, on.packed_bytes, [&](cleat_engine *engine, size_t *bytes) {
        return cleat_pack(engine, on.dictionary, 0, on.text.data(), on.text.size(), on.copy.data(), on.copy.size(),
                          bytes);
    });
    compare_with_host(on, "unpack", on.text, on.text.size(), [&](cleat_engine *engine, size_t *bytes) {
        return cleat_unpack(engine, nullptr, on.packed.data(), on.packed_bytes, on.copy.data(), on.copy.size(), bytes);
    });
}

/* An executable gets a new dictionary every few MB, so that training on all its copies would take a long time. */
void pack_as_joined_files(Bench &on) {
    require_ok(pack_on_host(on, nullptr, on.once_bytes));
    size_t file_bytes = on.packed_bytes;
    for (size_t done = on.once_bytes; done < on.text.size(); done += on.once_bytes, on.packed_bytes += file_bytes)
        std::memcpy(&on.packed[on.packed_bytes], on.packed.data(), file_bytes);
}

void measure(Bench &on, KernelTimer &timer) {
    bool is_english = on.name == "english";
    require_ok(pack_on_host(on, on.dictionary, on.text.size()));
    measure_pack(on, is_english ? &timer : nullptr);
    if (is_english)
        measure_from_host_memory(on);
    if (on.name == "executable") {
        measure_unpack(on, "unpack with one dictionary", nullptr);
        pack_as_joined_files(on);
    } else {
        require_ok(pack_on_host(on, nullptr, on.text.size()));
    }
    measure_unpack(on, "unpack, default settings", is_english ? &timer : nullptr);
}

} // namespace

int main(int argc, char **argv) {
    require(argc > 1, "usage: bench_codec_gpu INPUTS [TEXT]...");
    std::vector<std::string> names(argv + 2, argv + argc);
    if (names.empty())
        names = {"english", "logs", "json", "dna", "executable"};
    Bench on;
    cl_command_queue queue;
    require_ok(cleat_engine_open("gpu", &on.gpu));
    require_ok(cleat_engine_open("host", &on.host));
    require_ok(cleat_engine_queue(on.gpu, &queue));
    KernelTimer timer(queue);
    for (const std::string &name : names) {
        on.name = name;
        load(on, std::string(argv[1]) + "/" + name + ".txt");
        measure(on, timer);
        cleat_pack_dictionary_close(on.dictionary);
        cleat_buffer_release(on.input);
        cleat_buffer_release(on.output);
    }
    cleat_engine_close(on.gpu);
    cleat_engine_close(on.host);
}
