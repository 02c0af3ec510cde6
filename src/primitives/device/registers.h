/* NVIDIA's cap on a kernel's registers, by which more groups fit a compute unit. */
#ifndef CLEAT_PRIMITIVES_DEVICE_REGISTERS_H
#define CLEAT_PRIMITIVES_DEVICE_REGISTERS_H

#include <stdio.h>
#include <string.h>

/* Adds it to a program's options, which have room for `capacity` bytes. A cap of 0 is none. */
static inline void cleat_cap_registers(char *options, size_t capacity, unsigned registers) {
    size_t length = strlen(options);
    if (registers)
        (void)snprintf(options + length, capacity - length, " -cl-nv-maxrregcount=%u", registers);
}

#endif
