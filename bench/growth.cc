// Time and memory on one host thread at a usual size and at ten times it. Usage: bench_growth [RUNS]
#include <ctime>
#include <fstream>
#include <functional>

#include <malloc.h>

#include "keys.h"
#include "report.h"

namespace {

using bench::require_ok;

cleat_engine *host;

double status_mib(const std::string &field) {
    std::ifstream status("/proc/self/status");
    double kib = 0;
    for (std::string word; status >> word && !(word == field && status >> kib);) {
    }
    return kib / 1024;
}

struct Cost {
    bench::Times ms, mib;

    // The memory is the peak beyond what was held before, which includes the input and the output.
    void add(const std::function<void()> &work) {
        malloc_trim(0);
        std::ofstream("/proc/self/clear_refs") << "5";
        double before = status_mib("VmRSS:");
        std::clock_t start = std::clock();
        work();
        ms.push_back(1e3 * double(std::clock() - start) / CLOCKS_PER_SEC);
        mib.push_back(std::max(status_mib("VmHWM:") - before, 0.1));
    }
};

std::string word_at(uint64_t index) {
    std::string word;
    for (uint64_t random = bench::mix(index), length = 5 + random % 6; length--;)
        word += char('a' + (random /= 26) % 26);
    return word;
}

std::string words(size_t count) {
    std::string list;
    for (size_t i = 0; i < count; i++)
        list += word_at(i) + '\n';
    return list;
}

// Of 100,000 words, with Zipf's frequencies.
std::string prose(size_t bytes) {
    static std::string text;
    for (; text.size() < bytes;)
        text += word_at(uint64_t(std::pow(1e5, bench::fraction(bench::mix(text.size()))))) + ' ';
    return text.substr(0, bytes);
}

cleat_matcher *compile(const std::string &list) {
    cleat_string_table *table;
    cleat_matcher *matcher;
    require_ok(cleat_string_table_split_lines(list.data(), list.size(), &table));
    require_ok(cleat_matcher_compile(table, 0, &matcher));
    cleat_string_table_close(table);
    return matcher;
}

void sort(size_t count, Cost &cost) {
    std::vector<int32_t> keys(count);
    for (size_t i = 0; i < count; i++)
        keys[i] = int32_t(bench::mix(i));
    cost.add([&] { require_ok(cleat_sort(host, keys.data(), count, CLEAT_I32, 0)); });
    bench::require(std::is_sorted(keys.begin(), keys.end()), "the keys are not sorted");
}

void compile_words(size_t count, Cost &cost) {
    std::string list = words(count);
    cost.add([&] { cleat_matcher_close(compile(list)); });
}

void match(size_t bytes, Cost &cost) {
    std::string text = prose(bytes);
    cleat_matcher *matcher = compile(words(10000));
    uint64_t total = 0;
    cost.add(
        [&] { require_ok(cleat_match_count(host, matcher, text.data(), bytes, CLEAT_MATCH_ALL, 0, &total, nullptr)); });
    bench::require(total > bytes / 20, "matches are missing");
    cleat_matcher_close(matcher);
}

void pack(size_t bytes, Cost &cost) {
    std::string text = prose(bytes), packed(cleat_pack_bound(nullptr, 0, bytes), 0), back(bytes, 0);
    size_t size = 0;
    cost.add(
        [&] { require_ok(cleat_pack(host, nullptr, 0, text.data(), bytes, packed.data(), packed.size(), &size)); });
    require_ok(cleat_unpack(host, nullptr, packed.data(), size, back.data(), bytes, &size));
    bench::require(back == text, "the text did not come back");
}

} // namespace

int main(int count, char **arguments) {
    int runs = count > 1 ? std::max(std::atoi(arguments[1]), 1) : 3;
    require_ok(cleat_engine_open("host", &host));
    require_ok(cleat_engine_set_limit(host, CLEAT_LIMIT_THREADS, 1));
    const struct {
        const char *work;
        void (*run)(size_t, Cost &);
        size_t usual;
    } jobs[] = {{"sort 40M i32", sort, 4000000},
                {"compile 1M words", compile_words, 100000},
                {"match in 100 MB", match, 10000000},
                {"pack 100 MB", pack, 10000000}};
    for (const auto &job : jobs) {
        Cost usual, tenfold;
        for (int run = 0; run < runs; run++) {
            job.run(job.usual, usual);
            job.run(10 * job.usual, tenfold);
        }
        const char *group = "Growth: CPU time and peak memory, on one host thread";
        bench::report(group, job.work, tenfold.ms, "a tenth of it", usual.ms, 0);
        bench::report(group, job.work, tenfold.mib, "a tenth of it", usual.mib, 0, "MiB");
    }
    cleat_engine_close(host);
}
