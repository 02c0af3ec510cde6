#include "runtime/drivers/diagnosis.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime/drivers/platforms.h"
#include "runtime/drivers/problems.h"

enum { PCI_NVIDIA = 0x10de, PCI_AMD = 0x1002, PCI_INTEL = 0x8086 };
enum { PCI_CLASS_DISPLAY = 0x03, PCI_CLASS_ACCELERATOR = 0x12 };

typedef enum file_state { FILE_ABSENT, FILE_DENIED, FILE_USABLE } file_state;

static file_state state_of(const char *root, const char *file) {
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s%s", root, file);
    if (access(path, R_OK | W_OK) == 0)
        return FILE_USABLE;
    return errno == ENOENT || errno == ENOTDIR ? FILE_ABSENT : FILE_DENIED;
}

static DIR *open_folder(const char *root, const char *folder) {
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s%s", root, folder);
    return opendir(path);
}

/* The best among the render nodes. */
static file_state render_state(const char *root) {
    DIR *folder = open_folder(root, "/dev/dri");
    if (!folder)
        return errno == EACCES ? FILE_DENIED : FILE_ABSENT;
    file_state best = FILE_ABSENT;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        char node[sizeof "/dev/dri/" + sizeof entry->d_name];
        (void)snprintf(node, sizeof node, "/dev/dri/%s", entry->d_name);
        file_state state = strstr(node, "/renderD") ? state_of(root, node) : FILE_ABSENT;
        best = state > best ? state : best;
    }
    closedir(folder);
    return best;
}

static unsigned long pci_number(const char *root, const char *slot, const char *field) {
    char path[PATH_MAX], text[32];
    (void)snprintf(path, sizeof path, "%s/sys/bus/pci/devices/%s/%s", root, slot, field);
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    unsigned long number = fgets(text, sizeof text, file) ? strtoul(text, NULL, 16) : 0;
    (void)fclose(file);
    return number;
}

static bool is_on_bus(const char *root, unsigned vendor) {
    DIR *folder = open_folder(root, "/sys/bus/pci/devices");
    if (!folder)
        return false;
    bool found = false;
    for (const struct dirent *entry; !found && (entry = readdir(folder));) {
        unsigned long class = pci_number(root, entry->d_name, "class") >> 16;
        /* AMD's Instinct cards call themselves accelerators. Intel's accelerators are no GPUs. */
        found = (class == PCI_CLASS_DISPLAY || (class == PCI_CLASS_ACCELERATOR && vendor == PCI_AMD)) &&
                pci_number(root, entry->d_name, "vendor") == vendor;
    }
    closedir(folder);
    return found;
}

static const char *nvidia_obstacle(const char *root) {
    file_state control = state_of(root, "/dev/nvidiactl");
    if (control == FILE_ABSENT && state_of(root, "/proc/driver/nvidia") == FILE_ABSENT)
        return "NVIDIA's kernel driver is not loaded; install it (nouveau will not do), and restart the machine";
    if (control == FILE_ABSENT)
        return "there is no /dev/nvidiactl; start a container with --gpus all, or else run nvidia-smi once as root";
    if (control == FILE_DENIED)
        return "this user may not open /dev/nvidiactl; join the group that owns it, and log in again";
    if (!cleat_driver_is_loaded("libnvidia-opencl"))
        return "its OpenCL library, libnvidia-opencl.so.1, was not found; start a container with "
               "NVIDIA_DRIVER_CAPABILITIES=compute,utility, or else install the library (Debian: nvidia-opencl-icd; "
               "Ubuntu: libnvidia-compute-VERSION)";
    if (getenv("CUDA_VISIBLE_DEVICES"))
        return "CUDA_VISIBLE_DEVICES is set, and may hide it; unset that variable, or name the GPU in it";
    if (state_of(root, "/dev/nvidia-uvm") != FILE_USABLE)
        return "/dev/nvidia-uvm cannot be opened; run nvidia-modprobe -u -c 0, and pass that file to any container";
    return "its driver does not offer it; see that nvidia-smi works, that libcuda.so.1 is on the library path, and "
           "that the machine was restarted after the driver's last update";
}

static const char *render_obstacle(const char *root) {
    file_state state = render_state(root);
    if (state == FILE_ABSENT)
        return "there is no /dev/dri/renderD*; start a container with --device /dev/dri, or else load the kernel's "
               "driver";
    if (state == FILE_DENIED)
        return "this user may not open /dev/dri/renderD*; join the group render, and log in again";
    return NULL;
}

static const char *amd_obstacle(const char *root) {
    const char *render = render_obstacle(root);
    if (render)
        return render;
    if (!cleat_driver_is_loaded("libamdocl64"))
        return "no OpenCL driver offers it; install ROCm's (rocm-opencl-icd), or Mesa's (mesa-opencl-icd) and set "
               "RUSTICL_ENABLE=radeonsi";
    file_state compute = state_of(root, "/dev/kfd");
    if (compute == FILE_ABSENT)
        return "there is no /dev/kfd; start a container with --device /dev/kfd, or else load the amdgpu module";
    if (compute == FILE_DENIED)
        return "this user may not open /dev/kfd; join the groups render and video, and log in again";
    if (getenv("ROCR_VISIBLE_DEVICES") || getenv("GPU_DEVICE_ORDINAL"))
        return "ROCR_VISIBLE_DEVICES or GPU_DEVICE_ORDINAL is set, and may hide it; unset both";
    return "ROCm does not offer it; see whether this release of ROCm supports it, or use Mesa's driver "
           "(mesa-opencl-icd)";
}

static const char *intel_obstacle(const char *root) {
    const char *render = render_obstacle(root);
    if (render)
        return render;
    if (!cleat_driver_is_loaded("libigdrcl"))
        return "no OpenCL driver offers it; install Intel's (intel-opencl-icd)";
    return "Intel's driver does not offer it; install a release of intel-opencl-icd that supports this GPU and kernel";
}

static const struct vendor {
    unsigned id;
    const char *name;
    const char *node; /* shows the GPU where a sandbox hides the bus */
    const char *(*obstacle)(const char *root);
} vendors[] = {
    {PCI_NVIDIA, "NVIDIA", "/dev/nvidiactl", nvidia_obstacle},
    {PCI_AMD, "AMD", "/dev/kfd", amd_obstacle},
    {PCI_INTEL, "Intel", NULL, intel_obstacle},
};

static bool is_listed(cleat_device_list list, unsigned vendor) {
    for (size_t i = 0; i < list.count; i++)
        if (list.devices[i].info.kind == CLEAT_DEVICE_GPU && list.devices[i].vendor_id == vendor)
            return true;
    return false;
}

void cleat_diagnose_gpus(const char *root) {
    cleat_device_list list = cleat_find_devices(CLEAT_ALL_DRIVERS);
    bool has_gpu = false, explained = false;
    for (size_t i = 0; i < list.count; i++)
        has_gpu |= list.devices[i].info.kind == CLEAT_DEVICE_GPU;

    for (const struct vendor *vendor = vendors; vendor < vendors + sizeof vendors / sizeof *vendors; vendor++) {
        bool present = is_on_bus(root, vendor->id) || (vendor->node && state_of(root, vendor->node) != FILE_ABSENT);
        if (present && !is_listed(list, vendor->id)) {
            cleat_note_problem("this machine has an %s GPU, but %s", vendor->name, vendor->obstacle(root));
            explained = true;
        }
    }
    if (has_gpu)
        return;
    const char *only = getenv("OCL_ICD_VENDORS");
    if (only && *only)
        cleat_note_problem("OCL_ICD_VENDORS limits the search for drivers to %s; unset it to search everywhere", only);
    if (explained)
        return;
    if (state_of(root, "/dev/dxg") != FILE_ABSENT)
        cleat_note_problem(
            "this is WSL, where only some vendors offer OpenCL; install your GPU's driver for WSL if there is one");
    else if (!cleat_driver_is_loaded(NULL))
        cleat_note_problem(
            "no OpenCL driver was found, so work runs on the host; for a GPU, install its vendor's driver, "
            "and give any container access to it");
}
