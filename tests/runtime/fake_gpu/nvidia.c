/* With FAKE_GPU_NVIDIA, the driver has that vendor's name, and ends the process wherever that one might crash, hang,
 * leak or send stale bytes. It counts on one lock and short lists, which suit a test. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "parts.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

static cl_icd_dispatch behind;

typedef struct note {
    struct note *next;
    void *object;   /* a kernel, the whole buffer, or an address in shared memory; NULL for the host's memory */
    cl_event event; /* a launch, a map or a read */
    cl_mem part;
    cl_buffer_region range;
} note;

static pthread_mutex_t notes_lock = PTHREAD_MUTEX_INITIALIZER;

/* Youngest first. A kernel has a note for each reference beyond its first. */
static note *references, *launches, *sub_buffers, *enqueues, *shared_maps, *reads;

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

/* Ends a command that has returned `code`. The note keeps its event. */
static cl_int note_command(cl_int code, note **list, note content, cl_event *done) {
    if (code != CL_SUCCESS)
        return code;
    if (done)
        behind.clRetainEvent(*done = content.event);
    add_note(list, content);
    return code;
}

static cl_int status_of(cl_event event) {
    cl_int status;
    behind.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    return status;
}

static bool overlap(const note *a, const note *b) {
    return a->object == b->object && a->range.origin < b->range.origin + b->range.size &&
           b->range.origin < a->range.origin + a->range.size;
}

static cl_int refuse_callback(cl_event event, cl_int status, void (*callback)(cl_event, cl_int, void *), void *data) {
    require(false, "an event has a callback");
    return CL_SUCCESS;
}

static cl_int refuse_destructor(cl_context context, void (*callback)(cl_context, void *), void *data) {
    require(false, "a context has a destructor");
    return CL_SUCCESS;
}

static cl_int retain_kernel(cl_kernel kernel) {
    add_note(&references, (note){.object = kernel});
    return behind.clRetainKernel(kernel);
}

static cl_int release_kernel(cl_kernel kernel) {
    if (!take_note(&references, kernel).object)
        for (cl_event event; (event = take_note(&launches, kernel).event);)
            require(status_of(event) < CL_SUBMITTED, "a launch that waits has the last reference to its kernel");
    return behind.clReleaseKernel(kernel);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                     const size_t *global, const size_t *local, cl_uint wait_count, const cl_event *waits,
                     cl_event *done) {
    cl_event event = NULL;
    cl_int code =
        behind.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, wait_count, waits, &event);
    return note_command(code, &launches, (note){.object = kernel, .event = event}, done);
}

static note *begin_enqueue(cl_mem memory) {
    cl_mem whole = NULL;
    behind.clGetMemObjectInfo(memory, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof whole, &whole, NULL);
    note *begun = add_note(&enqueues, (note){.object = whole ? whole : memory});
    usleep(100);
    return begun;
}

static cl_int read_buffer(cl_command_queue queue, cl_mem memory, cl_bool blocks, size_t offset, size_t bytes, void *to,
                          cl_uint wait_count, const cl_event *waits, cl_event *done) {
    cl_event event = NULL;
    cl_int code = behind.clEnqueueReadBuffer(queue, memory, blocks, offset, bytes, to, wait_count, waits, &event);
    return note_command(code, &reads, (note){.event = event, .range = {(uintptr_t)to, bytes}}, done);
}

/* This also forgets the reads that have ended. */
static bool is_being_read_into(const void *host, size_t bytes) {
    note asked = {.range = {(uintptr_t)host, bytes}};
    bool found = false;
    pthread_mutex_lock(&notes_lock);
    for (note **link = &reads, *read; (read = *link);) {
        cl_int status = status_of(read->event);
        if (status > CL_COMPLETE) {
            found |= overlap(read, &asked);
            link = &read->next;
            continue;
        }
        if (status == CL_COMPLETE)
            behind.clReleaseEvent(read->event);
        *link = read->next;
        free(read);
    }
    pthread_mutex_unlock(&notes_lock);
    return found;
}

static bool waits_for_host(cl_uint wait_count, const cl_event *waits) {
    cl_command_type type = 0;
    for (cl_uint i = 0; i < wait_count && type != CL_COMMAND_USER; i++)
        behind.clGetEventInfo(waits[i], CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL);
    return type == CL_COMMAND_USER;
}

static cl_int write_buffer(cl_command_queue queue, cl_mem memory, cl_bool blocks, size_t offset, size_t bytes,
                           const void *from, cl_uint wait_count, const cl_event *waits, cl_event *done) {
    require(!is_being_read_into(from, bytes) || waits_for_host(wait_count, waits),
            "a write may fetch its bytes before a read has stored them");
    note *begun = begin_enqueue(memory);
    cl_int code = behind.clEnqueueWriteBuffer(queue, memory, blocks, offset, bytes, from, wait_count, waits, done);
    take_note(&enqueues, begun);
    return code;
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

static atomic_int frees_under_way;

static void *allocate_shared(cl_context context, cl_svm_mem_flags flags, size_t bytes, cl_uint alignment) {
    require(frees_under_way == 0, "shared memory is allocated while some is freed");
    return behind.clSVMAlloc(context, flags, bytes, alignment);
}

static void free_shared(cl_context context, void *memory) {
    frees_under_way++;
    usleep(300);
    behind.clSVMFree(context, memory);
    frees_under_way--;
}

/* An address has one record, however often it is mapped. */
static cl_int map_shared(cl_command_queue queue, cl_bool blocks, cl_map_flags flags, void *memory, size_t bytes,
                         cl_uint wait_count, const cl_event *waits, cl_event *done) {
    cl_event event = NULL;
    cl_int code = behind.clEnqueueSVMMap(queue, blocks, flags, memory, bytes, wait_count, waits, &event);
    if (code == CL_SUCCESS)
        take_note(&shared_maps, memory);
    return note_command(code, &shared_maps, (note){.object = memory, .event = event}, done);
}

/* This takes the record, and frees it when it runs: perhaps before the map does, if the queues differ. */
static cl_int unmap_shared(cl_command_queue queue, void *memory, cl_uint wait_count, const cl_event *waits,
                           cl_event *done) {
    cl_event mapped = take_note(&shared_maps, memory).event;
    require(mapped, "an address is unmapped twice, which leaks the context");
    cl_int status = status_of(mapped);
    cl_command_queue mapped_on;
    behind.clGetEventInfo(mapped, CL_EVENT_COMMAND_QUEUE, sizeof mapped_on, &mapped_on, NULL);
    require(status <= CL_COMPLETE || mapped_on == queue, "an unmap may run before a map of its address");
    if (status == CL_COMPLETE)
        behind.clReleaseEvent(mapped);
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
    table->clSetContextDestructorCallback = refuse_destructor;
    table->clRetainKernel = retain_kernel;
    table->clReleaseKernel = release_kernel;
    table->clEnqueueNDRangeKernel = launch;
    table->clEnqueueReadBuffer = read_buffer;
    table->clEnqueueWriteBuffer = write_buffer;
    table->clSVMAlloc = allocate_shared;
    table->clSVMFree = free_shared;
    table->clEnqueueSVMMap = map_shared;
    table->clEnqueueSVMUnmap = unmap_shared;
    table->clCreateSubBuffer = create_sub_buffer;
    table->clSetMemObjectDestructorCallback = set_destructor;
}
