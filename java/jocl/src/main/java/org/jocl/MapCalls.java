package org.jocl;

import static org.jocl.CL.*;
import static org.jocl.Failure.unsigned;

import cleat.internal.opencl.Memory;
import cleat.internal.opencl.OpenCL;
import java.nio.ByteBuffer;

/** Mapping memory objects into the host's memory. */
final class MapCalls {
  private MapCalls() {}

  static ByteBuffer clEnqueueMapBuffer(
      Call call,
      cl_command_queue command_queue,
      cl_mem buffer,
      boolean blocking_map,
      long map_flags,
      long offset,
      long cb,
      int num_events_in_wait_list,
      cl_event[] event_wait_list,
      cl_event event) {
    long queue = call.queue(command_queue);
    Resource memory = mapped(call, queue, buffer);
    int bytes = viewBytes(unsigned(cb));
    long address =
        OpenCL.clEnqueueMapBuffer(
            queue,
            memory.address,
            call.blocking(blocking_map),
            map_flags,
            unsigned(offset),
            cb,
            num_events_in_wait_list,
            call.waits(num_events_in_wait_list, event_wait_list),
            call.eventOut(event),
            call.statusOut());
    call.check(call.status());
    return memory.view(address, bytes);
  }

  static ByteBuffer clEnqueueMapImage(
      Call call,
      cl_command_queue command_queue,
      cl_mem image,
      boolean blocking_map,
      long map_flags,
      long[] origin,
      long[] region,
      long[] image_row_pitch,
      long[] image_slice_pitch,
      int num_events_in_wait_list,
      cl_event[] event_wait_list,
      cl_event event) {
    long queue = call.queue(command_queue);
    Resource memory = mapped(call, queue, image);
    Pixels pixels = new Pixels(memory.address);
    long corner = pixels.origin(call, origin, region);
    viewBytes(pixels.box(region, 0, 0).end());
    long rowPitch = call.slot();
    long slicePitch = call.slot();
    long address =
        OpenCL.clEnqueueMapImage(
            queue,
            memory.address,
            call.blocking(blocking_map),
            map_flags,
            corner,
            call.triple(region),
            rowPitch,
            slicePitch,
            num_events_in_wait_list,
            call.waits(num_events_in_wait_list, event_wait_list),
            call.eventOut(event),
            call.statusOut());
    call.check(call.status());
    Reports.put(image_row_pitch, call.getWord(rowPitch, 0));
    Reports.put(image_slice_pitch, call.getWord(slicePitch, 0));
    Box box = pixels.box(region, call.getWord(rowPitch, 0), call.getWord(slicePitch, 0));
    return memory.view(address, (int) Math.min(box.end(), Integer.MAX_VALUE));
  }

  static int clEnqueueUnmapMemObject(
      Call call,
      cl_command_queue command_queue,
      cl_mem memobj,
      ByteBuffer mapped_ptr,
      int num_events_in_wait_list,
      cl_event[] event_wait_list,
      cl_event event) {
    long queue = call.queue(command_queue);
    Resource memory = mapped(call, queue, memobj);
    if (mapped_ptr == null || !mapped_ptr.isDirect()) {
      return CL_INVALID_VALUE;
    }
    return OpenCL.clEnqueueUnmapMemObject(
        queue,
        memory.address,
        Memory.address(mapped_ptr),
        num_events_in_wait_list,
        call.waits(num_events_in_wait_list, event_wait_list),
        call.eventOut(event));
  }

  private static Resource mapped(Call call, long queue, cl_mem handle) {
    Resource memory = call.use(handle, Kind.MEMORY);
    if (memory.mirror != null) {
      memory.mirror.beforeMapping(queue);
    }
    return memory;
  }

  private static int viewBytes(long bytes) {
    if (bytes > Integer.MAX_VALUE) {
      throw Failure.because(
          CL_INVALID_VALUE,
          "a ByteBuffer cannot hold " + bytes + " bytes; map less than 2 GiB at a time");
    }
    return (int) bytes;
  }
}
