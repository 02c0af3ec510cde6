package org.jocl;

import static org.jocl.CL.*;
import static org.jocl.Failure.unsigned;

import cleat.internal.opencl.OpenCL;

/** Commands on buffers. */
final class BufferCalls {
  private BufferCalls() {}

  static int clEnqueueReadBuffer(
      Call call,
      cl_command_queue command_queue,
      cl_mem buffer,
      boolean blocking_read,
      long offset,
      long cb,
      Pointer ptr,
      int num_events_in_wait_list,
      cl_event[] event_wait_list,
      cl_event event) {
    Transfer host = new Transfer(call, ptr, true, blocking_read);
    long queue = call.queue(command_queue);
    long memory = call.operand(buffer);
    int blocking = call.blocking(blocking_read);
    long waits = call.waits(num_events_in_wait_list, event_wait_list);
    if (LargeTransfer.suits(ptr, cb, event)
        && new LargeTransfer(call, memory, unsigned(offset), cb, ptr, true)
            .run(command_queue.resource, num_events_in_wait_list, waits)) {
      return CL_SUCCESS;
    }
    return host.finish(
        OpenCL.clEnqueueReadBuffer(
            queue,
            memory,
            blocking,
            unsigned(offset),
            cb,
            host.address(Box.of(cb)),
            num_events_in_wait_list,
            waits,
            call.eventOut(event)));
  }

  static int clEnqueueWriteBuffer(
      Call call,
      cl_command_queue command_queue,
      cl_mem buffer,
      boolean blocking_write,
      long offset,
      long cb,
      Pointer ptr,
      int num_events_in_wait_list,
      cl_event[] event_wait_list,
      cl_event event) {
    Transfer host = new Transfer(call, ptr, false, blocking_write);
    long queue = call.queue(command_queue);
    long memory = call.operand(buffer);
    int blocking = call.blocking(blocking_write);
    long waits = call.waits(num_events_in_wait_list, event_wait_list);
    if (LargeTransfer.suits(ptr, cb, event)
        && new LargeTransfer(call, memory, unsigned(offset), cb, ptr, false)
            .run(command_queue.resource, num_events_in_wait_list, waits)) {
      return CL_SUCCESS;
    }
    return host.finish(
        OpenCL.clEnqueueWriteBuffer(
            queue,
            memory,
            blocking,
            unsigned(offset),
            cb,
            host.address(Box.of(cb)),
            num_events_in_wait_list,
            waits,
            call.eventOut(event)));
  }

  static int clEnqueueReadBufferRect(
      Call call,
      cl_command_queue command_queue,
      cl_mem buffer,
      boolean blocking_read,
      long[] buffer_offset,
      long[] host_offset,
      long[] region,
      long buffer_row_pitch,
      long buffer_slice_pitch,
      long host_row_pitch,
      long host_slice_pitch,
      Pointer ptr,
      int num_events_in_wait_list,
      cl_event[] event_wait_list,
      cl_event event) {
    Transfer host = new Transfer(call, ptr, true, blocking_read);
    return host.finish(
        OpenCL.clEnqueueReadBufferRect(
            call.queue(command_queue),
            call.operand(buffer),
            call.blocking(blocking_read),
            corner(call, buffer_offset, region, buffer_row_pitch, buffer_slice_pitch),
            call.triple(host_offset),
            call.triple(region),
            buffer_row_pitch,
            buffer_slice_pitch,
            host_row_pitch,
            host_slice_pitch,
            host.address(Box.of(host_offset, region, 1, host_row_pitch, host_slice_pitch)),
            num_events_in_wait_list,
            call.waits(num_events_in_wait_list, event_wait_list),
            call.eventOut(event)));
  }

  static int clEnqueueWriteBufferRect(
      Call call,
      cl_command_queue command_queue,
      cl_mem buffer,
      boolean blocking_write,
      long[] buffer_offset,
      long[] host_offset,
      long[] region,
      long buffer_row_pitch,
      long buffer_slice_pitch,
      long host_row_pitch,
      long host_slice_pitch,
      Pointer ptr,
      int num_events_in_wait_list,
      cl_event[] event_wait_list,
      cl_event event) {
    Transfer host = new Transfer(call, ptr, false, blocking_write);
    return host.finish(
        OpenCL.clEnqueueWriteBufferRect(
            call.queue(command_queue),
            call.operand(buffer),
            call.blocking(blocking_write),
            corner(call, buffer_offset, region, buffer_row_pitch, buffer_slice_pitch),
            call.triple(host_offset),
            call.triple(region),
            buffer_row_pitch,
            buffer_slice_pitch,
            host_row_pitch,
            host_slice_pitch,
            host.address(Box.of(host_offset, region, 1, host_row_pitch, host_slice_pitch)),
            num_events_in_wait_list,
            call.waits(num_events_in_wait_list, event_wait_list),
            call.eventOut(event)));
  }

  static int clEnqueueFillBuffer(
      Call call,
      cl_command_queue command_queue,
      cl_mem buffer,
      Pointer pattern,
      long pattern_size,
      long offset,
      long size,
      int num_events_in_wait_list,
      cl_event[] event_wait_list,
      cl_event event) {
    return OpenCL.clEnqueueFillBuffer(
        call.queue(command_queue),
        call.operand(buffer),
        HostMemory.input(call, pattern, pattern_size, CL_INVALID_VALUE),
        pattern_size,
        unsigned(offset),
        unsigned(size),
        num_events_in_wait_list,
        call.waits(num_events_in_wait_list, event_wait_list),
        call.eventOut(event));
  }

  static int clEnqueueCopyBuffer(
      Call call,
      cl_command_queue command_queue,
      cl_mem src_buffer,
      cl_mem dst_buffer,
      long src_offset,
      long dst_offset,
      long cb,
      int num_events_in_wait_list,
      cl_event[] event_wait_list,
      cl_event event) {
    return OpenCL.clEnqueueCopyBuffer(
        call.queue(command_queue),
        call.operand(src_buffer),
        call.operand(dst_buffer),
        unsigned(src_offset),
        unsigned(dst_offset),
        unsigned(cb),
        num_events_in_wait_list,
        call.waits(num_events_in_wait_list, event_wait_list),
        call.eventOut(event));
  }

  static int clEnqueueCopyBufferRect(
      Call call,
      cl_command_queue command_queue,
      cl_mem src_buffer,
      cl_mem dst_buffer,
      long[] src_origin,
      long[] dst_origin,
      long[] region,
      long src_row_pitch,
      long src_slice_pitch,
      long dst_row_pitch,
      long dst_slice_pitch,
      int num_events_in_wait_list,
      cl_event[] event_wait_list,
      cl_event event) {
    return OpenCL.clEnqueueCopyBufferRect(
        call.queue(command_queue),
        call.operand(src_buffer),
        call.operand(dst_buffer),
        corner(call, src_origin, region, src_row_pitch, src_slice_pitch),
        corner(call, dst_origin, region, dst_row_pitch, dst_slice_pitch),
        call.triple(region),
        src_row_pitch,
        src_slice_pitch,
        dst_row_pitch,
        dst_slice_pitch,
        num_events_in_wait_list,
        call.waits(num_events_in_wait_list, event_wait_list),
        call.eventOut(event));
  }

  /** The origin of a rectangle whose end a driver can work out without overflow. */
  private static long corner(
      Call call, long[] origin, long[] region, long rowPitch, long slicePitch) {
    long address = call.triple(origin);
    call.triple(region);
    Box.of(origin, region, 1, rowPitch, slicePitch);
    return address;
  }
}
