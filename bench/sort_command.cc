/* The command beside `LC_ALL=C sort -n`, from file to file, each with every thread. Outputs must be the same. */
#include <unistd.h>

#include <charconv>
#include <filesystem>
#include <fstream>

#include "keys.h"
#include "report.h"

namespace {

namespace fs = std::filesystem;

constexpr int CLEAT_RUNS = 7, PEER_RUNS = 3;

struct Case {
    const char *work;
    size_t lines;
    double target;
    std::string (*line)(uint64_t random);
};

/* In the form that both programs print, and without the exponent that `sort -n` cannot read. */
std::string float_line(uint64_t random) {
    char text[32];
    double value = 0.001 + static_cast<double>(random >> 11) * 0x1p-53 * 1000;
    return {text, std::to_chars(text, text + sizeof text, value, std::chars_format::fixed).ptr};
}

constexpr Case CASES[] = {
    {"10M lines of i32", 10'000'000, 10, [](uint64_t random) { return std::to_string(static_cast<int32_t>(random)); }},
    {"10M lines of i64", 10'000'000, 10, [](uint64_t random) { return std::to_string(static_cast<int64_t>(random)); }},
    {"10M lines of f64", 10'000'000, 0, float_line},
};

fs::path folder() {
    return fs::temp_directory_path() / ("cleat-bench-" + std::to_string(getpid()));
}

void run(const std::string &command) {
    bench::require(std::system(command.c_str()) == 0, command);
}

bench::Times time_runs(const std::string &command, const std::string &output, int runs) {
    bench::Times times;
    std::string redirected = command + " input.txt > " + output;
    for (int i = 0; i < runs; i++) {
        fs::remove(output);
        times.push_back(bench::milliseconds([&] { run(redirected); }));
    }
    return times;
}

void measure(const Case &one) {
    std::ofstream input("input.txt");
    for (size_t i = 0; i < one.lines; i++)
        input << one.line(bench::mix(i)) << '\n';
    input.close();
    bench::require(input.good(), "cannot write the input in " + folder().string());

    bench::Times cleat = time_runs("\"$CLEAT_COMMAND\" sort", "cleat.txt", CLEAT_RUNS);
    bench::Times peer = time_runs("LC_ALL=C sort -n", "peer.txt", PEER_RUNS);
    run("cmp cleat.txt peer.txt");
    bench::report("The command", one.work, cleat, "LC_ALL=C sort -n", peer, one.target);
}

} // namespace

/* An argument keeps only the cases whose name holds it. */
int main(int argc, char **argv) {
    setenv("CLEAT_COMMAND", (fs::read_symlink("/proc/self/exe").parent_path() / "cleat").c_str(), 1);
    fs::create_directory(folder());
    fs::current_path(folder());
    std::atexit([] { fs::remove_all(folder()); });
    for (const Case &one : CASES)
        if (argc < 2 || std::string(one.work).find(argv[1]) != std::string::npos)
            measure(one);
}
