/* An OpenCL driver with what PoCL lacks. Each such function prints its arguments, and answers with made-up values. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include <cleat/opencl.h>

#define SAY(...)            ((void)printf("driver: " __VA_ARGS__), (void)putchar('\n'), (void)fflush(stdout))
#define PLACE               size_t room, void *to, size_t *size
#define ANSWER(type, value) answer(&(type){value}, sizeof(type), room, to, size)
#define TEXT(text)          answer(text, sizeof(text), room, to, size)

static cl_icd_dispatch table;

static struct object {
    const cl_icd_dispatch *table;
    const char *name;
} platform = {&table, "platform"}, device = {&table, "device"}, context = {&table, "context"},
  queue = {&table, "queue"}, memory = {&table, "memory"}, event = {&table, "event"};

static const char *name(const void *handle) {
    return handle ? ((const struct object *)handle)->name : "null";
}

static cl_int answer(const void *value, size_t bytes, PLACE) {
    if (to && room < bytes)
        return CL_INVALID_VALUE;
    if (to)
        memcpy(to, value, bytes);
    if (size)
        *size = bytes;
    return CL_SUCCESS;
}

static void *made(struct object *object, cl_int *code) {
    if (code)
        *code = CL_SUCCESS;
    return object;
}

static cl_int list_one(void *object, void *list, cl_uint *count) {
    if (count)
        *count = 1;
    return answer(&object, sizeof object, sizeof object, list, NULL);
}

static cl_int platform_ids(cl_uint room, cl_platform_id *list, cl_uint *count) {
    return list_one(&platform, list, count);
}

static cl_int device_ids(cl_platform_id self, cl_device_type type, cl_uint room, cl_device_id *list, cl_uint *count) {
    return type & CL_DEVICE_TYPE_ACCELERATOR ? list_one(&device, list, count) : CL_DEVICE_NOT_FOUND;
}

/* Every parameter's code is unique, so one function serves all kinds of object. */
static cl_int info(void *self, cl_uint what, PLACE) {
    switch (what) {
    case CL_PLATFORM_VERSION:
    case CL_DEVICE_VERSION:
        return TEXT("OpenCL 2.0 recording");
    case CL_PLATFORM_NAME:
    case CL_DEVICE_NAME:
        return TEXT("recording");
    case CL_DEVICE_TYPE:
        return ANSWER(cl_device_type, CL_DEVICE_TYPE_ACCELERATOR);
    case CL_DEVICE_AVAILABLE:
        return ANSWER(cl_bool, CL_TRUE);
    case CL_DEVICE_PLATFORM:
        return ANSWER(void *, &platform);
    case CL_CONTEXT_DEVICES:
        return ANSWER(void *, &device);
    case CL_CONTEXT_PROPERTIES:
        return answer((cl_context_properties[]){CL_GL_CONTEXT_KHR, 99, 0}, 3 * sizeof(cl_context_properties), room, to,
                      size);
    case CL_QUEUE_CONTEXT:
    case CL_MEM_CONTEXT:
    case CL_EVENT_CONTEXT:
        return ANSWER(void *, &context);
    case CL_PIPE_MAX_PACKETS:
    case CL_GL_MIPMAP_LEVEL:
        SAY("info %s %#x %zu", name(self), what, room);
        return ANSWER(cl_uint, 42);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count, const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *), void *data, cl_int *code) {
    SAY("context %#" PRIxPTR "=%" PRIdPTR " %" PRIdPTR " %u %s", properties[0], properties[1], properties[2], count,
        name(devices[0]));
    notify("trouble", "\7\10", 2, data);
    return made(&context, code);
}

static cl_command_queue create_queue(cl_context owner, cl_device_id on, cl_command_queue_properties bits,
                                     cl_int *code) {
    return made(&queue, code);
}

static cl_int set_queue_property(cl_command_queue self, cl_command_queue_properties bits, cl_bool enable,
                                 cl_command_queue_properties *old) {
    SAY("property %s %" PRIu64 " %u", name(self), bits, enable);
    *old = 5;
    return CL_SUCCESS;
}

static cl_int wait_in_queue(cl_command_queue self, cl_uint count, const cl_event *events) {
    SAY("wait %s %u %s", name(self), count, name(events[0]));
    return CL_SUCCESS;
}

static cl_mem create_pipe(cl_context owner, cl_mem_flags flags, cl_uint bytes, cl_uint packets,
                          const cl_pipe_properties *properties, cl_int *code) {
    SAY("pipe %s %" PRIu64 " %u %u %s", name(owner), flags, bytes, packets, properties ? "properties" : "null");
    return made(&memory, code);
}

#define FROM_GL(function)                                                                                              \
    static cl_mem function(cl_context owner, cl_mem_flags flags, cl_GLuint object, cl_int *code) {                     \
        SAY(#function " %s %" PRIu64 " %u", name(owner), flags, object);                                               \
        return made(&memory, code);                                                                                    \
    }
FROM_GL(gl_buffer)
FROM_GL(gl_renderbuffer)

#define FROM_TEXTURE(function)                                                                                         \
    static cl_mem function(cl_context owner, cl_mem_flags flags, cl_GLenum target, cl_GLint level, cl_GLuint texture,  \
                           cl_int *code) {                                                                             \
        SAY(#function " %s %" PRIu64 " %u %d %u", name(owner), flags, target, level, texture);                         \
        return made(&memory, code);                                                                                    \
    }
FROM_TEXTURE(texture)
FROM_TEXTURE(texture_2d)
FROM_TEXTURE(texture_3d)

#define HAND_OVER(function)                                                                                            \
    static cl_int function(cl_command_queue self, cl_uint count, const cl_mem *objects, cl_uint wait_count,            \
                           const cl_event *waits, cl_event *done) {                                                    \
        SAY(#function " %s %u %s %u %s", name(self), count, name(objects[count - 1]), wait_count,                      \
            name(waits ? waits[0] : NULL));                                                                            \
        return list_one(&event, done, NULL);                                                                           \
    }
HAND_OVER(acquire)
HAND_OVER(release)

static cl_int gl_object_info(cl_mem self, cl_gl_object_type *type, cl_GLuint *object) {
    SAY("object %s", name(self));
    *type = CL_GL_OBJECT_BUFFER;
    *object = 43;
    return CL_SUCCESS;
}

static cl_int apple_info(cl_context self, void *gl, cl_uint what, PLACE) {
    SAY("apple %s %" PRIuPTR " %#x %zu", name(self), (uintptr_t)gl, what, room);
    return ANSWER(void *, &device);
}

static cl_int set_printf(cl_context self, void (*notify)(cl_context, cl_uint, const char *, void *), void *data) {
    notify(self, 3, "one and no more", data);
    notify(self, 3, "two", data);
    return CL_SUCCESS;
}

static void *extension(cl_platform_id self, const char *function) {
    if (strcmp(function, "clSetPrintfCallback") == 0)
        return (void *)set_printf;
    return strcmp(function, "clGetGLContextInfoAPPLE") == 0 ? (void *)apple_info : NULL;
}

static cl_icd_dispatch table = {
    .clGetPlatformInfo = (void *)info,
    .clGetDeviceInfo = (void *)info,
    .clGetContextInfo = (void *)info,
    .clGetCommandQueueInfo = (void *)info,
    .clGetMemObjectInfo = (void *)info,
    .clGetEventInfo = (void *)info,
    .clGetPipeInfo = (void *)info,
    .clGetGLTextureInfo = (void *)info,
    .clGetDeviceIDs = device_ids,
    .clCreateContext = create_context,
    .clCreateCommandQueue = create_queue,
    .clSetCommandQueueProperty = set_queue_property,
    .clEnqueueWaitForEvents = wait_in_queue,
    .clCreatePipe = create_pipe,
    .clCreateFromGLBuffer = gl_buffer,
    .clCreateFromGLRenderbuffer = gl_renderbuffer,
    .clCreateFromGLTexture = texture,
    .clCreateFromGLTexture2D = texture_2d,
    .clCreateFromGLTexture3D = texture_3d,
    .clEnqueueAcquireGLObjects = acquire,
    .clEnqueueReleaseGLObjects = release,
    .clGetGLObjectInfo = gl_object_info,
    .clGetExtensionFunctionAddressForPlatform = extension,
};

void *clGetExtensionFunctionAddress(const char *function) {
    return strcmp(function, "clIcdGetPlatformIDsKHR") == 0 ? (void *)platform_ids : NULL;
}
