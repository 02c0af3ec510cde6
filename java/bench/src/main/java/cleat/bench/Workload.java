package cleat.bench;

import cleat.Engine;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** One kind of sort of uniform keys in heap arrays, with fresh input and a check for every run. */
final class Workload {
  enum Kind {
    INTS("sort of int"),
    LONGS("sort of long"),
    PAIRS("sortByKey of int and int"),
    ARGSORT("argsort of int"),
    SEGMENTS("sortSegments of 1,000 int");

    final String title;

    Kind(String title) {
      this.title = title;
    }
  }

  private static final int SEGMENT_KEYS = 1000;
  private static final int BLOCK_KEYS = 1 << 16;

  private final Kind kind;
  private final int count;
  private final int[] keys;
  private final long[] longKeys;
  private final int[] offsets;
  private int[] places;
  private long seed;

  Workload(Kind kind, int count) {
    this.kind = kind;
    this.count = count;
    keys = new int[kind == Kind.LONGS ? 0 : count];
    longKeys = new long[kind == Kind.LONGS ? count : 0];
    places = new int[kind == Kind.PAIRS ? count : 0];
    offsets =
        IntStream.rangeClosed(0, count / SEGMENT_KEYS + 1)
            .map(i -> Math.min(i * SEGMENT_KEYS, count))
            .toArray();
  }

  double millisOn(Engine engine) {
    seed += count;
    long checksum = sumOverBlocks(this::fill);
    long start = System.nanoTime();
    switch (kind) {
      case INTS -> engine.sort(keys);
      case LONGS -> engine.sort(longKeys);
      case PAIRS -> engine.sortByKey(keys, places);
      case ARGSORT -> places = engine.argsort(keys);
      case SEGMENTS -> engine.sortSegments(keys, offsets);
    }
    long nanos = System.nanoTime() - start;
    SortBench.require(sumOverBlocks(this::check) == checksum);
    return (double) nanos / 1e6;
  }

  private long sumOverBlocks(IntToLongFunction fromFirstKey) {
    return IntStream.rangeClosed(0, (count - 1) / BLOCK_KEYS)
        .parallel()
        .mapToLong(block -> fromFirstKey.applyAsLong(block * BLOCK_KEYS))
        .sum();
  }

  private long inputAt(int i) {
    long bits = (seed + i) * 0x9e3779b97f4a7c15L;
    bits = (bits ^ (bits >>> 32)) * 0xd6e8feb86659fd93L;
    return kind == Kind.LONGS ? bits ^ (bits >>> 32) : bits >> 32;
  }

  private long fill(int first) {
    long checksum = 0;
    for (int i = first, end = Math.min(first + BLOCK_KEYS, count); i < end; i++) {
      long key = inputAt(i);
      checksum += key;
      if (kind == Kind.LONGS) {
        longKeys[i] = key;
      } else {
        keys[i] = (int) key;
      }
      if (kind == Kind.PAIRS) {
        places[i] = i;
      }
    }
    return checksum;
  }

  private long outputAt(int i) {
    if (kind == Kind.LONGS) {
      return longKeys[i];
    }
    return kind == Kind.PAIRS || kind == Kind.ARGSORT ? inputAt(places[i]) : keys[i];
  }

  private long check(int first) {
    long checksum = 0;
    long previous = outputAt(Math.max(first - 1, 0));
    for (int i = first, end = Math.min(first + BLOCK_KEYS, count); i < end; i++) {
      long key = outputAt(i);
      SortBench.require(previous <= key || (kind == Kind.SEGMENTS && i % SEGMENT_KEYS == 0));
      SortBench.require(kind != Kind.PAIRS || keys[i] == key);
      checksum += key;
      previous = key;
    }
    return checksum;
  }
}
