#include "runtime/device.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "runtime/driver.h"
#include "runtime/drivers/fitness.h"
#include "runtime/pool.h"

enum { MAX_DIMENSIONS = 16 };

typedef struct module_state {
    const cleat_module *module;
    void *state;
    struct module_state *next;
} module_state;

typedef struct open_device {
    cleat_device device; /* first, so that a device is its open_device */
    /* Newest first. Entries never change, so finding one needs no lock. */
    _Atomic(module_state *) modules;
    pthread_mutex_t creating; /* recursive, since one module may need another */
} open_device;

static cl_int read_name(cl_device_id id, char *name, size_t room) {
    char whole[1024] = "";
    cl_int code = CL->clGetDeviceInfo(id, CL_DEVICE_NAME, sizeof whole - 1, whole, NULL);
    const char *start = whole + strspn(whole, " ");
    size_t length = strnlen(start, room - 1);
    while (length && start[length - 1] == ' ')
        length--;
    memcpy(name, start, length);
    name[length] = '\0';
    return code;
}

/* For what not every driver reports. One that is only short of resources must not fix a wrong trait for good. */
static void read_optional(cl_device_id id, cl_device_info what, size_t bytes, void *value, cl_int *failure) {
    cl_int code = CL->clGetDeviceInfo(id, what, bytes, value, NULL);
    if (cleat_is_shortage(code))
        *failure = code;
}

static cl_uint number_or_zero(cl_device_id id, cl_device_info what, cl_int *failure) {
    cl_uint number = 0;
    read_optional(id, what, sizeof number, &number, failure);
    return number;
}

/* PoCL's devices give their version as "OpenCL 3.0 PoCL HSTR: pthread-..."; from 4.0 on that driver is called "cpu". */
static void read_pocl_faults(cl_device_id id, cleat_traits *traits, cl_int *failure) {
    char version[256] = "";
    char release[256] = "";
    read_optional(id, CL_DEVICE_VERSION, sizeof version - 1, version, failure);
    if (strstr(version, "HSTR: cpu"))
        read_optional(id, CL_DRIVER_VERSION, sizeof release - 1, release, failure);
    traits->needs_cancelled_events = strstr(version, "HSTR: pthread") != NULL;
    traits->stacks_groups = traits->needs_cancelled_events || !strncmp(release, "4.", 2) || !strncmp(release, "5.", 2);
}

static cleat_status read_traits(cl_device_id id, cleat_traits *traits) {
    size_t items[MAX_DIMENSIONS] = {0};
    const struct {
        cl_device_info what;
        size_t bytes;
        void *value;
    } queries[] = {
        {CL_DEVICE_TYPE, sizeof traits->type, &traits->type},
        {CL_DEVICE_VENDOR_ID, sizeof traits->vendor_id, &traits->vendor_id},
        {CL_DEVICE_MAX_COMPUTE_UNITS, sizeof traits->compute_units, &traits->compute_units},
        {CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof traits->max_group_items, &traits->max_group_items},
        {CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof items, items},
        {CL_DEVICE_LOCAL_MEM_SIZE, sizeof traits->local_bytes, &traits->local_bytes},
        {CL_DEVICE_GLOBAL_MEM_SIZE, sizeof traits->memory_bytes, &traits->memory_bytes},
        {CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof traits->max_allocation_bytes, &traits->max_allocation_bytes},
    };
    cl_int code = read_name(id, traits->name, sizeof traits->name);
    for (size_t i = 0; code == CL_SUCCESS && i < sizeof queries / sizeof *queries; i++)
        code = CL->clGetDeviceInfo(id, queries[i].what, queries[i].bytes, queries[i].value, NULL);

    if (items[0] < traits->max_group_items)
        traits->max_group_items = items[0];
    /* A process of 32 bits cannot name more. */
    if (traits->memory_bytes >= SIZE_MAX)
        traits->memory_bytes = SIZE_MAX;
    if (traits->max_allocation_bytes >= SIZE_MAX)
        traits->max_allocation_bytes = SIZE_MAX;
    traits->shares_host_memory = number_or_zero(id, CL_DEVICE_HOST_UNIFIED_MEMORY, &code);
    traits->has_doubles = number_or_zero(id, CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE, &code);
    traits->predates_1_2 = cleat_predates_1_2(id);
    traits->shortfall = cleat_shortfall_of(id);
    read_pocl_faults(id, traits, &code);
    if (traits->vendor_id == CLEAT_VENDOR_NVIDIA)
        traits->architecture = cleat_nvidia_architecture(id);
    return cleat_check(code, "read the device's properties");
}

cleat_status cleat_device_new_queue(const cleat_device *device, cl_command_queue *queue) {
    cl_int code;
    *queue = CL->clCreateCommandQueue(device->context, device->id, 0, &code);
    return cleat_check(code, "create a queue");
}

static cleat_status create_context(cleat_device *device, cl_device_id id) {
    cl_platform_id platform = NULL;
    cl_int code = CL->clGetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    if (code == CL_SUCCESS)
        device->context = CL->clCreateContext(properties, 1, &id, NULL, NULL, &code);
    device->id = id;
    device->queue_in_order = true;
    cleat_status status = cleat_check(code, "create a context on the device");
    return status == CLEAT_OK ? cleat_device_new_queue(device, &device->queue) : status;
}

static cleat_status adopt_queue(cleat_device *device, cl_command_queue queue) {
    cl_context context = NULL;
    cl_command_queue_properties properties = 0;
    cl_int code = CL->clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
    if (code == CL_SUCCESS)
        code = CL->clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device->id, NULL);
    if (code == CL_SUCCESS)
        code = CL->clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
    if (code == CL_SUCCESS && (code = CL->clRetainContext(context)) == CL_SUCCESS)
        device->context = context;
    if (code == CL_SUCCESS && (code = CL->clRetainCommandQueue(queue)) == CL_SUCCESS)
        device->queue = queue;
    device->queue_in_order = !(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    return cleat_check(code, "use the caller's queue");
}

cleat_status cleat_device_open(cl_device_id id, cl_command_queue wrapped, cleat_device **device) {
    open_device *opened = cleat_allocate_zeroed(1, sizeof *opened);
    if (!opened)
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of memory for a device");
    pthread_mutexattr_t recursive;
    pthread_mutexattr_init(&recursive);
    pthread_mutexattr_settype(&recursive, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&opened->creating, &recursive);
    pthread_mutexattr_destroy(&recursive);

    cleat_device *fresh = &opened->device;
    cleat_status status = wrapped ? adopt_queue(fresh, wrapped) : create_context(fresh, id);
    if (status == CLEAT_OK)
        status = read_traits(fresh->id, &fresh->traits);
    if (status == CLEAT_OK)
        status = cleat_device_new_queue(fresh, &fresh->own_queue);
    if (status == CLEAT_OK)
        status = cleat_pool_create(fresh, CLEAT_POOL_DEVICE, &fresh->memory);
    if (status == CLEAT_OK)
        status = cleat_pool_create(fresh, CLEAT_POOL_PINNED, &fresh->pinned);
    if (status == CLEAT_OK)
        *device = fresh;
    else
        cleat_device_close(fresh);
    return status;
}

void cleat_device_close(cleat_device *device) {
    if (!device)
        return;
    open_device *opened = (open_device *)device;
    for (module_state *loaded = opened->modules, *next; loaded; loaded = next) {
        next = loaded->next;
        loaded->module->destroy(loaded->state);
        free(loaded);
    }
    cleat_pool_destroy(device->pinned);
    cleat_pool_destroy(device->memory);
    if (device->own_queue)
        CL->clReleaseCommandQueue(device->own_queue);
    if (device->queue)
        CL->clReleaseCommandQueue(device->queue);
    if (device->context)
        CL->clReleaseContext(device->context);
    pthread_mutex_destroy(&opened->creating);
    free(opened);
}

static bool find_module(const open_device *opened, const cleat_module *module, void **state) {
    const module_state *loaded = opened->modules;
    while (loaded && loaded->module != module)
        loaded = loaded->next;
    if (loaded)
        *state = loaded->state;
    return loaded;
}

static cleat_status create_module(open_device *opened, const cleat_module *module, void **state) {
    module_state *loaded = cleat_allocate(sizeof *loaded);
    if (!loaded)
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of memory for a device's state");
    cleat_status status = module->create(&opened->device, state);
    if (status != CLEAT_OK) {
        free(loaded);
        return status;
    }
    *loaded = (module_state){module, *state, opened->modules};
    opened->modules = loaded;
    return CLEAT_OK;
}

cleat_status cleat_device_module(cleat_device *device, const cleat_module *module, void **state) {
    open_device *opened = (open_device *)device;
    if (find_module(opened, module, state))
        return CLEAT_OK;
    pthread_mutex_lock(&opened->creating);
    cleat_status status = find_module(opened, module, state) ? CLEAT_OK : create_module(opened, module, state);
    pthread_mutex_unlock(&opened->creating);
    return status;
}
