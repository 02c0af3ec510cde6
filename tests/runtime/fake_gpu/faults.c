/* Which call fails, and what its event then says.
 * PoCL never sees a failure: a marker takes the failed command's place, and we lie about the marker's event. */
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "parts.h"

enum { CALL_KINDS = 15, MAX_FAILED_EVENTS = 4096 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static unsigned counts[CALL_KINDS];
static atomic_bool paused;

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

bool is_refusing(void) {
    return fault.manner == FAKE_REFUSE;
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

void *refuse(cl_int code, cl_int *error) {
    if (error)
        *error = code;
    return NULL;
}

void condemn(cl_command_queue queue, const cl_event *event) {
    pthread_mutex_lock(&lock);
    if (event && fault.failed_count < MAX_FAILED_EVENTS)
        pocl.clRetainEvent(fault.failed[fault.failed_count++] = *event);
    else
        fault.poisoned = queue;
    pthread_mutex_unlock(&lock);
}

cl_int fail_command(cl_int code, bool is_blocking, cl_command_queue queue, cl_uint waits, const cl_event *wait,
                    cl_event *event) {
    if (is_refusing() || is_blocking)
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

cl_int vet_waits(cl_uint count, const cl_event *events) {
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
    if (code != CL_SUCCESS || !to || what != CL_EVENT_COMMAND_EXECUTION_STATUS)
        return code;
    cl_int *status = to;
    if (*status == CL_COMPLETE)
        *status = outcome_of(event);
    if (*status < 0)
        note_failure(event);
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

void install_faults(cl_icd_dispatch *table) {
    table->clWaitForEvents = wait_for_events;
    table->clGetEventInfo = event_info;
    table->clFinish = finish;
}
