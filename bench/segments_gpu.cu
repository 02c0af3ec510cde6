/* Keys and offsets resident on an NVIDIA GPU: cleat_sort_segments_buffer beside CUB's DeviceSegmentedSort.
 *
 * Each run starts from a fresh copy of the keys, and is timed by the wall clock until the queue is idle. CUB has its
 * scratch allocated beforehand, and may leave its result in either of two buffers. The outputs must be the same. */
#include <cub/device/device_segmented_sort.cuh>

#include "gpu.cuh"
#include "kernel_times.h"
#include "segment_lengths.h"

using namespace bench;

namespace {

constexpr int COUNT = 1 << 26;

template <class Key>
Times time_cub(const Key *input, const int *offsets, int segments, int runs, std::vector<uint64_t> &hash) {
    CudaArray<Key> keys(COUNT), spare(COUNT);
    cub::DoubleBuffer<Key> buffers(keys.data, spare.data);
    size_t bytes = 0;
    auto sort = [&](void *scratch) {
        check(cub::DeviceSegmentedSort::SortKeys(scratch, bytes, buffers, COUNT, segments, offsets, offsets + 1));
        check(cudaDeviceSynchronize());
    };
    sort(nullptr);
    CudaArray<char> scratch(bytes);
    auto refresh = [&] {
        check(cudaMemcpy(buffers.Current(), input, COUNT * sizeof(Key), cudaMemcpyDeviceToDevice));
        check(cudaDeviceSynchronize());
    };
    Times times = time_runs(
        refresh, [&] { sort(scratch.data); }, runs);
    hash = cuda_hash_of(buffers.Current(), COUNT * sizeof(Key) / 4);
    return times;
}

/* Cleat's side of a comparison. */
struct Batch {
    const Gpu &gpu;
    cleat_type type;
    size_t bytes, segments;
    cl_mem fresh, keys, offsets, verdict;

    Batch(const Gpu &gpu, cl_mem fresh, cleat_type type, const std::vector<int> &entries)
        : gpu(gpu), type(type), bytes(COUNT * cleat_type_size(type)), segments(entries.size() - 1), fresh(fresh),
          keys(gpu.allocate(bytes)), verdict(gpu.allocate(sizeof(uint64_t))) {
        require_ok(cleat_buffer_create(gpu.engine, entries.data(), entries.size() * sizeof(int), &offsets));
    }

    ~Batch() {
        for (cl_mem buffer : {keys, offsets, verdict})
            cl.clReleaseMemObject(buffer);
    }

    void refresh() const {
        check(cl.clEnqueueCopyBuffer(gpu.queue, fresh, keys, 0, 0, bytes, 0, nullptr, nullptr));
        check(cl.clFinish(gpu.queue));
    }

    cleat_status sort(cleat_engine *engine) const {
        return cleat_sort_segments_buffer(engine, keys, 0, COUNT, type, offsets, 0, segments, CLEAT_I32, 0, verdict, 0,
                                          nullptr, nullptr);
    }

    Times time(const std::vector<uint64_t> &hash) const {
        auto work = [&] {
            require_ok(sort(gpu.engine));
            check(cl.clFinish(gpu.queue));
        };
        Times times = time_runs([&] { refresh(); }, work);
        cl_mem sums = gpu.allocate(8 * HASH_ITEMS);
        require(gpu.hash_of(keys, bytes / 4, sums) == hash, "Cleat's output differs from CUB's");
        check(cl.clReleaseMemObject(sums));
        return times;
    }
};

template <class Key> void compare(const Gpu &gpu, cleat_type type, std::vector<Lengths> batches, double target) {
    CudaArray<Key> input(COUNT);
    make_keys<<<4096, 256>>>(input.data, COUNT, Shape::uniform);
    cl_mem fresh = gpu.copy_of(input.data, COUNT * sizeof(Key));
    for (Lengths lengths : batches) {
        std::vector<int> entries = lengths.offsets(COUNT);
        CudaArray<int> offsets(entries.size());
        check(cudaMemcpy(offsets.data, entries.data(), entries.size() * sizeof(int), cudaMemcpyHostToDevice));
        std::vector<uint64_t> hash;
        /* CUB gives a huge segment to one block, which takes long. */
        Times cub = time_cub(input.data, offsets.data, int(entries.size() - 1), lengths.lead_percent ? 1 : RUNS, hash);
        report(std::string("GPU, segmented sort, ") + cleat_engine_name(gpu.engine),
               std::string("2^26 ") + cleat_type_name(type) + " in " + lengths.name(),
               Batch(gpu, fresh, type, entries).time(hash), cub_name(), cub, target);
    }
    check(cl.clReleaseMemObject(fresh));
}

/* A plan reads 4 bytes for a segment and writes 8. One segment of all the keys takes 14 passes from tiles of 4,096. */
void kernels_beside_a_copy(const Gpu &gpu) {
    CudaArray<uint32_t> input(COUNT);
    make_keys<<<4096, 256>>>(input.data, COUNT, Shape::uniform);
    cl_mem fresh = gpu.copy_of(input.data, COUNT * sizeof(uint32_t));
    KernelTimer timer(gpu.queue);
    auto profile = [&](Lengths lengths, const std::map<std::string, double> &bytes) {
        Batch batch(gpu, fresh, CLEAT_U32, lengths.offsets(COUNT));
        auto sort = [&](cleat_engine *engine) { return batch.sort(engine); };
        timer.report_shares(
            lengths.name(), bytes, [&] { batch.refresh(); }, sort);
    };
    const double there_and_back = 2.0 * COUNT * sizeof(uint32_t);
    profile({32, 32}, {{"plan_segments", 12.0 * COUNT / 32}, {"sort_jobs", there_and_back + 8.0 * COUNT / 32}});
    profile({1000, 1000}, {{"sort_jobs", there_and_back}});
    profile({COUNT, COUNT}, {{"sort_pieces", there_and_back}, {"merge_pieces", 14 * there_and_back}});
    check(cl.clReleaseMemObject(fresh));
}

} // namespace

int main() {
    Gpu gpu;
    std::vector<Lengths> targets = {{32, 32}, {1000, 1000}, {0, 100}, {0, 10000}, {0, 1000000}};
    compare<uint32_t>(gpu, CLEAT_U32, targets, 1);
    compare<uint64_t>(gpu, CLEAT_U64, targets, 1);
    compare<float>(gpu, CLEAT_F32, {{32, 32}, {1000, 1000}}, 1);
    compare<uint32_t>(gpu, CLEAT_U32, {{4, 4}, {33, 33}, {300, 300}, {4500, 4500}, {100000, 100000}, {0, 100, 50}}, 0);
    kernels_beside_a_copy(gpu);
    cleat_engine_close(gpu.engine);
}
