/* cleat pack and cleat unpack: which file becomes which. An input that cannot be done is reported, and the rest are. */
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "commands.h"
#include "draft.h"
#include "messages.h"
#include "pack/job.h"
#include "progress.h"

/* A thread's piece stays in its core's own cache. */
enum { THREAD_PIECE_BYTES = 256 << 10, DEVICE_PIECE_BYTES = 32 << 20 };

static void choose_engine(pack_job *job) {
    job->engine = open_engine(&job->request.shared);
    size_t threads = engine_threads(job->engine);
    bool is_large = is_named_device(job->engine) || threads >= DEVICE_PIECE_BYTES / THREAD_PIECE_BYTES;
    job->piece_bytes = is_large ? DEVICE_PIECE_BYTES : threads * THREAD_PIECE_BYTES;
}

static bool may_write(const pack_job *job, char **paths, size_t path_count) {
    const pack_request *request = &job->request;
    const output *sink = &job->sink;
    bool is_input = output_writes_to(sink, request->dictionary_path);
    for (size_t i = 0; i < path_count && !is_input; i++)
        is_input = output_writes_to(sink, paths[i]);
    if (is_input)
        notice("%s is also an input; give the output another name", sink->name);
    else if (sink->target_exists && !request->force)
        notice("%s already exists; pass -f to replace it", sink->name);
    else if (job->guards_terminal && request->action != ACTION_UNPACK)
        notice("binary data is not written to a terminal; redirect it, name a file with -o, or pass -f");
    else
        return true;
    return false;
}

/* Opens the output for these inputs, with the mode and owner of `model` unless that is NULL. */
static bool open_output(pack_job *job, const char *path, char **paths, size_t path_count, const struct stat *model) {
    output *sink = &job->sink;
    bool is_derived = !job->request.output_path && strcmp(path, "-") != 0;
    if (!(is_derived ? output_find_in_place(sink, path) : output_find(sink, path))) {
        notice("cannot write to %s: %s", sink->name, strerror(errno));
        return false;
    }
    job->guards_terminal = !sink->target[0] && !job->request.force && isatty(sink->descriptor);
    if (!may_write(job, paths, path_count)) {
        output_abandon(sink);
        return false;
    }
    /* Waiting for the disk is only worth it where a crash could lose the last copy of something. */
    sink->draft_flags = (job->request.force ? DRAFT_REPLACE : 0) |
                        (sink->target_exists || job->request.removes_input ? DRAFT_FLUSH : 0);
    if (!sink->target[0] || output_start_draft(sink, model))
        return true;
    notice("cannot write to %s: cannot make a file in its folder: %s", sink->name, strerror(errno));
    return false;
}

static bool open_input(pack_job *job, const char *path) {
    input *source = &job->source;
    if (!input_try_open(source, path)) {
        notice("cannot open %s: %s", source->name, strerror(errno));
        return false;
    }
    if (S_ISDIR(source->file.st_mode))
        notice("%s is a folder; name its files, or pipe it through tar", source->name);
    else if (!job->request.force && isatty(source->descriptor))
        notice("%s is a terminal; name a file, or pass -f to read it", source->name);
    else
        return true;
    input_close(source);
    return false;
}

static void report(const pack_job *job, double seconds) {
    const pack_request *request = &job->request;
    bool is_test = request->action == ACTION_TEST;
    if (!request->shared.verbose && (request->quiet || !isatty(STDERR_FILENO) || !(is_test || job->sink.target[0])))
        return;
    if (is_test)
        notice("%s: sound, %" PRIu64 " bytes", job->source.name, job->bytes_out);
    else if (request->action == ACTION_PACK)
        notice("%s: %" PRIu64 " bytes to %" PRIu64 ", ratio %.2f, in %s", job->source.name, job->bytes_in,
               job->bytes_out, (double)job->bytes_in / (double)job->bytes_out, job->sink.name);
    else
        notice("%s: %" PRIu64 " bytes to %" PRIu64 ", in %s", job->source.name, job->bytes_in, job->bytes_out,
               job->sink.name);
    if (request->shared.verbose && *cleat_last_engine())
        notice("took %.1f ms on %s: %s", seconds * 1e3, cleat_last_engine(), cleat_last_reason());
}

static bool convert(pack_job *job) {
    const pack_request *request = &job->request;
    if (request->action == ACTION_LIST)
        return list_file(job);
    double started = seconds_now();
    job->bytes_in = job->bytes_out = 0;
    if (!request->quiet && !isatty(job->source.descriptor) && !isatty(job->sink.descriptor))
        progress_begin(request->action == ACTION_PACK ? "packing" : "unpacking", job->source.size);
    bool seeks = request->has_range && S_ISREG(job->source.file.st_mode);
    bool sound = request->action == ACTION_PACK ? pack_stream(job)
                 : seeks                        ? unpack_range_of_file(job)
                                                : unpack_stream(job);
    progress_end();
    if (sound)
        report(job, seconds_now() - started);
    return sound;
}

static bool convert_all(pack_job *job) {
    bool all_sound = true;
    for (size_t i = 0; i < job->request.path_count; i++) {
        bool opened = open_input(job, job->request.paths[i]);
        all_sound &= opened && convert(job);
        if (opened)
            input_close(&job->source);
    }
    return all_sound;
}

static bool train(pack_job *job) {
    const pack_request *request = &job->request;
    if (!request->quiet)
        progress_begin("training", 0);
    train_dictionary(job->engine, job->given.dictionary, request->paths, request->path_count, &job->piece);
    progress_end();
    output_write(&job->sink, job->piece.bytes, job->piece.size);
    return true;
}

static bool close_output(pack_job *job, bool complete) {
    if (complete)
        output_commit(&job->sink);
    else
        output_abandon(&job->sink);
    return complete;
}

/* The name of the input's own output, kept in `name`; or NULL after a notice. */
static const char *name_output(const pack_job *job, const char *path, buffer *name) {
    bool packs = job->request.action == ACTION_PACK;
    if (job->request.output_path || strcmp(path, "-") == 0)
        return job->request.output_path ? job->request.output_path : "-";
    if (!S_ISREG(job->source.file.st_mode) || !(packs || has_packed_suffix(path))) {
        notice("%s %s; name the output with -o, or pass -c", path,
               S_ISREG(job->source.file.st_mode) ? "does not end in " PACKED_SUFFIX : "is not a regular file");
        return NULL;
    }
    /* A bare "-" would be standard output. */
    if (strcmp(path, "-" PACKED_SUFFIX) == 0)
        buffer_append(name, "./", 2);
    buffer_append(name, path, strlen(path) - (packs ? 0 : strlen(PACKED_SUFFIX)));
    buffer_append(name, PACKED_SUFFIX, packs ? strlen(PACKED_SUFFIX) : 0);
    buffer_append(name, "", 1);
    return name->bytes;
}

/* What was written to the input after it was opened may be missing from the output. */
static bool remove_input(const pack_job *job, const char *path) {
    const struct stat *then = &job->source.file;
    struct stat now;
    if (!job->sink.target[0])
        notice("%s is kept, as %s is not a regular file", path, job->sink.name);
    else if (stat(path, &now) != 0 || !is_same_file(&now, then) || now.st_size != then->st_size ||
             now.st_mtim.tv_sec != then->st_mtim.tv_sec || now.st_mtim.tv_nsec != then->st_mtim.tv_nsec)
        notice("%s is kept, as it changed while it was being read", path);
    else if (unlink(path) != 0)
        notice("cannot remove %s: %s", path, strerror(errno));
    else
        return true;
    return false;
}

static bool convert_alone(pack_job *job, char *path) {
    if (!open_input(job, path))
        return false;
    const struct stat *file = &job->source.file;
    bool is_file = strcmp(path, "-") != 0 && S_ISREG(file->st_mode);
    buffer name = {0};
    const char *output_path = name_output(job, path, &name);
    bool done = output_path && open_output(job, output_path, &path, 1, is_file ? file : NULL);
    if (done) {
        done = convert(job);
        /* Some file systems keep no times, which is no failure. */
        if (done && is_file && job->sink.target[0] && !job->request.has_range)
            futimens(job->sink.descriptor, (struct timespec[]){file->st_atim, file->st_mtim});
        close_output(job, done);
    }
    if (done && is_file && job->request.removes_input)
        done = remove_input(job, path);
    input_close(&job->source);
    buffer_free(&name);
    return done;
}

static bool run_job(pack_job *job) {
    const pack_request *request = &job->request;
    if (request->action == ACTION_TEST || request->action == ACTION_LIST)
        return convert_all(job);
    if (request->output_path && (request->action == ACTION_TRAIN || request->path_count > 1))
        return open_output(job, request->output_path, request->paths, request->path_count, NULL) &&
               close_output(job, request->action == ACTION_TRAIN ? train(job) : convert_all(job));
    bool all_done = true;
    for (size_t i = 0; i < request->path_count; i++)
        all_done &= convert_alone(job, request->paths[i]);
    return all_done;
}

static int run_command(int argc, char **argv, pack_action usual) {
    pack_job job = {.request = parse_pack_arguments(argc, argv, usual), .sink.descriptor = -1};
    choose_engine(&job);
    if (job.request.action == ACTION_PACK || job.request.action == ACTION_TRAIN)
        job.given = load_given_dictionary(job.request.dictionary_path);
    else
        job.given.dictionary = load_shared_dictionary(job.request.dictionary_path);
    bool all_done = run_job(&job);
    list_totals(&job);
    buffer_free(&job.piece);
    cleat_pack_dictionary_close(job.given.dictionary);
    cleat_engine_close(job.engine);
    return all_done ? 0 : EXIT_TROUBLE;
}

int command_pack(int argc, char **argv) {
    return run_command(argc, argv, ACTION_PACK);
}

int command_unpack(int argc, char **argv) {
    return run_command(argc, argv, ACTION_UNPACK);
}
