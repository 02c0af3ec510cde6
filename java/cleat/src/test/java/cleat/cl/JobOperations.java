package cleat.cl;

import static cleat.KeyType.I32;
import static cleat.cl.Rig.*;
import static cleat.text.MatchMode.ALL;
import static java.nio.charset.StandardCharsets.US_ASCII;

import cleat.Engine;
import cleat.Operation;
import cleat.testing.FakeGpu;
import cleat.text.Codec;
import cleat.text.PackDictionary;
import cleat.text.Packer;
import cleat.text.StringTable;
import cleat.text.WordMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** What {@link SweepTest} sweeps of Cleat's own jobs on buffers. */
final class JobOperations {
  private static final List<String> WORDS = List.of("she", "he");
  private static final byte[] TEXT = "he and she".getBytes(US_ASCII);
  private static final byte[] PROSE = "he and she ".repeat(200).getBytes(US_ASCII);

  private JobOperations() {}

  private static CLBuffer holding(Rig r, int... values) {
    return r.given(() -> r.cl.upload(values));
  }

  private static CLBuffer holding(Rig r, byte[] bytes) {
    return r.given(() -> r.cl.upload(bytes));
  }

  private static void onEngine(Rig r, Consumer<Engine> job) {
    try (Engine engine = Engine.wrap(r.queue)) {
      job.accept(engine);
    }
  }

  /** With one key, nothing is compiled, and the calls are nearly all Java's. */
  static void engines(Rig r) {
    CLBuffer keys = r.filled(1);
    try (Engine engine = Engine.wrap(r.queue)) {
      await(engine.enqueueSort(keys, I32));
      try (CLUserEvent go = r.cl.createUserEvent();
          CLEvent sorted = engine.enqueueSort(keys, I32, go)) {
        go.complete();
        sorted.waitFor();
      }
    }
    r.expectIn(keys, values(1));
  }

  static void jobSort(Rig r) {
    CLBuffer keys = holding(r, 3, 1, 2);
    onEngine(r, engine -> await(engine.enqueueSort(keys, I32)));
    r.expectIn(keys, values(3));
  }

  static void jobSortThenFinish(Rig r) {
    CLBuffer keys = holding(r, 3, 1, 2);
    onEngine(r, engine -> engine.sort(keys, I32));
    r.queue.finish();
    r.expectIn(keys, values(3));
  }

  static void jobSortByKey(Rig r) {
    CLBuffer keys = holding(r, 7, 5, 5);
    CLBuffer payloads = holding(r, 3, 1, 2);
    onEngine(r, engine -> await(engine.enqueueSortByKey(keys, I32, payloads, 4, 3, false)));
    r.expectIn(keys, new int[] {5, 5, 7});
    r.expectIn(payloads, values(3));
  }

  static void jobArgsort(Rig r) {
    CLBuffer keys = holding(r, 7, 5, 5);
    CLBuffer order = r.zeroed(3);
    onEngine(r, engine -> await(engine.enqueueArgsort(keys, I32, order, I32, 3, false)));
    r.expectIn(order, new int[] {1, 2, 0});
  }

  static void jobSortSegments(Rig r) {
    CLBuffer keys = holding(r, 9, 8, 3, 1, 2);
    CLBuffer offsets = holding(r, 0, 2, 5);
    onEngine(
        r, engine -> await(engine.enqueueSortSegments(keys, I32, offsets, I32, 2, false, null)));
    r.expectIn(keys, new int[] {8, 9, 1, 2, 3});
  }

  static void jobScanAndReduce(Rig r) {
    CLBuffer values = r.filled(3);
    CLBuffer sums = r.zeroed(3);
    CLBuffer total = r.zeroed(2);
    onEngine(
        r,
        engine -> {
          await(engine.enqueueScan(values, I32, sums, 3, Operation.SUM, false));
          await(engine.enqueueReduce(sums, I32, total, 3, Operation.SUM));
        });
    r.expectIn(sums, new int[] {1, 3, 6});
    r.expectIn(total, new int[] {10, 0});
  }

  private static void onMatcher(Rig r, Consumer<WordMatcher> job) {
    try (StringTable words = StringTable.of(WORDS);
        WordMatcher matcher = WordMatcher.of(words)) {
      onEngine(r, engine -> job.accept(matcher.on(engine)));
    }
  }

  static void jobCount(Rig r) {
    CLBuffer text = holding(r, TEXT);
    onMatcher(
        r,
        matcher -> {
          expect(matcher.count(text, ALL), 3L);
          expect(matcher.countPerWord(text, ALL), new long[] {1, 2});
        });
  }

  static void jobFind(Rig r) {
    CLBuffer text = holding(r, TEXT);
    CLBuffer firstMatch = r.zeroed(6);
    List<Long> starts = new ArrayList<>();
    onMatcher(
        r,
        matcher -> {
          expect(matcher.find(text, ALL).start(2), 8L);
          matcher.scan(text, ALL, (start, end, word) -> starts.add(start));
          expect(matcher.findInto(text, ALL, firstMatch), 3L);
        });
    expect(starts, List.of(0L, 7L, 8L));
    r.expectIn(firstMatch, new int[] {0, 0, 2, 0, 1, 0});
  }

  private static void expectBytes(Rig r, CLBuffer buffer, byte[] expected) {
    byte[] actual = new byte[expected.length];
    FakeGpu.spare(() -> r.queue.read(buffer, actual));
    expect(actual, expected);
  }

  static void jobPackAndUnpack(Rig r) {
    try (StringTable words = StringTable.of(WORDS);
        PackDictionary dictionary = PackDictionary.of(words)) {
      Packer packer = Codec.packer().sharing(dictionary);
      CLBuffer data = holding(r, PROSE);
      CLBuffer packed = r.given(() -> r.cl.createBuffer(packer.bound(PROSE.length)));
      CLBuffer back = holding(r, new byte[PROSE.length]);
      onEngine(
          r,
          engine -> {
            long bytes = packer.on(engine).pack(data, PROSE.length, packed);
            expect(packer.on(engine).unpackedSize(packed, bytes), (long) PROSE.length);
            expect(packer.on(engine).unpack(packed, bytes, back), (long) PROSE.length);
          });
      expectBytes(r, back, PROSE);
    }
  }
}
