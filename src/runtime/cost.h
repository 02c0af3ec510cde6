/* What `auto` takes threads and transfers to cost, for every algorithm. The constants are rough fits to the machines of
 * docs/performance.md. */
#ifndef CLEAT_RUNTIME_COST_H
#define CLEAT_RUNTIME_COST_H

#include <math.h>

/* How many times as fast as one so many host threads are. */
static inline double cleat_speed_up(double threads) {
    return pow(threads, 0.8);
}

static inline double cleat_copy_ns_per_byte(double speed_up) {
    return 0.11 / speed_up;
}

/* One way, bound by the copy into pinned memory or by the bus. */
static inline double cleat_transfer_ns_per_byte(double speed_up) {
    return fmax(cleat_copy_ns_per_byte(speed_up), 0.03);
}

#endif
