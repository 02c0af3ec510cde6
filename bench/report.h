/* How every benchmark reports: one JSON object a line on standard output, which scripts/bench_report.py turns into
 * a table. Benchmarks in other languages print the same fields.
 *
 *   {"group": "Host, one thread, avx2", "work": "4M uniform i32", "unit": "ms",
 *    "cleat": {"median": 11.2, "min": 11.0, "max": 11.9},
 *    "peer_name": "vqsort 1.4.0", "peer": {"median": 12.3, "min": 12.1, "max": 12.8}, "target": 0.8}
 *
 * Figures are times. `target` is the least peer / cleat that the project aims for, or 0 for none.
 * A benchmark whose output is wrong exits with 1. */
#ifndef CLEAT_BENCH_REPORT_H
#define CLEAT_BENCH_REPORT_H

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include <cleat/cleat.h>

namespace bench {

using Times = std::vector<double>;

template <class Work> double milliseconds(Work &&work) {
    auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

inline void require(bool holds, const std::string &otherwise) {
    if (!holds) {
        std::fprintf(stderr, "benchmark failed: %s\n", otherwise.c_str());
        std::exit(1);
    }
}

inline void require_ok(cleat_status status) {
    if (status != CLEAT_OK)
        require(false, cleat_last_error());
}

inline void print_times(const char *field, Times times) {
    std::sort(times.begin(), times.end());
    std::printf(R"("%s": {"median": %.5g, "min": %.5g, "max": %.5g}, )", field, times[times.size() / 2], times.front(),
                times.back());
}

inline void report(const std::string &group, const std::string &work, const Times &cleat, const std::string &peer_name,
                   const Times &peer, double target, const char *unit = "ms") {
    std::printf(R"({"group": "%s", "work": "%s", "unit": "%s", )", group.c_str(), work.c_str(), unit);
    print_times("cleat", cleat);
    std::printf(R"("peer_name": "%s", )", peer_name.c_str());
    print_times("peer", peer);
    std::printf("\"target\": %g}\n", target);
    std::fflush(stdout);
}

} // namespace bench

#endif
