/* What the tests of the host sorts share. */
#ifndef CLEAT_TESTS_SORT_HOST_HARNESS_H
#define CLEAT_TESTS_SORT_HOST_HARNESS_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/cpu.h"
#include "support/keys.h"

static uint64_t seed = 1;

static inline size_t pick(size_t choices) {
    return next_random(&seed) % choices;
}

/* Whole pages, between two that fault. */
static inline char *map_guarded(size_t bytes) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *mapped = mmap(NULL, bytes + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED || mprotect(mapped + page, bytes, PROT_READ | PROT_WRITE) != 0)
        exit(EXIT_FAILURE);
    return mapped + page;
}

/* Says so if the machine lacks the instruction set. */
static inline bool find_isa(const char *name, cleat_isa *found) {
    for (*found = CLEAT_ISA_PORTABLE; *found <= cleat_cpu_isa(); ++*found)
        if (cleat_cpu_has(*found) && strcmp(name, cleat_isa_name(*found)) == 0)
            return true;
    printf("skipped: this machine lacks %s\n", name);
    return false;
}

#endif
