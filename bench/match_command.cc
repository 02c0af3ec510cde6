/* `cleat match -c` beside ripgrep and GNU grep: the whole process, compiling included, with the text in the page
 * cache. Output goes into a pipe, since grep stops at the first match if it is /dev/null. Counts must be the same. */
#include <filesystem>

#include "texts.h"

namespace {

namespace fs = std::filesystem;

/* A program runs at most MAX_RUNS times, and no more once it has taken this long. */
constexpr double PATIENCE_MILLISECONDS = 1500;
constexpr size_t MAX_RUNS = 21;

struct Size {
    const char *words;
    double target;
};

constexpr Size SIZES[] = {{"10", 1}, {"1000", 2}, {"100000", 4}};

struct Program {
    std::string name, command;
    bench::Times times = {};
    double spent = 0;
    long count = 0;

    /* ripgrep prints nothing for a count of 0. */
    void run(const std::string &arguments) {
        times.push_back(bench::milliseconds([&] {
            FILE *output = popen(("exec " + command + arguments).c_str(), "r");
            bench::require(output, "cannot run " + command);
            char digits[32] = "";
            count = std::fread(digits, 1, sizeof digits - 1, output) ? std::strtol(digits, nullptr, 10) : 0;
            bench::require((pclose(output) == 0) == (count > 0), command + arguments);
        }));
        spent += times.back();
    }
};

void measure(const std::string &text, const Size &size) {
    std::string arguments = " -c -f " + text + "-" + size.words + ".words " + text + ".txt";
    Program programs[] = {{"every thread", "\"$CLEAT_COMMAND\" match"},
                          {"one thread", "\"$CLEAT_COMMAND\" match --threads 1"},
                          {"ripgrep", "rg --no-config -F -a"},
                          {"GNU grep", "grep -F -a"}};
    auto &[threaded, single, ripgrep, grep] = programs;
    for (size_t round = 0; round < MAX_RUNS; round++)
        for (Program &program : programs)
            if (program.spent < PATIENCE_MILLISECONDS)
                program.run(arguments);
    for (const Program &program : programs)
        bench::require(program.count == grep.count, program.command + arguments + " differs from grep");

    const Program &peer = bench::median(ripgrep.times) < bench::median(grep.times) ? ripgrep : grep;
    std::string work = text + ", " + size.words + " words";
    bench::report("cleat match -c", work, threaded.times, peer.name, peer.times, text == "english" ? size.target : 0);
    bench::report("cleat match -c", work + ", one thread", single.times, peer.name, peer.times, 0);
}

} // namespace

/* Takes the folder that scripts/match_inputs.py wrote. A second argument keeps only the cases whose list's name, such
 * as english-1000.words, holds it. */
int main(int argc, char **argv) {
    bench::require(argc > 1, "name the folder of the inputs");
    setenv("CLEAT_COMMAND", (fs::read_symlink("/proc/self/exe").parent_path() / "cleat").c_str(), 1);
    setenv("LC_ALL", "C", 1);
    fs::current_path(argv[1]);
    for (std::string text : {"english", "dna", "logs"})
        for (const Size &size : SIZES)
            if (argc < 3 || (text + "-" + size.words + ".words").find(argv[2]) != std::string::npos)
                measure(text, size);
}
