/* The batches that segmented sorts are measured on. */
#ifndef CLEAT_BENCH_SEGMENT_LENGTHS_H
#define CLEAT_BENCH_SEGMENT_LENGTHS_H

#include <algorithm>
#include <string>
#include <vector>

#include "keys.h"

namespace bench {

/* Lengths from `least` to `most`, spread evenly over their logarithm. A first segment may take `lead_percent` of the
 * keys. */
struct Lengths {
    int least, most, lead_percent = 0;

    std::string name() const {
        return (lead_percent ? "one segment of " + std::to_string(lead_percent) + "%, and " : "") + "segments of " +
               std::to_string(least) + (least < most ? " to " + std::to_string(most) : "");
    }

    std::vector<int> offsets(int count) const {
        std::vector<int> all = {0};
        if (lead_percent)
            all.push_back(count / 100 * lead_percent);
        double low = std::log(least + 1.0), high = std::log(most + 2.0);
        while (all.back() < count) {
            int length = least == most ? least : int(std::exp(low + (high - low) * fraction(mix(all.size())))) - 1;
            all.push_back(std::min(count, all.back() + length));
        }
        return all;
    }
};

} // namespace bench

#endif
