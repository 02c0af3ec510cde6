/* Pairs resident on an NVIDIA GPU: cleat_sort_by_key_buffer and cleat_argsort_buffer beside CUB's DeviceRadixSort.
 *
 * Each run starts from a fresh copy of the pairs, and is timed by the wall clock until the queue is idle. CUB has its
 * scratch allocated beforehand, and may leave its result in either of two buffers. For an argsort it must keep the
 * keys, and is given the indices ready made. Each payload is its key's position, and the outputs must be the same.
 * Usage: bench_pairs_gpu [huge] */
#include <cub/device/device_radix_sort.cuh>

#include <cstring>

#include "gpu.cuh"
#include "kernel_times.h"

using namespace bench;

namespace {

constexpr size_t LARGE = size_t(1) << 28;

using Hash = std::vector<uint64_t>;

struct Work {
    cleat_type type;
    size_t count;
    Shape shape = Shape::uniform;
    bool is_argsort = false;
    double target = 0;

    int runs() const {
        return count > LARGE ? 1 : count == LARGE && !target ? 5 : RUNS;
    }
};

template <class Key, class Value> struct Input {
    CudaArray<Key> keys;
    CudaArray<Value> values;

    explicit Input(Work work) : keys(work.count), values(work.count) {
        make_keys<<<4096, 256>>>(keys.data, work.count, work.shape);
        make_keys<<<4096, 256>>>(values.data, work.count, Shape::sorted);
    }
};

/* CUB is fastest with a 32-bit count. */
template <class Count, class Key, class Value>
Times time_cub(const Input<Key, Value> &input, Work work, Hash &key_hash, Hash &value_hash) {
    Count count = Count(work.count);
    CudaArray<Key> keys(count), spare_keys(count);
    CudaArray<Value> values(count), spare_values(count);
    cub::DoubleBuffer<Key> key_buffers(keys.data, spare_keys.data);
    cub::DoubleBuffer<Value> value_buffers(values.data, spare_values.data);
    size_t bytes = 0;
    auto sort = [&](void *scratch) {
        check(work.is_argsort ? cub::DeviceRadixSort::SortPairs(scratch, bytes, input.keys.data, keys.data,
                                                                input.values.data, values.data, count)
                              : cub::DeviceRadixSort::SortPairs(scratch, bytes, key_buffers, value_buffers, count));
        check(cudaDeviceSynchronize());
    };
    sort(nullptr);
    CudaArray<char> scratch(bytes);
    auto refresh = [&] {
        check(cudaMemcpy(key_buffers.Current(), input.keys.data, count * sizeof(Key), cudaMemcpyDeviceToDevice));
        check(cudaMemcpy(value_buffers.Current(), input.values.data, count * sizeof(Value), cudaMemcpyDeviceToDevice));
        check(cudaDeviceSynchronize());
    };
    Times times = time_runs(
        refresh, [&] { sort(scratch.data); }, work.runs());
    key_hash = cuda_hash_of(work.is_argsort ? input.keys.data : key_buffers.Current(), count * sizeof(Key) / 4);
    value_hash = cuda_hash_of(value_buffers.Current(), count * sizeof(Value) / 4);
    return times;
}

/* Cleat's side of a comparison. */
struct Pairs {
    const Gpu &gpu;
    Work work;
    size_t key_bytes, value_bytes;
    cl_mem fresh_keys, fresh_values, keys, values, sums;

    template <class Key, class Value>
    Pairs(const Gpu &gpu, const Input<Key, Value> &input, Work work)
        : gpu(gpu), work(work), key_bytes(work.count * sizeof(Key)), value_bytes(work.count * sizeof(Value)),
          fresh_keys(gpu.copy_of(input.keys.data, key_bytes)),
          fresh_values(gpu.copy_of(input.values.data, value_bytes)), keys(gpu.allocate(key_bytes)),
          values(gpu.allocate(value_bytes)), sums(gpu.allocate(8 * HASH_ITEMS)) {}

    ~Pairs() {
        for (cl_mem buffer : {fresh_keys, fresh_values, keys, values, sums})
            cl.clReleaseMemObject(buffer);
    }

    void refresh() const {
        check(cl.clEnqueueCopyBuffer(gpu.queue, fresh_keys, keys, 0, 0, key_bytes, 0, nullptr, nullptr));
        check(cl.clEnqueueCopyBuffer(gpu.queue, fresh_values, values, 0, 0, value_bytes, 0, nullptr, nullptr));
        check(cl.clFinish(gpu.queue));
    }

    cleat_status sort(cleat_engine *engine) const {
        size_t each = value_bytes / work.count;
        return work.is_argsort ? cleat_argsort_buffer(engine, keys, 0, values, 0, work.count, work.type,
                                                      each == 4 ? CLEAT_U32 : CLEAT_U64, 0, 0, nullptr, nullptr)
                               : cleat_sort_by_key_buffer(engine, keys, 0, values, 0, work.count, work.type, each, 0, 0,
                                                          nullptr, nullptr);
    }

    Times time(const Hash &key_hash, const Hash &value_hash) const {
        auto sort_and_wait = [&] {
            require_ok(sort(gpu.engine));
            check(cl.clFinish(gpu.queue));
        };
        Times times = time_runs([&] { refresh(); }, sort_and_wait, work.runs());
        require(gpu.hash_of(keys, key_bytes / 4, sums) == key_hash &&
                    gpu.hash_of(values, value_bytes / 4, sums) == value_hash,
                "Cleat's output differs from CUB's");
        return times;
    }
};

std::string name_of(Work work, size_t value_bytes) {
    return count_name(work.count) + " " + SHAPE_NAMES[int(work.shape)] + " " + cleat_type_name(work.type) + ", " +
           std::to_string(value_bytes) + (work.is_argsort ? "-byte indices" : "-byte payloads");
}

template <class Key, class Value, class Count = int> void compare(const Gpu &gpu, Work work) {
    Hash key_hash, value_hash;
    Times cub = time_cub<Count>(Input<Key, Value>(work), work, key_hash, value_hash);
    Pairs pairs(gpu, Input<Key, Value>(work), work);
    report(std::string("GPU, stable, ") + cleat_engine_name(gpu.engine), name_of(work, sizeof(Value)),
           pairs.time(key_hash, value_hash), cub_name(), cub, work.target);
}

template <class Key, class Value> void kernels_beside_a_copy(const Gpu &gpu, Work work) {
    Pairs pairs(gpu, Input<Key, Value>(work), work);
    double each_pass = 2.0 * double(pairs.key_bytes + pairs.value_bytes);
    KernelTimer(gpu.queue).report_shares(
        name_of(work, sizeof(Value)), {{"count_digits", pairs.key_bytes}, {"scatter_pairs", sizeof(Key) * each_pass}},
        [&] { pairs.refresh(); }, [&](cleat_engine *engine) { return pairs.sort(engine); });
}

void compare_all(const Gpu &gpu) {
    compare<uint32_t, uint32_t>(gpu, {CLEAT_U32, LARGE, Shape::uniform, false, 1});
    compare<uint32_t, uint64_t>(gpu, {CLEAT_U32, LARGE});
    compare<uint64_t, uint32_t>(gpu, {CLEAT_U64, LARGE});
    compare<uint64_t, uint64_t>(gpu, {CLEAT_U64, LARGE});
    compare<uint32_t, uint32_t>(gpu, {CLEAT_U32, LARGE, Shape::uniform, true});
    compare<uint32_t, uint64_t>(gpu, {CLEAT_U32, LARGE, Shape::uniform, true});
    compare<uint64_t, uint32_t>(gpu, {CLEAT_U64, LARGE, Shape::timestamps, true});
    compare<float, uint32_t>(gpu, {CLEAT_F32, LARGE, Shape::normal});
    for (int power : {12, 16, 20, 22, 24, 26})
        compare<uint32_t, uint32_t>(gpu, {CLEAT_U32, size_t(1) << power});
    for (int shape = 1; shape < SHAPES; shape++)
        compare<uint32_t, uint32_t>(gpu, {CLEAT_U32, LARGE / 4, Shape(shape)});
    kernels_beside_a_copy<uint32_t, uint32_t>(gpu, {CLEAT_U32, LARGE});
    kernels_beside_a_copy<uint64_t, uint64_t>(gpu, {CLEAT_U64, LARGE});
}

} // namespace

int main(int argc, char **argv) {
    Gpu gpu;
    if (argc > 1 && !std::strcmp(argv[1], "huge"))
        compare<uint32_t, uint32_t, size_t>(gpu, {CLEAT_U32, 4400000000});
    else
        compare_all(gpu);
    cleat_engine_close(gpu.engine);
}
