/* Where the file system allows, a draft has no name until it is complete, so that not even SIGKILL leaves it behind.
 * While it has one, handlers remove it on exit and on the signals that end a process. */
#include "draft.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/syscall.h>
#endif

#include "system.h"

enum { NAME_ATTEMPTS = 100 };

static char draft_path[PATH_MAX + 32];
static atomic_bool draft_has_name;

static void remove_draft(void) {
    if (draft_has_name)
        unlink(draft_path);
}

#ifdef O_TMPFILE
static int open_nameless(const char *target, mode_t mode) {
    snprintf(draft_path, sizeof draft_path, "%.*s.", (int)folder_length(target), target);
    return access("/proc/self/fd", X_OK) == 0 ? open(draft_path, O_TMPFILE | O_WRONLY | O_CLOEXEC, mode) : -1;
}

static int link_nameless(int descriptor) {
    char nameless[32];
    snprintf(nameless, sizeof nameless, "/proc/self/fd/%d", descriptor);
    return linkat(AT_FDCWD, nameless, AT_FDCWD, draft_path, AT_SYMLINK_FOLLOW);
}
#else
#define open_nameless(target, mode) (-1)
#define link_nameless(descriptor)   (-1)
#endif

/* Links the nameless file `descriptor` beside the target, or makes a file there if that is -1. Returns either. */
static int name_draft(const char *target, int descriptor, mode_t mode) {
    on_interruption(remove_draft);
    static bool registered;
    registered = registered || atexit(remove_draft) == 0;
    for (int attempt = 0; attempt < NAME_ATTEMPTS; attempt++) {
        snprintf(draft_path, sizeof draft_path, "%.*s.cleat-%ld-%d", (int)folder_length(target), target, (long)getpid(),
                 attempt);
        int result = descriptor < 0 ? open(draft_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode)
                                    : link_nameless(descriptor);
        draft_has_name = result >= 0;
        if (draft_has_name)
            return descriptor < 0 ? result : descriptor;
        if (errno != EEXIST)
            break;
    }
    return -1;
}

int draft_open(const char *target, const struct stat *old) {
    mode_t mode = old ? 0600 : 0666;
    int descriptor = open_nameless(target, mode);
    if (descriptor < 0)
        descriptor = name_draft(target, -1, mode);
    if (descriptor >= 0 && old)
        copy_rights(descriptor, old);
    return descriptor;
}

/* Where the system cannot refuse an existing target in the same step, it is looked for first. */
static int rename_unless_taken(const char *target) {
#if defined(RENAME_NOREPLACE) && defined(SYS_renameat2)
    /* glibc has the function only since 2.28. */
    if (syscall(SYS_renameat2, AT_FDCWD, draft_path, AT_FDCWD, target, RENAME_NOREPLACE) == 0)
        return 0;
#endif
    if (lstat(target, &(struct stat){0}) != 0)
        return rename(draft_path, target);
    errno = EEXIST;
    return -1;
}

bool draft_publish(int descriptor, const char *target, unsigned flags) {
    if (flags & DRAFT_FLUSH && fsync(descriptor) != 0 && errno != EINVAL)
        return false;
    if (!draft_has_name && name_draft(target, descriptor, 0) < 0)
        return false;
    if (close(descriptor) != 0 ||
        (flags & DRAFT_REPLACE ? rename(draft_path, target) : rename_unless_taken(target)) != 0)
        return false;
    draft_has_name = false;
    return true;
}

void draft_discard(int descriptor) {
    close(descriptor);
    remove_draft();
    draft_has_name = false;
}
