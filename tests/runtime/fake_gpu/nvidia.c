/* With FAKE_GPU_NVIDIA, the driver has that vendor's name, and ends the process wherever that one might crash or hang.
 * It counts on one lock and short lists, which suit a test. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "parts.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

static cl_icd_dispatch behind;

typedef struct note {
    struct note *next;
    void *object;   /* a kernel, the whole buffer, or an address in shared memory */
    cl_event event; /* a launch or a map */
    cl_mem part;
    cl_buffer_region range;
} note;

static pthread_mutex_t notes_lock = PTHREAD_MUTEX_INITIALIZER;

/* Youngest first. A kernel has a note for each reference beyond its first. */
static note *references, *launches, *sub_buffers, *enqueues, *shared_maps;

static void require(bool met, const char *otherwise) {
    if (!met) {
        printf("broken rule: %s\n", otherwise);
        (void)fflush(stdout);
        _exit(3);
    }
}

static note *add_note(note **list, note content) {
    note *added = malloc(sizeof *added);
    pthread_mutex_lock(&notes_lock);
    *added = content;
    added->next = *list;
    *list = added;
    pthread_mutex_unlock(&notes_lock);
    return added;
}

/* Takes out the youngest note that is `key`, or is about it. Its `object` is NULL if there is none. */
static note take_note(note **list, const void *key) {
    note taken = {0};
    pthread_mutex_lock(&notes_lock);
    while (*list && *list != key && (*list)->object != key)
        list = &(*list)->next;
    if (*list) {
        taken = **list;
        free(*list);
        *list = taken.next;
    }
    pthread_mutex_unlock(&notes_lock);
    return taken;
}

static cl_int refuse_callback(cl_event event, cl_int status, void (*callback)(cl_event, cl_int, void *), void *data) {
    require(false, "an event has a callback");
    return CL_SUCCESS;
}

static cl_int retain_kernel(cl_kernel kernel) {
    add_note(&references, (note){.object = kernel});
    return behind.clRetainKernel(kernel);
}

static cl_int release_kernel(cl_kernel kernel) {
    if (!take_note(&references, kernel).object)
        for (cl_event event; (event = take_note(&launches, kernel).event);) {
            cl_int status;
            behind.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
            require(status < CL_SUBMITTED, "a launch that waits has the last reference to its kernel");
        }
    return behind.clReleaseKernel(kernel);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                     const size_t *global, const size_t *local, cl_uint wait_count, const cl_event *waits,
                     cl_event *done) {
    cl_event event;
    cl_int code =
        behind.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, wait_count, waits, &event);
    if (code != CL_SUCCESS)
        return code;
    add_note(&launches, (note){.object = kernel, .event = event});
    if (done)
        behind.clRetainEvent(*done = event);
    return code;
}

static note *begin_enqueue(cl_mem memory) {
    cl_mem whole = NULL;
    behind.clGetMemObjectInfo(memory, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof whole, &whole, NULL);
    note *begun = add_note(&enqueues, (note){.object = whole ? whole : memory});
    usleep(100);
    return begun;
}

static cl_int write_buffer(cl_command_queue queue, cl_mem memory, cl_bool blocks, size_t offset, size_t bytes,
                           const void *from, cl_uint wait_count, const cl_event *waits, cl_event *done) {
    note *begun = begin_enqueue(memory);
    cl_int code = behind.clEnqueueWriteBuffer(queue, memory, blocks, offset, bytes, from, wait_count, waits, done);
    take_note(&enqueues, begun);
    return code;
}

static bool overlap(const note *a, const note *b) {
    return a->object == b->object && a->range.origin < b->range.origin + b->range.size &&
           b->range.origin < a->range.origin + a->range.size;
}

static void on_freed(cl_mem memory, void *unused) {
    pthread_mutex_lock(&notes_lock);
    const note *freed = sub_buffers;
    while (freed && freed->part != memory)
        freed = freed->next;
    for (const note *younger = sub_buffers; freed && younger != freed; younger = younger->next)
        require(!overlap(younger, freed), "a sub-buffer is freed before a younger one that overlaps it");
    pthread_mutex_unlock(&notes_lock);
    if (freed)
        take_note(&sub_buffers, freed);
}

/* The latest callback runs first, and that must be ours. */
static cl_int set_destructor(cl_mem memory, void (*callback)(cl_mem, void *), void *data) {
    cl_int code = behind.clSetMemObjectDestructorCallback(memory, callback, data);
    behind.clSetMemObjectDestructorCallback(memory, on_freed, NULL);
    return code;
}

static cl_mem create_sub_buffer(cl_mem whole, cl_mem_flags flags, cl_buffer_create_type type, const void *range,
                                cl_int *code) {
    require(!take_note(&enqueues, whole).object, "a sub-buffer is made while a command on its memory is enqueued");
    cl_mem made = behind.clCreateSubBuffer(whole, flags, type, range, code);
    if (made) {
        add_note(&sub_buffers, (note){.object = whole, .part = made, .range = *(const cl_buffer_region *)range});
        behind.clSetMemObjectDestructorCallback(made, on_freed, NULL);
    }
    return made;
}

static cl_int map_shared(cl_command_queue queue, cl_bool blocks, cl_map_flags flags, void *memory, size_t bytes,
                         cl_uint wait_count, const cl_event *waits, cl_event *done) {
    cl_event event;
    cl_int code = behind.clEnqueueSVMMap(queue, blocks, flags, memory, bytes, wait_count, waits, &event);
    if (code != CL_SUCCESS)
        return code;
    add_note(&shared_maps, (note){.object = memory, .event = event});
    if (done)
        behind.clRetainEvent(*done = event);
    return code;
}

/* It may take the record of the youngest map, and frees that when it runs: perhaps first, if the queues differ. */
static cl_int unmap_shared(cl_command_queue queue, void *memory, cl_uint wait_count, const cl_event *waits,
                           cl_event *done) {
    cl_event mapped = take_note(&shared_maps, memory).event;
    if (mapped) {
        cl_int status;
        cl_command_queue mapped_on;
        behind.clGetEventInfo(mapped, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
        behind.clGetEventInfo(mapped, CL_EVENT_COMMAND_QUEUE, sizeof mapped_on, &mapped_on, NULL);
        require(status <= CL_COMPLETE || mapped_on == queue, "an unmap may run before a map of its address");
        if (status == CL_COMPLETE)
            behind.clReleaseEvent(mapped);
    }
    return behind.clEnqueueSVMUnmap(queue, memory, wait_count, waits, done);
}

static cl_int platform_info(cl_platform_id platform, cl_platform_info what, size_t room, void *to, size_t *needed) {
    static const char VENDOR[] = "NVIDIA Corporation";
    return what == CL_PLATFORM_VENDOR ? answer(VENDOR, sizeof VENDOR, room, to, needed)
                                      : behind.clGetPlatformInfo(platform, what, room, to, needed);
}

void install_nvidia(cl_icd_dispatch *table) {
    if (!getenv("FAKE_GPU_NVIDIA"))
        return;
    behind = *table;
    table->clGetPlatformInfo = platform_info;
    table->clSetEventCallback = refuse_callback;
    table->clRetainKernel = retain_kernel;
    table->clReleaseKernel = release_kernel;
    table->clEnqueueNDRangeKernel = launch;
    table->clEnqueueWriteBuffer = write_buffer;
    table->clEnqueueSVMMap = map_shared;
    table->clEnqueueSVMUnmap = unmap_shared;
    table->clCreateSubBuffer = create_sub_buffer;
    table->clSetMemObjectDestructorCallback = set_destructor;
}
