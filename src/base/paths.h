/* How this system writes paths. */
#ifndef CLEAT_BASE_PATHS_H
#define CLEAT_BASE_PATHS_H

#include <stdbool.h>
#include <string.h>

/* What ends a folder's name, what stands between the paths of a list, and the list where libraries are sought. */
#ifdef _WIN32
#define CLEAT_SLASHES        "/\\"
#define CLEAT_PATH_SEPARATOR ";"
#define CLEAT_LIBRARY_PATH   "PATH"
#else
#define CLEAT_SLASHES        "/"
#define CLEAT_PATH_SEPARATOR ":"
#define CLEAT_LIBRARY_PATH   "LD_LIBRARY_PATH"
#endif

static inline const char *cleat_file_name(const char *path) {
    for (const char *slash; (slash = strpbrk(path, CLEAT_SLASHES));)
        path = slash + 1;
    return path;
}

static inline bool cleat_is_absolute(const char *path) {
#ifdef _WIN32
    path += path[0] && path[1] == ':' ? 2 : 0;
#endif
    return strspn(path, CLEAT_SLASHES) > 0;
}

#endif
