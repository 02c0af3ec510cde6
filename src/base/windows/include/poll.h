#ifndef CLEAT_WINDOWS_POLL_H
#define CLEAT_WINDOWS_POLL_H

#define poll cleat_posix_poll

enum { POLLIN = 1, POLLOUT = 2, POLLERR = 4 };

struct pollfd {
    int fd;
    short events, revents;
};

/* Says whether a read of the first would return at once. It never waits, since reads and writes here always do. */
int poll(struct pollfd *files, unsigned count, int timeout_ms);

#endif
