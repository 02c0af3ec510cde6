/* The loader, the cache and paths, on Windows. Drivers load once in a process, so this program starts itself to list
 * them, with a key of its own standing for the machine's registry. */
#include <process.h>

#include "base/windows/win32.h"
#include "runtime/programs/cache.h"
#include "support/folder.h"
#include "support/test.h"

#define MACHINE  L"Software\\cleat-test"
#define VENDORS  MACHINE L"\\SOFTWARE\\Khronos\\OpenCL\\Vendors"
#define ADAPTERS MACHINE L"\\SYSTEM\\CurrentControlSet\\Control\\Class\\{4d36e968-e325-11ce-bfc1-08002be10318}"
#define STRANGE  "\xc3\xa9\xe6\x97\xa5\xf0\x9f\x98\x80"

static int expect_devices(const char *names, const char *problem) {
    HKEY machine;
    assert_int_equal(RegCreateKeyW(HKEY_CURRENT_USER, MACHINE, &machine), ERROR_SUCCESS);
    assert_int_equal(RegOverridePredefKey(HKEY_LOCAL_MACHINE, machine), ERROR_SUCCESS);
    char found[256] = "";
    for (size_t i = 1; cleat_device_at(i); i++)
        strcat(strcat(found, cleat_device_at(i)->name), ",");
    if (strcmp(found, names) != 0)
        fail_msg("found %s, not %s", found, names);
    assert_true(!problem || strstr(cleat_device_problem_at(0), problem));
    return 0;
}

static void assert_lists(const char *program, const char *names, const char *problem) {
    intptr_t status = _spawnl(_P_WAIT, program, "test", names, problem, NULL);
    RegDeleteTreeW(HKEY_CURRENT_USER, MACHINE);
    assert_int_equal(status, 0);
}

static const wchar_t *full_path(const char *name) {
    static wchar_t path[PATH_MAX];
    assert_true(cleat_win32_path(AT_FDCWD, name, path));
    return path;
}

static const wchar_t *copy_of(const char *original, const char *name) {
    wchar_t from[PATH_MAX];
    assert_true(CopyFileW(wcscpy(from, full_path(original)), full_path(name), TRUE));
    return full_path(name);
}

static void set_value(const wchar_t *key, const wchar_t *name, DWORD type, const void *value, size_t bytes) {
    assert_int_equal(RegSetKeyValueW(HKEY_CURRENT_USER, key, name, type, value, (DWORD)bytes), ERROR_SUCCESS);
}

static const char *self(void) {
    static char path[MAX_PATH];
    GetModuleFileNameA(NULL, path, MAX_PATH);
    return path;
}

TEST(the_registry_names_drivers_and_can_turn_them_off) {
    mkdir(STRANGE, 0);
    set_value(VENDORS, copy_of(FAKE_ICD, STRANGE "/on.dll"), REG_DWORD, &(DWORD){0}, sizeof(DWORD));
    set_value(VENDORS, copy_of(FAKE_ICD, "off.dll"), REG_DWORD, &(DWORD){1}, sizeof(DWORD));
    set_value(VENDORS, full_path("gone.dll"), REG_DWORD, &(DWORD){0}, sizeof(DWORD));
    const wchar_t *path = copy_of(FAKE_ICD, "adapter.dll");
    set_value(ADAPTERS L"\\0000", L"OpenCLDriverName", REG_SZ, path, 2 * wcslen(path) + 2);
    assert_lists(self(), "on.dll,adapter.dll,", "gone.dll");
}

TEST(semicolons_separate_the_drivers_of_a_variable) {
    copy_of(FAKE_ICD, "one.dll");
    copy_of(FAKE_ICD, "two.dll");
    wchar_t names[PATH_MAX];
    SetEnvironmentVariableW(L"OCL_ICD_FILENAMES", wcscat(wcscpy(names, full_path("one.dll")), L";.\\two.dll"));
    assert_lists(self(), "one.dll,two.dll,", NULL);
    SetEnvironmentVariableW(L"OCL_ICD_FILENAMES", NULL);
}

TEST(without_an_icd_opencl_dll_serves) {
    copy_of(self(), "program.exe");
    copy_of(FAKE_ICD, "OpenCL.dll");
    assert_lists(".\\program.exe", "OpenCL.dll,", NULL);
}

static const unsigned char BINARY[1000] = "\r\n\n\x1a";

/* Stores the entry unless it is there, and says whether it was. */
static bool use_entry(const char *name) {
    cleat_cache_entry found,
        entry = {.key = cleat_cache_key_of(&name, 1), .binary = BINARY, .binary_bytes = sizeof BINARY};
    int folder = cleat_cache_open();
    assert_true(folder >= 0);
    Sleep(20); /* past a tick of the file system's clock */
    unsigned char *file = cleat_cache_load(folder, &entry.key, &found);
    if (file)
        assert_memory_equal(found.binary, BINARY, sizeof BINARY);
    else
        cleat_cache_store(folder, &entry, 5 * sizeof BINARY / 2);
    free(file);
    close(folder);
    return file;
}

TEST(the_cache_lies_in_the_users_folder_and_drops_the_least_recently_used) {
    SetEnvironmentVariableW(L"CLEAT_CACHE_DIR", NULL);
    SetEnvironmentVariableW(L"XDG_CACHE_HOME", NULL);
    SetEnvironmentVariableW(L"LOCALAPPDATA", full_path(STRANGE "/Local"));
    assert_true(!use_entry("a") && !use_entry("b") && use_entry("a") && !use_entry("c"));
    assert_true(use_entry("a") && !use_entry("b"));
    assert_true(GetFileAttributesW(L"\u00e9\u65e5\U0001f600\\Local\\cleat") != INVALID_FILE_ATTRIBUTES);
}

TEST(a_path_may_be_long_and_an_offset_far) {
    char path[PATH_MAX] = "", byte = 0;
    while (strlen(path) < 2 * MAX_PATH)
        strcat(path, "a folder with a rather long name/");
    put_file(strcat(path, STRANGE), "", 0);
    int file = open(path, O_RDWR);
    off_t offset = ((off_t)1 << 32) + 5;
    assert_int_equal(pwrite(file, "x", 1, offset), 1);
    assert_true(pread(file, &byte, 1, offset) == 1 && byte == 'x');
    assert_int_equal(pread(file, &byte, 1, offset + 1), 0);
    struct stat about;
    assert_true(stat(path, &about) == 0 && about.st_size == offset + 1);
    close(file);
}

int main(int argc, char **argv) {
    if (argc > 1)
        return expect_devices(argv[1], argv[2]);
    const struct CMUnitTest tests[] = {
        folder_test(the_registry_names_drivers_and_can_turn_them_off),
        folder_test(semicolons_separate_the_drivers_of_a_variable),
        folder_test(without_an_icd_opencl_dll_serves),
        folder_test(the_cache_lies_in_the_users_folder_and_drops_the_least_recently_used),
        folder_test(a_path_may_be_long_and_an_offset_far),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
