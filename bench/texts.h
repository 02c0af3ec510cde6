/* What the benchmarks of the matcher and the codec share. */
#ifndef CLEAT_BENCH_TEXTS_H
#define CLEAT_BENCH_TEXTS_H

#include <fstream>
#include <sstream>

#include "report.h"

namespace bench {

/* Empty if it cannot be read. */
inline std::string read_file(const std::string &path) {
    std::ostringstream content;
    content << std::ifstream(path, std::ios::binary).rdbuf();
    return content.str();
}

inline std::string read_text(const std::string &path) {
    std::string text = read_file(path);
    require(!text.empty(), "cannot read " + path);
    return text;
}

inline double median(Times times) {
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
}

/* After one run that is not timed. */
template <class Work> Times repeat(int runs, Work &&work) {
    Times times;
    work();
    while (runs--)
        times.push_back(milliseconds(work));
    return times;
}

} // namespace bench

#endif
