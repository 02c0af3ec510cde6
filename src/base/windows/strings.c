/* The calls of posix.h that give strings. */
#include "win32.h"

typedef struct kept_value {
    struct kept_value *next;
    char text[];
} kept_value;

/* Callers keep what getenv gives, so each distinct value stays for good. */
static char *keep(const char *text) {
    static SRWLOCK lock = SRWLOCK_INIT;
    static kept_value *values;
    AcquireSRWLockExclusive(&lock);
    kept_value *value = values;
    while (value && strcmp(value->text, text) != 0)
        value = value->next;
    if (!value && (value = malloc(sizeof *value + strlen(text) + 1))) {
        strcpy(value->text, text);
        value->next = values;
        values = value;
    }
    ReleaseSRWLockExclusive(&lock);
    return value ? value->text : NULL;
}

char *getenv(const char *name) {
    wchar_t wide_name[PATH_MAX], wide[PATH_MAX];
    char text[3 * PATH_MAX];
    DWORD length = cleat_win32_widen(name, wide_name) ? GetEnvironmentVariableW(wide_name, wide, PATH_MAX) : 0;
    return length > 0 && length < PATH_MAX && cleat_win32_narrow(wide, text, sizeof text) ? keep(text) : NULL;
}

ssize_t getline(char **line, size_t *capacity, FILE *file) {
    size_t length = 0;
    for (int next = 0; next != '\n' && (next = getc(file)) != EOF;) {
        if (length + 2 > *capacity) {
            char *longer = realloc(*line, 2 * length + 128);
            if (!longer)
                return -1;
            *line = longer;
            *capacity = 2 * length + 128;
        }
        (*line)[length++] = (char)next;
        (*line)[length] = '\0';
    }
    return length ? (ssize_t)length : -1;
}

char *strndup(const char *text, size_t most) {
    size_t length = strnlen(text, most);
    char *copy = calloc(length + 1, 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

char *strsep(char **rest, const char *separators) {
    char *field = *rest, *end = field ? strpbrk(field, separators) : NULL;
    *rest = end ? end + 1 : NULL;
    if (end)
        *end = '\0';
    return field;
}
