#include "runtime/drivers/windows/registry.h"

#include "base/windows/win32.h"

#define VENDORS "SOFTWARE\\Khronos\\OpenCL\\Vendors"
#define CLASSES "SYSTEM\\CurrentControlSet\\Control\\Class\\"

/* Each value's name is a library, which a number other than 0 turns off. */
static void add_vendors(cleat_driver **list, cleat_driver_adder *add) {
    HKEY key;
    if (RegOpenKeyExA(HKEY_LOCAL_MACHINE, VENDORS, 0, KEY_READ, &key) != ERROR_SUCCESS)
        return;
    LSTATUS status = ERROR_SUCCESS;
    for (DWORD index = 0; status == ERROR_SUCCESS || status == ERROR_MORE_DATA; index++) {
        wchar_t name[PATH_MAX];
        char library[PATH_MAX];
        DWORD length = PATH_MAX, type, is_off, bytes = sizeof is_off;
        status = RegEnumValueW(key, index, name, &length, NULL, &type, (BYTE *)&is_off, &bytes);
        if (status == ERROR_SUCCESS && type == REG_DWORD && !is_off && cleat_win32_narrow(name, library, PATH_MAX))
            add(list, CLEAT_DRIVER_NAMED, library, "HKLM\\" VENDORS);
    }
    RegCloseKey(key);
}

/* A device's key outlives the device and its driver, so these count as guesses. */
static void add_devices(cleat_driver **list, cleat_driver_adder *add, const char *class) {
    HKEY key;
    if (RegOpenKeyExA(HKEY_LOCAL_MACHINE, class, 0, KEY_READ, &key) != ERROR_SUCCESS)
        return;
    wchar_t device[MAX_PATH];
    for (DWORD index = 0; RegEnumKeyW(key, index, device, MAX_PATH) == ERROR_SUCCESS; index++) {
        wchar_t name[PATH_MAX];
        char library[PATH_MAX];
        DWORD bytes = sizeof name;
        if (RegGetValueW(key, device, L"OpenCLDriverName", RRF_RT_REG_SZ | RRF_RT_REG_MULTI_SZ, NULL, name, &bytes) ==
                ERROR_SUCCESS &&
            cleat_win32_narrow(name, library, PATH_MAX))
            add(list, CLEAT_DRIVER_GUESSED, library, "a device's OpenCLDriverName");
    }
    RegCloseKey(key);
}

void cleat_add_registered_drivers(cleat_driver **list, cleat_driver_adder *add) {
    add_vendors(list, add);
    add_devices(list, add, CLASSES "{4d36e968-e325-11ce-bfc1-08002be10318}"); /* display adapters */
    add_devices(list, add, CLASSES "{5c4c3332-344d-483c-8739-259e934c9cc8}"); /* their software components */
}
