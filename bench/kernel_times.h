/* The device's own times for each kernel that a call of Cleat's launches, beside a copy of as many bytes.
 *
 * The library reaches its driver through cleat_opencl. A program that includes this file, once, puts its own in front,
 * with a table that notes the launches. */
#ifndef CLEAT_BENCH_KERNEL_TIMES_H
#define CLEAT_BENCH_KERNEL_TIMES_H

#include <cleat/opencl.h>
#include <dlfcn.h>

#include <map>

#include "report.h"

namespace bench {

class KernelTimer {
  public:
    /* Another engine on the device of `queue`, on which the timed work must run. */
    cleat_engine *engine;

    explicit KernelTimer(cl_command_queue queue) {
        cl_context context;
        cl_device_id device;
        real().clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, nullptr);
        real().clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, nullptr);
        profiled = real().clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, nullptr);
        require_ok(cleat_engine_wrap(profiled, &engine));
        measure_copy();
    }
    KernelTimer(const KernelTimer &) = delete;
    ~KernelTimer() {
        cleat_engine_close(engine);
        real().clReleaseCommandQueue(profiled);
    }

    /* Reports the kernels in `bytes`, each with all that it reads and writes. `prepare` leaves the device idle. */
    template <class Prepare, class Work>
    void report_shares(const std::string &work_name, const std::map<std::string, double> &bytes, Prepare &&prepare,
                       Work &&work) {
        std::map<std::string, Times> times;
        for (int run = -1; run < RUNS; run++) {
            prepare();
            std::vector<Launch> launches;
            noted = &launches;
            require_ok(work(engine));
            noted = nullptr;
            for (const Launch &launch : launches) {
                double taken = settle(launch.event);
                if (run >= 0)
                    times.try_emplace(launch.kernel, RUNS).first->second[run] += taken;
            }
        }
        std::string peer = "a copy at " + std::to_string(int(bytes_per_ms / 1e6)) + " GB/s";
        for (const auto &[kernel, moved] : bytes) {
            require(times.count(kernel), "no kernel " + kernel + " was launched");
            report("GPU, kernels beside a copy of their bytes", kernel + ", " + work_name, times[kernel], peer,
                   {moved / bytes_per_ms}, 0);
        }
    }

    static const cl_icd_dispatch *noting_table() {
        static const cl_icd_dispatch table = [] {
            cl_icd_dispatch copy = real();
            copy.clEnqueueNDRangeKernel = launch_and_note;
            return copy;
        }();
        return &table;
    }

  private:
    struct Launch {
        std::string kernel;
        cl_event event;
    };

    static constexpr int RUNS = 7;
    static inline thread_local std::vector<Launch> *noted = nullptr;
    cl_command_queue profiled;
    double bytes_per_ms = 0; /* read plus written */

    static const cl_icd_dispatch &real() {
        static auto *table = reinterpret_cast<decltype(&cleat_opencl)>(dlsym(RTLD_NEXT, "cleat_opencl"))();
        return *table;
    }

    static cl_int CL_API_CALL launch_and_note(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                              const size_t *offset, const size_t *items, const size_t *group_items,
                                              cl_uint wait_count, const cl_event *wait, cl_event *done) {
        cl_int code = real().clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, items, group_items, wait_count,
                                                    wait, done);
        if (noted && done && code == CL_SUCCESS) {
            char name[64] = "";
            real().clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, nullptr);
            real().clRetainEvent(*done);
            noted->push_back({name, *done});
        }
        return code;
    }

    /* Waits for a command, and gives its milliseconds. */
    static double settle(cl_event event) {
        cl_ulong start = 0, end = 0;
        require(real().clWaitForEvents(1, &event) == CL_SUCCESS, "a timed command failed");
        real().clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, nullptr);
        real().clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, nullptr);
        real().clReleaseEvent(event);
        return double(end - start) / 1e6;
    }

    void measure_copy() {
        constexpr size_t BYTES = size_t(1) << 30;
        cl_mem from, to;
        require_ok(cleat_buffer_create(engine, nullptr, BYTES, &from));
        require_ok(cleat_buffer_create(engine, nullptr, BYTES, &to));
        for (int run = 0; run < RUNS; run++) {
            cl_event copied = nullptr;
            real().clEnqueueCopyBuffer(profiled, from, to, 0, 0, BYTES, 0, nullptr, &copied);
            bytes_per_ms = std::max(bytes_per_ms, 2.0 * BYTES / settle(copied));
        }
        cleat_buffer_release(from);
        cleat_buffer_release(to);
    }
};

} // namespace bench

const cl_icd_dispatch *cleat_opencl(void) {
    return bench::KernelTimer::noting_table();
}

#endif
