#ifndef CLEAT_WINDOWS_SYS_RESOURCE_H
#define CLEAT_WINDOWS_SYS_RESOURCE_H

enum { RLIMIT_AS, RLIMIT_DATA, RLIMIT_FSIZE };

struct rlimit {
    uint64_t rlim_cur;
};

static inline int getrlimit(int resource, struct rlimit *limit) {
    (void)resource;
    limit->rlim_cur = UINT64_MAX;
    return 0;
}

#endif
