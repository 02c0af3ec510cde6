/* `cleat pack`, `cleat unpack` and `cleat match` beside the zstd and lz4 commands: the whole process, training and
 * checksums included, with the files in the page cache.
 *
 *   bench_codec_command INPUTS [english] [logs] [json] [dna] [executable]     (default: english and logs)
 *
 * INPUTS is the folder that scripts/bench/codec.sh filled. */
#include <filesystem>

#include <unistd.h>

#include "report.h"

namespace {

namespace fs = std::filesystem;

constexpr int PACK_RUNS = 3, UNPACK_RUNS = 7;
constexpr int TOOL_COUNT = 3;
const std::string NAMES[TOOL_COUNT] = {"cleat", "zstd -1", "lz4"}, SUFFIXES[TOOL_COUNT] = {"cleat", "zst", "lz4"};

void run(const std::string &command) {
    bench::require(std::system(command.c_str()) == 0, command);
}

struct Race {
    std::string work;
    int runs;
    std::string commands[TOOL_COUNT]; /* each writes the file $OUT */
    std::string check;                /* of $OUT; if there is none, it is kept as the tool's packed file */
};

void measure(const std::string &group, const Race &race) {
    bench::Times times[TOOL_COUNT];
    for (int round = 0; round < race.runs; round++) {
        for (int tool = 0; tool < TOOL_COUNT; tool++) {
            std::string out = race.check.empty() ? "packed." + SUFFIXES[tool] : "out";
            fs::remove(out);
            setenv("OUT", out.c_str(), 1);
            times[tool].push_back(bench::milliseconds([&] { run(race.commands[tool]); }));
            if (round == 0 && !race.check.empty())
                run(race.check);
        }
    }
    for (int peer = 1; peer < TOOL_COUNT; peer++)
        bench::report(group, race.work, times[0], NAMES[peer], times[peer], 0);
}

void compare(const fs::path &text) {
    setenv("TEXT", text.c_str(), 1);
    std::string group = "The command, " + text.stem().string(), same = R"(cmp "$TEXT" $OUT)";
    std::string middle = std::to_string(fs::file_size(text) / 2);
    std::string cut = " | head -c $((" + middle + " + 4096)) | tail -c 4096";
    std::string count = "cleat match -c -e the";
    const Race races[] = {
        {"pack a file, one thread",
         PACK_RUNS,
         {R"(cleat pack --threads 1 "$TEXT" -o $OUT)", R"(zstd -q -1 --single-thread "$TEXT" -o $OUT)",
          R"(LZ4_NBWORKERS=1 lz4 -q "$TEXT" $OUT)"},
         ""},
        {"pack a file, every thread",
         PACK_RUNS,
         {R"(cleat pack "$TEXT" -o $OUT)", R"(zstd -q -1 -T0 "$TEXT" -o $OUT)", R"(lz4 -q "$TEXT" $OUT)"},
         ""},
        {"unpack to a file",
         UNPACK_RUNS,
         {"cleat unpack packed.cleat -o $OUT", "zstd -qd packed.zst -o $OUT", "lz4 -qd packed.lz4 $OUT"},
         same},
        {"test",
         UNPACK_RUNS,
         {"cleat unpack -t packed.cleat >$OUT", "zstd -qt packed.zst >$OUT", "lz4 -qt packed.lz4 >$OUT"},
         "test ! -s $OUT"},
        {"4 KiB from the middle",
         UNPACK_RUNS,
         {"cleat unpack --range " + middle + ":4K packed.cleat >$OUT", "zstd -dcq packed.zst" + cut + " >$OUT",
          "lz4 -dcq packed.lz4" + cut + " >$OUT"},
         R"(cat "$TEXT")" + cut + " | cmp - $OUT"},
        {"cleat match -c, directly or behind the peer",
         UNPACK_RUNS,
         {count + " packed.cleat >$OUT || test $? = 1", "zstd -dcq packed.zst | " + count + " >$OUT || test $? = 1",
          "lz4 -dcq packed.lz4 | " + count + " >$OUT || test $? = 1"},
         R"(LC_ALL=C grep -aFc the "$TEXT" | cmp - $OUT)"},
    };
    for (const Race &race : races)
        measure(group, race);
    auto megabytes = [](int tool) { return bench::Times{fs::file_size("packed." + SUFFIXES[tool]) / 1e6}; };
    for (int peer = 1; peer < TOOL_COUNT; peer++)
        bench::report(group, "size", megabytes(0), NAMES[peer], megabytes(peer), 0, "MB");
}

} // namespace

int main(int argc, char **argv) {
    bench::require(argc > 1, "name the folder of the inputs");
    const char *path = getenv("PATH");
    setenv("PATH", (fs::read_symlink("/proc/self/exe").parent_path().string() + ":" + (path ? path : "")).c_str(), 1);
    fs::path inputs = fs::absolute(argv[1]), scratch = inputs / ("command-" + std::to_string(getpid()));
    std::vector<std::string> names(argv + 2, argv + argc);
    if (names.empty())
        names = {"english", "logs"};
    fs::create_directory(scratch);
    fs::current_path(scratch);
    for (const std::string &name : names)
        compare(inputs / (name + ".txt"));
    fs::remove_all(scratch);
}
