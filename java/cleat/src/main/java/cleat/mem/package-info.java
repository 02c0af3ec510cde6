/**
 * Arrays outside the Java heap, of primitives and of structs, which kernels, C and Java share
 * without a copy. Start at {@link cleat.mem.OffHeapArray}.
 */
package cleat.mem;
