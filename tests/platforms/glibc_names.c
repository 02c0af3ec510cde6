/* The few functions of glibc that Temurin's JDK takes and musl lacks. With these it runs on musl, for which Debian has
 * no JDK. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

void *__rawmemchr(const char *text, int byte) {
    while (*text != (char)byte)
        text++;
    return (void *)text;
}

char *__strdup(const char *text) {
    return strdup(text);
}

char *__strtok_r(char *text, const char *separators, char **rest) {
    return strtok_r(text, separators, rest);
}

cpu_set_t *__sched_cpualloc(size_t count) {
    return CPU_ALLOC(count);
}

void __sched_cpufree(cpu_set_t *set) {
    CPU_FREE(set);
}

void *dlvsym(void *library, const char *name, const char *version) {
    (void)version;
    return dlsym(library, name);
}

int malloc_trim(size_t kept_bytes) {
    (void)kept_bytes;
    return 0;
}
