package cleat.soak;

import static java.nio.charset.StandardCharsets.US_ASCII;

import cleat.Cleat;
import cleat.Engine;
import cleat.KeyType;
import cleat.cl.CLBuffer;
import cleat.cl.CLCommandQueue;
import cleat.cl.CLContext;
import cleat.cl.CLEvent;
import cleat.cl.CLKernel;
import cleat.cl.Range;
import cleat.mem.IntArray;
import cleat.text.Codec;
import cleat.text.DamagedDataException;
import cleat.text.MatchMode;
import cleat.text.PackDictionary;
import cleat.text.PackOutputStream;
import cleat.text.PackedTable;
import cleat.text.Packer;
import cleat.text.StringTable;
import cleat.text.UnpackInputStream;
import cleat.text.WordMatcher;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;

/**
 * A round of every kind of work for each seed, checked against the JDK. It is known by the JDK's
 * interfaces alone, so that any class loader may hold it.
 */
public final class Workload implements LongConsumer, Closeable {
  private static final String SOURCE =
      "kernel void negate(global int *keys) { keys[get_global_id(0)] = ~keys[get_global_id(0)]; }";
  private static final int GROUP = 64;

  private final Engine host = Cleat.open("host");
  private final Engine device = Cleat.open("gpu");
  private final CLContext cl = CLContext.create("gpu");
  private final CLCommandQueue queue = cl.createQueue();
  private final CLKernel negate = cl.build(SOURCE).kernel("negate");
  private final Engine onQueue = Engine.wrap(queue);

  @Override
  public void accept(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int[] keys = random.ints(GROUP * random.nextLong(1, 2L << random.nextInt(12))).toArray();
    int[] sorted = IntStream.of(keys).sorted().toArray();
    List<String> words = random.ints(40, 1000, 9999).distinct().mapToObj(n -> n + " ").toList();
    List<String> tokens = random.ints(keys.length, 0, words.size()).mapToObj(words::get).toList();
    byte[] text = String.join("", tokens).getBytes(US_ASCII);
    for (Engine engine : List.of(host, device)) {
      sort(engine, keys, sorted);
      match(engine, words, text, tokens.size());
      pack(engine, words, text);
    }
    launch(keys, sorted);
    abandon(keys, words);
  }

  private static void check(boolean isRight, String what) {
    if (!isRight) {
      throw new AssertionError("wrong result of " + what);
    }
  }

  private static void sort(Engine engine, int[] keys, int[] sorted) {
    try (IntArray offHeap = IntArray.copyOf(keys)) {
      engine.sort(offHeap);
      check(Arrays.equals(offHeap.toArray(), sorted), "sort");
      check(offHeap.sum() == IntStream.of(keys).asLongStream().sum(), "sum");
    }
    int[] moved = keys.clone();
    int[] places = IntStream.range(0, keys.length).toArray();
    engine.sortByKey(moved, places);
    check(Arrays.equals(IntStream.of(places).map(i -> keys[i]).toArray(), sorted), "sortByKey");
    check(Arrays.equals(engine.argsort(keys), places), "argsort");

    int[] halves = keys.clone();
    int[] expected = keys.clone();
    engine.sortSegments(halves, new int[] {0, keys.length / 2, keys.length});
    Arrays.sort(expected, 0, keys.length / 2);
    Arrays.sort(expected, keys.length / 2, keys.length);
    check(Arrays.equals(halves, expected), "sortSegments");
  }

  /** The text is words end to end, and none can start within another. */
  private static void match(Engine engine, List<String> words, byte[] text, int count) {
    try (StringTable table = StringTable.of(words);
        WordMatcher matcher = WordMatcher.of(table)) {
      check(matcher.on(engine).count(text, MatchMode.ALL) == count, "count");
      check(matcher.on(engine).find(text, MatchMode.LEFTMOST_LONGEST).size() == count, "find");
    }
  }

  private static void pack(Engine engine, List<String> words, byte[] text) {
    try (StringTable table = StringTable.of(words);
        PackDictionary dictionary = PackDictionary.of(table);
        PackedTable rows = PackedTable.of(table)) {
      check(rows.get(1).equals(words.get(1)), "a packed table");
      Packer packer = Codec.packer().on(engine).sharing(dictionary);
      ByteArrayOutputStream stream = new ByteArrayOutputStream();
      try (OutputStream out = new PackOutputStream(stream, packer)) {
        out.write(text);
      }
      check(Arrays.equals(packer.unpack(stream.toByteArray()), text), "unpack");
      byte[] packed = Codec.packer().on(engine).pack(text);
      try (InputStream in = new UnpackInputStream(new ByteArrayInputStream(packed))) {
        check(Arrays.equals(in.readAllBytes(), text), "pack");
      }
      packed[packed.length / 2] ^= 1;
      check(isRefused(packer, packed), "unpacking damaged data");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean isRefused(Packer packer, byte[] packed) {
    try {
      packer.unpack(packed);
      return false;
    } catch (DamagedDataException expected) {
      return true;
    }
  }

  private void launch(int[] keys, int[] sorted) {
    int[] result = new int[keys.length];
    Range range = Range.of(keys.length).withLocal(GROUP);
    try (CLBuffer buffer = cl.upload(IntStream.of(keys).map(key -> ~key).toArray())) {
      queue.launch(negate, range, buffer);
      try (CLEvent done = onQueue.enqueueSort(buffer, KeyType.I32);
          CLEvent read = queue.enqueueRead(buffer, result, done)) {
        read.toFuture().join();
      }
    }
    check(Arrays.equals(result, sorted), "a kernel and a sort on one queue");
  }

  /** What a program forgets to close, the collector must. */
  private static void abandon(int[] keys, List<String> words) {
    IntArray.copyOf(keys);
    WordMatcher.of(StringTable.of(words));
    PackDictionary.of(StringTable.of(words));
    Cleat.open("host");
  }

  /** A pool fills, up to its bound, as ever rarer sizes turn up. That would pass for a leak. */
  void emptyPools() {
    for (Engine engine : List.of(device, onQueue)) {
      for (Engine.Limit limit : List.of(Engine.Limit.DEVICE_BYTES, Engine.Limit.PINNED_BYTES)) {
        engine.setLimit(limit, 1);
        engine.setLimit(limit, 0);
      }
    }
  }

  @Override
  public void close() {
    onQueue.close();
    cl.close();
    device.close();
    host.close();
  }
}
