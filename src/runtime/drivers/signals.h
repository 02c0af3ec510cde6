/* Keeps the program's signal handlers, a JVM's above all, in front of those that drivers install. */
#ifndef CLEAT_RUNTIME_DRIVERS_SIGNALS_H
#define CLEAT_RUNTIME_DRIVERS_SIGNALS_H

#include <signal.h>

enum { CLEAT_GUARDED_SIGNALS = 16 };

typedef struct cleat_signal_watch {
#ifdef _WIN32
    char nothing;
#else
    struct sigaction before[CLEAT_GUARDED_SIGNALS];
#endif
} cleat_signal_watch;

/* From now on, what this library from dlopen and its dependencies ask of signals goes through Cleat, so that their
 * handlers never stand in front, even for a moment. Called during a watch, by one thread at a time. */
void cleat_signals_intercept(void *library);

/* These enclose a call in which a driver may install handlers. They catch what interception cannot, namely a library's
 * constructors and the plug-ins that it loads itself, but only once the call is over. */
void cleat_signals_watch(cleat_signal_watch *watch);
void cleat_signals_repair(const cleat_signal_watch *watch);

#endif
