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

/* A driver may call back, or still be returning, after a class loader has gone, so the code that it calls must stay.
 * Each loader has its own copy of the glue; all use the board of the oldest copy, so that only that one stays. */
typedef struct board {
    pthread_mutex_t lock;
    pthread_cond_t posted, handled;
    notice *first, **last;
    jlong next_token;
    void (*functions[5])(void);
} board;

static board own, *shared;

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
    pthread_mutex_lock(&own.lock);
    *own.last = news;
    own.last = &news->next;
    pthread_cond_broadcast(&own.posted);
    while (awaited && !news->handled)
        pthread_cond_wait(&own.handled, &own.lock);
    pthread_mutex_unlock(&own.lock);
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

static board own = {.lock = PTHREAD_MUTEX_INITIALIZER,
                    .posted = PTHREAD_COND_INITIALIZER,
                    .handled = PTHREAD_COND_INITIALIZER,
                    .last = &own.first,
                    .next_token = 2,
                    .functions = {(void (*)(void))on_event, (void (*)(void))on_object, (void (*)(void))on_context_error,
                                  (void (*)(void))on_svm_free, (void (*)(void))on_native_kernel}};

/* The number changes with the layout of a board, a notice or a token. */
JNIEXPORT board *const cleat_jni_board_1 = &own;

static board *pin_board_of(const char *library) {
    void *handle = dlopen(library, RTLD_NOW | RTLD_NOLOAD | RTLD_NODELETE);
    board *const *found = handle ? dlsym(handle, "cleat_jni_board_1") : NULL;
    return found ? *found : NULL;
}

/* Given a bare name, dlopen finds the oldest library that has it. */
static board *find_board(void) {
    Dl_info self;
    if (!dladdr(&own, &self))
        return &own;
    const char *name = self.dli_fname + strlen(self.dli_fname);
    while (name > self.dli_fname && !strchr("/\\", name[-1]))
        name--;
    board *found = pin_board_of(name);
    found = found ? found : pin_board_of(self.dli_fname);
    return found ? found : &own;
}

OPENCL_NATIVE(jlong, Callbacks_reserveTokens, jlong count) {
    shared = shared ? shared : find_board();
    pthread_mutex_lock(&shared->lock);
    jlong first_token = shared->next_token;
    shared->next_token += count;
    pthread_mutex_unlock(&shared->lock);
    if (glue_size(first_token + count) == SIZE_MAX)
        glue_throw(env, "java/lang/IllegalStateException", "too many class loaders have used cleat.cl in this JVM");
    return first_token;
}

OPENCL_NATIVE(jlong, Callbacks_function, jint index) {
    return (jlong)(uintptr_t)shared->functions[index];
}

static notice *take_notice(jlong first_token, jlong count) {
    notice **link = &shared->first;
    while (*link && (uint64_t)(*link)->token - (uint64_t)first_token >= (uint64_t)count)
        link = &(*link)->next;
    notice *news = *link;
    if (news && !(*link = news->next))
        shared->last = link;
    return news;
}

OPENCL_NATIVE(jlong, Callbacks_nextNotice, jlong first_token, jlong count, jint timeout_ms) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    long nanoseconds = deadline.tv_nsec + timeout_ms * 1000000L;
    deadline.tv_sec += nanoseconds / 1000000000;
    deadline.tv_nsec = nanoseconds % 1000000000;

    pthread_mutex_lock(&shared->lock);
    notice *news;
    while (!(news = take_notice(first_token, count)) &&
           pthread_cond_timedwait(&shared->posted, &shared->lock, &deadline) == 0)
        continue;
    pthread_mutex_unlock(&shared->lock);
    return glue_handle(news);
}

OPENCL_NATIVE(void, Callbacks_dismiss, jlong address) {
    notice *news = glue_pointer(address);
    if (!(news->token & AWAITED)) {
        free(news);
        return;
    }
    pthread_mutex_lock(&shared->lock);
    news->handled = true;
    pthread_cond_broadcast(&shared->handled);
    pthread_mutex_unlock(&shared->lock);
}
