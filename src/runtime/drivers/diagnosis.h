/* Why a GPU that the machine has is not among the devices. */
#ifndef CLEAT_RUNTIME_DRIVERS_DIAGNOSIS_H
#define CLEAT_RUNTIME_DRIVERS_DIAGNOSIS_H

/* Loads every driver, and notes a problem for each vendor whose GPU is present but gives no device.
 * Looks at /dev, /proc and /sys below `root`, which is "" for this machine. */
void cleat_diagnose_gpus(const char *root);

#endif
