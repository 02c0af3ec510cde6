/* The command beside `LC_ALL=C sort -n`, from file to file, each with every thread. Outputs must be the same. */
#include <sys/resource.h>
#include <sys/wait.h>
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
    const char *memory; /* for --memory and -S; null for as much as they like */
    std::string (*line)(uint64_t random);
};

/* In the form that both programs print, and without the exponent that `sort -n` cannot read. */
std::string float_line(uint64_t random) {
    char text[32];
    double value = 0.001 + static_cast<double>(random >> 11) * 0x1p-53 * 1000;
    return {text, std::to_chars(text, text + sizeof text, value, std::chars_format::fixed).ptr};
}

std::string long_line(uint64_t random) {
    return std::to_string(static_cast<int64_t>(random));
}

constexpr Case CASES[] = {
    {"10M lines of i32", 10'000'000, 10, nullptr,
     [](uint64_t random) { return std::to_string(static_cast<int32_t>(random)); }},
    {"10M lines of i64", 10'000'000, 10, nullptr, long_line},
    {"10M lines of f64", 10'000'000, 0, nullptr, float_line},
    {"10M lines of i64 in 16M", 10'000'000, 0, "16M", long_line},
    {"10M lines of i64 in 64M", 10'000'000, 0, "64M", long_line},
};

fs::path folder() {
    return fs::temp_directory_path() / ("cleat-bench-" + std::to_string(getpid()));
}

/* Returns its peak memory, in MiB. */
double run(const std::string &command) {
    pid_t child = fork();
    if (child == 0)
        _exit(execl("/bin/sh", "sh", "-c", command.c_str(), nullptr));
    int status = -1;
    rusage usage{};
    bench::require(child > 0 && wait4(child, &status, 0, &usage) == child && status == 0, command);
    return static_cast<double>(usage.ru_maxrss) / 1024;
}

struct Figures {
    bench::Times times, peaks;
};

Figures time_runs(const std::string &command, const std::string &output, int runs) {
    Figures figures;
    std::string redirected = command + " input.txt > " + output;
    for (int i = 0; i < runs; i++) {
        fs::remove(output);
        figures.times.push_back(bench::milliseconds([&] { figures.peaks.push_back(run(redirected)); }));
    }
    return figures;
}

void measure(const Case &one) {
    std::ofstream input("input.txt");
    for (size_t i = 0; i < one.lines; i++)
        input << one.line(bench::mix(i)) << '\n';
    input.close();
    bench::require(input.good(), "cannot write the input in " + folder().string());

    std::string ours = "\"$CLEAT_COMMAND\" sort", theirs = "LC_ALL=C sort -n";
    if (one.memory) {
        ours += std::string(" --memory ") + one.memory;
        theirs += std::string(" -S ") + one.memory;
    }
    Figures cleat = time_runs(ours, "cleat.txt", CLEAT_RUNS);
    Figures peer = time_runs(theirs, "peer.txt", PEER_RUNS);
    run("cmp cleat.txt peer.txt");
    bench::report("The command", one.work, cleat.times, theirs, peer.times, one.target);
    if (one.memory)
        bench::report("The command's peak memory", one.work, cleat.peaks, theirs, peer.peaks, 0, "MiB");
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
