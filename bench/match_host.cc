/* Matching on the host beside Hyperscan and the aho-corasick crate.
 *
 *   bench_match_host INPUTS [english] [dna] [logs] [TEXT-COUNT] [threads] [compile]      (default: all but TEXT-COUNT)
 *
 * INPUTS is the folder that scripts/match_inputs.py wrote. Hyperscan's databases are kept there between runs. */
#include <fstream>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <sstream>

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <hs/hs.h>

#include "texts.h"

/* Every contender folds each match's end and word into one of these, and all must agree. */
struct Digest {
    uint64_t count, sum;

    void add(uint64_t end, uint64_t word) {
        count++;
        sum += end ^ word;
    }
    bool operator==(const Digest &other) const {
        return count == other.count && sum == other.sum;
    }
};

extern "C" {
struct Searcher;
Searcher *peer_compile(const char *const *words, const size_t *lengths, size_t count, unsigned kind);
Digest peer_find_all(const Searcher *searcher, const char *text, size_t bytes);
void peer_free(Searcher *searcher);
}

namespace {

using bench::require;
using bench::require_ok;
using bench::Times;

const std::map<std::string, uint64_t> KNOWN_COUNTS = {
    {"english-10", 167}, {"english-1000", 67162}, {"english-100000", 2269547}, {"english-all", 39293074}};
const std::map<std::string, double> TARGETS = {{"english-10", 1.0}, {"english-1000", 1.2}, {"english-100000", 2.0}};

std::string inputs;

std::string read_file(const std::string &name) {
    return bench::read_file(inputs + "/" + name);
}

/* The distinct words of a list, since the peers would report every repeat. */
struct Words {
    std::string name;
    std::set<std::string> seen;
    std::vector<const char *> starts;
    std::vector<size_t> lengths;
    cleat_string_table *table = nullptr;

    explicit Words(const std::string &list) : name(list) {
        std::istringstream lines(read_file(name + ".words"));
        for (std::string line; std::getline(lines, line);) {
            if (auto [word, is_new] = seen.insert(line); is_new) {
                starts.push_back(word->data());
                lengths.push_back(word->size());
            }
        }
        require(!starts.empty(), "no words in " + name);
        require_ok(cleat_string_table_create(starts.data(), lengths.data(), starts.size(), &table));
    }
    Words(const Words &) = delete;
    ~Words() {
        cleat_string_table_close(table);
    }
};

struct Contender {
    std::string name;
    std::function<Digest(const std::string &)> find_all;
};

std::shared_ptr<cleat_matcher> compile_cleat(const cleat_string_table *words) {
    cleat_matcher *matcher;
    require_ok(cleat_matcher_compile(words, 0, &matcher));
    return {matcher, cleat_matcher_close};
}

Contender cleat_on(size_t threads, const Words &words) {
    cleat_engine *host;
    require_ok(cleat_engine_open("host", &host));
    require_ok(cleat_engine_set_limit(host, CLEAT_LIMIT_THREADS, threads));
    auto take = [](void *context, const cleat_match *matches, size_t count) {
        Digest digest = *static_cast<Digest *>(context);
        for (size_t i = 0; i < count; i++)
            digest.add(matches[i].end, matches[i].word);
        *static_cast<Digest *>(context) = digest;
        return 0;
    };
    std::shared_ptr<cleat_engine> engine(host, cleat_engine_close);
    return {"Cleat on one thread", [=, matcher = compile_cleat(words.table)](const std::string &text) {
                Digest digest{};
                require_ok(cleat_match_find(engine.get(), matcher.get(), text.data(), text.size(), CLEAT_MATCH_ALL, 0,
                                            take, &digest));
                return digest;
            }};
}

std::string hyperscan_name() {
    std::string version = hs_version();
    return "Hyperscan " + version.substr(0, version.find(' '));
}

hs_database_t *compile_hyperscan(const Words &words) {
    std::vector<unsigned> flags(words.starts.size()), ids;
    while (ids.size() < flags.size())
        ids.push_back(ids.size());
    hs_database_t *database;
    hs_compile_error_t *error;
    if (hs_compile_lit_multi(words.starts.data(), flags.data(), ids.data(), words.lengths.data(), ids.size(),
                             HS_MODE_BLOCK, nullptr, &database, &error) != HS_SUCCESS)
        require(false, error->message);
    return database;
}

hs_database_t *cached_hyperscan(const Words &words) {
    std::string saved = read_file(words.name + ".hyperscan");
    hs_database_t *database;
    if (hs_deserialize_database(saved.data(), saved.size(), &database) == HS_SUCCESS)
        return database;
    database = compile_hyperscan(words);
    char *bytes;
    size_t size;
    require(hs_serialize_database(database, &bytes, &size) == HS_SUCCESS, "Hyperscan cannot save its database");
    std::ofstream(inputs + "/" + words.name + ".hyperscan", std::ios::binary).write(bytes, size);
    std::free(bytes);
    return database;
}

Contender hyperscan(const Words &words) {
    std::shared_ptr<hs_database_t> database(cached_hyperscan(words), hs_free_database);
    hs_scratch_t *allocated = nullptr;
    require(hs_alloc_scratch(database.get(), &allocated) == HS_SUCCESS, "Hyperscan has no scratch space");
    std::shared_ptr<hs_scratch_t> scratch(allocated, hs_free_scratch);
    auto take = [](unsigned word, unsigned long long, unsigned long long end, unsigned, void *digest) {
        static_cast<Digest *>(digest)->add(end, word);
        return 0;
    };
    return {hyperscan_name(), [=](const std::string &text) {
                Digest digest{};
                hs_scan(database.get(), text.data(), text.size(), 0, scratch.get(), take, &digest);
                return digest;
            }};
}

std::vector<Contender> peers(const Words &words) {
    const char *const KINDS[] = {"DFA", "contiguous NFA", "packed"};
    std::vector<Contender> all = {hyperscan(words)};
    for (unsigned kind = 0; kind < std::size(KINDS); kind++)
        if (Searcher *made = peer_compile(words.starts.data(), words.lengths.data(), words.starts.size(), kind))
            all.push_back({std::string("aho-corasick 1.1.5, ") + KINDS[kind],
                           [searcher = std::shared_ptr<Searcher>(made, peer_free)](const std::string &text) {
                               return peer_find_all(searcher.get(), text.data(), text.size());
                           }});
    return all;
}

/* All take turns, and are reported by their medians. A peer that is far behind another drops out. */
void race(const std::string &group, const std::string &work, const std::string &text, const Contender &cleat,
          const std::vector<Contender> &rivals, double target) {
    Digest expected = cleat.find_all(text);
    require(!KNOWN_COUNTS.count(work) || KNOWN_COUNTS.at(work) == expected.count, work + ": Cleat's count is wrong");
    auto time = [&](const Contender &contender) {
        return bench::milliseconds(
            [&] { require(contender.find_all(text) == expected, work + ": " + contender.name + " disagrees"); });
    };
    Times ours;
    std::vector<Times> theirs(rivals.size());
    auto median = [&](size_t rival) { return theirs[rival][theirs[rival].size() / 2]; };
    size_t best = 0;
    while (ours.size() < 3 || (ours.size() < 21 && ours.size() * median(best) < 1500)) {
        ours.push_back(time(cleat));
        for (size_t i = 0; i < rivals.size(); i++) {
            if (theirs[i].empty() || theirs[i].front() < 1.5 * median(best))
                theirs[i].push_back(time(rivals[i]));
            std::sort(theirs[i].begin(), theirs[i].end());
            best = median(i) < median(best) ? i : best;
        }
    }
    bench::report(group, work + ", " + std::to_string(expected.count) + " matches", ours, rivals[best].name,
                  theirs[best], target);
}

std::string text_for(const std::string &work) {
    return read_file(work.substr(0, work.find('-')) + ".txt");
}

void bench_one_thread(const std::string &work) {
    Words words(work);
    race(std::string("Matching 40 MB on the host, one thread, ") + cleat_device_at(0)->version, work, text_for(work),
         cleat_on(1, words), peers(words), TARGETS.count(work) ? TARGETS.at(work) : 0);
}

void bench_threads() {
    for (const auto &[work, unused] : TARGETS) {
        Words words(work);
        race("Matching 40 MB on the host, two threads", work, text_for(work), cleat_on(2, words), {cleat_on(1, words)},
             1.6);
    }
}

Times compile_times(const cleat_string_table *words, size_t runs) {
    Times times;
    while (times.size() < runs)
        times.push_back(bench::milliseconds([&] { compile_cleat(words); }));
    return times;
}

/* The peak of a process that does nothing else. */
double compile_mebibytes(const cleat_string_table *words) {
    if (fork() == 0) {
        compile_cleat(words);
        _exit(0);
    }
    int status;
    rusage usage;
    require(wait3(&status, 0, &usage) > 0 && status == 0, "the compiling process failed");
    return usage.ru_maxrss / 1024.0;
}

void bench_compile() {
    const std::string group = "Compiling a matcher";
    cleat_string_table *million;
    require_ok(cleat_string_table_read_lines((inputs + "/dna-1000000.words").c_str(), &million));
    bench::report(group, "dna-1000000, peak memory", {compile_mebibytes(million)}, "the budget", {1024}, 1, "MiB");
    bench::report(group, "dna-1000000", compile_times(million, 3), "the budget", {5000}, 1);
    cleat_string_table_close(million);

    Words words("english-100000");
    Times peer = {bench::milliseconds([&] { hs_free_database(compile_hyperscan(words)); })};
    bench::report(group, words.name, compile_times(words.table, 9), hyperscan_name(), peer, 10);
}

} // namespace

int main(int count, char **arguments) {
    require(count > 1, "name the folder of inputs");
    inputs = arguments[1];
    std::vector<std::string> parts(arguments + 2, arguments + count);
    if (parts.empty())
        parts = {"compile", "english", "english-all", "dna", "logs", "threads"};
    for (const std::string &part : parts) {
        if (part == "compile")
            bench_compile();
        else if (part == "threads")
            bench_threads();
        else if (part.find('-') != std::string::npos)
            bench_one_thread(part);
        else
            for (const char *size : {"-10", "-1000", "-100000"})
                bench_one_thread(part + size);
    }
}
