/* The distributions that sorts are measured on. A key is a function of its index, so a GPU can make them too. */
#ifndef CLEAT_BENCH_KEYS_H
#define CLEAT_BENCH_KEYS_H

#include <cmath>
#include <cstdint>
#include <type_traits>

#ifdef __CUDACC__
#define ANYWHERE __host__ __device__
#else
#define ANYWHERE
#endif

namespace bench {

enum class Shape {
    uniform,
    normal,
    zipf,
    sixteen_values,
    equal,
    sorted,
    reversed,
    nearly_sorted,
    timestamps,
    low_bits,
    high_bits,
    clusters,
    strays,
    spikes,
    islands
};

constexpr const char *SHAPE_NAMES[] = {"uniform",   "normal",   "Zipf",          "16 values",  "all equal",
                                       "sorted",    "reversed", "nearly sorted", "timestamps", "low bits",
                                       "high bits", "clusters", "strays",        "spikes",     "islands"};
constexpr int SHAPES = sizeof SHAPE_NAMES / sizeof *SHAPE_NAMES;

ANYWHERE inline uint64_t mix(uint64_t x) {
    x = (x + 1) * 0x9e3779b97f4a7c15u;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9u;
    x = (x ^ x >> 27) * 0x94d049bb133111ebu;
    return x ^ x >> 31;
}

/* In (0, 1). */
ANYWHERE inline double fraction(uint64_t random) {
    return (double(random >> 12) + 0.5) / double(uint64_t(1) << 52);
}

template <class Key> ANYWHERE Key key_at(Shape shape, uint64_t index, uint64_t count, uint64_t seed) {
    constexpr bool real = std::is_floating_point<Key>::value;
    uint64_t random = mix(index + (seed << 40));
    switch (shape) {
    case Shape::normal: {
        double z = sqrt(-2 * log(fraction(random))) * cos(6.283185307179586 * fraction(mix(random)));
        return real ? Key(z) : Key(int64_t(z * 1e8 + 1e9));
    }
    case Shape::zipf: /* exponent 1, over `count` ranks */
        return Key(uint64_t(exp(fraction(random) * log(double(count)))));
    case Shape::sixteen_values:
        return Key(mix(random % 16));
    case Shape::equal:
        return Key(42);
    case Shape::sorted:
        return Key(index);
    case Shape::reversed:
        return Key(count - index);
    case Shape::nearly_sorted:
        return Key(random % 100 ? index : mix(random) % count);
    case Shape::timestamps: /* one year, in seconds or in microseconds */
        return Key(sizeof(Key) == 4 ? 1700000000 + random % 31536000 : 1700000000000000 + random % 31536000000000);
    case Shape::low_bits:
        return Key(0x5a5000 + random % 4096);
    case Shape::high_bits:
        return Key(random << (sizeof(Key) > 1 ? 8 * sizeof(Key) - 12 : 0));
    /* The last four are built to defeat sampling. */
    case Shape::clusters: /* within clusters, at every scale, so that no sample predicts the next level */
        return Key(random & mix(random) & 0x8787878787878787u);
    case Shape::strays: /* a sample shows seven values, and only the last few keys of a count show that it lied */
        return Key(mix(count - index <= 64 ? random : random % 7));
    case Shape::spikes: /* a sample shows evenly spread keys, but they crowd at 256 points, among a few of any value */
        return Key(mix(random) % 4096 ? (random >> 56 << (8 * sizeof(Key) - 8)) + random % 65536 : random);
    case Shape::islands: /* 8,000 narrow clusters, more than a sample or a work list can tell apart */
        return Key((mix(random % 8000) & ~uint64_t(0xfff)) + mix(random) % 4096);
    default:
        return real ? Key(2e6 * fraction(random) - 1e6) : Key(random);
    }
}

} // namespace bench

#endif
