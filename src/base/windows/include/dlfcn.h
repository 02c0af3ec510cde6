#ifndef CLEAT_WINDOWS_DLFCN_H
#define CLEAT_WINDOWS_DLFCN_H

#define dladdr  cleat_posix_dladdr
#define dlerror cleat_posix_dlerror
#define dlopen  cleat_posix_dlopen
#define dlsym   cleat_posix_dlsym

#define RTLD_DEFAULT NULL

enum { RTLD_LAZY = 0, RTLD_NOW = 0, RTLD_LOCAL = 0, RTLD_NOLOAD = 1, RTLD_NODELETE = 2 };

typedef struct Dl_info {
    const char *dli_fname; /* valid until this thread's next dladdr */
} Dl_info;

/* A bare name is sought beside the program and in System32, never in the working folder. */
void *dlopen(const char *path, int flags);
void *dlsym(void *library, const char *name);
char *dlerror(void);
int dladdr(const void *address, Dl_info *place);

#endif
