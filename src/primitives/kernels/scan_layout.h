/* What the host and the kernels of scans and reductions agree on. Both compile this file. */
#ifndef CLEAT_PRIMITIVES_KERNELS_SCAN_LAYOUT_H
#define CLEAT_PRIMITIVES_KERNELS_SCAN_LAYOUT_H

#ifdef __OPENCL_VERSION__
typedef ulong scan_u64;
#else
typedef unsigned long long scan_u64;
#endif

#define SCAN_VECTOR_BYTES 16

/* An item of a reduction loads this many at once, to cover the memory's latency. */
#define SCAN_STEP_VECTORS 4

/* In a single pass, this many bits of a tile's number are one level of the tree of totals. */
#define SCAN_LEVEL_BITS 5

/* The work buffer holds a total for each range, or else the single pass's counter and then its tree. */
#define SCAN_TOTAL_BYTES 8
#define SCAN_NODE_BYTES  16
#define SCAN_TREE_AT     128

/* The last argument of every kernel. With all of it zero, a kernel touches no memory. */
typedef struct scan_call {
    scan_u64 out_offset, in_offset, count; /* in elements */
    scan_u64 part_elements;                /* of a group's range, or of a tile in a single pass */
    scan_u64 identity;                     /* the element that changes no result */
    scan_u64 flip;                         /* the sign of signed elements; for a maximum, every other bit instead */
    unsigned parts, nodes;
    unsigned exclusive, reducing;
} scan_call;

#endif
