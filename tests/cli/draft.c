/* Drafts where files cannot be nameless, as on NFS. The command's own tests cover the other kind. */
#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "draft.h"
#include "support/test.h"

/* The linker sends calls of access here, which hides /proc. */
int refuse_access(const char *path, int mode) __asm__("__wrap_access");
int refuse_access(const char *path __attribute__((unused)), int mode __attribute__((unused))) {
    return -1;
}

static int files_in(const char *folder) {
    int count = 0;
    DIR *listing = opendir(folder);
    while (listing && readdir(listing))
        count++;
    if (listing)
        closedir(listing);
    return count - 2;
}

enum { PUBLISH = -1, GIVE_UP = 0, EXIT_BROKEN = 9 };

/* `ending` is one of the above, or a signal. */
static _Noreturn void write_draft(const char *folder, const char *target, int ending) {
    if (ending > 0)
        signal(ending, SIG_DFL);
    int descriptor = draft_open(target, NULL);
    if (write(descriptor, "new", 3) != 3 || files_in(folder) != 1)
        _exit(EXIT_BROKEN);
    if (ending > 0)
        raise(ending);
    exit(ending == PUBLISH && !draft_publish(descriptor, target, DRAFT_FLUSH | DRAFT_REPLACE) ? EXIT_BROKEN : 0);
}

static void check_ending(int ending) {
    char folder[] = "draft-XXXXXX", target[32];
    assert_non_null(mkdtemp(folder));
    snprintf(target, sizeof target, "%s/out", folder);
    fflush(NULL);
    pid_t child = fork();
    if (child == 0)
        write_draft(folder, target, ending);
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(ending > 0 ? WTERMSIG(status) : status, ending > 0 ? ending : 0);
    assert_int_equal(unlink(target) == 0, ending == PUBLISH);
    assert_int_equal(rmdir(folder), 0);
}

TEST(a_published_draft_leaves_only_the_target) {
    check_ending(PUBLISH);
}

TEST(exit_and_signals_remove_a_named_draft) {
    static const int ENDINGS[] = {GIVE_UP, SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++)
        check_ending(ENDINGS[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_published_draft_leaves_only_the_target),
        cmocka_unit_test(exit_and_signals_remove_a_named_draft),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
