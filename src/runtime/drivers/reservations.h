/* NVIDIA's driver reserves address space, and maps pinned memory into it. If the pinning then fails, it unmaps that
 * part, but still counts it as its own. The system gives the hole to the next thread's stack or to malloc, and the
 * driver later maps over it, or unmaps it with the rest. */
#ifndef CLEAT_RUNTIME_DRIVERS_RESERVATIONS_H
#define CLEAT_RUNTIME_DRIVERS_RESERVATIONS_H

/* If that driver is loaded, has such a part reserved again instead. On 64-bit Linux only. */
void cleat_guard_reservations(void);

#endif
