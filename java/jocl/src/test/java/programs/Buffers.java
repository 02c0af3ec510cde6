package programs;

import static org.jocl.CL.*;
import static programs.Session.*;
import static programs.Transcript.*;

import java.nio.*;
import java.util.*;
import java.util.concurrent.*;
import org.jocl.*;

/** Transfers, rectangles, mappings and sub-buffers. */
final class Buffers {
  private Buffers() {}

  static void run(Session s) {
    pointers(s);
    commands(s);
    rectangles(s);
    mappings(s);
    subBuffers(s);
  }

  private static void pointers(Session s) {
    cl_mem data = s.upload(1, 2, 3, 4);
    Map<String, java.util.function.Function<int[], Pointer>> ways = new TreeMap<>();
    ways.put("offset", to -> Pointer.to(to).withByteOffset(12).withByteOffset(-4));
    ways.put("odd offset", to -> Pointer.to(to).withByteOffset(3));
    ways.put(
        "position ignored", to -> Pointer.to(IntBuffer.wrap(to).position(1).slice().position(1)));
    ways.put(
        "position honoured",
        to -> Pointer.toBuffer(IntBuffer.wrap(to).position(1).slice().position(1)));
    ways.forEach(
        (name, way) -> {
          int[] to = {-1, -1, -1, -1, -1};
          clEnqueueReadBuffer(s.queue, data, true, 4, 8, way.apply(to), 0, null, null);
          see(name, to);
        });
    for (Pointer typed :
        List.of(
            Pointer.to(new byte[] {1, 2, 3, 4, 5, 6, 7, 8}),
            Pointer.to(new char[] {1, 2, 3, 4}),
            Pointer.to(new short[] {-1, 2, 3, 4}),
            Pointer.to(new float[] {1, 2}),
            Pointer.to(new long[] {-2}),
            Pointer.to(new double[] {0.1}))) {
      clEnqueueWriteBuffer(s.queue, data, true, 0, 8, typed, 0, null, null);
      see("typed", s.download(data, 2));
    }

    ByteBuffer from = direct(5, 6, 7, 8);
    ByteBuffer to = direct(0, 0, 0);
    cl_event read = new cl_event();
    clEnqueueWriteBuffer(
        s.queue,
        data,
        false,
        0,
        8,
        Pointer.toBuffer(from.asIntBuffer().position(2)),
        0,
        null,
        null);
    clEnqueueReadBuffer(
        s.queue, data, false, 0, 8, Pointer.to(to.position(8)).withByteOffset(4), 0, null, read);
    clWaitForEvents(1, new cl_event[] {read});
    expect("direct", ints(to), ints(0, 7, 8));

    int[] large = new Random(1).ints(1 << 20).toArray();
    cl_mem copy = clCreateBuffer(s.context, 0, 4L * large.length, null, null);
    clEnqueueWriteBuffer(
        s.queue, copy, true, 0, 4L * large.length, Pointer.to(large), 0, null, null);
    clEnqueueWriteBuffer(
        s.queue, copy, true, 4, 1 << 20, Pointer.to(large).withByteOffset(8), 0, null, null);
    System.arraycopy(large, 2, large, 1, 1 << 18);
    expect("large", Arrays.equals(s.download(copy, large.length), large), true);
  }

  private static void commands(Session s) {
    cl_mem from = s.upload(1, 2, 3, 4);
    cl_mem to = s.upload(new int[6]);
    clEnqueueFillBuffer(s.queue, to, Pointer.to(ints(8, 9)), 8, 8, 16, 0, null, null);
    clEnqueueCopyBuffer(s.queue, from, to, 8, 4, 8, 0, null, null);
    cl_event moved = new cl_event();
    clEnqueueMigrateMemObjects(
        s.queue, 2, new cl_mem[] {from, to}, CL_MIGRATE_MEM_OBJECT_HOST, 0, null, moved);
    see(
        "migration",
        number((n, p, got) -> clGetEventInfo(moved, CL_EVENT_COMMAND_TYPE, n, p, got)));
    expect("filled and copied", s.download(to, 6), ints(0, 3, 4, 9, 8, 9));
  }

  private static void rectangles(Session s) {
    cl_mem grid = s.upload(1, 2, 3, 4, 5, 6, 7, 8, 9);
    int[] host = {-1, -1, -1, -1, -1, -1, -1, -1};
    clEnqueueReadBufferRect(
        s.queue,
        grid,
        true,
        at(4, 1, 0),
        at(8, 0, 0),
        at(8, 2, 1),
        12,
        0,
        16,
        0,
        Pointer.to(host),
        0,
        null,
        null);
    expect("rectangle read", host, ints(-1, -1, 5, 6, -1, -1, 8, 9));
    clEnqueueWriteBufferRect(
        s.queue,
        grid,
        true,
        at(0, 0, 0),
        at(12, 0, 0),
        at(4, 1, 2),
        4,
        12,
        16,
        16,
        Pointer.to(host),
        0,
        null,
        null);
    expect("rectangle written", s.download(grid, 4), ints(6, 2, 3, 9));
    cl_mem column = s.upload(0, 0, 0);
    clEnqueueCopyBufferRect(
        s.queue, grid, column, at(8, 0, 0), at(0, 0, 0), at(4, 3, 1), 12, 0, 0, 0, 0, null, null);
    expect("rectangle copied", s.download(column, 3), ints(3, 6, 9));
  }

  private static void mappings(Session s) {
    ByteBuffer storage = direct(1, 2, 3, 4);
    cl_mem data = clCreateBuffer(s.context, CL_MEM_USE_HOST_PTR, 16, Pointer.to(storage), null);
    s.scale(s.program, data, 2);
    int[] code = {7};
    ByteBuffer mapped =
        clEnqueueMapBuffer(
            s.queue, data, true, CL_MAP_READ | CL_MAP_WRITE, 4, 8, 0, null, null, code);
    see("mapping", List.of(mapped, mapped.order(), code[0]));
    expect("mapped", ints(mapped), ints(4, 6));
    mapped.order(ByteOrder.nativeOrder()).putInt(50);
    clEnqueueUnmapMemObject(s.queue, data, mapped, 0, null, null);
    expect("unmapped", s.download(data, 4), ints(2, 50, 6, 8));
    expect("storage", storage.getInt(4), 50);
    clReleaseMemObject(data);
  }

  private static void subBuffers(Session s) {
    int start =
        (int)
                number(
                    (n, to, got) ->
                        clGetDeviceInfo(s.device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, n, to, got))
            / 32;
    cl_mem whole = s.upload(java.util.stream.IntStream.range(0, start + 4).toArray());
    cl_mem part =
        clCreateSubBuffer(
            whole, 0, CL_BUFFER_CREATE_TYPE_REGION, new cl_buffer_region(4L * start, 16), null);
    s.scale(s.program, part, -1);
    expect("sub-buffer", s.download(whole, start + 2)[start + 1], -start - 1);
    cl_mem head =
        clCreateSubBuffer(
            whole, 0, CL_BUFFER_CREATE_TYPE_REGION, Pointer.to(new long[] {0, 8}), null);
    expect("by pointer", s.download(head, 2), ints(0, 1));
    cl_mem[] parents = new cl_mem[2];
    clGetMemObjectInfo(part, CL_MEM_ASSOCIATED_MEMOBJECT, 8, Pointer.to(parents), null);
    clGetMemObjectInfo(
        whole, CL_MEM_ASSOCIATED_MEMOBJECT, 8, Pointer.to(parents).withByteOffset(8), null);
    expect("parents", parents[0].equals(whole) && parents[1] == null, true);
  }
}
