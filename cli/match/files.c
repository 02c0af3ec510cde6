#include "files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "buffer.h"
#include "messages.h"
#include "output.h"

typedef struct file_walk {
    const match_request *request;
    text_visitor visit;
    void *context;
    struct stat output;
    buffer path; /* of the file at hand, as it is shown; a NUL follows it */
    bool failed, ended;
} file_walk;

static void complain(file_walk *walk, const char *cause) {
    walk->failed = true;
    if (!walk->request->hide_file_errors)
        notice("%s: %s", walk->path.size || walk->request->paths[0] ? walk->path.bytes : ".", cause);
}

static void set_path(file_walk *walk, size_t kept, const char *name) {
    buffer *path = &walk->path;
    path->size = kept;
    buffer_append(path, "/", kept && path->bytes[kept - 1] != '/');
    buffer_append(path, name, strlen(name));
    *buffer_room(path, 1) = '\0';
}

/* Such a search would find its own output, and never end. */
static bool feeds_itself(const file_walk *walk, const struct stat *file) {
    return prints_text(walk->request->report) && walk->request->max_lines > 1 && is_same_file(file, &walk->output);
}

static void visit_folder(file_walk *walk, int descriptor);

static void visit_open(file_walk *walk, int descriptor, bool among_several) {
    text_source source = {.name = walk->path.bytes, .among_several = among_several, .descriptor = descriptor};
    if (descriptor < 0 || fstat(descriptor, &source.file) != 0) {
        complain(walk, strerror(errno));
    } else if (S_ISDIR(source.file.st_mode) && walk->request->recursive && descriptor != STDIN_FILENO) {
        visit_folder(walk, descriptor);
        return;
    } else if (feeds_itself(walk, &source.file)) {
        complain(walk, "input file is also the output");
    } else {
        walk->ended = !walk->visit(walk->context, &source);
        if (source.damage)
            complain(walk, source.damage);
        else if (source.error)
            complain(walk, source.error == EISDIR ? "Is a directory; -r searches folders" : strerror(source.error));
    }
    if (descriptor > STDIN_FILENO)
        close(descriptor);
}

/* Links, devices and pipes are searched only where the command line names them. */
static bool is_file_or_folder(int folder, const struct dirent *entry) {
    if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0)
        return false;
    if (entry->d_type != DT_UNKNOWN)
        return entry->d_type == DT_REG || entry->d_type == DT_DIR;
    struct stat file;
    return fstatat(folder, entry->d_name, &file, AT_SYMLINK_NOFOLLOW) != 0 || S_ISREG(file.st_mode) ||
           S_ISDIR(file.st_mode);
}

/* Closes the descriptor. The limit on open files bounds the depth. */
static void visit_folder(file_walk *walk, int descriptor) {
    DIR *folder = fdopendir(descriptor);
    if (!folder) {
        complain(walk, strerror(errno));
        close(descriptor);
        return;
    }
    size_t length = walk->path.size;
    while (length > 1 && walk->path.bytes[length - 1] == '/' && walk->path.bytes[length - 2] == '/')
        length--;
    while (!walk->ended) {
        errno = 0;
        const struct dirent *entry = readdir(folder);
        if (!entry) {
            int error = errno;
            set_path(walk, length, "");
            if (error)
                complain(walk, strerror(error));
            break;
        }
        if (is_file_or_folder(descriptor, entry)) {
            set_path(walk, length, entry->d_name);
            visit_open(walk, openat(descriptor, entry->d_name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK), true);
        }
    }
    closedir(folder);
}

static void visit_operand(file_walk *walk, const char *path, bool among_several) {
    bool standard = strcmp(path, "-") == 0;
    set_path(walk, 0, standard ? "(standard input)" : path);
    visit_open(walk, standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY), among_several);
}

bool visit_texts(const match_request *request, text_visitor visit, void *context) {
    file_walk walk = {.request = request, .visit = visit, .context = context};
    fstat(STDOUT_FILENO, &walk.output);
    char **paths = request->paths;
    if (paths[0]) {
        for (char **path = paths; *path && !walk.ended; path++)
            visit_operand(&walk, *path, paths[1] != NULL);
    } else if (request->recursive) {
        set_path(&walk, 0, "");
        visit_open(&walk, open(".", O_RDONLY | O_CLOEXEC), true);
    } else {
        visit_operand(&walk, "-", false);
    }
    buffer_free(&walk.path);
    return !walk.failed;
}
