#include "runtime/drivers/selector.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "runtime/drivers/platforms.h"
#include "runtime/drivers/problems.h"

/* Not the C library's, which follow the locale: in Turkish, "NVIDIA" would not match "nvidia". */
static int lower(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static bool starts_with(const char *text, const char *start) {
    while (*start && lower(*text) == lower(*start))
        text++, start++;
    return !*start;
}

static bool equals(const char *text, const char *word) {
    return strlen(text) == strlen(word) && starts_with(text, word);
}

static bool contains(const char *text, const char *part) {
    for (; *text; text++)
        if (starts_with(text, part))
            return true;
    return false;
}

enum { BEST_FIT = 4 };

/* How well a device fits; 0 for not at all. */
static int fit(const cleat_found_device *device, const char *selector) {
    const cleat_device_info *info = &device->info;
    if (equals(selector, "gpu"))
        return info->kind == CLEAT_DEVICE_GPU ? 2 + device->discrete : (device->type & CL_DEVICE_TYPE_GPU) != 0;
    if (equals(selector, "opencl-cpu"))
        return info->kind == CLEAT_DEVICE_OPENCL_CPU ? 2 : (device->type & CL_DEVICE_TYPE_CPU) != 0;
    if (equals(selector, "opencl"))
        return 1 + fit(device, "gpu");
    if (contains(info->name, selector))
        return 2 + equals(info->name, selector);
    return contains(info->platform, selector);
}

/* Two drivers may offer one GPU, as Mesa's old and new ones do. Among a kind, a device that falls short comes last; for
 * a name it only loses a tie. */
static int rank(const cleat_found_device *device, const char *selector) {
    int doubled = 2 * fit(device, selector);
    if (!doubled || device->falls_short)
        return doubled;
    bool is_kind = equals(selector, "gpu") || equals(selector, "opencl-cpu") || equals(selector, "opencl");
    return doubled + (is_kind ? 2 * BEST_FIT : 1);
}

/* Counts from 1, as an index does; 0 if none fits. */
static size_t best_fit(cleat_device_list list, const char *selector) {
    size_t best = 0;
    for (size_t i = 0; i < list.count; i++)
        if (rank(&list.devices[i], selector) > (best ? rank(&list.devices[best - 1], selector) : 0))
            best = i + 1;
    return best;
}

static cleat_status fail_with_choices(cleat_device_list list, const char *selector) {
    if (equals(selector, "gpu"))
        cleat_set_error(0, "no usable GPU was found (`cleat doctor` says why); the choices are auto, host");
    else
        cleat_set_error(0, "no device fits \"%s\"; the choices are auto, host", selector);
    if (list.skipped_cpu_driver)
        cleat_set_error(0, "%s, opencl-cpu", cleat_last_error());
    for (size_t i = 0; i < list.count; i++) {
        /* Indices are known only once every driver is loaded. */
        if (list.skipped_cpu_driver)
            cleat_set_error(0, "%s, \"%s\"", cleat_last_error(), list.devices[i].info.name);
        else
            cleat_set_error(0, "%s, %zu (%s)", cleat_last_error(), i + 1, list.devices[i].info.name);
    }
    /* A driver may fail to load in this process alone, where `cleat doctor` cannot see it. */
    if (list.count == 0 && cleat_noted_problem(0))
        cleat_set_error(0, "%s. Note that %s", cleat_last_error(), cleat_noted_problem(0));
    return CLEAT_ERROR_NO_DEVICE;
}

bool cleat_selects_host(const char *selector) {
    return equals(selector, "host") || equals(selector, "cpu") || (*selector && !selector[strspn(selector, "0")]);
}

cleat_status cleat_select_device(const char *selector, cl_device_id *device) {
    *device = NULL;
    if (!*selector)
        return cleat_fail(CLEAT_ERROR_ARGUMENT,
                          "the device selector is empty; give auto, host, gpu, opencl-cpu, an index or part of a name");
    if (cleat_selects_host(selector))
        return CLEAT_OK;

    cleat_device_list list = cleat_find_devices(equals(selector, "gpu") ? CLEAT_GPU_DRIVERS : CLEAT_ALL_DRIVERS);
    bool is_index = selector[strspn(selector, "0123456789")] == '\0';
    unsigned long long index = is_index ? strtoull(selector, NULL, 10) : best_fit(list, selector);
    if (index == 0 || index > list.count)
        return fail_with_choices(list, selector);
    *device = list.devices[index - 1].id;
    return CLEAT_OK;
}
