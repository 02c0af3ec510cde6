package programs;

import static org.jocl.CL.*;
import static programs.Session.*;
import static programs.Transcript.*;

import java.nio.*;
import java.util.*;
import java.util.concurrent.*;
import org.jocl.*;

/** What needs no driver: names, pointers and the other value types. */
final class Values {
  private Values() {}

  static void run() throws Exception {
    names();
    texts();
    pointers();
    views();
    see("aligned", allocateAligned(10, 64) + " " + allocateAligned(10, 3).order());
    see(
        "no status",
        new CLException("a").getStatus() + " " + new CLException("a", new Error()).getStatus());
    see("libraries", LibUtils.createLibraryFileName("x") + LibUtils.createPlatformLibraryName("x"));
  }

  private static void names() throws Exception {
    Set<Long> values =
        new TreeSet<>(List.of(3L, 77L, 123456L, 0xFFFFFFFFL, 1L << 40, (1L << 40) + 1));
    for (var field : CL.class.getFields()) {
      if (field.get(null) instanceof Number number) {
        values.add(number.longValue());
      }
    }
    Map<String, List<Object>> names = new TreeMap<>();
    for (var method : CL.class.getMethods()) {
      if (method.getName().startsWith("stringFor")) {
        List<Object> all = names.computeIfAbsent(method.getName(), name -> new ArrayList<>());
        boolean bits = method.getParameterTypes()[0] == long.class;
        for (Long value : values) {
          all.add(method.invoke(null, bits ? value : (Object) value.intValue()));
        }
      }
    }
    names.forEach(Transcript::see);
  }

  private static void texts() {
    cl_context_properties context = new cl_context_properties();
    context.addProperty(CL_CONTEXT_PLATFORM, new cl_platform_id());
    context.addProperty(77, -1);
    cl_queue_properties queue = new cl_queue_properties();
    queue.addProperty(CL_QUEUE_SIZE, 20);
    queue.addProperty(CL_QUEUE_DEVICE, 2);
    cl_sampler_properties sampler = new cl_sampler_properties();
    sampler.addProperty(CL_SAMPLER_NORMALIZED_COORDS, true);
    sampler.addProperty(CL_SAMPLER_LOD_MAX, -1.5f);
    cl_device_partition_property partition = new cl_device_partition_property();
    partition.addProperty(CL_DEVICE_PARTITION_EQUALLY, 2);
    cl_pipe_properties pipe = new cl_pipe_properties();
    pipe.addProperty(1, 2);
    see("properties", List.of(context, queue, sampler, partition, pipe, new cl_queue_properties()));
    see("structs", List.of(new cl_buffer_region(1, 2), new cl_image_desc(), new cl_image_format()));
    see(
        "handles",
        List.of(
            new cl_platform_id(),
            new cl_device_id(),
            new cl_context(),
            new cl_command_queue(),
            new cl_mem(),
            new cl_sampler(),
            new cl_program(),
            new cl_kernel(),
            new cl_event()));
  }

  @SuppressWarnings("EqualsIncompatibleType")
  private static void pointers() {
    IntBuffer slice = IntBuffer.allocate(9).position(2).slice().position(1);
    see(
        "pointers",
        List.of(
            new Pointer(),
            Pointer.to(new char[2]).withByteOffset(20),
            Pointer.to(new cl_mem[2]),
            Pointer.to(slice),
            Pointer.toBuffer(slice),
            Pointer.toBuffer(direct(1, 2, 3).asIntBuffer().position(2))));
    Pointer one = Pointer.to(ints(1));
    see(
        "equal",
        List.of(
            one.equals(Pointer.to(ints(1))),
            one.equals(Pointer.to(ints(2))),
            one.equals(one.withByteOffset(4)),
            new cl_mem().equals(new cl_mem()),
            new cl_mem().equals(new cl_event())));
    attempt("null array", () -> Pointer.to((int[]) null));
    attempt("null buffer", () -> Pointer.to((Buffer) null));
    attempt("null handle", () -> Pointer.to((cl_mem) null));
    attempt("null handles", () -> Pointer.to((cl_mem[]) null));
    attempt("hidden array", () -> Pointer.toBuffer(IntBuffer.allocate(2).asReadOnlyBuffer()));
  }

  private static void views() {
    byte[] bytes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
    for (Pointer pointer :
        List.of(
            Pointer.to(bytes),
            Pointer.to(bytes).withByteOffset(3),
            Pointer.to(ByteBuffer.wrap(bytes).position(3).slice()),
            Pointer.toBuffer(ByteBuffer.wrap(bytes).position(3).slice()),
            Pointer.to(ByteBuffer.allocateDirect(10).put(bytes).limit(1)))) {
      ByteBuffer view = pointer.getByteBuffer(2, 4);
      see("view", List.of(view, view.order(), view.get(0)));
      attemptLoosely("view past the end", () -> pointer.getByteBuffer(8, 4));
      attemptLoosely("view before the start", () -> pointer.getByteBuffer(-1, 4));
    }
    see(
        "no view",
        Arrays.asList(Pointer.to(ints(1)).getByteBuffer(0, 4), new Pointer().getByteBuffer(0, 4)));
  }
}
