/* Windows chains its exception handlers, so a driver's displaces none of the program's. */
#include "runtime/drivers/signals.h"

void cleat_signals_intercept(void *library) {
    (void)library;
}

void cleat_signals_watch(cleat_signal_watch *watch) {
    (void)watch;
}

void cleat_signals_repair(const cleat_signal_watch *watch) {
    (void)watch;
}
