#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "draft.h"
#include "messages.h"
#include "progress.h"
#include "system.h"

enum { MAX_LINKS = 40 };

static _Noreturn void fail_to_write(const output *sink) {
    fail("cannot write to %s: %s%s", sink->name, strerror(errno), sink->target_exists ? "; it is unchanged" : "");
}

/* The descriptor that a path such as /dev/fd/3 stands for, or -1. */
static int named_descriptor(const char *path) {
    static const char *const FOLDERS[] = {"/dev/fd/", "/proc/self/fd/"};
    for (size_t i = 0; i < sizeof FOLDERS / sizeof *FOLDERS; i++) {
        size_t length = strlen(FOLDERS[i]);
        if (strncmp(path, FOLDERS[i], length) != 0)
            continue;
        char *end = NULL;
        long number = strtol(path + length, &end, 10);
        if (end > path + length && !*end && number >= 0 && number <= INT_MAX)
            return (int)number;
    }
    return -1;
}

static void set_target(output *sink, size_t kept, const char *rest, size_t length) {
    if (kept + length >= sizeof sink->target) {
        errno = ENAMETOOLONG;
        fail_to_write(sink);
    }
    memcpy(sink->target + kept, rest, length);
    sink->target[kept + length] = '\0';
}

/* Unlike realpath, this follows a link to a file that does not exist yet, and stops at a descriptor. */
static void follow_links(output *sink) {
    set_target(sink, 0, sink->name, strlen(sink->name));
    for (int links = 0; links < MAX_LINKS && named_descriptor(sink->target) < 0; links++) {
        char next[PATH_MAX];
        ssize_t length = readlink(sink->target, next, sizeof next);
        if (length <= 0)
            return;
        set_target(sink, next[0] == '/' ? 0 : folder_length(sink->target), next, (size_t)length);
    }
}

bool output_find(output *sink, const char *path) {
    *sink =
        (output){.name = "standard output", .descriptor = STDOUT_FILENO, .draft_flags = DRAFT_FLUSH | DRAFT_REPLACE};
    if (!path || strcmp(path, "-") == 0)
        return true;
    if (!*path)
        fail("the output's name is empty");
    sink->name = path;
    follow_links(sink);
    sink->descriptor = named_descriptor(sink->target);
    if (sink->descriptor < 0) {
        bool exists = stat(path, &sink->old) == 0;
        if (exists ? S_ISREG(sink->old.st_mode) : errno == ENOENT) {
            sink->target_exists = exists;
            return true;
        }
        sink->descriptor = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    }
    sink->target[0] = '\0';
    return sink->descriptor >= 0;
}

bool output_find_in_place(output *sink, const char *path) {
    *sink = (output){.name = path, .descriptor = -1, .draft_flags = DRAFT_FLUSH | DRAFT_REPLACE};
    set_target(sink, 0, path, strlen(path));
    sink->target_exists = lstat(path, &sink->old) == 0;
    if (!sink->target_exists)
        return errno == ENOENT;
    errno = EISDIR;
    return !S_ISDIR(sink->old.st_mode);
}

bool output_start_draft(output *sink, const struct stat *model) {
    sink->descriptor = draft_open(sink->target, model || !sink->target_exists ? model : &sink->old);
    return sink->descriptor >= 0;
}

void output_open(output *sink, const char *path) {
    /* Renaming needs no right to the old file, but a read-only file asks to be left alone. */
    if (!output_find(sink, path) || (sink->target_exists && access(sink->target, W_OK) != 0))
        fail_to_write(sink);
    if (sink->target[0] && !output_start_draft(sink, NULL))
        fail("cannot write to %s: cannot make a file in its folder: %s", sink->name, strerror(errno));
}

bool output_replaces(const output *sink, const struct stat *file) {
    return sink->target_exists && is_same_file(file, &sink->old);
}

bool output_writes_to(const output *sink, const char *path) {
    struct stat file, written = sink->old;
    if (!path || (sink->target[0] ? !sink->target_exists : fstat(sink->descriptor, &written) != 0))
        return false;
    return (strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &file) : stat(path, &file)) == 0 &&
           is_same_file(&file, &written);
}

/* Done as late as this because a driver may install handlers of its own. */
static void prepare_to_write(output *sink) {
    survive_closed_pipes();
    survive_size_limit();
    sink->written = true;
}

void output_write(output *sink, const void *bytes, size_t size) {
    if (!sink->written)
        prepare_to_write(sink);
    for (size_t done = 0; done < size;) {
        ssize_t put = write(sink->descriptor, (const char *)bytes + done, size - done);
        if (put >= 0) {
            done += (size_t)put;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = sink->descriptor, .events = POLLOUT}, 1, -1);
        } else if (errno == EPIPE) {
            progress_end();
            exit(0);
        } else if (errno != EINTR) {
            fail_to_write(sink);
        }
    }
}

void output_commit(output *sink) {
    if (sink->target[0] ? !draft_publish(sink->descriptor, sink->target, sink->draft_flags)
                        : sink->descriptor > STDERR_FILENO && close(sink->descriptor) != 0)
        fail_to_write(sink);
    sink->descriptor = -1;
}

void output_abandon(output *sink) {
    if (sink->target[0] && sink->descriptor >= 0)
        draft_discard(sink->descriptor);
    else if (sink->descriptor > STDERR_FILENO)
        close(sink->descriptor);
    sink->descriptor = -1;
}
