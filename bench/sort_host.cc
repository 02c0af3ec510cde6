/* The host sort beside vqsort, with each vector instruction set that the machine has, and on several threads.
 *
 *   bench_sort_host [uniform] [shapes] [short] [threads]      (default: all four)
 *
 * CLEAT_ISA caps the instruction sets for both sorts. */
#include <cstring>
#include <set>

#include <sys/wait.h>
#include <unistd.h>

#include <hwy/contrib/sort/vqsort.h>
#include <hwy/targets.h>

#include "keys.h"
#include "report.h"

namespace {

using bench::Shape;
using bench::Times;

constexpr size_t KEYS = size_t(4) << 20;
constexpr size_t THREADED_KEYS = size_t(16) << 20;
constexpr size_t SHORT_TOTAL_KEYS = size_t(1) << 20;

const std::string PEER =
    "vqsort " + std::to_string(HWY_MAJOR) + "." + std::to_string(HWY_MINOR) + "." + std::to_string(HWY_PATCH);

template <class Key> constexpr cleat_type type_of() {
    if (std::is_floating_point<Key>::value)
        return sizeof(Key) == 4 ? CLEAT_F32 : CLEAT_F64;
    if (std::is_signed<Key>::value)
        return sizeof(Key) == 4 ? CLEAT_I32 : CLEAT_I64;
    return sizeof(Key) == 4 ? CLEAT_U32 : CLEAT_U64;
}

template <class Key> std::string name_of() {
    return cleat_type_name(type_of<Key>());
}

template <class Key> std::vector<Key> make_keys(Shape shape, size_t count) {
    std::vector<Key> keys(count);
    for (size_t i = 0; i < count; i++)
        keys[i] = bench::key_at<Key>(shape, i, count, 1);
    return keys;
}

struct Host {
    cleat_engine *engine = nullptr;

    explicit Host(size_t threads) {
        bench::require_ok(cleat_engine_open("host", &engine));
        bench::require_ok(cleat_engine_set_limit(engine, CLEAT_LIMIT_THREADS, threads));
    }
    Host(const Host &) = delete;
    ~Host() {
        cleat_engine_close(engine);
    }
    template <class Key> void operator()(Key *keys, size_t count) const {
        bench::require_ok(cleat_sort(engine, keys, count, type_of<Key>(), 0));
    }
};

struct Vqsort {
    template <class Key> void operator()(Key *keys, size_t count) const {
        hwy::VQSort(keys, count, hwy::SortAscending());
    }
};

/* Sorts each `length` keys of a fresh copy of the input. */
template <class Key, class Sort>
double time_sort(const Sort &sort, const std::vector<Key> &input, size_t length, std::vector<Key> &output) {
    output = input;
    return bench::milliseconds([&] {
        for (size_t first = 0; first + length <= output.size(); first += length)
            sort(output.data() + first, length);
    });
}

struct Race {
    Times cleat, peer;
};

/* The two take turns, so that a change in the machine's speed meets both. The first run warms up. */
template <class Key, class Peer>
Race race(const Host &host, const Peer &peer, const std::vector<Key> &input, size_t length, int runs) {
    Race times;
    std::vector<Key> ours;
    std::vector<Key> theirs;
    for (int run = 0; run <= runs; run++) {
        double our_time = time_sort(host, input, length, ours);
        double their_time = time_sort(peer, input, length, theirs);
        bench::require(std::memcmp(ours.data(), theirs.data(), input.size() * sizeof(Key)) == 0 &&
                           std::is_sorted(ours.begin(), ours.begin() + length),
                       "the sorts disagree on " + name_of<Key>() + " keys");
        if (run > 0) {
            times.cleat.push_back(our_time);
            times.peer.push_back(their_time);
        }
    }
    return times;
}

template <class Key> void measure_uniform(const std::string &isa) {
    Race times = race(Host(1), Vqsort(), make_keys<Key>(Shape::uniform, KEYS), KEYS, 9);
    bench::report("Host, one thread, " + isa, "4M uniform " + name_of<Key>(), times.cleat, PEER, times.peer, 0.8);
}

template <class Key> void measure_shapes(const std::string &isa) {
    constexpr int RUNS = 3;
    std::string group = "Host distributions, one thread, " + isa;
    Race means = {Times(RUNS, 1), Times(RUNS, 1)};
    for (int shape = 0; shape < bench::SHAPES; shape++) {
        Race times = race(Host(1), Vqsort(), make_keys<Key>(Shape(shape), KEYS), KEYS, RUNS);
        bench::report(group, "4M " + name_of<Key>() + ", " + bench::SHAPE_NAMES[shape], times.cleat, PEER, times.peer,
                      0.6);
        for (int run = 0; run < RUNS; run++) {
            means.cleat[run] *= std::pow(times.cleat[run], 1.0 / bench::SHAPES);
            means.peer[run] *= std::pow(times.peer[run], 1.0 / bench::SHAPES);
        }
    }
    bench::report(group, "4M " + name_of<Key>() + ", geometric mean", means.cleat, PEER, means.peer, 1.0);
}

template <class Key> void measure_short(const std::string &isa) {
    std::vector<Key> input = make_keys<Key>(Shape::uniform, SHORT_TOTAL_KEYS);
    for (size_t length : {50, 200, 1000, 30000}) {
        Race times = race(Host(1), Vqsort(), input, length, 5);
        bench::report("Host, short arrays, " + isa, "1M " + name_of<Key>() + " in arrays of " + std::to_string(length),
                      times.cleat, PEER, times.peer, 0);
    }
}

template <class Key> void measure_threads(const std::string &isa) {
    size_t most = 0;
    bench::require_ok(cleat_engine_get_limit(Host(0).engine, CLEAT_LIMIT_THREADS, &most));
    std::vector<Key> input = make_keys<Key>(Shape::uniform, THREADED_KEYS);
    for (size_t threads : std::set<size_t>{std::min<size_t>(2, most), most}) {
        if (threads == 1)
            continue;
        Race times = race(Host(threads), Host(1), input, input.size(), 5);
        bench::report("Host, threads, " + isa,
                      "16M uniform " + name_of<Key>() + ", " + std::to_string(threads) + " threads", times.cleat,
                      "Cleat, one thread", times.peer, threads == 2 ? 1.6 : 0);
    }
}

template <class... Keys> void measure(const std::set<std::string> &parts, const std::string &isa, bool best) {
    if (parts.count("uniform"))
        (measure_uniform<Keys>(isa), ...);
    if (parts.count("shapes"))
        (measure_shapes<Keys>(isa), ...);
    if (parts.count("short")) {
        measure_short<int32_t>(isa);
        measure_short<double>(isa);
    }
    if (parts.count("threads") && best) {
        measure_threads<int32_t>(isa);
        measure_threads<int64_t>(isa);
    }
}

/* The words of CLEAT_ISA, best first. */
std::vector<std::string> instruction_sets() {
    const char *variable = std::getenv("CLEAT_ISA");
    std::string cap = variable ? variable : "";
    bench::require(cap != "portable", "vqsort cannot be held to CLEAT_ISA=portable; use avx2, or unset it");
    std::vector<std::string> sets;
    if (hwy::SupportedTargets() & HWY_AVX3 && cap != "avx2")
        sets.emplace_back("avx512");
    sets.emplace_back(hwy::SupportedTargets() & HWY_AVX2 ? "avx2" : "portable");
    return sets;
}

} // namespace

int main(int argc, char **argv) {
    const std::set<std::string> all = {"uniform", "shapes", "short", "threads"};
    std::set<std::string> parts(argv + 1, argv + argc);
    for (const std::string &part : parts)
        bench::require(all.count(part), "\"" + part + "\" is none of uniform, shapes, short and threads");

    /* Cleat reads CLEAT_ISA once, so each instruction set gets a process. */
    std::vector<std::string> sets = instruction_sets();
    for (const std::string &isa : sets) {
        pid_t child = fork();
        if (child == 0) {
            setenv("CLEAT_ISA", isa.c_str(), 1);
            if (isa == "avx2")
                hwy::DisableTargets(HWY_AVX2 - 1); /* better targets have lower bits */
            measure<int32_t, uint32_t, float, int64_t, uint64_t, double>(parts.empty() ? all : parts, isa,
                                                                         isa == sets.front());
            return 0;
        }
        int status = 0;
        bench::require(child > 0 && waitpid(child, &status, 0) == child && status == 0, "the " + isa + " run failed");
    }
}
