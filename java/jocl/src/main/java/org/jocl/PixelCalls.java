package org.jocl;

import static org.jocl.CL.*;
import static org.jocl.Failure.unsigned;

import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.Shortcuts;

/** Commands on images. */
final class PixelCalls {
  /** Four channels of 32 bits. */
  private static final int COLOR_BYTES = 16;

  private PixelCalls() {}

  static int clEnqueueReadImage(
      Call call,
      cl_command_queue command_queue,
      cl_mem image,
      boolean blocking_read,
      long[] origin,
      long[] region,
      long row_pitch,
      long slice_pitch,
      Pointer ptr,
      int num_events_in_wait_list,
      cl_event[] event_wait_list,
      cl_event event) {
    Transfer host = new Transfer(call, ptr, true, blocking_read);
    long queue = call.queue(command_queue);
    Pixels pixels = new Pixels(call.operand(image));
    return host.finish(
        OpenCL.clEnqueueReadImage(
            queue,
            pixels.image,
            call.blocking(blocking_read),
            pixels.origin(call, origin, region),
            call.triple(region),
            pixels.rowPitch(row_pitch, slice_pitch),
            slice_pitch,
            host.address(pixels.box(region, row_pitch, slice_pitch)),
            num_events_in_wait_list,
            call.waits(num_events_in_wait_list, event_wait_list),
            call.eventOut(event)));
  }

  static int clEnqueueWriteImage(
      Call call,
      cl_command_queue command_queue,
      cl_mem image,
      boolean blocking_write,
      long[] origin,
      long[] region,
      long row_pitch,
      long slice_pitch,
      Pointer ptr,
      int num_events_in_wait_list,
      cl_event[] event_wait_list,
      cl_event event) {
    Transfer host = new Transfer(call, ptr, false, blocking_write);
    long queue = call.queue(command_queue);
    Pixels pixels = new Pixels(call.operand(image));
    return host.finish(
        OpenCL.clEnqueueWriteImage(
            queue,
            pixels.image,
            call.blocking(blocking_write),
            pixels.origin(call, origin, region),
            call.triple(region),
            pixels.rowPitch(row_pitch, slice_pitch),
            slice_pitch,
            host.address(pixels.box(region, row_pitch, slice_pitch)),
            num_events_in_wait_list,
            call.waits(num_events_in_wait_list, event_wait_list),
            call.eventOut(event)));
  }

  static int clEnqueueFillImage(
      Call call,
      cl_command_queue command_queue,
      cl_mem image,
      Pointer fill_color,
      long[] origin,
      long[] region,
      int num_events_in_wait_list,
      cl_event[] event_wait_list,
      cl_event event) {
    return OpenCL.clEnqueueFillImage(
        call.queue(command_queue),
        call.operand(image),
        color(call, fill_color),
        new Pixels(image.nativePointer).origin(call, origin, region),
        call.triple(region),
        num_events_in_wait_list,
        call.waits(num_events_in_wait_list, event_wait_list),
        call.eventOut(event));
  }

  static int clEnqueueCopyImage(
      Call call,
      cl_command_queue command_queue,
      cl_mem src_image,
      cl_mem dst_image,
      long[] src_origin,
      long[] dst_origin,
      long[] region,
      int num_events_in_wait_list,
      cl_event[] event_wait_list,
      cl_event event) {
    return OpenCL.clEnqueueCopyImage(
        call.queue(command_queue),
        call.operand(src_image),
        call.operand(dst_image),
        new Pixels(src_image.nativePointer).origin(call, src_origin, region),
        new Pixels(dst_image.nativePointer).origin(call, dst_origin, region),
        call.triple(region),
        num_events_in_wait_list,
        call.waits(num_events_in_wait_list, event_wait_list),
        call.eventOut(event));
  }

  static int clEnqueueCopyImageToBuffer(
      Call call,
      cl_command_queue command_queue,
      cl_mem src_image,
      cl_mem dst_buffer,
      long[] src_origin,
      long[] region,
      long dst_offset,
      int num_events_in_wait_list,
      cl_event[] event_wait_list,
      cl_event event) {
    long queue = call.queue(command_queue);
    Pixels pixels = new Pixels(call.operand(src_image));
    return OpenCL.clEnqueueCopyImageToBuffer(
        queue,
        pixels.image,
        call.operand(dst_buffer),
        pixels.origin(call, src_origin, region),
        call.triple(region),
        packed(dst_buffer, dst_offset, pixels, region),
        num_events_in_wait_list,
        call.waits(num_events_in_wait_list, event_wait_list),
        call.eventOut(event));
  }

  static int clEnqueueCopyBufferToImage(
      Call call,
      cl_command_queue command_queue,
      cl_mem src_buffer,
      cl_mem dst_image,
      long src_offset,
      long[] dst_origin,
      long[] region,
      int num_events_in_wait_list,
      cl_event[] event_wait_list,
      cl_event event) {
    long queue = call.queue(command_queue);
    long buffer = call.operand(src_buffer);
    Pixels pixels = new Pixels(call.operand(dst_image));
    long origin = pixels.origin(call, dst_origin, region);
    return OpenCL.clEnqueueCopyBufferToImage(
        queue,
        buffer,
        pixels.image,
        packed(src_buffer, src_offset, pixels, region),
        origin,
        call.triple(region),
        num_events_in_wait_list,
        call.waits(num_events_in_wait_list, event_wait_list),
        call.eventOut(event));
  }

  /** The offset, if the buffer has room there for the image's region; not every driver checks. */
  private static long packed(cl_mem buffer, long offset, Pixels pixels, long[] region) {
    long room =
        Queries.word(Shortcuts.MEMORY, buffer.nativePointer, CL_MEM_SIZE) - unsigned(offset);
    if (pixels.box(region, 0, 0).end() > room) {
      throw Failure.of(CL_INVALID_VALUE);
    }
    return offset;
  }

  /** A driver reads four channels, where a program may give only those that the image has. */
  private static long color(Call call, Pointer color) {
    long bytes =
        Math.min(
            COLOR_BYTES,
            HostMemory.require(color, Integer.BYTES, CL_INVALID_VALUE).remainingBytes());
    return HostMemory.padded(call, color, bytes, COLOR_BYTES);
  }
}
