/* Calls that fail on request, and the count of references.
 * PoCL never sees a failure: a marker takes the failed command's place, and we lie about the marker's event. */
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "parts.h"

enum { CALL_KINDS = 14, MAX_FAILED_EVENTS = 4096 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static unsigned counts[CALL_KINDS];
static atomic_long references;
static atomic_bool paused;
static cl_icd_dispatch behind;

static struct fault {
    unsigned calls, countdown;
    fake_manner manner;
    cl_int code;
    const char *victim;
    cl_command_queue poisoned;
    size_t failed_count;
    cl_event failed[MAX_FAILED_EVENTS]; /* retained, so that no other event takes the address of one */
} fault;

void fake_gpu_fail(unsigned calls, unsigned nth, fake_manner manner, cl_int code) {
    fake_gpu_heal();
    pthread_mutex_lock(&lock);
    fault = (struct fault){.calls = calls, .countdown = nth, .manner = manner, .code = code};
    pthread_mutex_unlock(&lock);
}

void fake_gpu_pause(bool is_paused) {
    paused = is_paused;
}

const char *fake_gpu_victim(void) {
    pthread_mutex_lock(&lock);
    const char *victim = fault.victim;
    pthread_mutex_unlock(&lock);
    return victim;
}

bool fake_gpu_heal(void) {
    pthread_mutex_lock(&lock);
    bool has_struck = fault.victim;
    for (size_t i = 0; i < fault.failed_count; i++)
        pocl.clReleaseEvent(fault.failed[i]);
    fault = (struct fault){0};
    paused = false;
    pthread_mutex_unlock(&lock);
    return has_struck;
}

void fake_gpu_reset(void) {
    fake_gpu_heal();
    reset_pose();
    memset(counts, 0, sizeof counts);
}

unsigned fake_gpu_calls(unsigned calls) {
    unsigned sum = 0;
    pthread_mutex_lock(&lock);
    for (unsigned kind = 0; kind < CALL_KINDS; kind++)
        sum += calls >> kind & 1 ? counts[kind] : 0;
    pthread_mutex_unlock(&lock);
    return sum;
}

long fake_gpu_references(void) {
    return references;
}

bool is_lost(void) {
    return fault.victim && fault.manner == FAKE_LOSE && !paused;
}

static cl_int allowed_error(fake_call call, unsigned choice) {
    static const struct {
        unsigned calls;
        cl_int code;
    } ALLOWED[] = {{FAKE_ALL, CL_OUT_OF_RESOURCES},
                   {FAKE_ALL, CL_OUT_OF_HOST_MEMORY},
                   {FAKE_ALLOCATE | FAKE_COMMANDS, CL_MEM_OBJECT_ALLOCATION_FAILURE},
                   {FAKE_MAP, CL_MAP_FAILURE},
                   {FAKE_BUILD, CL_COMPILER_NOT_AVAILABLE},
                   {FAKE_BUILD, CL_BUILD_PROGRAM_FAILURE}};
    for (size_t i = 0;; i = (i + 1) % (sizeof ALLOWED / sizeof *ALLOWED))
        if (ALLOWED[i].calls & call && --choice == 0)
            return ALLOWED[i].code;
}

cl_int strike(fake_call call, const char *name, cl_command_queue queue) {
    pthread_mutex_lock(&lock);
    counts[__builtin_ctz(call)] += !paused;
    bool is_aimed_at = fault.calls & call && !paused;
    bool is_due = is_aimed_at && fault.countdown && --fault.countdown == 0;
    if (is_due) {
        fault.victim = name;
        fault.code = fault.code > 0 ? allowed_error(call, (unsigned)fault.code) : fault.code;
    }
    is_due |= is_aimed_at && fault.victim && fault.manner == FAKE_SKIP;
    is_due |= (is_aimed_at || call & FAKE_ANY) && is_lost();
    cl_int code = is_due || (queue && queue == fault.poisoned) ? fault.code : CL_SUCCESS;
    pthread_mutex_unlock(&lock);
    return code;
}

static cl_int count_event(cl_int code, const cl_event *event) {
    references += code == CL_SUCCESS && event;
    return code;
}

static void condemn(cl_command_queue queue, const cl_event *event) {
    pthread_mutex_lock(&lock);
    if (event && fault.failed_count < MAX_FAILED_EVENTS)
        pocl.clRetainEvent(fault.failed[fault.failed_count++] = *event);
    else
        fault.poisoned = queue;
    pthread_mutex_unlock(&lock);
}

static cl_int fail_command(cl_int code, bool is_blocking, cl_command_queue queue, cl_uint waits, const cl_event *wait,
                           cl_event *event) {
    if (fault.manner == FAKE_REFUSE || is_blocking)
        return code;
    code = count_event(pocl.clEnqueueMarkerWithWaitList(queue, waits, wait, event), event);
    if (fault.manner != FAKE_SKIP)
        condemn(queue, event);
    return code;
}

static cl_int outcome_of(cl_event event) {
    cl_int code = CL_SUCCESS;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < fault.failed_count; i++)
        code = fault.failed[i] == event ? fault.code : code;
    pthread_mutex_unlock(&lock);
    return code;
}

static cl_int vet_waits(cl_uint count, const cl_event *events) {
    for (cl_uint i = 0; events && i < count; i++)
        if (outcome_of(events[i]) != CL_SUCCESS)
            return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    return CL_SUCCESS;
}

static cl_int wait_for_events(cl_uint count, const cl_event *events) {
    cl_int code = pocl.clWaitForEvents(count, events);
    return code == CL_SUCCESS ? vet_waits(count, events) : code;
}

static cl_int event_info(cl_event event, cl_event_info what, size_t room, void *to, size_t *needed) {
    cl_int code = pocl.clGetEventInfo(event, what, room, to, needed);
    if (code == CL_SUCCESS && to && what == CL_EVENT_COMMAND_EXECUTION_STATUS && *(cl_int *)to == CL_COMPLETE)
        *(cl_int *)to = outcome_of(event);
    return code;
}

static cl_int finish(cl_command_queue queue) {
    cl_int code = pocl.clFinish(queue);
    pthread_mutex_lock(&lock);
    if (is_lost() || queue == fault.poisoned)
        code = fault.code;
    if (queue == fault.poisoned)
        fault.poisoned = NULL;
    pthread_mutex_unlock(&lock);
    return code;
}

/* `parameters` and `arguments` are those between the queue and the wait list, each followed by a comma. */
#define COMMAND(name, call, is_blocking, refusal, parameters, arguments)                                               \
    static cl_int fake_##name(cl_command_queue queue, UNWRAP parameters cl_uint waits, const cl_event *wait,           \
                              cl_event *event) {                                                                       \
        cl_int code = strike(call, #name, queue);                                                                      \
        code = code ? code : vet_waits(waits, wait);                                                                   \
        if (code != CL_SUCCESS)                                                                                        \
            return fail_command(code, is_blocking, queue, waits, wait, event);                                         \
        code = (refusal);                                                                                              \
        return code ? code : count_event(pocl.name(queue, UNWRAP arguments waits, wait, event), event);                \
    }

/* clang-format off */
COMMAND(clEnqueueWriteBuffer, FAKE_WRITE, blocks, vet_use(buffer),
        (cl_mem buffer, cl_bool blocks, size_t at, size_t bytes, const void *from,), (buffer, blocks, at, bytes, from,))
COMMAND(clEnqueueReadBuffer, FAKE_READ, blocks, vet_use(buffer),
        (cl_mem buffer, cl_bool blocks, size_t at, size_t bytes, void *to,), (buffer, blocks, at, bytes, to,))
COMMAND(clEnqueueNDRangeKernel, FAKE_KERNEL, false, vet_launch(kernel, dimensions, group),
        (cl_kernel kernel, cl_uint dimensions, const size_t *at, const size_t *items, const size_t *group,),
        (kernel, dimensions, at, items, group,))
COMMAND(clEnqueueCopyBuffer, FAKE_OTHER_COMMAND, false, vet_use(to),
        (cl_mem from, cl_mem to, size_t from_at, size_t to_at, size_t bytes,), (from, to, from_at, to_at, bytes,))
COMMAND(clEnqueueFillBuffer, FAKE_OTHER_COMMAND, false, vet_version_1_2() ? vet_version_1_2() : vet_use(buffer),
        (cl_mem buffer, const void *value, size_t value_bytes, size_t at, size_t bytes,),
        (buffer, value, value_bytes, at, bytes,))
COMMAND(clEnqueueMigrateMemObjects, FAKE_OTHER_COMMAND, false, vet_version_1_2() ? vet_version_1_2() : vet_use(buffers[0]),
        (cl_uint count, const cl_mem *buffers, cl_mem_migration_flags flags,), (count, buffers, flags,))
COMMAND(clEnqueueMarkerWithWaitList, FAKE_OTHER_COMMAND, false, vet_version_1_2(), (), ())
COMMAND(clEnqueueBarrierWithWaitList, FAKE_OTHER_COMMAND, false, vet_version_1_2(), (), ())
/* clang-format on */

/* PoCL frees no buffer that is still mapped, so this is done even when it is said to have failed. */
static cl_int fake_clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem buffer, void *memory, cl_uint waits,
                                           const cl_event *wait, cl_event *event) {
    cl_int code = strike(FAKE_OTHER_COMMAND, "clEnqueueUnmapMemObject", queue);
    if (code == CL_SUCCESS)
        return count_event(pocl.clEnqueueUnmapMemObject(queue, buffer, memory, waits, wait, event), event);
    pocl.clEnqueueUnmapMemObject(queue, buffer, memory, waits, wait, NULL);
    return fail_command(code, false, queue, waits, wait, event);
}

void *refuse(cl_int code, cl_int *error) {
    if (error)
        *error = code;
    return NULL;
}

static void *fake_clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                                     size_t at, size_t bytes, cl_uint waits, const cl_event *wait, cl_event *event,
                                     cl_int *error) {
    cl_int code = strike(FAKE_MAP, "clEnqueueMapBuffer", queue);
    if (flags & CL_MAP_WRITE_INVALIDATE_REGION && vet_version_1_2())
        return refuse(CL_INVALID_VALUE, error);
    if (code != CL_SUCCESS && (fault.manner == FAKE_REFUSE || blocks))
        return refuse(code, error);
    void *memory = pocl.clEnqueueMapBuffer(queue, buffer, blocks, flags, at, bytes, waits, wait, event, error);
    references += memory && event;
    if (memory && code != CL_SUCCESS)
        condemn(queue, event);
    return memory;
}

#define CREATOR(type, name, call, refusal, parameters, arguments)                                                      \
    static type fake_##name(UNWRAP parameters, cl_int *error) {                                                        \
        cl_int code = (refusal);                                                                                       \
        code = code ? code : strike(call, #name, NULL);                                                                \
        type made = code ? refuse(code, error) : behind.name(UNWRAP arguments, error);                                 \
        references += made != NULL;                                                                                    \
        return made;                                                                                                   \
    }

/* clang-format off */
CREATOR(cl_context, clCreateContext, FAKE_CREATE, CL_SUCCESS,
        (const cl_context_properties *properties, cl_uint count, const cl_device_id *ids, listener notify, void *data),
        (properties, count, ids, notify, data))
CREATOR(cl_command_queue, clCreateCommandQueue, FAKE_CREATE, CL_SUCCESS,
        (cl_context context, cl_device_id id, cl_command_queue_properties properties), (context, id, properties))
CREATOR(cl_mem, clCreateBuffer, FAKE_ALLOCATE,
        bytes > fake_gpu_pose.max_allocation_bytes ? CL_INVALID_BUFFER_SIZE : CL_SUCCESS,
        (cl_context context, cl_mem_flags flags, size_t bytes, void *host), (context, flags, bytes, host))
CREATOR(cl_program, clCreateProgramWithSource, FAKE_COMPILE, CL_SUCCESS,
        (cl_context context, cl_uint count, const char **texts, const size_t *sizes), (context, count, texts, sizes))
CREATOR(cl_program, clCreateProgramWithBinary, FAKE_CREATE, CL_SUCCESS,
        (cl_context context, cl_uint count, const cl_device_id *ids, const size_t *sizes,
         const unsigned char **binaries, cl_int *codes), (context, count, ids, sizes, binaries, codes))
CREATOR(cl_kernel, clCreateKernel, FAKE_CREATE, CL_SUCCESS,
        (cl_program program, const char *name), (program, name))
CREATOR(cl_program, clLinkProgram, FAKE_BUILD, vet_version_1_2(),
        (cl_context context, cl_uint count, const cl_device_id *ids, const char *options, cl_uint unit_count,
         const cl_program *units, build_listener notify, void *data),
        (context, count, ids, options, unit_count, units, notify, data))
CREATOR(cl_event, clCreateUserEvent, FAKE_WAIT, CL_SUCCESS, (cl_context context), (context))
/* clang-format on */

#define COUNTED(Kind, type)                                                                                            \
    static cl_int fake_clRetain##Kind(type handle) {                                                                   \
        cl_int code = strike(FAKE_RETAIN, "clRetain" #Kind, NULL);                                                     \
        references += code == CL_SUCCESS;                                                                              \
        return code ? code : pocl.clRetain##Kind(handle);                                                              \
    }                                                                                                                  \
    static cl_int fake_clRelease##Kind(type handle) {                                                                  \
        references--;                                                                                                  \
        cl_int code = pocl.clRelease##Kind(handle);                                                                    \
        return code ? code : strike(FAKE_RELEASE, "clRelease" #Kind, NULL);                                            \
    }

COUNTED(Context, cl_context)
COUNTED(CommandQueue, cl_command_queue)
COUNTED(MemObject, cl_mem)
COUNTED(Program, cl_program)
COUNTED(Kernel, cl_kernel)
COUNTED(Event, cl_event)

#define INSTALL(name)         (table->name = fake_##name)
#define INSTALL_COUNTED(Kind) (INSTALL(clRetain##Kind), INSTALL(clRelease##Kind))

void install_faults(cl_icd_dispatch *table) {
    behind = *table;
    table->clWaitForEvents = wait_for_events;
    table->clGetEventInfo = event_info;
    table->clFinish = finish;
    INSTALL(clEnqueueWriteBuffer);
    INSTALL(clEnqueueReadBuffer);
    INSTALL(clEnqueueNDRangeKernel);
    INSTALL(clEnqueueCopyBuffer);
    INSTALL(clEnqueueFillBuffer);
    INSTALL(clEnqueueMigrateMemObjects);
    INSTALL(clEnqueueMarkerWithWaitList);
    INSTALL(clEnqueueBarrierWithWaitList);
    INSTALL(clEnqueueUnmapMemObject);
    INSTALL(clEnqueueMapBuffer);
    INSTALL(clCreateContext);
    INSTALL(clCreateCommandQueue);
    INSTALL(clCreateBuffer);
    INSTALL(clCreateProgramWithSource);
    INSTALL(clCreateProgramWithBinary);
    INSTALL(clCreateKernel);
    INSTALL(clLinkProgram);
    INSTALL(clCreateUserEvent);
    INSTALL_COUNTED(Context);
    INSTALL_COUNTED(CommandQueue);
    INSTALL_COUNTED(MemObject);
    INSTALL_COUNTED(Program);
    INSTALL_COUNTED(Kernel);
    INSTALL_COUNTED(Event);
}
