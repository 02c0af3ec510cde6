package cleat.cl;

import static java.util.concurrent.TimeUnit.SECONDS;

import cleat.cl.CLCommandQueue.Option;
import cleat.cl.CLMapping.Mode;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Seeded sequences of calls, right and wrong, by threads that share a pool of objects and close
 * them under each other. Anything but a documented exception with a message, or a hang, is a
 * failure. Arguments: the first seed, and the number of seeds.
 */
final class RandomCalls {
  private static final int THREADS = 4;
  private static final int CALLS = 1500;
  private static final int SLOTS = 4;
  private static final String SOURCE =
      "kernel void touch(global char *data, int amount) { if (get_global_id(0) == 0) data[0] +="
          + " amount; }";
  private static final List<Class<?>> DOCUMENTED =
      List.of(
          CLException.class,
          IllegalArgumentException.class,
          IllegalStateException.class,
          IndexOutOfBoundsException.class,
          NullPointerException.class,
          UnsupportedOperationException.class);
  private static final AtomicInteger SUCCESSES = new AtomicInteger();

  private final Map<Class<?>, AtomicReferenceArray<AutoCloseable>> pools;
  private final Queue<CLUserEvent> unset;
  private final List<CLProgram> programs;
  private final SplittableRandom random;

  private RandomCalls(
      Map<Class<?>, AtomicReferenceArray<AutoCloseable>> pools,
      Queue<CLUserEvent> unset,
      List<CLProgram> programs,
      long seed) {
    this.pools = pools;
    this.unset = unset;
    this.programs = programs;
    random = new SplittableRandom(seed);
  }

  public static void main(String[] args) throws Exception {
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, thrown) -> {
          if (!(thrown instanceof ArithmeticException)) {
            thrown.printStackTrace();
            Runtime.getRuntime().halt(1);
          }
        });
    try (CLContext anchor = CLContext.create()) {
      for (long seed = Long.parseLong(args[0]), left = Long.parseLong(args[1]);
          left > 0;
          seed++, left--) {
        System.out.println("seed " + seed);
        runSeed(anchor.device(), seed);
      }
    }
    if (SUCCESSES.get() < CALLS) {
      throw new AssertionError("only " + SUCCESSES + " calls succeeded");
    }
    System.out.println("survived, with " + SUCCESSES + " calls that succeeded");
  }

  private static void runSeed(CLDevice device, long seed) throws InterruptedException {
    try (CLContext main = CLContext.create(device);
        CLContext other = CLContext.create(device)) {
      Map<Class<?>, AtomicReferenceArray<AutoCloseable>> pools = new ConcurrentHashMap<>();
      Queue<CLUserEvent> unset = new ConcurrentLinkedQueue<>();
      List<CLProgram> programs = List.of(main.build(SOURCE), other.build(SOURCE));
      List<Thread> threads = new ArrayList<>();
      for (int i = 0; i < THREADS; i++) {
        threads.add(new Thread(new RandomCalls(pools, unset, programs, seed * THREADS + i)::run));
      }
      threads.forEach(Thread::start);
      RandomCalls keeper = new RandomCalls(pools, unset, programs, -seed);
      long deadline = System.nanoTime() + SECONDS.toNanos(60);
      while (threads.stream().anyMatch(Thread::isAlive)) {
        // Threads may all be waiting behind user events.
        keeper.attempt(keeper::settleUserEvent);
        Thread.sleep(0, 200_000);
        if (System.nanoTime() > deadline) {
          threads.forEach(thread -> System.out.println(Arrays.toString(thread.getStackTrace())));
          throw new AssertionError("seed " + seed + " hangs");
        }
      }
    }
  }

  private void run() {
    List<Runnable> calls = new ArrayList<>(makers());
    calls.addAll(commands());
    calls.addAll(commands());
    for (int i = 0; i < CALLS; i++) {
      attempt(calls.get(random.nextInt(calls.size())));
    }
    // The first thread to end does this under the others.
    if (random.nextInt(4) == 0) {
      programs.get(0).context().close();
    }
  }

  private void attempt(Runnable call) {
    try {
      call.run();
      SUCCESSES.incrementAndGet();
    } catch (RuntimeException e) {
      if (e.getMessage() == null || DOCUMENTED.stream().noneMatch(type -> type.isInstance(e))) {
        throw e;
      }
    }
  }

  private List<Runnable> makers() {
    return List.of(
        () ->
            put(
                CLCommandQueue.class,
                random.nextInt(4) == 0
                    ? context().createQueue(Option.OUT_OF_ORDER)
                    : context().createQueue()),
        () -> put(CLBuffer.class, context().createBuffer(random.nextInt(20) == 0 ? 5 << 20 : 4096)),
        () -> put(CLBuffer.class, context().upload(host())),
        () -> put(CLBuffer.class, buffer().subBuffer(offset(), size())),
        () -> put(CLKernel.class, program().kernel("touch")),
        () -> put(CLKernel.class, any(CLKernel.class).copy()),
        () -> put(CLImage.class, context().createImage(ImageShape.of2D(8, 8), ImageFormat.RGBA8)),
        () -> put(CLSharedMemory.class, context().allocateShared(4096, CLSharedMemory.Kind.COARSE)),
        () -> put(CLEventList.class, new CLEventList().add(event())),
        () -> {
          CLUserEvent event = context().createUserEvent();
          CLEventList own = new CLEventList().add(event);
          unset.add((CLUserEvent) own.get(0));
          put(CLEvent.class, event);
        },
        () -> {
          try (CLUserEvent abandoned = context().createUserEvent()) {
            put(CLEvent.class, queue().enqueueMarker(abandoned));
          }
        },
        this::settleUserEvent,
        () ->
            closeQuietly(
                any(List.copyOf(pools.keySet()).get(random.nextInt(Math.max(1, pools.size()))))));
  }

  private List<Runnable> commands() {
    return List.of(
        () -> queue().read(buffer(), offset(), host()),
        () -> queue().write(buffer(), offset(), host()),
        () -> put(CLEvent.class, queue().enqueueRead(buffer(), offset(), host(), waits())),
        () -> put(CLEvent.class, queue().enqueueWrite(buffer(), offset(), host(), waits())),
        () ->
            put(
                CLEvent.class,
                queue().enqueueCopy(buffer(), offset(), buffer(), offset(), size(), waits())),
        () ->
            queue()
                .enqueueRead(buffer(), region().inRowsOf(64), HostData.of(new byte[16]), waits())
                .close(),
        () -> queue().fill(buffer(), (byte) 1),
        () -> queue().launch(any(CLKernel.class), Range.of(size()), argument(), 1),
        () -> queue().enqueue1D(any(CLKernel.class), 64, random.nextInt(2)),
        () -> put(CLEvent.class, queue().enqueueKernel(any(CLKernel.class), Range.of(64), waits())),
        () -> any(CLKernel.class).setArg(random.nextInt(3), argument()),
        () ->
            put(
                CLMapping.class,
                queue().enqueueMap(buffer(), offset(), size(), Mode.READ_WRITE, waits())),
        () ->
            put(
                CLMapping.class,
                any(CLSharedMemory.class)
                    .enqueueMap(queue(), offset(), size(), Mode.WRITE, waits())),
        () -> any(CLMapping.class).putLong(offset(), 1),
        () ->
            any(CLImage.class)
                .enqueueRead(queue(), region(), HostData.of(new int[16]), waits())
                .close(),
        () -> any(CLSharedMemory.class).enqueueWrite(queue(), offset(), host(), waits()).close(),
        () -> put(CLEvent.class, queue().enqueueBarrier(waits())),
        () -> any(CLEventList.class).add(event()),
        () -> event().waitFor(),
        () ->
            event()
                .onComplete(
                    status -> {
                      throw new ArithmeticException("a throwing callback");
                    }),
        () -> queue().finish());
  }

  private void settleUserEvent() {
    CLUserEvent event = unset.poll();
    if (event != null && random.nextInt(4) == 0) {
      event.fail();
    } else if (event != null) {
      event.complete();
    }
  }

  private <T extends AutoCloseable> void put(Class<T> type, T object) {
    AutoCloseable old = pool(type).getAndSet(random.nextInt(SLOTS), object);
    // The others are left to the cleaner, or to the context.
    if (random.nextBoolean()) {
      closeQuietly(old);
    }
  }

  private static void closeQuietly(@Nullable Object object) {
    try {
      if (object instanceof AutoCloseable closeable) {
        closeable.close();
      }
    } catch (Exception e) {
      throw new AssertionError("close must not throw", e);
    }
  }

  private AtomicReferenceArray<AutoCloseable> pool(Class<?> type) {
    return pools.computeIfAbsent(type, unused -> new AtomicReferenceArray<>(SLOTS));
  }

  /** May be closed, of the other context, or null. */
  private <T> T any(Class<T> type) {
    return type.cast(pool(type).get(random.nextInt(SLOTS)));
  }

  private CLProgram program() {
    return programs.get(random.nextInt(30) == 0 ? 1 : 0);
  }

  private CLContext context() {
    return program().context();
  }

  private CLCommandQueue queue() {
    return any(CLCommandQueue.class);
  }

  private CLBuffer buffer() {
    return any(CLBuffer.class);
  }

  private CLEvent event() {
    return any(CLEvent.class);
  }

  private CLWaitable[] waits() {
    return switch (random.nextInt(6)) {
      case 0, 1 -> new CLWaitable[] {event()};
      case 2 -> new CLWaitable[] {event(), any(CLEventList.class)};
      default -> new CLWaitable[0];
    };
  }

  private Object argument() {
    return switch (random.nextInt(10)) {
      case 0 -> any(CLSharedMemory.class);
      case 1 -> any(CLImage.class);
      case 2 -> random.nextLong();
      case 3 -> 1;
      default -> buffer();
    };
  }

  private long offset() {
    return random.nextInt(10) == 0
        ? random.nextLong() >> random.nextInt(64)
        : 128L * random.nextInt(2);
  }

  private long size() {
    return random.nextInt(10) == 0 ? random.nextInt(-1, 1) : 64;
  }

  private Region region() {
    return Region.of(4, 4).at(random.nextInt(6), random.nextInt(6));
  }

  private HostData host() {
    return switch (random.nextInt(40)) {
      case 0 -> HostData.of(new int[1 << 20]);
      case 1, 2, 3, 4, 5 -> HostData.of(ByteBuffer.allocateDirect(512));
      default -> HostData.of(new long[random.nextInt(200)]);
    };
  }
}
