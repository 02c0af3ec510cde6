/* dlfcn.h */
#include <dlfcn.h>

#include "win32.h"

static _Thread_local DWORD last_failure;

void *dlopen(const char *path, int flags) {
    wchar_t wide[PATH_MAX];
    HMODULE library = NULL;
    bool is_bare = !strpbrk(path, "/\\");
    last_failure = ERROR_INVALID_NAME;
    if (!(is_bare ? cleat_win32_widen(path, wide) : cleat_win32_path(AT_FDCWD, path, wide)))
        return NULL;
    if (flags & RTLD_NOLOAD)
        return GetModuleHandleExW(flags & RTLD_NODELETE ? GET_MODULE_HANDLE_EX_FLAG_PIN : 0, wide, &library) ? library
                                                                                                             : NULL;
    /* Else a damaged driver would raise a dialog. */
    DWORD mode;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);
    library = LoadLibraryExW(wide, NULL, is_bare ? LOAD_LIBRARY_SEARCH_DEFAULT_DIRS : LOAD_WITH_ALTERED_SEARCH_PATH);
    last_failure = GetLastError();
    SetThreadErrorMode(mode, NULL);
    return library;
}

void *dlsym(void *library, const char *name) {
    return (void *)GetProcAddress(library, name);
}

char *dlerror(void) {
    static _Thread_local char text[512];
    wchar_t wide[sizeof text / 3];
    DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL, last_failure, 0,
                                  wide, sizeof wide / sizeof *wide, NULL);
    while (length && wcschr(L". \r\n", wide[length - 1]))
        wide[--length] = L'\0';
    if (!length || !cleat_win32_narrow(wide, text, sizeof text))
        (void)snprintf(text, sizeof text, "error %lu", last_failure);
    return text;
}

/* Threads and drivers' callbacks point into the library, so it stays loaded. */
__attribute__((constructor)) static void stay_loaded(void) {
    HMODULE self;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN, (void *)stay_loaded,
                       &self);
}

int dladdr(const void *address, Dl_info *place) {
    static _Thread_local char path[PATH_MAX];
    wchar_t wide[PATH_MAX];
    HMODULE library;
    place->dli_fname = path;
    return GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                              address, &library) &&
           GetModuleFileNameW(library, wide, PATH_MAX) && cleat_win32_narrow(wide, path, sizeof path);
}
