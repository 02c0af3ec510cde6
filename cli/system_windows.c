#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include "messages.h"
#include "system.h"

int __wgetmainargs(int *argc, wchar_t ***argv, wchar_t ***environment, int expand_wildcards, int *mode);

static char *narrowed(const wchar_t *wide) {
    int bytes = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *text = malloc((size_t)bytes);
    if (!text || !WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, bytes, NULL, NULL))
        fail("memory ran out");
    return text;
}

/* The console outlives the process. */
static UINT old_code_page;

static void restore_console(void) {
    (void)fflush(NULL);
    SetConsoleOutputCP(old_code_page);
}

static void prepare_console(void) {
    old_code_page = GetConsoleOutputCP();
    if (old_code_page && SetConsoleOutputCP(CP_UTF8))
        atexit(restore_console);
    HANDLE screen = GetStdHandle(STD_OUTPUT_HANDLE);
    DWORD mode;
    if (GetConsoleMode(screen, &mode))
        SetConsoleMode(screen, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

/* The C library could expand wildcards, but would do so in a word to search for too. */
void prepare_process(int *argc, char ***argv) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        _setmode(stream, _O_BINARY);
    prepare_console();
    wchar_t **words, **environment;
    if (__wgetmainargs(argc, &words, &environment, false, &(int){0}) != 0 ||
        !(*argv = calloc((size_t)*argc + 1, sizeof **argv)))
        fail("memory ran out");
    for (int i = 0; i < *argc; i++)
        (*argv)[i] = narrowed(words[i]);
}

void survive_closed_pipes(void) {}

void survive_size_limit(void) {}

static void (*tidy_up)(void);

static BOOL WINAPI tidy_and_pass_on(DWORD event) {
    (void)event;
    tidy_up();
    return FALSE;
}

void on_interruption(void (*tidy)(void)) {
    bool is_first = !tidy_up;
    tidy_up = tidy;
    if (is_first)
        SetConsoleCtrlHandler(tidy_and_pass_on, TRUE);
}

bool in_background(void) {
    return false;
}

static void (*report_crash)(const char *event, const char *detail);

static LONG WINAPI report_and_end(EXCEPTION_POINTERS *crash) {
    char detail[32];
    (void)snprintf(detail, sizeof detail, "exception %#lx", crash->ExceptionRecord->ExceptionCode);
    report_crash("crashed", detail);
    restore_console();
    TerminateProcess(GetCurrentProcess(), EXIT_TROUBLE);
    return EXCEPTION_EXECUTE_HANDLER;
}

bool run_apart(bool (*step)(void *context), void *context, void (*report)(const char *event, const char *detail)) {
    report_crash = report;
    SetUnhandledExceptionFilter(report_and_end);
    return step(context);
}

size_t folder_length(const char *path) {
    size_t length = strlen(path);
    while (length && !strchr("/\\:", path[length - 1]))
        length--;
    return length;
}

const char *temporary_folder(void) {
    wchar_t path[MAX_PATH + 2];
    return GetTempPathW(MAX_PATH + 2, path) ? narrowed(path) : ".";
}

int open_temporary(const char *folder) {
    static atomic_uint serial;
    for (;;) {
        char path[PATH_MAX + 32];
        (void)snprintf(path, sizeof path, "%.*s/.cleat-%d-%u.tmp", PATH_MAX, folder, getpid(), serial++);
        int descriptor = open(path, O_RDWR | O_CREAT | O_EXCL | O_TEMPORARY);
        if (descriptor >= 0 || errno != EEXIST)
            return descriptor;
    }
}

/* A new file takes its rights from its folder. */
void copy_rights(int descriptor, const struct stat *from) {
    (void)descriptor, (void)from;
}

const char *path_without_blanks(const char *folder) {
    wchar_t path[PATH_MAX];
    DWORD length =
        MultiByteToWideChar(CP_UTF8, 0, folder, -1, path, PATH_MAX) ? GetShortPathNameW(path, path, PATH_MAX) : 0;
    return length && length < PATH_MAX ? narrowed(path) : folder;
}

const char *last_newline(const char *text, size_t size) {
    while (size--)
        if (text[size] == '\n')
            return text + size;
    return NULL;
}
