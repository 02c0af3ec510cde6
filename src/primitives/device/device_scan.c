#include "primitives/device/device_scan.h"

#include <stdio.h>

#include "base/arithmetic.h"
#include "base/error.h"
#include "base/tuning.h"
#include "primitives/kernels/scan_layout.h"
#include "runtime/pool.h"

extern const char cleat_scan_source[];

enum { TOTAL_RANGES, WRITE_RESULT, SCAN_PARTS, CLEAR_TREE };
enum { OUT, IN, WORK, BUFFERS };

typedef struct scan_tuning {
    unsigned items, item_vectors;
    unsigned registers;       /* a cap for NVIDIA's compiler, or 0 */
    unsigned ranges_per_unit; /* at most */
    unsigned single_pass;     /* a group that has started is sure to make progress while others wait for it */
    bool warp_ptx;            /* NVIDIA's, whose driver also needs a probe to tell the group size */
} scan_tuning;

/* The first row that fits is used. */
static const struct {
    cl_uint vendor_id;
    unsigned least_architecture;
    scan_tuning tuning;
} ROWS[] = {
    {CLEAT_VENDOR_NVIDIA, 80, {256, 11, 56, 16, true, true}},
    {CLEAT_VENDOR_ANY, 0, {256, 5, 0, 16, false, false}},
};

typedef struct scanner {
    scan_tuning tuning;
    cleat_kernel_set *kernels;
    cleat_device *device;
    cleat_chain *chain;
    cl_mem buffers[BUFFERS];
    scan_call call;
} scanner;

static scan_tuning tuning_for(const cleat_traits *device) {
    size_t row = 0;
    while (!cleat_traits_fit(device, ROWS[row].vendor_id, ROWS[row].least_architecture))
        row++;
    scan_tuning tuning = ROWS[row].tuning;
    cleat_tune_power("scan.items", &tuning.items, 1, 1024);
    cleat_tune("scan.item_vectors", &tuning.item_vectors, 1, 31);
    cleat_tune("scan.registers", &tuning.registers, 0, 255);
    cleat_tune("scan.ranges_per_unit", &tuning.ranges_per_unit, 1, 4096);
    cleat_tune("scan.single_pass", &tuning.single_pass, 0, 1);
    /* Some compilers fail outright on too much local memory. */
    size_t item_bytes = (size_t)tuning.item_vectors * SCAN_VECTOR_BYTES + (tuning.warp_ptx ? 1 : 10);
    while (tuning.items > 1 && tuning.items * item_bytes > device->local_bytes)
        tuning.items /= 2;
    return tuning;
}

static cleat_status build(scanner *scan, cleat_scan_request request) {
    static const char *const NAMES[][5] = {{"total_ranges", "write_result", "scan_parts"},
                                           {"total_ranges", "write_result", "scan_parts", "clear_tree"}};
    const scan_tuning *tuning = &scan->tuning;
    const cleat_traits *traits = &scan->device->traits;
    unsigned has_doubles = traits->has_doubles;
    cleat_tune("scan.doubles", &has_doubles, 0, has_doubles);
    if (request.type == CLEAT_F64 && request.operation == CLEAT_SUM && !has_doubles)
        return cleat_fail(CLEAT_ERROR_UNSUPPORTED, "%s has no doubles, so it cannot add f64 elements", traits->name);

    char options[256];
    (void)snprintf(
        options, sizeof options,
        "-DELEMENT_BITS=%zu -DFLOATS=%d -DSUMS=%d -DHAS_DOUBLES=%u -DITEM_VECTORS=%u -DSINGLE_PASS=%u -DHAS_PTX=%d",
        8 * cleat_type_size(request.type), cleat_is_float(request.type), request.operation == CLEAT_SUM, has_doubles,
        tuning->item_vectors, tuning->single_pass, tuning->warp_ptx);
    cleat_kernel_recipe recipe = {.source = cleat_scan_source,
                                  .options = options,
                                  .names = NAMES[tuning->single_pass],
                                  .buffer_count = BUFFERS,
                                  .call_bytes = sizeof(scan_call),
                                  .items = tuning->items,
                                  .registers = tuning->registers,
                                  .probe = tuning->warp_ptx};
    return cleat_kernel_set_shared(scan->device, &recipe, &scan->kernels);
}

static cleat_status prepare(scanner *scan, cleat_device *device, cleat_chain *chain, cleat_scan_buffers buffers,
                            cleat_scan_request request) {
    cleat_type type = request.type;
    *scan =
        (scanner){.tuning = tuning_for(&device->traits),
                  .device = device,
                  .chain = chain,
                  .buffers = {buffers.out, buffers.in},
                  .call = {.out_offset = buffers.out_offset,
                           .in_offset = buffers.in_offset,
                           .count = request.count,
                           .identity = cleat_identity_bits(type, request.operation),
                           .flip = cleat_sign_bit(type) ^ (request.operation == CLEAT_MAX ? cleat_every_bit(type) : 0),
                           .exclusive = request.exclusive}};
    return build(scan, request);
}

/* The elements in so many vectors for each item of a group. */
static size_t group_elements(const scanner *scan, size_t item_vectors, cleat_type type) {
    return cleat_kernel_set_items(scan->kernels) * item_vectors * SCAN_VECTOR_BYTES / cleat_type_size(type);
}

/* Cuts the input into at most `most` equal parts, each a multiple of `step` elements. */
static void cut(scan_call *call, size_t step, size_t most) {
    size_t count = (size_t)call->count;
    call->part_elements = cleat_divide_up(cleat_divide_up(count, step), most) * step;
    call->parts = count ? (unsigned)cleat_divide_up(count, (size_t)call->part_elements) : 0;
}

static size_t most_ranges(const scanner *scan) {
    return (size_t)scan->device->traits.compute_units * scan->tuning.ranges_per_unit;
}

/* Launches `first`, unless it has no groups, to fill a work buffer for `second`. That has at least one. */
static cleat_status launch_pair(scanner *scan, size_t work_bytes, unsigned first, size_t first_groups, unsigned second,
                                size_t second_groups) {
    cleat_pool *pool = scan->device->memory;
    cleat_block *work = NULL;
    if (first_groups) {
        cleat_status status = cleat_pool_take(pool, work_bytes, scan->chain->queue, &work);
        if (status != CLEAT_OK)
            return status;
        scan->buffers[WORK] = work->buffer;
        cleat_chain_launch(scan->chain, scan->kernels, first, first_groups, scan->buffers, &scan->call);
    }
    cleat_chain_launch(scan->chain, scan->kernels, second, cleat_max(second_groups, 1), scan->buffers, &scan->call);
    cleat_pool_give(pool, work, scan->chain->last);
    return CLEAT_OK;
}

static cleat_status scan_in_one_pass(scanner *scan, size_t tile_elements) {
    scan_call *call = &scan->call;
    cut(call, tile_elements, SIZE_MAX);
    for (unsigned nodes = call->parts > 1 ? call->parts : 0; nodes; nodes >>= SCAN_LEVEL_BITS)
        call->nodes += nodes;
    size_t tree_bytes = (size_t)call->nodes * SCAN_NODE_BYTES;
    size_t clearing_groups = cleat_divide_up(tree_bytes / sizeof(scan_u64), cleat_kernel_set_items(scan->kernels));
    return launch_pair(scan, SCAN_TREE_AT + tree_bytes, CLEAR_TREE, clearing_groups, SCAN_PARTS, call->parts);
}

cleat_status cleat_device_scan(cleat_device *device, cleat_chain *chain, cleat_scan_buffers buffers,
                               cleat_scan_request request) {
    scanner scan;
    cleat_status status = prepare(&scan, device, chain, buffers, request);
    if (status != CLEAT_OK)
        return status;
    size_t tile_elements = group_elements(&scan, scan.tuning.item_vectors, request.type);
    if (scan.tuning.single_pass)
        return scan_in_one_pass(&scan, tile_elements);
    cut(&scan.call, tile_elements, most_ranges(&scan));
    size_t totals = scan.call.parts ? scan.call.parts - 1 : 0; /* nothing comes after the last range */
    return launch_pair(&scan, totals * SCAN_TOTAL_BYTES, TOTAL_RANGES, totals, SCAN_PARTS, scan.call.parts);
}

cleat_status cleat_device_reduce(cleat_device *device, cleat_chain *chain, cleat_scan_buffers buffers,
                                 cleat_scan_request request) {
    scanner scan;
    cleat_status status = prepare(&scan, device, chain, buffers, request);
    if (status != CLEAT_OK)
        return status;
    scan.call.reducing = true;
    cut(&scan.call, group_elements(&scan, SCAN_STEP_VECTORS, request.type), most_ranges(&scan));
    size_t totals = scan.call.parts;
    return launch_pair(&scan, totals * SCAN_TOTAL_BYTES, TOTAL_RANGES, totals, WRITE_RESULT, 1);
}
