#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "messages.h"
#include "system.h"

enum { PATIENCE_SECONDS = 300 };

/* Else a file opened later would take the number of a closed stream. Each is opened the wrong way, so using it fails.
 */
void prepare_process(int *argc, char ***argv) { /* NOLINT(readability-non-const-parameter) */
    (void)argc, (void)argv;
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY) != stream)
            fail("a standard stream is closed");
}

void survive_closed_pipes(void) {
    signal(SIGPIPE, SIG_IGN);
}

void survive_size_limit(void) {
    signal(SIGXFSZ, SIG_IGN);
}

static void (*tidy_up)(void);

static void tidy_and_die(int number) {
    tidy_up();
    signal(number, SIG_DFL);
    raise(number);
}

void on_interruption(void (*tidy)(void)) {
    static const int SIGNALS[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU, SIGABRT};
    tidy_up = tidy;
    for (size_t i = 0; i < sizeof SIGNALS / sizeof *SIGNALS; i++) {
        struct sigaction before;
        if (sigaction(SIGNALS[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            signal(SIGNALS[i], tidy_and_die);
    }
}

bool in_background(void) {
    pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return foreground != -1 && foreground != getpgrp();
}

bool run_apart(bool (*step)(void *context), void *context, void (*report)(const char *event, const char *detail)) {
    (void)signal(SIGCHLD, SIG_DFL); /* if ignored, a child would leave no status */
    flush_standard_output();
    pid_t child = fork();
    if (child < 0)
        fail("cannot start a process: %s", strerror(errno));
    if (child == 0) {
        alarm(PATIENCE_SECONDS);
        bool passed = step(context);
        flush_standard_output();
        _exit(!passed);
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            fail("cannot wait for a process: %s", strerror(errno));
    if (WIFSIGNALED(status))
        report(WTERMSIG(status) == SIGALRM ? "hung" : "crashed", strsignal(WTERMSIG(status)));
    return status == 0;
}

size_t folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

const char *temporary_folder(void) {
    return "/tmp";
}

int open_temporary(const char *folder) {
#ifdef O_TMPFILE
    int nameless = open(folder, O_TMPFILE | O_EXCL | O_RDWR | O_CLOEXEC, 0600);
    if (nameless >= 0)
        return nameless;
#endif
    /* Signals wait while the file has its name. */
    char path[PATH_MAX + 16];
    snprintf(path, sizeof path, "%.*s/.cleat-XXXXXX", PATH_MAX, folder);
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    int descriptor = mkstemp(path);
    if (descriptor >= 0)
        unlink(path);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return descriptor;
}

void copy_rights(int descriptor, const struct stat *from) {
    bool same_group =
        fchown(descriptor, from->st_uid, from->st_gid) == 0 || fchown(descriptor, (uid_t)-1, from->st_gid) == 0;
    /* The old group's rights must not pass to another. Some file systems have no modes, which is no failure. */
    fchmod(descriptor, from->st_mode & (same_group ? 0777 : 0707));
}

/* The descriptor stays open. */
const char *path_without_blanks(const char *folder) {
    static char alias[32];
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY);
    snprintf(alias, sizeof alias, "/dev/fd/%d", descriptor);
    return descriptor >= 0 ? alias : folder;
}

const char *last_newline(const char *text, size_t size) {
#ifdef __linux__
    return memrchr(text, '\n', size);
#else
    while (size--)
        if (text[size] == '\n')
            return text + size;
    return NULL;
#endif
}
