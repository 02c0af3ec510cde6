/* What the fake GPU's files share. */
#ifndef CLEAT_TESTS_FAKE_GPU_PARTS_H
#define CLEAT_TESTS_FAKE_GPU_PARTS_H

#include "fake_gpu.h"

#define UNWRAP(...)        __VA_ARGS__
#define INSTALL(name, ...) table->name = fake_##name;

typedef void(CL_CALLBACK *listener)(const char *, const void *, size_t, void *);
typedef void(CL_CALLBACK *build_listener)(cl_program, void *);

/* PoCL's own functions, with what the environment claims for it. */
extern cl_icd_dispatch pocl;

/* Each stands in front of those before it. */
void install_claims(cl_icd_dispatch *table);
void install_nvidia(cl_icd_dispatch *table);
void install_pose(cl_icd_dispatch *table);
void install_programs(cl_icd_dispatch *table);
void install_faults(cl_icd_dispatch *table);
void install_objects(cl_icd_dispatch *table);
void install_commands(cl_icd_dispatch *table);
void install_calls(cl_icd_dispatch *table);
void reset_pose(void);

/* Counts a call, and gives the code with which it must fail. `queue` is that of a command, else NULL. */
cl_int strike(fake_call call, const char *name, cl_command_queue queue);
bool is_lost(void);
bool is_refusing(void);

/* Refuses a command with `code`, or puts a marker that fails in its place. */
cl_int fail_command(cl_int code, bool is_blocking, cl_command_queue queue, cl_uint waits, const cl_event *wait,
                    cl_event *event);

/* Has the event of a command tell of a failure, or its queue if it has none. */
void condemn(cl_command_queue queue, const cl_event *event);
cl_int vet_waits(cl_uint count, const cl_event *events);

typedef enum object_kind {
    SUB_DEVICE,
    CONTEXT,
    QUEUE,
    MEMORY,
    SHARED_MEMORY,
    SAMPLER,
    PROGRAM,
    KERNEL,
    EVENT,
    FAILED_EVENT
} object_kind;

void count_references(const void *handle, object_kind kind, int change);
void note_failure(cl_event event);

/* Counts the event, if any, that a command with this result has given. Returns `code`. */
cl_int count_event(cl_int code, const cl_event *event);

/* Answers a query. */
cl_int answer(const void *value, size_t bytes, size_t room, void *to, size_t *needed);

/* Returns NULL. */
void *refuse(cl_int code, cl_int *error);

/* The code with which a device of this pose would refuse, or CL_SUCCESS. */
cl_int vet_launch(cl_kernel kernel, cl_uint dimensions, const size_t *group);
cl_int vet_use(cl_mem buffer);
cl_int vet_version_1_2(void);

#endif
