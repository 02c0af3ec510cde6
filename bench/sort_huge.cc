/* More than 2^32 keys in host memory: on the host, on the GPU whole, and on the GPU in pieces. Each result must be in
 * order, and have the input's checksum. It takes 33 GiB of memory. An argument is another number of keys. */
#include <atomic>
#include <thread>

#include <sys/mman.h>

#include "keys.h"
#include "report.h"

namespace {

constexpr size_t BLOCK_KEYS = 1 << 20;

/* The sum of `work(first, end)` over all blocks, on every thread. */
template <class Work> uint64_t sum_blocks(size_t count, Work work) {
    std::atomic<size_t> next{0};
    std::atomic<uint64_t> sum{0};
    std::vector<std::thread> threads(std::max(1u, std::thread::hardware_concurrency()));
    for (std::thread &thread : threads)
        thread = std::thread([&] {
            for (size_t first; (first = next.fetch_add(BLOCK_KEYS)) < count;)
                sum += work(first, std::min(first + BLOCK_KEYS, count));
        });
    for (std::thread &thread : threads)
        thread.join();
    return sum;
}

uint64_t fill(uint32_t *keys, size_t count) {
    return sum_blocks(count, [=](size_t first, size_t end) {
        uint64_t checksum = 0;
        for (size_t i = first; i < end; i++)
            checksum += bench::mix(keys[i] = static_cast<uint32_t>(bench::mix(i)));
        return checksum;
    });
}

uint64_t check_order(const uint32_t *keys, size_t count) {
    return sum_blocks(count, [=](size_t first, size_t end) {
        bench::require(std::is_sorted(keys + first, keys + std::min(end + 1, count)), "the keys are out of order");
        uint64_t checksum = 0;
        for (size_t i = first; i < end; i++)
            checksum += bench::mix(keys[i]);
        return checksum;
    });
}

bench::Times time_sort(const char *selector, size_t device_bytes, uint32_t *keys, size_t count) {
    cleat_engine *engine;
    bench::require_ok(cleat_engine_open(selector, &engine));
    bench::require_ok(cleat_engine_set_limit(engine, CLEAT_LIMIT_DEVICE_BYTES, device_bytes));
    fill(keys, std::min(count, BLOCK_KEYS));
    bench::require_ok(cleat_sort(engine, keys, std::min(count, BLOCK_KEYS), CLEAT_U32, 0)); /* loads the kernels */

    uint64_t checksum = fill(keys, count);
    double time = bench::milliseconds([&] { bench::require_ok(cleat_sort(engine, keys, count, CLEAT_U32, 0)); });
    bench::require(check_order(keys, count) == checksum, "the keys are not those of the input");
    cleat_engine_close(engine);
    return {time};
}

} // namespace

int main(int argc, char **argv) {
    size_t count = argc > 1 ? std::stoull(argv[1]) : 4'300'000'000;
    size_t bytes = count * sizeof(uint32_t);
    void *memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    bench::require(memory != MAP_FAILED, "there is too little memory for the keys");
    madvise(memory, bytes, MADV_HUGEPAGE);
    auto *keys = static_cast<uint32_t *>(memory);

    const char *device = std::getenv("CLEAT_DEVICE") ? std::getenv("CLEAT_DEVICE") : "gpu";
    std::string group = "Host memory, transfers included", work = std::to_string(count / 1'000'000) + "M uniform u32, ";
    bench::Times host = time_sort("host", 0, keys, count);
    bench::report(group, work + "GPU", time_sort(device, 0, keys, count), "the host", host, 0);
    bench::report(group, work + "GPU capped at a quarter of them", time_sort(device, bytes / 4, keys, count),
                  "the host", host, 0);
}
