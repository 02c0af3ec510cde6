/* Elements resident on an NVIDIA GPU: cleat_scan_buffer and cleat_reduce_buffer beside CUB's DeviceScan and
 * DeviceReduce.
 *
 * Runs are timed by the wall clock until the queue is idle. CUB has its scratch allocated beforehand. It sums 32-bit
 * elements in 32 bits where Cleat takes 64, and its float scans vary from run to run. So the floats here are -1, 0 and
 * 1, whose sums are exact either way, and the outputs must be the same. */
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

#include "gpu.cuh"
#include "kernel_times.h"

using namespace bench;

namespace {

template <class T> __global__ void make_elements(T *elements, size_t count) {
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        elements[i] = std::is_floating_point<T>::value ? T(int(mix(i) % 3) - 1) : T(mix(i));
}

/* `call` takes CUB's scratch and its size. */
template <class Call> Times time_cub(Call &&call) {
    size_t bytes = 0;
    check(call(nullptr, bytes));
    CudaArray<char> scratch(bytes);
    auto idle = [] { check(cudaDeviceSynchronize()); };
    return time_runs(idle, [&] {
        check(call(scratch.data, bytes));
        idle();
    });
}

template <class T> struct Comparison {
    const Gpu &gpu;
    cleat_type type;
    int count;
    CudaArray<T> cuda_in, cuda_out;
    cl_mem in, out, sums;

    Comparison(const Gpu &gpu, cleat_type type, int count)
        : gpu(gpu), type(type), count(count), cuda_in(count), cuda_out(count) {
        make_elements<<<4096, 256>>>(cuda_in.data, count);
        in = gpu.copy_of(cuda_in.data, count * sizeof(T));
        out = gpu.allocate(count * sizeof(T));
        sums = gpu.allocate(8 * HASH_ITEMS);
    }

    ~Comparison() {
        for (cl_mem buffer : {in, out, sums})
            cl.clReleaseMemObject(buffer);
    }

    std::string size_name() const {
        return "2^" + std::to_string(__builtin_ctz(count)) + " " + cleat_type_name(type);
    }

    template <class Call> void time_and_report(const std::string &work, Call &&call, const Times &cub, double target) {
        auto idle = [&] { check(cl.clFinish(gpu.queue)); };
        Times cleat = time_runs(idle, [&] {
            require_ok(call());
            idle();
        });
        report(std::string("GPU, scan and reduce, ") + cleat_engine_name(gpu.engine), work + ", " + size_name(), cleat,
               cub_name(), cub, count == 1 << 28 ? target : 0);
    }

    template <class Peer> void scan(const char *work, cleat_operation operation, unsigned flags, Peer &&peer) {
        auto call = [&] {
            return cleat_scan_buffer(gpu.engine, out, 0, in, 0, count, type, operation, flags, 0, nullptr, nullptr);
        };
        time_and_report(work, call, time_cub(peer), 0.6);
        size_t words = count * sizeof(T) / 4;
        require(gpu.hash_of(out, words, sums) == cuda_hash_of(cuda_out.data, words), "the scan differs from CUB's");
    }

    /* `Result` is Cleat's. */
    template <class Result, class Peer> void reduce(const char *work, cleat_operation operation, Peer &&peer) {
        auto call = [&] {
            return cleat_reduce_buffer(gpu.engine, out, 0, in, 0, count, type, operation, 0, nullptr, nullptr);
        };
        time_and_report(work, call, time_cub(peer), 0.9);
        Result ours;
        T theirs;
        require_ok(cleat_buffer_read(gpu.engine, out, 0, &ours, sizeof ours));
        check(cudaMemcpy(&theirs, cuda_out.data, sizeof theirs, cudaMemcpyDeviceToHost));
        require(T(ours) == theirs, "the reduction differs from CUB's");
    }

    void sums_beside_cub() {
        scan("inclusive sum", CLEAT_SUM, 0, [&](void *scratch, size_t &bytes) {
            return cub::DeviceScan::InclusiveSum(scratch, bytes, cuda_in.data, cuda_out.data, count);
        });
        using Total = std::conditional_t<std::is_floating_point<T>::value, double, uint64_t>;
        reduce<Total>("total", CLEAT_SUM, [&](void *scratch, size_t &bytes) {
            return cub::DeviceReduce::Sum(scratch, bytes, cuda_in.data, cuda_out.data, count);
        });
    }

    void kernels_beside_a_copy(KernelTimer &timer) {
        double bytes = double(count) * sizeof(T);
        auto nothing = [] {};
        timer.report_shares(size_name(), {{"scan_parts", 2 * bytes}}, nothing, [&](cleat_engine *engine) {
            return cleat_scan_buffer(engine, out, 0, in, 0, count, type, CLEAT_SUM, 0, 0, nullptr, nullptr);
        });
        timer.report_shares(size_name(), {{"total_ranges", bytes}}, nothing, [&](cleat_engine *engine) {
            return cleat_reduce_buffer(engine, out, 0, in, 0, count, type, CLEAT_SUM, 0, nullptr, nullptr);
        });
    }

    void others_beside_cub() {
        scan("exclusive sum", CLEAT_SUM, CLEAT_EXCLUSIVE, [&](void *scratch, size_t &bytes) {
            return cub::DeviceScan::ExclusiveSum(scratch, bytes, cuda_in.data, cuda_out.data, count);
        });
        scan("inclusive maximum", CLEAT_MAX, 0, [&](void *scratch, size_t &bytes) {
            return cub::DeviceScan::InclusiveScan(scratch, bytes, cuda_in.data, cuda_out.data, cuda::maximum<>(),
                                                  count);
        });
        reduce<T>("minimum", CLEAT_MIN, [&](void *scratch, size_t &bytes) {
            return cub::DeviceReduce::Min(scratch, bytes, cuda_in.data, cuda_out.data, count);
        });
    }
};

} // namespace

int main() {
    constexpr int LARGE = 1 << 28;
    Gpu gpu;
    Comparison<uint32_t> words(gpu, CLEAT_U32, LARGE);
    words.sums_beside_cub();
    words.others_beside_cub();
    Comparison<float>(gpu, CLEAT_F32, LARGE).sums_beside_cub();
    Comparison<uint64_t>(gpu, CLEAT_U64, LARGE).sums_beside_cub();
    Comparison<double>(gpu, CLEAT_F64, LARGE).sums_beside_cub();
    Comparison<uint8_t>(gpu, CLEAT_U8, LARGE).sums_beside_cub();
    for (int count : {LARGE / 16, LARGE / 256})
        Comparison<uint32_t>(gpu, CLEAT_U32, count).sums_beside_cub();
    KernelTimer timer(gpu.queue);
    words.kernels_beside_a_copy(timer);
    cleat_engine_close(gpu.engine);
}
