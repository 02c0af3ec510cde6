/* The native methods of Callbacks. A driver's thread never enters the JVM: it leaves a notice, for Java to fetch. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "opencl/table.h"

/* As in Callbacks.java. */
enum { AWAITED = 1 };

typedef struct notice {
    jlong token, values[3]; /* Java reads these */
    struct notice *next;
    bool handled;
    char text[];
} notice;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t posted = PTHREAD_COND_INITIALIZER, handled = PTHREAD_COND_INITIALIZER;
static notice *first, **last = &first;

/* A lost notice would leave a transfer waiting for ever, so this waits for memory. */
static notice *new_notice(void *token, size_t text_bytes) {
    notice *made;
    while (!(made = calloc(1, sizeof *made + text_bytes)))
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    made->token = glue_handle(token);
    return made;
}

static void post(notice *news, const void *a, jlong b, jlong c) {
    bool awaited = news->token & AWAITED;
    news->values[0] = glue_handle(a);
    news->values[1] = b;
    news->values[2] = c;
    pthread_mutex_lock(&lock);
    *last = news;
    last = &news->next;
    pthread_cond_signal(&posted);
    while (awaited && !news->handled)
        pthread_cond_wait(&handled, &lock);
    pthread_mutex_unlock(&lock);
    if (awaited)
        free(news);
}

static void CL_CALLBACK on_event(cl_event event, cl_int status, void *token) {
    post(new_notice(token, 0), event, status, 0);
}

static void CL_CALLBACK on_object(void *object, void *token) {
    post(new_notice(token, 0), object, 0, 0);
}

static void CL_CALLBACK on_context_error(const char *text, const void *detail, size_t detail_bytes, void *token) {
    size_t text_bytes = text ? strlen(text) : 0;
    detail_bytes = detail ? detail_bytes : 0;
    notice *news = new_notice(token, text_bytes + 1 + detail_bytes);
    char *detail_copy = news->text + text_bytes + 1;
    if (text)
        memcpy(news->text, text, text_bytes);
    if (detail)
        memcpy(detail_copy, detail, detail_bytes);
    post(news, news->text, glue_handle(detail_copy), (jlong)detail_bytes);
}

static void CL_CALLBACK on_svm_free(cl_command_queue queue, cl_uint count, void **pointers, void *token) {
    post(new_notice(token, 0), queue, count, glue_handle((void *)pointers));
}

static void CL_CALLBACK on_native_kernel(void *arguments) {
    void *token;
    memcpy((void *)&token, arguments, sizeof token);
    post(new_notice(token, 0), arguments, 0, 0);
}

/* A driver may call, or still be returning from, one of these after the class loader has gone. */
static void stay_loaded(void) {
    Dl_info self;
    if (dladdr(&lock, &self))
        dlopen(self.dli_fname, RTLD_NOW | RTLD_NOLOAD | RTLD_NODELETE);
}

OPENCL_NATIVE(jlong, Callbacks_function, jint index) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, stay_loaded);
    const uintptr_t functions[] = {(uintptr_t)on_event, (uintptr_t)on_object, (uintptr_t)on_context_error,
                                   (uintptr_t)on_svm_free, (uintptr_t)on_native_kernel};
    return (jlong)functions[index];
}

OPENCL_NATIVE(jlong, Callbacks_nextNotice, jint timeout_ms) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    long nanoseconds = deadline.tv_nsec + timeout_ms * 1000000L;
    deadline.tv_sec += nanoseconds / 1000000000;
    deadline.tv_nsec = nanoseconds % 1000000000;

    pthread_mutex_lock(&lock);
    while (!first && pthread_cond_timedwait(&posted, &lock, &deadline) == 0)
        continue;
    notice *news = first;
    if (news) {
        first = news->next;
        last = first ? last : &first;
    }
    pthread_mutex_unlock(&lock);
    return glue_handle(news);
}

OPENCL_NATIVE(void, Callbacks_dismiss, jlong address) {
    notice *news = glue_pointer(address);
    if (!(news->token & AWAITED)) {
        free(news);
        return;
    }
    pthread_mutex_lock(&lock);
    news->handled = true;
    pthread_cond_broadcast(&handled);
    pthread_mutex_unlock(&lock);
}
