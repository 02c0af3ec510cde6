/* What the benchmarks beside CUB share: memory on both sides, and a hash by which their outputs are compared. */
#ifndef CLEAT_BENCH_GPU_CUH
#define CLEAT_BENCH_GPU_CUH

#include <cleat/opencl.h>
#include <cub/version.cuh>

#include "keys.h"
#include "report.h"

namespace bench {

constexpr int RUNS = 15;
constexpr int WARM_UPS = 2;
constexpr size_t HASH_ITEMS = 1 << 18;

inline const cl_icd_dispatch &cl = *cleat_opencl();

inline void check(cudaError_t code) {
    require(code == cudaSuccess, cudaGetErrorString(code));
}

inline void check(cl_int code) {
    require(code == CL_SUCCESS, "OpenCL error " + std::to_string(code));
}

/* One item's part of the hash, as CUDA code and as OpenCL source. */
#define HASH_BODY                                                                                                      \
    unsigned long sum = 0;                                                                                             \
    for (unsigned long i = item; i < count; i += items) {                                                              \
        unsigned long x = (words[i] ^ i * 0x9e3779b97f4a7c15ul) * 0xbf58476d1ce4e5b9ul;                                \
        sum += x ^ x >> 29;                                                                                            \
    }                                                                                                                  \
    sums[item] = sum;
#define QUOTED(...)  #__VA_ARGS__
#define TEXT_OF(...) QUOTED(__VA_ARGS__)

__global__ void hash_words(const unsigned *words, unsigned long count, unsigned long *sums) {
    unsigned long item = blockIdx.x * blockDim.x + threadIdx.x, items = HASH_ITEMS;
    HASH_BODY
}

inline const char *HASH_SOURCE = "kernel void hash_words(global const uint *words, ulong count, global ulong *sums) {"
                                 "ulong item = get_global_id(0), items = get_global_size(0);" TEXT_OF(HASH_BODY) "}";

template <class Key> __global__ void make_keys(Key *keys, size_t count, Shape shape) {
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        keys[i] = key_at<Key>(shape, i, count, 1);
}

template <class T> struct CudaArray {
    T *data = nullptr;
    explicit CudaArray(size_t count) {
        check(cudaMalloc(&data, count * sizeof(T)));
    }
    CudaArray(const CudaArray &) = delete;
    ~CudaArray() {
        cudaFree(data);
    }
};

struct Gpu {
    cleat_engine *engine;
    cl_command_queue queue;
    cl_context context;
    cl_kernel hash;
    void *staging;
    static constexpr size_t STAGING_BYTES = 64 << 20;

    Gpu() {
        require_ok(cleat_engine_open("gpu", &engine));
        require_ok(cleat_engine_queue(engine, &queue));
        check(cl.clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, nullptr));
        cl_int code;
        cl_program program = cl.clCreateProgramWithSource(context, 1, &HASH_SOURCE, nullptr, &code);
        check(cl.clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
        hash = cl.clCreateKernel(program, "hash_words", &code);
        check(code);
        check(cudaMallocHost(&staging, STAGING_BYTES));
    }

    cl_mem allocate(size_t bytes) const {
        cl_int code;
        cl_mem buffer = cl.clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, nullptr, &code);
        check(code);
        return buffer;
    }

    cl_mem copy_of(const void *cuda_memory, size_t bytes) const {
        cl_mem buffer = allocate(bytes);
        for (size_t at = 0; at < bytes; at += STAGING_BYTES) {
            size_t part = std::min(STAGING_BYTES, bytes - at);
            check(cudaMemcpy(staging, static_cast<const char *>(cuda_memory) + at, part, cudaMemcpyDeviceToHost));
            check(cl.clEnqueueWriteBuffer(queue, buffer, CL_TRUE, at, part, staging, 0, nullptr, nullptr));
        }
        return buffer;
    }

    std::vector<uint64_t> hash_of(cl_mem buffer, cl_ulong words, cl_mem sums) const {
        std::vector<uint64_t> result(HASH_ITEMS);
        check(cl.clSetKernelArg(hash, 0, sizeof buffer, &buffer));
        check(cl.clSetKernelArg(hash, 1, sizeof words, &words));
        check(cl.clSetKernelArg(hash, 2, sizeof sums, &sums));
        check(cl.clEnqueueNDRangeKernel(queue, hash, 1, nullptr, &HASH_ITEMS, nullptr, 0, nullptr, nullptr));
        check(cl.clEnqueueReadBuffer(queue, sums, CL_TRUE, 0, 8 * HASH_ITEMS, result.data(), 0, nullptr, nullptr));
        return result;
    }
};

inline std::vector<uint64_t> cuda_hash_of(const void *memory, size_t words) {
    CudaArray<unsigned long> sums(HASH_ITEMS);
    hash_words<<<HASH_ITEMS / 256, 256>>>(static_cast<const unsigned *>(memory), words, sums.data);
    std::vector<uint64_t> hash(HASH_ITEMS);
    check(cudaMemcpy(hash.data(), sums.data, 8 * HASH_ITEMS, cudaMemcpyDeviceToHost));
    return hash;
}

/* Times `work` after some warm-ups, each time after `prepare`. Both return with the device idle. */
template <class Prepare, class Work> Times time_runs(Prepare &&prepare, Work &&work, int runs = RUNS) {
    Times times;
    for (int run = 0; run < WARM_UPS + runs; run++) {
        prepare();
        times.push_back(milliseconds(work));
    }
    return {times.begin() + WARM_UPS, times.end()};
}

inline std::string count_name(size_t count) {
    return count & (count - 1) ? std::to_string(count / 1000000) + "M" : "2^" + std::to_string(__builtin_ctzl(count));
}

inline std::string cub_name() {
    return "CUB " + std::to_string(CUB_MAJOR_VERSION) + "." + std::to_string(CUB_MINOR_VERSION);
}

} // namespace bench

#endif
