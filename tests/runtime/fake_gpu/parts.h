/* What the fake GPU's files share. */
#ifndef CLEAT_TESTS_FAKE_GPU_PARTS_H
#define CLEAT_TESTS_FAKE_GPU_PARTS_H

#include "fake_gpu.h"

/* PoCL's own functions. */
extern cl_icd_dispatch pocl;

void install_pose(cl_icd_dispatch *table);
void install_faults(cl_icd_dispatch *table);
void reset_pose(void);

/* The code with which a device of this pose would refuse, or CL_SUCCESS. */
cl_int vet_launch(cl_kernel kernel, cl_uint dimensions, const size_t *group);
cl_int vet_use(cl_mem buffer);

#endif
