package programs;

import static org.jocl.CL.*;
import static programs.Session.*;
import static programs.Transcript.*;

import java.nio.*;
import java.util.*;
import java.util.concurrent.*;
import org.jocl.*;

/** Shared virtual memory. */
final class SharedMemory {
  private SharedMemory() {}

  static void run(Session s) throws Exception {
    if (!s.hasSvm()) {
      see("skipped", "shared virtual memory");
      return;
    }
    Pointer data = clSVMAlloc(s.context, CL_MEM_READ_WRITE, 256, 0);
    Pointer copy = clSVMAlloc(s.context, CL_MEM_READ_WRITE, 16, 0);
    clEnqueueSVMMap(s.queue, true, CL_MAP_WRITE, copy, 16, 0, null, null);
    copy.getByteBuffer(0, 4).order(ByteOrder.nativeOrder()).putInt(2);
    clEnqueueSVMMemFill(s.queue, data, copy, 4, 256, 0, null, null);
    clEnqueueSVMUnmap(s.queue, copy, 0, null, null);
    clEnqueueSVMMap(s.queue, true, CL_MAP_WRITE, data, 256, 0, null, null);
    see("order", data.getByteBuffer(0, 4).order());
    data.getByteBuffer(4, 4).order(ByteOrder.nativeOrder()).putInt(5);
    clEnqueueSVMUnmap(s.queue, data, 0, null, null);

    cl_kernel scale = s.kernel("scale");
    clSetKernelArgSVMPointer(scale, 0, data);
    clSetKernelArg(scale, 1, Sizeof.cl_int, Pointer.to(ints(3)));
    attempt(
        "indirect",
        () ->
            clSetKernelExecInfo(
                scale, CL_KERNEL_EXEC_INFO_SVM_PTRS, Sizeof.POINTER, Pointer.to(copy)));
    clEnqueueNDRangeKernel(s.queue, scale, 1, null, new long[] {4}, null, 0, null, null);
    clEnqueueSVMMemcpy(s.queue, false, copy, data, 16, 0, null, null);
    clEnqueueSVMMap(s.queue, true, CL_MAP_READ, copy, 16, 0, null, null);
    expect("shared", ints(copy.getByteBuffer(0, 16)), ints(6, 15, 6, 6));
    clEnqueueSVMUnmap(s.queue, copy, 0, null, null);

    BlockingQueue<Object> calls = new LinkedBlockingQueue<>();
    long address = copy.getNativePointer();
    SVMFreeFunction free =
        (queue, count, pointers, name) ->
            calls.add(
                List.of(
                    queue.equals(s.queue), count, pointers[0].getNativePointer() == address, name));
    clEnqueueSVMFree(s.queue, 1, new Pointer[] {copy}, free, "free", 0, null, null);
    clFinish(s.queue);
    expect("free callback", calls.poll(), List.of(true, 1, true, "free"));
    clSVMFree(s.context, copy);
    clSVMFree(s.context, data);
  }
}
