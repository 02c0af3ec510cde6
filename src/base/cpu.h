/* What the host's processors offer. */
#ifndef CLEAT_BASE_CPU_H
#define CLEAT_BASE_CPU_H

#include <stdbool.h>

/* Each includes the ones before it of the same architecture. */
typedef enum cleat_isa {
    CLEAT_ISA_PORTABLE,
    CLEAT_ISA_NEON,  /* of AArch64 */
    CLEAT_ISA_AVX2,  /* with BMI2 and POPCNT */
    CLEAT_ISA_AVX512 /* F, VL, DQ and BW */
} cleat_isa;

/* The best instruction set that the machine has, and that CLEAT_ISA allows. */
cleat_isa cleat_cpu_isa(void);

/* Whether cleat_cpu_isa is `which`, or includes it. */
bool cleat_cpu_has(cleat_isa which);

/* "portable", "neon", "avx2" or "avx512": the words of CLEAT_ISA. */
const char *cleat_isa_name(cleat_isa which);

/* How many threads can run at once, given this process's affinity and cgroup quota. */
unsigned cleat_cpu_count(void);

/* The tightest CPU quota, rounded up, on the cgroups in a membership file and their parents; UINT_MAX if none. */
unsigned cleat_cgroup_quota(const char *membership_path, const char *mount);

#endif
