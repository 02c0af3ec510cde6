/* What the tests use of POSIX beyond the library's needs. Each of their files starts with this header. */
#ifndef CLEAT_TESTS_WINDOWS_ENVIRONMENT_H
#define CLEAT_TESTS_WINDOWS_ENVIRONMENT_H

#define PTHREAD_STACK_MIN 0

#define setenv(name, value, overwrite) _putenv_s(name, value)
#define unsetenv(name)                 _putenv_s(name, "")

#endif
