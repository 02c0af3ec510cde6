/* One host thread: cleat_sort_segments beside a loop of std::sort, and cleat_scan beside std::inclusive_scan.
 * The two sides take turns, and their outputs must be the same. Usage: bench_segments_host segments|scan */
#include <cstring>
#include <numeric>

#include "report.h"
#include "segment_lengths.h"

using namespace bench;

namespace {

constexpr int COUNT = 1 << 22;
constexpr int RUNS = 5;

template <class T, class Ours, class Theirs>
void compare(const char *group, const std::string &work, const std::vector<T> &input, Ours &&ours,
             const char *peer_name, Theirs &&theirs) {
    Times cleat, peer;
    std::vector<T> actual, expected;
    for (int run = 0; run < RUNS; run++) {
        actual = input;
        cleat.push_back(milliseconds([&] { require_ok(ours(actual.data())); }));
        expected = input;
        peer.push_back(milliseconds([&] { theirs(expected.data()); }));
        require(actual == expected, "Cleat's output differs from the standard library's");
    }
    report(group, work, cleat, peer_name, peer, 0);
}

template <class Key> void sort_segments(cleat_engine *host, cleat_type type) {
    std::vector<Key> input(COUNT);
    for (int i = 0; i < COUNT; i++)
        input[i] = key_at<Key>(Shape::uniform, i, COUNT, 1);
    for (Lengths lengths : {Lengths{4, 4}, {32, 32}, {1000, 1000}, {0, 100}, {0, 10000}}) {
        std::vector<int> offsets = lengths.offsets(COUNT);
        size_t segments = offsets.size() - 1;
        auto ours = [&](Key *keys) {
            return cleat_sort_segments(host, keys, COUNT, type, offsets.data(), segments, CLEAT_I32, 0);
        };
        compare("Host, one thread, segmented sort",
                std::string("4M ") + cleat_type_name(type) + " in " + lengths.name(), input, ours, "std::sort",
                [&](Key *keys) {
                    for (size_t i = 0; i < segments; i++)
                        std::sort(keys + offsets[i], keys + offsets[i + 1]);
                });
    }
}

/* Small integers, whose sums are exact as floats too. */
template <class T> void scan(cleat_type type) {
    std::vector<T> input(COUNT);
    for (int i = 0; i < COUNT; i++)
        input[i] = T(mix(i) % 4);
    auto ours = [&](T *data) { return cleat_scan(data, data, COUNT, type, CLEAT_SUM, 0); };
    compare("Host, one thread, scan", std::string("inclusive sum, 4M ") + cleat_type_name(type), input, ours,
            "std::inclusive_scan", [](T *data) { std::inclusive_scan(data, data + COUNT, data); });
}

} // namespace

int main(int argc, char **argv) {
    setenv("CLEAT_THREADS", "1", 1);
    if (argc > 1 && !std::strcmp(argv[1], "scan")) {
        scan<uint32_t>(CLEAT_U32);
        scan<uint64_t>(CLEAT_U64);
        scan<float>(CLEAT_F32);
        scan<double>(CLEAT_F64);
        return 0;
    }
    cleat_engine *host;
    require_ok(cleat_engine_open("host", &host));
    sort_segments<uint32_t>(host, CLEAT_U32);
    sort_segments<double>(host, CLEAT_F64);
    cleat_engine_close(host);
}
