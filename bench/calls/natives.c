/* The C of the Java benchmarks in cleat.bench.calls: loops that are the baseline, and each way in which a binding could
 * be written. All call the driver's own table, with no loader between, which is as cheap as C gets. */
#include <jni.h>
#include <pthread.h>
#include <unistd.h>

#include <cleat/opencl.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

#define NATIVE(type, name, ...)                                                                                        \
    JNIEXPORT type Java_cleat_bench_calls_Natives_##name(JNIEnv *env, jobject self, ##__VA_ARGS__)

#define CALL(function, handle, ...) (*(const cl_icd_dispatch **)(handle))->function((void *)(handle), ##__VA_ARGS__)

/* Each loop returns the codes of its calls, or-ed together. */
#define REPEAT(call)                                                                                                   \
    cl_int codes = CL_SUCCESS;                                                                                         \
    for (jint i = 0; i < calls; i++)                                                                                   \
        codes |= (call);                                                                                               \
    return codes

NATIVE(jint, repeatSetInt, jlong kernel, jint calls) {
    REPEAT(CALL(clSetKernelArg, kernel, 1, sizeof i, &i));
}

NATIVE(jint, repeatSetBuffer, jlong kernel, jlong even, jlong odd, jint calls) {
    REPEAT(CALL(clSetKernelArg, kernel, 0, sizeof(cl_mem), i & 1 ? &odd : &even));
}

static cl_int enqueue(jlong queue, jlong kernel, cl_uint axes, const void *offset, const void *global,
                      const void *local) {
    return CALL(clEnqueueNDRangeKernel, queue, (cl_kernel)kernel, axes, offset, global, local, 0, NULL, NULL);
}

NATIVE(jint, repeatEnqueue, jlong queue, jlong kernel, jlong items, jint calls) {
    REPEAT(enqueue(queue, kernel, 1, NULL, &items, &items));
}

NATIVE(jint, repeatEventStatus, jlong event, jint calls) {
    cl_int status;
    REPEAT(CALL(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
}

NATIVE(jint, repeatDeviceInfo, jlong device, jint what, jint bytes, jint calls) {
    cl_ulong value;
    REPEAT(CALL(clGetDeviceInfo, device, what, bytes, &value, NULL));
}

/* Ways to pass a handle. */

static jint count_devices(jlong platform) {
    cl_uint count = 0;
    CALL(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL, 0, NULL, &count);
    return (jint)count;
}

static jfieldID handle_field;
static jmethodID handle_method;

NATIVE(void, rememberIds) {
    handle_field = (*env)->GetFieldID(env, self, "handle", "J");
    handle_method = (*env)->GetMethodID(env, self, "handle", "()J");
}

NATIVE(jint, devicesByStatic, jlong platform) {
    return count_devices(platform);
}

NATIVE(jint, devicesByInstance, jlong platform) {
    return count_devices(platform);
}

NATIVE(jint, devicesByKnownField) {
    return count_devices((*env)->GetLongField(env, self, handle_field));
}

NATIVE(jint, devicesByField) {
    jfieldID field = (*env)->GetFieldID(env, (*env)->GetObjectClass(env, self), "handle", "J");
    return count_devices((*env)->GetLongField(env, self, field));
}

NATIVE(jint, devicesByKnownMethod) {
    return count_devices((*env)->CallLongMethod(env, self, handle_method));
}

NATIVE(jint, devicesByMethod) {
    jmethodID method = (*env)->GetMethodID(env, (*env)->GetObjectClass(env, self), "handle", "()J");
    return count_devices((*env)->CallLongMethod(env, self, method));
}

/* Ways to pass the three small arrays of a launch. */

enum { AXES = 3 };

NATIVE(jint, enqueueCopied, jlong queue, jlong kernel, jlongArray offset, jlongArray global, jlongArray local) {
    jlong sizes[3][AXES];
    (*env)->GetLongArrayRegion(env, offset, 0, AXES, sizes[0]);
    (*env)->GetLongArrayRegion(env, global, 0, AXES, sizes[1]);
    (*env)->GetLongArrayRegion(env, local, 0, AXES, sizes[2]);
    return enqueue(queue, kernel, AXES, sizes[0], sizes[1], sizes[2]);
}

NATIVE(jint, enqueueCritical, jlong queue, jlong kernel, jlongArray offset, jlongArray global, jlongArray local) {
    jlongArray arrays[] = {offset, global, local};
    void *sizes[3];
    for (int i = 0; i < 3; i++)
        sizes[i] = (*env)->GetPrimitiveArrayCritical(env, arrays[i], NULL);
    cl_int code = enqueue(queue, kernel, AXES, sizes[0], sizes[1], sizes[2]);
    for (int i = 2; i >= 0; i--)
        (*env)->ReleasePrimitiveArrayCritical(env, arrays[i], sizes[i], JNI_ABORT);
    return code;
}

NATIVE(jint, enqueueDirect, jlong queue, jlong kernel, jobject offset, jobject global, jobject local) {
    return enqueue(queue, kernel, AXES, (*env)->GetDirectBufferAddress(env, offset),
                   (*env)->GetDirectBufferAddress(env, global), (*env)->GetDirectBufferAddress(env, local));
}

NATIVE(jint, enqueuePaged, jlong queue, jlong kernel, jlong page) {
    const jlong *sizes = (const jlong *)page;
    return enqueue(queue, kernel, AXES, sizes, sizes + AXES, sizes + 2 * AXES);
}

NATIVE(jlong, addressOf, jobject buffer) {
    return (jlong)(*env)->GetDirectBufferAddress(env, buffer);
}

/* Ways into C: JNA and FFM call this, and JNI the function after it. */

JNIEXPORT jint setInt(jlong kernel, jint value) {
    return CALL(clSetKernelArg, kernel, 1, sizeof value, &value);
}

NATIVE(jint, setInt, jlong kernel, jint value) {
    return CALL(clSetKernelArg, kernel, 1, sizeof value, &value);
}

NATIVE(jlong, addressOfSetInt) {
    return (jlong)setInt;
}

static void *complete_after_a_second(void *event) {
    sleep(1);
    CALL(clSetUserEventStatus, event, CL_COMPLETE);
    return NULL;
}

/* On a thread of C's, which a stalled collector cannot hold up. */
NATIVE(jboolean, completeAfterASecond, jlong user_event) {
    pthread_t thread;
    return pthread_create(&thread, NULL, complete_after_a_second, (void *)user_event) == 0 &&
           pthread_detach(thread) == 0;
}
