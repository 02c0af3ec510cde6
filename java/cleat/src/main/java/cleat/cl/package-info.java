/**
 * OpenCL 1.2 to 3.0 as objects. Start at {@link cleat.cl.CLContext#create()}.
 *
 * <pre>{@code
 * try (CLContext cl = CLContext.create()) {
 *   CLCommandQueue queue = cl.createQueue();
 *   CLKernel scale = cl.build(source).kernel("scale");
 *   CLBuffer data = cl.upload(values);
 *   queue.launch(scale, Range.of(values.length), data, 2.0f, values.length);
 *   queue.read(data, values);
 * }
 * }</pre>
 *
 * <p>{@code read}, {@code write} and {@code map} block. A method named {@code enqueue...} never
 * does; it takes the events to wait for, and returns its own. Offsets and sizes in device memory
 * count bytes. Every object may be shared between threads.
 *
 * <p>A driver's error is a {@link cleat.cl.CLException}, and what a device cannot do is an {@link
 * java.lang.UnsupportedOperationException}. Misuse gets the JDK's usual exceptions.
 */
package cleat.cl;
