package org.jocl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jocl.CL.*;

import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import programs.Images;
import programs.Session;

/** Seeded calls of nearly every function, with live, released, null and ill-sized arguments. */
class RandomCallsTest extends OnDevice {
  /** These would wait for ever, compile at length, or give the driver a foreign binary. */
  private static final String LEFT_OUT =
      ".*(UserEvent|BuildProgram|Compile|Link|WithBinary|NDRange|Task).*";

  private static final long[] NUMBERS = {
    0, 0, 0, 0, 0, 1, 1, 1, 2, 4, 8, 8, 16, 32, 64, 65, -1, 1L << 40, Long.MAX_VALUE
  };

  /** On a GPU each takes a good part of a second, and hundreds of megabytes. */
  private static final int MAX_CONTEXTS = 4;

  private final Random random = new Random(Long.getLong("cleat.seed", 2));
  private final List<Object> pool = new ArrayList<>();

  @Test
  void no_sequence_of_calls_ends_the_process() throws IllegalAccessException {
    List<Method> functions =
        Stream.of(CL.class.getMethods())
            .filter(
                method -> method.getName().startsWith("cl") && !method.getName().matches(LEFT_OUT))
            .sorted(Comparator.comparing(Method::toString))
            .collect(Collectors.toCollection(ArrayList::new));
    cl_program untyped = s.build(Session.SOURCE, "-w");
    int contexts = 0;
    setExceptionsEnabled(false);
    int successes = 0;
    for (int step = 0; step < 100_000; step++) {
      if (step % 200 == 0) {
        refill(untyped);
      }
      Method function = functions.get(random.nextInt(functions.size()));
      Object[] arguments = Stream.of(function.getParameterTypes()).map(this::any).toArray();
      try {
        Object result = function.invoke(null, arguments);
        successes +=
            result != null && (!(result instanceof Integer status) || status == CL_SUCCESS) ? 1 : 0;
        if (result instanceof NativePointerObject) {
          pool.add(result);
        }
        if (result instanceof cl_context && ++contexts > MAX_CONTEXTS) {
          functions.remove(function);
        }
      } catch (InvocationTargetException thrown) {
        assertThat(thrown.getCause())
            .isInstanceOfAny(
                IllegalArgumentException.class,
                NullPointerException.class,
                ArrayIndexOutOfBoundsException.class,
                UnsupportedOperationException.class)
            .hasMessageMatching("Non-blocking.*|.* list .*|the pointer is null|The function .*");
      }
    }
    assertThat(successes).isGreaterThan(1000);
  }

  private void refill(cl_program untyped) {
    cl_context context = s.context;
    cl_command_queue queue = clCreateCommandQueue(context, s.device, 0, null);
    cl_event event = new cl_event();
    clEnqueueMarker(queue, event);
    cl_mem image =
        clCreateImage2D(context, 0, new cl_image_format[] {Images.format()}, 4, 4, 0, null, null);
    cl_mem buffer = s.upload(new int[16]);
    // A call may fill these in anew, with another platform's, so they are not the session's own.
    cl_platform_id platform = new cl_platform_id();
    cl_device_id device = new cl_device_id();
    platform.bind(s.platform.resource);
    device.bind(s.device.resource);
    pool.clear();
    if (s.hasSvm()) {
      pool.add(clSVMAlloc(context, CL_MEM_READ_WRITE, 64, 0));
    }
    pool.addAll(
        List.of(
            platform,
            device,
            clCreateSampler(context, false, CL_ADDRESS_NONE, CL_FILTER_NEAREST, null),
            clCreateKernel(untyped, "sample", null),
            clCreateKernel(untyped, "sum", null),
            context,
            queue,
            event,
            image,
            buffer,
            s.kernel("sample"),
            s.kernel("echo")));
    pool.addAll(
        List.of(
            clCreateProgramWithSource(context, 1, new String[] {"x"}, null, null),
            Images.format(),
            new cl_image_desc(),
            new cl_buffer_region(0, 8),
            "x",
            ByteBuffer.allocateDirect(8)));
    pool.addAll(
        List.of(
            new Pointer(),
            Pointer.to(new int[16]),
            Pointer.to(new byte[3]),
            Pointer.to(Session.direct(new int[16])),
            Pointer.to(buffer),
            Pointer.to(new cl_context[2])));
  }

  private Object any(Class<?> type) {
    long number = NUMBERS[random.nextInt(NUMBERS.length)];
    if (type == boolean.class) {
      return random.nextBoolean();
    } else if (type == long.class) {
      return number;
    } else if (type == int.class) {
      // Half are 0, as most counts must be; some name a query.
      return random.nextBoolean()
          ? 0
          : random.nextInt(3) == 0 ? CL_DEVICE_TYPE + random.nextInt(0x300) : (int) number;
    } else if (type.isArray()) {
      return random.nextInt(type == long[].class ? 8 : 2) == 0
          ? null
          : array(type.getComponentType());
    }
    List<Object> fitting = pool.stream().filter(type::isInstance).toList();
    Object chosen =
        fitting.isEmpty() || random.nextInt(16) == 0
            ? null
            : fitting.get(random.nextInt(fitting.size()));
    if (s.context.equals(chosen)) {
      // The other tests share it, and this call may be a release.
      clRetainContext(s.context);
    }
    return chosen;
  }

  private Object array(Class<?> element) {
    Object array = Array.newInstance(element, random.nextInt(4) == 0 ? random.nextInt(3) : 3);
    for (int i = 0; i < Array.getLength(array); i++) {
      Array.set(array, i, any(element));
    }
    return array;
  }
}
