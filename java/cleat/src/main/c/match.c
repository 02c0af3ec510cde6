/* The native methods of cleat.text.NativeMatcher. */
#include <stdlib.h>
#include <string.h>

#include "glue.h"

#define METHOD(result, name, ...) NATIVE(result, text_NativeMatcher_##name, __VA_ARGS__)

/* ---- Matchers ---- */

METHOD(jlong, compile, jlong words, jboolean ignore_case) {
    cleat_matcher *matcher = NULL;
    glue_check(env, cleat_matcher_compile(glue_pointer(words), ignore_case ? CLEAT_MATCH_IGNORE_CASE : 0, &matcher));
    return glue_handle(matcher);
}

METHOD(jlong, load, jlong saved, jlong bytes) {
    cleat_matcher *matcher = NULL;
    glue_check(env, cleat_matcher_load(glue_pointer(saved), (size_t)bytes, &matcher));
    return glue_handle(matcher);
}

METHOD(jlong, save, jlong matcher, jlong to, jlong capacity) {
    size_t bytes = 0;
    glue_check(env, cleat_matcher_save(glue_pointer(matcher), glue_pointer(to), (size_t)capacity, &bytes));
    return (jlong)bytes;
}

METHOD(void, free, jlong matcher) {
    cleat_matcher_close(glue_pointer(matcher));
}

METHOD(jint, wordCount, jlong matcher) {
    return (jint)cleat_string_table_count(cleat_matcher_words(glue_pointer(matcher)));
}

METHOD(jlong, copyWords, jlong matcher, jlong to_bytes, jlong to_offsets) {
    const cleat_string_table *words = cleat_matcher_words(glue_pointer(matcher));
    int64_t *offsets = glue_pointer(to_offsets);
    size_t filled = 0;
    for (size_t i = 0, length = 0; i < cleat_string_table_count(words); i++, filled += length) {
        const char *word = cleat_string_table_at(words, i, &length);
        if (to_bytes) {
            memcpy(glue_pointer(to_bytes + (jlong)filled), word, length);
            offsets[i + 1] = (int64_t)(filled + length);
        }
    }
    return (jlong)filled;
}

METHOD(void, measureInChars, jlong matcher, jlong to) {
    const cleat_string_table *words = cleat_matcher_words(glue_pointer(matcher));
    jint *chars = glue_pointer(to);
    for (size_t i = 0, length = 0; i < cleat_string_table_count(words); i++) {
        const uint8_t *word = (const uint8_t *)cleat_string_table_at(words, i, &length);
        chars[i] = 0;
        for (size_t at = 0; at < length; at++)
            chars[i] += ((word[at] & 0xC0) != 0x80) + (word[at] >= 0xF0);
    }
}

/* ---- Queries ---- */

/* A Receiver, for the length of one native call. */
typedef struct receiver {
    JNIEnv *env;
    jobject object;
    jmethodID receive;
} receiver;

/* If Java throws, the search ends and the exception stays pending. */
static int hand_over(void *context, const cleat_match *matches, size_t count) {
    receiver *to = context;
    JNIEnv *env = to->env;
    if (!to->receive) {
        jclass type = (*env)->GetObjectClass(env, to->object);
        to->receive = (*env)->GetMethodID(env, type, "receive", "(JJ)Z");
        (*env)->DeleteLocalRef(env, type);
    }
    bool more =
        to->receive && (*env)->CallBooleanMethod(env, to->object, to->receive, glue_handle(matches), (jlong)count);
    return (*env)->ExceptionCheck(env) || !more;
}

static jlong finish_query(JNIEnv *env, cleat_status status, uint64_t total, jbyteArray report) {
    if (!(*env)->ExceptionCheck(env))
        glue_finish_job(env, status, report);
    return (jlong)total;
}

/* What every query starts with, and how the library takes it. */
#define QUERY_PARAMETERS jlong engine, jlong matcher, jint mode, jint flags
#define ON_ENGINE        glue_pointer(engine), glue_pointer(matcher)
#define BY_RULES         (cleat_match_mode) mode, (unsigned)flags

METHOD(jlong, searchMemory, QUERY_PARAMETERS, jlong text, jlong bytes, jobject sink, jlong per_word,
       jbyteArray report) {
    receiver to = {env, sink, NULL};
    uint64_t total = 0;
    cleat_status status =
        sink
            ? cleat_match_find(ON_ENGINE, glue_pointer(text), (size_t)bytes, BY_RULES, hand_over, &to)
            : cleat_match_count(ON_ENGINE, glue_pointer(text), (size_t)bytes, BY_RULES, &total, glue_pointer(per_word));
    return finish_query(env, status, total, report);
}

METHOD(jlong, searchBuffer, QUERY_PARAMETERS, jlong text, jlong bytes, jobject sink, jlong per_word,
       jbyteArray report) {
    receiver to = {env, sink, NULL};
    uint64_t total = 0;
    cleat_status status =
        sink ? cleat_match_find_buffer(ON_ENGINE, glue_pointer(text), 0, (size_t)bytes, BY_RULES, hand_over, &to)
             : cleat_match_count_buffer(ON_ENGINE, glue_pointer(text), 0, (size_t)bytes, BY_RULES, &total,
                                        glue_pointer(per_word));
    return finish_query(env, status, total, report);
}

METHOD(jlong, searchToBuffer, QUERY_PARAMETERS, jlong text, jlong bytes, jlong matches, jlong match_bytes,
       jbyteArray report) {
    uint64_t total = 0;
    cleat_status status =
        cleat_match_find_to_buffer(ON_ENGINE, glue_pointer(text), 0, (size_t)bytes, BY_RULES, glue_pointer(matches),
                                   (size_t)match_bytes / sizeof(cleat_match), &total);
    return finish_query(env, status, total, report);
}

METHOD(void, markRows, jlong engine, jlong matcher, jint flags, jlong rows, jlong holds, jbyteArray report) {
    glue_finish_job(env, cleat_match_rows(ON_ENGINE, glue_pointer(rows), (unsigned)flags, glue_pointer(holds)), report);
}

/* ---- Streams ---- */

/* A virtual thread may come back on another carrier, so each call brings its own `env`. */
typedef struct java_stream {
    cleat_match_stream *stream;
    receiver to;
} java_stream;

METHOD(jlong, bestPieceBytes, jlong engine) {
    enum { CACHED_BYTES = 128 << 10, THREAD_BYTES = 1 << 20, MOST_BYTES = 32 << 20 };
    const char *name = cleat_engine_name(glue_pointer(engine));
    size_t threads = 1;
    if (!glue_check(env, cleat_engine_get_limit(glue_pointer(engine), CLEAT_LIMIT_THREADS, &threads)))
        return 0;
    if ((strcmp(name, "auto") != 0 && strcmp(name, "host") != 0) || threads > MOST_BYTES / THREAD_BYTES)
        return MOST_BYTES;
    return threads == 1 ? CACHED_BYTES : (jlong)threads * THREAD_BYTES;
}

METHOD(jlong, openStream, QUERY_PARAMETERS, jboolean delivers, jlong per_word) {
    java_stream *opened = calloc(1, sizeof *opened);
    if (!opened)
        glue_throw_no_memory(env);
    else if (glue_check(env, cleat_match_stream_open(ON_ENGINE, BY_RULES, delivers ? hand_over : NULL, &opened->to,
                                                     glue_pointer(per_word), &opened->stream)))
        return glue_handle(opened);
    free(opened);
    return 0;
}

static cleat_match_stream *enter_stream(JNIEnv *env, jlong handle, jobject sink) {
    java_stream *entered = glue_pointer(handle);
    entered->to.env = env;
    entered->to.object = sink;
    return entered->stream;
}

METHOD(void, feedStream, jlong stream, jlong piece, jlong bytes, jobject sink, jbyteArray report) {
    cleat_status status = cleat_match_stream_feed(enter_stream(env, stream, sink), glue_pointer(piece), (size_t)bytes);
    finish_query(env, status, 0, report);
}

METHOD(jlong, finishStream, jlong stream, jobject sink, jbyteArray report) {
    uint64_t total = 0;
    cleat_status status = cleat_match_stream_finish(enter_stream(env, stream, sink), &total);
    return finish_query(env, status, total, report);
}

METHOD(void, closeStream, jlong stream) {
    java_stream *closed = glue_pointer(stream);
    cleat_match_stream_close(closed->stream);
    free(closed);
}
