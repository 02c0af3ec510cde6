/* Between POSIX's terms and those of Windows. */
#ifndef CLEAT_BASE_WINDOWS_WIN32_H
#define CLEAT_BASE_WINDOWS_WIN32_H

#include <stdbool.h>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* Sets errno from GetLastError, and returns -1. */
int cleat_win32_fail(void);

/* INVALID_HANDLE_VALUE for no descriptor. */
HANDLE cleat_win32_handle(int file);

/* These set errno when they fail. */
bool cleat_win32_widen(const char *text, wchar_t wide[PATH_MAX]);
bool cleat_win32_narrow(const wchar_t *wide, char *text, size_t capacity);

/* The full path of a name in an open folder, or of a path if that is AT_FDCWD, in a form that may be long. */
bool cleat_win32_path(int folder, const char *name, wchar_t path[PATH_MAX]);

#endif
