/* The host sorts beside vqsort and std::stable_sort, with each vector instruction set that the machine has, and on
 * several threads.
 *
 *   bench_sort_host [uniform] [shapes] [short] [stable] [threads] [TYPE]...      (default: every part and type)
 *
 * CLEAT_ISA caps the instruction sets for Cleat and vqsort. */
#include <cstring>
#include <numeric>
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
    constexpr cleat_type SIGNED[] = {CLEAT_I8, CLEAT_I16, CLEAT_I32, CLEAT_I64};
    constexpr cleat_type UNSIGNED[] = {CLEAT_U8, CLEAT_U16, CLEAT_U32, CLEAT_U64};
    return (std::is_signed<Key>::value ? SIGNED : UNSIGNED)[__builtin_ctz(sizeof(Key))];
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
    for (size_t length : {50, 100, 200, 1000, 30000}) {
        Race times = race(Host(1), Vqsort(), input, length, 5);
        bench::report("Host, short arrays, " + isa, "1M " + name_of<Key>() + " in arrays of " + std::to_string(length),
                      times.cleat, PEER, times.peer, 0);
    }
}

using Order = std::vector<uint32_t>;

template <class Key> double time_argsort(const Host &host, const std::vector<Key> &keys, Order &order) {
    return bench::milliseconds([&] {
        bench::require_ok(
            cleat_argsort(host.engine, keys.data(), order.data(), keys.size(), type_of<Key>(), CLEAT_U32, 0));
    });
}

template <class Key> double time_stable_sort(const std::vector<Key> &keys, Order &order) {
    return bench::milliseconds([&] {
        std::iota(order.begin(), order.end(), 0);
        std::stable_sort(order.begin(), order.end(),
                         [key = keys.data()](uint32_t a, uint32_t b) { return key[a] < key[b]; });
    });
}

template <class Key> void measure_argsort(const std::string &isa, Shape shape) {
    constexpr int RUNS = 3;
    Host host(1);
    std::vector<Key> keys = make_keys<Key>(shape, KEYS);
    Order ours(KEYS);
    Order theirs(KEYS);
    Race times;
    for (int run = 0; run < RUNS; run++) {
        std::fill(ours.begin(), ours.end(), 0);
        times.cleat.push_back(time_argsort(host, keys, ours));
        times.peer.push_back(time_stable_sort(keys, theirs));
        bench::require(ours == theirs, "the stable sorts disagree on " + name_of<Key>() + " keys");
    }
    bench::report("Host argsort, one thread, " + isa, "4M " + name_of<Key>() + ", " + bench::SHAPE_NAMES[int(shape)],
                  times.cleat, "std::stable_sort", times.peer, 4);
}

template <class Key> void measure_threads(const std::string &isa) {
    constexpr int RUNS = 5;
    size_t most = 0;
    bench::require_ok(cleat_engine_get_limit(Host(0).engine, CLEAT_LIMIT_THREADS, &most));
    std::vector<Key> input = make_keys<Key>(Shape::uniform, THREADED_KEYS);
    Order shared(input.size());
    Order alone(input.size());
    for (size_t threads : std::set<size_t>{std::min<size_t>(2, most), most}) {
        if (threads == 1)
            continue;
        std::string work = "16M uniform " + name_of<Key>() + ", " + std::to_string(threads) + " threads";
        Race times = race(Host(threads), Host(1), input, input.size(), RUNS);
        bench::report("Host, threads, " + isa, work, times.cleat, "Cleat, one thread", times.peer,
                      threads == 2 ? 1.6 : 0);
        for (int run = 0; run < RUNS; run++) {
            times.cleat[run] = time_argsort(Host(threads), input, shared);
            times.peer[run] = time_argsort(Host(1), input, alone);
            bench::require(shared == alone, "the order depends on the number of threads");
        }
        bench::report("Host argsort, threads, " + isa, work, times.cleat, "Cleat, one thread", times.peer, 0);
    }
}

using Words = std::set<std::string>;

struct Request {
    Words parts, types;
    std::string isa;
    bool best_isa;

    /* Unless types were asked for, a slow part takes only those that are `typical` for it. */
    template <class Key> bool has(const char *part, bool typical = true) const {
        return (parts.empty() || parts.count(part)) && (types.empty() ? typical : types.count(name_of<Key>()) > 0);
    }
};

template <class Key> void measure(const Request &asked) {
    constexpr cleat_type type = type_of<Key>();
    bool unlike_pair = type == CLEAT_I32 || type == CLEAT_F64;
    if constexpr (sizeof(Key) >= 4) {
        if (asked.has<Key>("uniform"))
            measure_uniform<Key>(asked.isa);
        if (asked.has<Key>("shapes"))
            measure_shapes<Key>(asked.isa);
        if (asked.has<Key>("short", unlike_pair))
            measure_short<Key>(asked.isa);
        if (asked.best_isa && asked.has<Key>("threads", type == CLEAT_I32 || type == CLEAT_I64))
            measure_threads<Key>(asked.isa);
    }
    for (int shape = 0; asked.best_isa && shape < (sizeof(Key) >= 4 ? bench::SHAPES : 1); shape++)
        if (asked.has<Key>("stable", unlike_pair || Shape(shape) == Shape::uniform))
            measure_argsort<Key>(asked.isa, Shape(shape));
}

template <class... Keys> struct Types {
    static Words names() {
        return {name_of<Keys>()...};
    }
    static void measure_each(const Request &asked) {
        (measure<Keys>(asked), ...);
    }
};

using AllTypes = Types<int32_t, uint32_t, float, int64_t, uint64_t, double, int8_t, uint8_t, int16_t, uint16_t>;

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
    const Words parts = {"uniform", "shapes", "short", "stable", "threads"};
    Request asked;
    for (const std::string &word : Words(argv + 1, argv + argc)) {
        bench::require(parts.count(word) || AllTypes::names().count(word),
                       "\"" + word +
                           "\" is none of uniform, shapes, short, stable and threads, nor a type such as i32");
        (parts.count(word) ? asked.parts : asked.types).insert(word);
    }

    /* Cleat reads CLEAT_ISA once, so each instruction set gets a process. */
    std::vector<std::string> sets = instruction_sets();
    for (const std::string &isa : sets) {
        pid_t child = fork();
        if (child == 0) {
            setenv("CLEAT_ISA", isa.c_str(), 1);
            if (isa == "avx2")
                hwy::DisableTargets(HWY_AVX2 - 1); /* better targets have lower bits */
            asked.isa = isa;
            asked.best_isa = isa == sets.front();
            AllTypes::measure_each(asked);
            return 0;
        }
        int status = 0;
        bench::require(child > 0 && waitpid(child, &status, 0) == child && status == 0, "the " + isa + " run failed");
    }
}
