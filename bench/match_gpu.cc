/* All matches of a text of over 1 GiB on a GPU, beside the rates that the project aims for.
 *
 * The text is an input repeated. Resident, the matches are left in a buffer, and the last run's are read back and
 * compared with the host's by a hash; every run's total is checked. From host memory they go to a callback.
 * Usage: bench_match_gpu INPUTS [TEXT]... */
#include "texts.h"

using namespace bench;

namespace {

constexpr size_t LEAST_TEXT_BYTES = size_t(1) << 30;
constexpr int RUNS = 9;

struct Digest {
    uint64_t total = 0, hash = 0;

    static int take(void *digest, const cleat_match *matches, size_t count) {
        Digest sum = *static_cast<Digest *>(digest);
        for (size_t i = 0; i < count; i++)
            sum.hash += ++sum.total * (matches[i].start + (matches[i].end << 20) + (matches[i].word << 40));
        *static_cast<Digest *>(digest) = sum;
        return 0;
    }

    bool operator==(const Digest &other) const {
        return total == other.total && hash == other.hash;
    }
};

struct Bench {
    cleat_engine *gpu, *host;
    std::string text;
    cl_mem resident;
};

std::string repeated(const std::string &path) {
    std::string once = read_text(path), text;
    text.reserve(LEAST_TEXT_BYTES + once.size());
    while (text.size() < LEAST_TEXT_BYTES)
        text += once;
    return text;
}

Digest find(const Bench &on, cleat_engine *engine, const cleat_matcher *matcher, cleat_match_mode mode) {
    Digest digest;
    require_ok(cleat_match_find(engine, matcher, on.text.data(), on.text.size(), mode, 0, Digest::take, &digest));
    return digest;
}

Times time_resident(const Bench &on, const cleat_matcher *matcher, cleat_match_mode mode, const Digest &expected) {
    cl_mem matches;
    require_ok(cleat_buffer_create(on.gpu, nullptr, (expected.total + 1) * sizeof(cleat_match), &matches));
    Times times = repeat(RUNS, [&] {
        uint64_t total;
        require_ok(cleat_match_find_to_buffer(on.gpu, matcher, on.resident, 0, on.text.size(), mode, 0, matches,
                                              expected.total, &total));
        require(total == expected.total, "the GPU's total differs from the host's");
    });
    Digest digest;
    std::vector<cleat_match> part(1 << 20);
    while (digest.total < expected.total) {
        size_t count = std::min<size_t>(part.size(), expected.total - digest.total);
        require_ok(cleat_buffer_read(on.gpu, matches, digest.total * sizeof(cleat_match), part.data(),
                                     count * sizeof(cleat_match)));
        Digest::take(&digest, part.data(), count);
    }
    require(digest == expected, "the GPU's matches differ from the host's");
    cleat_buffer_release(matches);
    return times;
}

void report_rate(const Bench &on, const char *group, std::string work, const Times &times, int gb_per_s,
                 bool is_target) {
    double mb = double(on.text.size()) / 1e6;
    work += ": " + std::to_string(int(mb / median(times))) + " GB/s";
    report(std::string(group) + ", " + cleat_engine_name(on.gpu), work, times, std::to_string(gb_per_s) + " GB/s",
           {mb / gb_per_s}, is_target);
}

void measure(const Bench &on, const std::string &stem, const std::string &name, int words, int gb_per_s) {
    cleat_string_table *list;
    cleat_matcher *matcher;
    require_ok(cleat_string_table_read_lines((stem + "-" + std::to_string(words) + ".words").c_str(), &list));
    require_ok(cleat_matcher_compile(list, 0, &matcher));
    std::string work = name + ", " + std::to_string(words) + " words";
    bool is_english = name == "english";

    Digest expected = find(on, on.host, matcher, CLEAT_MATCH_ALL);
    report_rate(on, "Matching on a GPU", work, time_resident(on, matcher, CLEAT_MATCH_ALL, expected), gb_per_s,
                is_english);
    if (is_english) {
        cleat_match_mode mode = CLEAT_MATCH_LEFTMOST_LONGEST;
        report_rate(on, "Matching on a GPU", work + ", leftmost-longest",
                    time_resident(on, matcher, mode, find(on, on.host, matcher, mode)), gb_per_s, false);
    }
    if (is_english && words == 1000) {
        Times times = repeat(RUNS, [&] {
            require(find(on, on.gpu, matcher, CLEAT_MATCH_ALL) == expected, "the GPU's matches differ from the host's");
        });
        report_rate(on, "Matching on a GPU", work + ", from host memory", times, 25, true);
    }
    cleat_matcher_close(matcher);
    cleat_string_table_close(list);
}

} // namespace

int main(int argc, char **argv) {
    require(argc > 1, "usage: bench_match_gpu INPUTS [TEXT]...");
    std::vector<std::string> names(argv + 2, argv + argc);
    if (names.empty())
        names = {"english", "dna", "logs"};
    Bench on;
    require_ok(cleat_engine_open("gpu", &on.gpu));
    require_ok(cleat_engine_open("host", &on.host));
    for (const std::string &name : names) {
        std::string stem = std::string(argv[1]) + "/" + name;
        on.text = repeated(stem + ".txt");
        require_ok(cleat_buffer_create(on.gpu, on.text.data(), on.text.size(), &on.resident));
        for (auto [words, gb_per_s] : {std::pair{10, 500}, {1000, 150}, {100000, 30}})
            measure(on, stem, name, words, gb_per_s);
        cleat_buffer_release(on.resident);
    }
    cleat_engine_close(on.gpu);
    cleat_engine_close(on.host);
}
