/* The driver's entry point, and what it says about itself.
 * Every handle of PoCL's points to one table of functions, so replacing entries there puts us in front of them all. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "parts.h"

#define USUAL_POSE                                                                                                     \
    { CL_DEVICE_TYPE_GPU, 0xfa4e, "1.0", 256, 32 << 10, 512 << 20, 2000 << 20, CL_FALSE, 0, false, false }

fake_pose fake_gpu_pose = USUAL_POSE;
cl_icd_dispatch pocl;

static cl_platform_id platform;

void reset_pose(void) {
    fake_gpu_pose = (fake_pose)USUAL_POSE;
}

cl_int answer(const void *value, size_t bytes, size_t room, void *to, size_t *needed) {
    if (to && room < bytes)
        return CL_INVALID_VALUE;
    if (to)
        memcpy(to, value, bytes);
    if (needed)
        *needed = bytes;
    return CL_SUCCESS;
}

static cl_int device_info(cl_device_id device, cl_device_info what, size_t room, void *to, size_t *needed) {
    const fake_pose *pose = &fake_gpu_pose;
    static const cl_ulong NONE = 0;
    const char *version = pose->version == 11 ? "OpenCL 1.1 HSTR: pthread" : "OpenCL 1.2 HSTR: pthread";
    if (pose->version && what == CL_DEVICE_VERSION)
        return answer(version, strlen(version) + 1, room, to, needed);
    if (pose->lacks_doubles && what == CL_DEVICE_DOUBLE_FP_CONFIG)
        return answer(&NONE, sizeof(cl_device_fp_config), room, to, needed);
    if (pose->lacks_doubles && what == CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE)
        return answer(&NONE, sizeof(cl_uint), room, to, needed);
    const struct {
        cl_device_info what;
        const void *value;
        size_t bytes;
    } answers[] = {
        {CL_DEVICE_NAME, FAKE_GPU_NAME, sizeof FAKE_GPU_NAME},
        {CL_DRIVER_VERSION, pose->driver_version, strlen(pose->driver_version) + 1},
        {CL_DEVICE_TYPE, &pose->type, sizeof pose->type},
        {CL_DEVICE_VENDOR_ID, &pose->vendor_id, sizeof pose->vendor_id},
        {CL_DEVICE_MAX_WORK_GROUP_SIZE, &pose->max_group_items, sizeof pose->max_group_items},
        {CL_DEVICE_LOCAL_MEM_SIZE, &pose->local_bytes, sizeof pose->local_bytes},
        {CL_DEVICE_MAX_MEM_ALLOC_SIZE, &pose->max_allocation_bytes, sizeof pose->max_allocation_bytes},
        {CL_DEVICE_GLOBAL_MEM_SIZE, &pose->memory_bytes, sizeof pose->memory_bytes},
        {CL_DEVICE_HOST_UNIFIED_MEMORY, &pose->shares_host_memory, sizeof pose->shares_host_memory},
    };
    for (size_t i = 0; i < sizeof answers / sizeof *answers; i++)
        if (answers[i].what == what)
            return answer(answers[i].value, answers[i].bytes, room, to, needed);
    return pocl.clGetDeviceInfo(device, what, room, to, needed);
}

static cl_int device_ids(cl_platform_id owner, cl_device_type type, cl_uint room, cl_device_id *to, cl_uint *count) {
    if (!(type & (fake_gpu_pose.type | CL_DEVICE_TYPE_DEFAULT)))
        return CL_DEVICE_NOT_FOUND;
    return pocl.clGetDeviceIDs(owner, CL_DEVICE_TYPE_CPU, room, to, count);
}

static cl_int kernel_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info what, size_t room, void *to,
                          size_t *needed) {
    if (what == CL_KERNEL_WORK_GROUP_SIZE)
        return answer(&fake_gpu_pose.max_group_items, sizeof(size_t), room, to, needed);
    return pocl.clGetKernelWorkGroupInfo(kernel, device, what, room, to, needed);
}

cl_int vet_version_1_2(void) {
    return fake_gpu_pose.version == 11 ? CL_INVALID_OPERATION : CL_SUCCESS;
}

static cl_int argument_info(cl_kernel kernel, cl_uint index, cl_kernel_arg_info what, size_t room, void *to,
                            size_t *needed) {
    cl_int code = fake_gpu_pose.withholds_arguments ? CL_KERNEL_ARG_INFO_NOT_AVAILABLE : vet_version_1_2();
    return code ? code : pocl.clGetKernelArgInfo(kernel, index, what, room, to, needed);
}

cl_int vet_launch(cl_kernel kernel, cl_uint dimensions, const size_t *group) {
    size_t items = 1;
    for (cl_uint i = 0; group && i < dimensions; i++)
        items *= group[i];
    if (items > fake_gpu_pose.max_group_items)
        return CL_INVALID_WORK_GROUP_SIZE;
    cl_ulong local_bytes = 0;
    pocl.clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_bytes, &local_bytes, NULL);
    return local_bytes > fake_gpu_pose.local_bytes ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

/* The buffers that have been given device memory. */
static struct {
    pthread_mutex_t lock;
    struct placed {
        cl_mem buffer;
        size_t bytes;
    } buffers[256];
} memory = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void CL_CALLBACK vacate(cl_mem buffer, void *place) {
    (void)buffer;
    pthread_mutex_lock(&memory.lock);
    *(struct placed *)place = (struct placed){0};
    pthread_mutex_unlock(&memory.lock);
}

cl_int vet_use(cl_mem buffer) {
    size_t bytes = 0;
    pocl.clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof bytes, &bytes, NULL);
    size_t taken = 0;
    struct placed *vacant = NULL;
    bool is_placed = false;
    pthread_mutex_lock(&memory.lock);
    for (size_t i = 0; i < sizeof memory.buffers / sizeof *memory.buffers; i++) {
        taken += memory.buffers[i].bytes;
        is_placed |= memory.buffers[i].buffer == buffer;
        vacant = memory.buffers[i].buffer ? vacant : &memory.buffers[i];
    }
    bool fits = !is_placed && vacant && taken + bytes <= fake_gpu_pose.memory_bytes;
    if (fits)
        *vacant = (struct placed){buffer, bytes};
    pthread_mutex_unlock(&memory.lock);
    if (fits)
        pocl.clSetMemObjectDestructorCallback(buffer, vacate, vacant);
    return fits || is_placed ? CL_SUCCESS : CL_MEM_OBJECT_ALLOCATION_FAILURE;
}

void install_pose(cl_icd_dispatch *table) {
    table->clGetDeviceInfo = device_info;
    table->clGetDeviceIDs = device_ids;
    table->clGetKernelWorkGroupInfo = kernel_info;
    table->clGetKernelArgInfo = argument_info;
}

static void *find_function(cl_platform_id owner, const char *name) {
    Dl_info self;
    if (strncmp(name, "fake_gpu_", strlen("fake_gpu_")) != 0 || !dladdr((void *)&platform, &self))
        return pocl.clGetExtensionFunctionAddressForPlatform(owner, name);
    return dlsym(dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD), name);
}

static void stand_in_front(void) {
    void *library = dlopen("libpocl.so.2", RTLD_LAZY | RTLD_LOCAL);
    void *(*find)(const char *) = library ? dlsym(library, "clGetExtensionFunctionAddress") : NULL;
    cl_int (*list)(cl_uint, cl_platform_id *, cl_uint *) = find ? find("clIcdGetPlatformIDsKHR") : NULL;
    if (!list || list(1, &platform, NULL) != CL_SUCCESS)
        return;
    cl_icd_dispatch *table = *(cl_icd_dispatch **)platform;
    size_t into_page = (uintptr_t)table % (size_t)sysconf(_SC_PAGESIZE);
    mprotect((char *)table - into_page, into_page + sizeof *table, PROT_READ | PROT_WRITE);
    fake_gpu_pose.shares_host_memory |= getenv("FAKE_GPU_SHARES_MEMORY") != NULL;
    install_claims(table);
    install_nvidia(table);
    pocl = *table;
    table->clGetExtensionFunctionAddressForPlatform = find_function;
    install_pose(table);
    install_programs(table);
    install_faults(table);
    install_objects(table);
    install_commands(table);
    install_calls(table);
}

CLEAT_EXPORT cl_int clIcdGetPlatformIDsKHR(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, stand_in_front);
    if (platforms && num_entries)
        platforms[0] = platform;
    if (num_platforms)
        *num_platforms = platform != NULL;
    return platform ? CL_SUCCESS : CL_PLATFORM_NOT_FOUND_KHR;
}
