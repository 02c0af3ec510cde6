/* An OpenCL driver that can only describe itself. FAKE says in which way it misbehaves, if any. */
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cleat/opencl.h>

enum {
    DISCRETE,
    INTEGRATED,
    CPU,
    ODD_NAME,
    BROKEN,
    NO_PLATFORM,
    NO_DEVICE,
    UNAVAILABLE,
    CRASHING,
    OLD,      /* OpenCL 1.1, with a table that ends at an unreadable page */
    GRABBING, /* installs signal handlers as it starts, and as it builds */
    EARLY     /* installs them in a constructor */
};

static const int fake = FAKE;

/* Stands for every kind of handle. */
static struct { const cl_icd_dispatch *table; } object;

/* Mends the fault by opening the page, as a driver with shared memory does. */
static void on_fault(int number, siginfo_t *info, void *context) {
    (void)number, (void)context;
    uintptr_t page_bytes = (uintptr_t)sysconf(_SC_PAGESIZE);
    mprotect((char *)info->si_addr - (uintptr_t)info->si_addr % page_bytes, page_bytes, PROT_READ | PROT_WRITE);
}

static void on_request_to_end(int number) {
    _exit(number);
}

static void grab_signals(void) {
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO}, NULL);
    sigaction(SIGBUS, &(struct sigaction){.sa_handler = on_request_to_end, .sa_flags = SA_RESETHAND}, NULL);
    (void)signal(SIGTERM, on_request_to_end);
    /* As if another thread took a signal at this very moment. */
    if (fake == GRABBING)
        (void)raise(SIGTERM);
}

__attribute__((constructor)) static void start(void) {
    if (fake == EARLY)
        grab_signals();
}

static cl_int answer(const void *value, size_t bytes, size_t capacity, void *to, size_t *needed) {
    if (to && capacity < bytes)
        return CL_INVALID_VALUE;
    if (to)
        memcpy(to, value, bytes);
    if (needed)
        *needed = bytes;
    return CL_SUCCESS;
}

#define ANSWER(type, value) answer(&(type){value}, sizeof(type), capacity, to, needed)
#define ANSWER_TEXT(text)   answer(text, strlen(text) + 1, capacity, to, needed)

static cl_int platform_info(cl_platform_id platform, cl_platform_info what, size_t capacity, void *to, size_t *needed) {
    (void)platform;
    const char *version = fake == OLD ? "OpenCL 1.1 fake" : "OpenCL 3.0 fake";
    return ANSWER_TEXT(what == CL_PLATFORM_VERSION ? version : "Make-believe");
}

static cl_int device_ids(cl_platform_id platform, cl_device_type type, cl_uint capacity, cl_device_id *devices,
                         cl_uint *count) {
    (void)platform, (void)type;
    if (fake == CRASHING)
        abort();
    if (fake == GRABBING)
        grab_signals();
    if (fake == BROKEN || fake == NO_DEVICE)
        return fake == BROKEN ? CL_OUT_OF_HOST_MEMORY : CL_DEVICE_NOT_FOUND;
    if (capacity > 0)
        devices[0] = (void *)&object;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

static cl_int device_info(cl_device_id device, cl_device_info what, size_t capacity, void *to, size_t *needed) {
    switch (what) {
    case CL_DEVICE_NAME:
        return ANSWER_TEXT(fake == ODD_NAME ? "\"a\\b\"\n%s \xc3\xa9 \xff \xed\xa0\x80 \xc3" : "  Fake " FAKE_NAME " ");
    case CL_DEVICE_TYPE:
        return ANSWER(cl_device_type, fake == CPU ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_VENDOR_ID:
        return ANSWER(cl_uint, fake == DISCRETE ? 0x10de : 0);
    case CL_DEVICE_AVAILABLE:
        return ANSWER(cl_bool, fake != UNAVAILABLE);
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
        return ANSWER(cl_bool, fake != DISCRETE);
    case CL_DEVICE_GLOBAL_MEM_SIZE:
        return ANSWER(cl_ulong, (cl_ulong)80 << 30);
    case CL_DEVICE_PLATFORM:
        return ANSWER(void *, device);
    default:
        return CL_INVALID_VALUE;
    }
}

/* Every question about a context, queue, buffer, program, kernel or event is taken to ask for its owner. */
static cl_int owner_info(void *handle, cl_uint what, size_t capacity, void *to, size_t *needed) {
    (void)what;
    return ANSWER(void *, handle);
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                    void (*notify)(cl_program, void *), void *data) {
    (void)program, (void)count, (void)devices, (void)options, (void)notify, (void)data;
    if (fake == GRABBING)
        grab_signals();
    return CL_SUCCESS;
}

static cl_int set_event_status(cl_event event, cl_int status) {
    (void)event;
    return status;
}

enum { RESERVED_BYTES = 1 << 20 };

static void *retreat(cl_context context, cl_svm_mem_flags flags, size_t bytes, cl_uint alignment) {
    (void)context, (void)flags, (void)alignment;
    void *reserved = mmap(NULL, RESERVED_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    munmap(mmap(reserved, bytes, PROT_READ | PROT_WRITE, MAP_FIXED | MAP_SHARED | MAP_ANONYMOUS, -1, 0), bytes);
    return reserved;
}

static void free_reservation(cl_context context, void *reserved) {
    (void)context;
    munmap(reserved, RESERVED_BYTES);
}

static const cl_icd_dispatch *make_table(void) {
    static const cl_icd_dispatch whole = {
        .clGetPlatformInfo = platform_info,
        .clGetDeviceIDs = device_ids,
        .clGetDeviceInfo = device_info,
        .clGetContextInfo = (void *)owner_info,
        .clGetCommandQueueInfo = (void *)owner_info,
        .clGetMemObjectInfo = (void *)owner_info,
        .clGetProgramInfo = (void *)owner_info,
        .clGetKernelInfo = (void *)owner_info,
        .clGetEventInfo = (void *)owner_info,
        .clBuildProgram = build,
        .clSetUserEventStatus = set_event_status,
        .clSVMAlloc = retreat,
        .clSVMFree = free_reservation,
    };
    if (fake != OLD)
        return &whole;
    size_t page_bytes = (size_t)sysconf(_SC_PAGESIZE), bytes = offsetof(cl_icd_dispatch, clCreateSubDevices);
    char *pages = mmap(NULL, 2 * page_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(pages + page_bytes, page_bytes, PROT_NONE);
    return memcpy(pages + page_bytes - bytes, &whole, bytes);
}

static cl_int platform_ids(cl_uint capacity, cl_platform_id *platforms, cl_uint *count) {
    if (fake == NO_PLATFORM)
        return CL_PLATFORM_NOT_FOUND_KHR;
    if (!object.table)
        object.table = make_table();
    if (capacity > 0)
        platforms[0] = (void *)&object;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

CLEAT_EXPORT void *clGetExtensionFunctionAddress(const char *name) {
    return strcmp(name, "clIcdGetPlatformIDsKHR") == 0 ? platform_ids : NULL;
}
