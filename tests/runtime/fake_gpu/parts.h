/* What the fake GPU's files share. */
#ifndef CLEAT_TESTS_FAKE_GPU_PARTS_H
#define CLEAT_TESTS_FAKE_GPU_PARTS_H

#include "fake_gpu.h"

#define UNWRAP(...) __VA_ARGS__

typedef void(CL_CALLBACK *listener)(const char *, const void *, size_t, void *);
typedef void(CL_CALLBACK *build_listener)(cl_program, void *);

/* PoCL's own functions. */
extern cl_icd_dispatch pocl;

/* Each stands in front of those before it. */
void install_pose(cl_icd_dispatch *table);
void install_programs(cl_icd_dispatch *table);
void install_faults(cl_icd_dispatch *table);
void install_calls(cl_icd_dispatch *table);
void reset_pose(void);

/* Counts a call, and gives the code with which it must fail. `queue` is that of a command, else NULL. */
cl_int strike(fake_call call, const char *name, cl_command_queue queue);
bool is_lost(void);

/* Returns NULL. */
void *refuse(cl_int code, cl_int *error);

/* The code with which a device of this pose would refuse, or CL_SUCCESS. */
cl_int vet_launch(cl_kernel kernel, cl_uint dimensions, const size_t *group);
cl_int vet_use(cl_mem buffer);
cl_int vet_version_1_2(void);

#endif
