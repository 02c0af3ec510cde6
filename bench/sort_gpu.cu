/* Keys resident on an NVIDIA GPU: cleat_sort_buffer beside CUB's DeviceRadixSort.
 *
 * Each run starts from a fresh copy of the keys, and is timed by the wall clock until the queue is idle. CUB has its
 * scratch allocated beforehand. After every run Cleat's output must have the same position-dependent hash as CUB's.
 * The engine is held to the memory that Cleat promises: one copy of the keys and 64 MiB.
 * Usage: bench_sort_gpu [targets] [sizes] [shapes] [kernels] [huge]; the default is all but the last. */
#include <cub/device/device_radix_sort.cuh>

#include <cstring>
#include <limits>

#include "gpu.cuh"
#include "kernel_times.h"

using namespace bench;

namespace {

constexpr size_t LARGE = size_t(1) << 28;

/* CUB is fastest with a 32-bit count. */
template <class Key, class Count> Times time_cub(const Key *input, Count count, std::vector<uint64_t> &hash) {
    CudaArray<Key> keys(count), spare(count);
    cub::DoubleBuffer<Key> buffers(keys.data, spare.data);
    size_t scratch_bytes = 0;
    check(cub::DeviceRadixSort::SortKeys(nullptr, scratch_bytes, buffers, count));
    CudaArray<char> scratch(scratch_bytes);
    auto refresh = [&] {
        check(cudaMemcpy(buffers.Current(), input, count * sizeof(Key), cudaMemcpyDeviceToDevice));
        check(cudaDeviceSynchronize());
    };
    Times times = time_runs(refresh, [&] {
        check(cub::DeviceRadixSort::SortKeys(scratch.data, scratch_bytes, buffers, count));
        check(cudaDeviceSynchronize());
    });
    hash = cuda_hash_of(buffers.Current(), count * sizeof(Key) / 4);
    return times;
}

void refresh(const Gpu &gpu, cl_mem fresh, cl_mem keys, size_t bytes) {
    check(cl.clEnqueueCopyBuffer(gpu.queue, fresh, keys, 0, 0, bytes, 0, nullptr, nullptr));
    check(cl.clFinish(gpu.queue));
}

Times time_cleat(const Gpu &gpu, const void *input, size_t count, cleat_type type, const std::vector<uint64_t> &hash) {
    size_t bytes = count * cleat_type_size(type);
    cl_mem fresh = gpu.copy_of(input, bytes), keys = gpu.allocate(bytes), sums = gpu.allocate(8 * HASH_ITEMS);
    require_ok(cleat_engine_set_limit(gpu.engine, CLEAT_LIMIT_DEVICE_BYTES, bytes + (64 << 20)));
    Times times;
    for (int run = 0; run < WARM_UPS + RUNS; run++) {
        refresh(gpu, fresh, keys, bytes);
        times.push_back(milliseconds([&] {
            require_ok(cleat_sort_buffer(gpu.engine, keys, 0, count, type, 0, 0, nullptr, nullptr));
            check(cl.clFinish(gpu.queue));
        }));
        require(gpu.hash_of(keys, bytes / 4, sums) == hash, "Cleat's output differs from CUB's");
    }
    for (cl_mem buffer : {fresh, keys, sums})
        check(cl.clReleaseMemObject(buffer));
    return {times.begin() + WARM_UPS, times.end()};
}

struct Result {
    Times cleat, cub;
};

template <class Key>
Result compare(const Gpu &gpu, const char *group, cleat_type type, size_t count, Shape shape, double target) {
    CudaArray<Key> input(count);
    make_keys<<<4096, 256>>>(input.data, count, shape);
    std::vector<uint64_t> hash;
    Times cub = count <= size_t(std::numeric_limits<int>::max()) ? time_cub(input.data, int(count), hash)
                                                                 : time_cub(input.data, count, hash);
    Times cleat = time_cleat(gpu, input.data, count, type, hash);
    report(std::string(group) + ", " + cleat_engine_name(gpu.engine),
           count_name(count) + " " + SHAPE_NAMES[int(shape)] + " " + cleat_type_name(type), cleat, cub_name(), cub,
           target);
    return {cleat, cub};
}

/* Multiplies each rank of the runs by that of `factor`, to the power of 1 / SHAPES. */
void take_into_mean(Times &mean, Times factor) {
    std::sort(factor.begin(), factor.end());
    for (size_t run = 0; run < mean.size(); run++)
        mean[run] *= std::pow(factor[run], 1.0 / SHAPES);
}

template <class Key, class Real> void compare_shapes(const Gpu &gpu, cleat_type type, cleat_type real_type) {
    const char *group = "GPU, distributions";
    Result mean = {Times(RUNS, 1), Times(RUNS, 1)};
    for (int shape = 0; shape < SHAPES; shape++) {
        Result result = Shape(shape) == Shape::normal ? compare<Real>(gpu, group, real_type, LARGE, Shape::normal, 0.8)
                                                      : compare<Key>(gpu, group, type, LARGE, Shape(shape), 0.8);
        take_into_mean(mean.cleat, result.cleat);
        take_into_mean(mean.cub, result.cub);
    }
    report(std::string(group) + ", " + cleat_engine_name(gpu.engine),
           "geometric mean, " + std::to_string(8 * sizeof(Key)) + " bits", mean.cleat, cub_name(), mean.cub, 1.4);
}

template <class Key> void kernels_beside_a_copy(const Gpu &gpu, cleat_type type) {
    const size_t bytes = LARGE * sizeof(Key);
    CudaArray<Key> input(LARGE);
    make_keys<<<4096, 256>>>(input.data, LARGE, Shape::uniform);
    cl_mem fresh = gpu.copy_of(input.data, bytes), keys = gpu.allocate(bytes);
    KernelTimer(gpu.queue).report_shares(
        std::string("2^28 uniform ") + cleat_type_name(type),
        {{"count_keys", 1.0 * bytes}, {"scatter_keys", 4.0 * bytes}, {"finish_jobs", 2.0 * bytes}},
        [&] { refresh(gpu, fresh, keys, bytes); },
        [&](cleat_engine *engine) { return cleat_sort_buffer(engine, keys, 0, LARGE, type, 0, 0, nullptr, nullptr); });
    for (cl_mem buffer : {fresh, keys})
        check(cl.clReleaseMemObject(buffer));
}

} // namespace

int main(int argc, char **argv) {
    auto wanted = [&](const char *part, bool by_default) {
        return argc == 1 ? by_default
                         : std::any_of(argv + 1, argv + argc, [&](char *word) { return !std::strcmp(word, part); });
    };
    Gpu gpu;
    if (wanted("targets", true)) {
        for (size_t count : {LARGE / 4, LARGE, size_t(400000000), LARGE * 4})
            compare<uint32_t>(gpu, "GPU, resident", CLEAT_U32, count, Shape::uniform, count == LARGE ? 2 : 1);
        compare<uint64_t>(gpu, "GPU, resident", CLEAT_U64, LARGE, Shape::uniform, 2);
    }
    for (int power : {12, 15, 18, 20, 21, 22, 23, 24})
        if (wanted("sizes", true))
            compare<uint32_t>(gpu, "GPU, short inputs", CLEAT_U32, size_t(1) << power, Shape::uniform, power >= 20);
    if (wanted("shapes", true)) {
        compare_shapes<uint32_t, float>(gpu, CLEAT_U32, CLEAT_F32);
        compare_shapes<uint64_t, double>(gpu, CLEAT_U64, CLEAT_F64);
    }
    if (wanted("kernels", true)) {
        kernels_beside_a_copy<uint32_t>(gpu, CLEAT_U32);
        kernels_beside_a_copy<uint64_t>(gpu, CLEAT_U64);
    }
    if (wanted("huge", false))
        compare<uint32_t>(gpu, "GPU, resident", CLEAT_U32, size_t(4400000000), Shape::uniform, 0);
    cleat_engine_close(gpu.engine);
}
