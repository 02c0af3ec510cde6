package cleat.bench;

import cleat.bench.memory.OnBuffer;
import cleat.bench.memory.OnCleat;
import cleat.bench.memory.OnHeap;
import cleat.bench.memory.OnSegment;
import cleat.bench.memory.OnUnsafe;
import cleat.bench.memory.OnVarHandle;
import cleat.bench.memory.Tables;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;

/** Loops over off-heap arrays, and string tables. Its arguments: small, large, strings. */
public final class MemoryBench {
  private static final int JDK = Runtime.version().feature();

  private final String group;
  private final Map<String, String> parameters;
  private final int forks;
  private final String unit;

  private MemoryBench(String group, Map<String, String> parameters, int forks, String unit) {
    this.group = group + ", JDK " + JDK;
    this.parameters = parameters;
    this.forks = forks;
    this.unit = unit;
  }

  public static void main(String[] parts) {
    for (String part : parts) {
      switch (part) {
        case "small" ->
            new MemoryBench("1024 doubles", Map.of("length", "1024"), 3, "ns").loops(1.3);
        case "large" ->
            new MemoryBench("16M doubles", Map.of("length", "16777216"), 1, "ms").loops(1);
        case "strings" -> {
          tables("ASCII", 'a');
          tables("Cyrillic", 0x430);
        }
        default -> throw new IllegalArgumentException("there is no part " + part);
      }
    }
  }

  private static void tables(String script, int alphabet) {
    new MemoryBench("A table of a million strings", Map.of("alphabet", "" + alphabet), 1, "ms")
        .compare(
            script,
            new Case(Tables.class, "table"),
            "getBytes",
            new Case(Tables.class, "getBytes"),
            2);
  }

  private record Case(Class<?> owner, String method) {}

  private void loops(double bulkLimit) {
    Map<String, Class<?>> others = new LinkedHashMap<>();
    others.put("double[]", OnHeap.class);
    others.put("VarHandle", OnVarHandle.class);
    others.put("DoubleBuffer", OnBuffer.class);
    if (JDK >= 22) {
      others.put("MemorySegment", OnSegment.class);
    }
    for (String loop : new String[] {"plain", "unrolled"}) {
      String work = "out[i] += in[i], " + loop;
      Row.Times cleat =
          compare(
              work, new Case(OnCleat.class, loop), "Unsafe", new Case(OnUnsafe.class, loop), 1.1);
      others.forEach(
          (name, owner) ->
              new Row(group, work, unit, cleat, name, run(new Case(owner, loop)), 0).print());
    }
    compare(
        "out[i] += 1",
        new Case(OnCleat.class, "oneArray"),
        "double[]",
        new Case(OnHeap.class, "oneArray"),
        1.1);
    compare(
        "out.add(in)",
        new Case(OnCleat.class, "bulk"),
        "double[]",
        new Case(OnHeap.class, "plain"),
        bulkLimit);
  }

  /** The two take turns, a fork at a time. Cleat may take {@code limit} times the peer's time. */
  private Row.Times compare(String work, Case cleat, String peerName, Case peer, double limit) {
    Row.Times[] ours = new Row.Times[forks];
    Row.Times[] theirs = new Row.Times[forks];
    for (int fork = 0; fork < forks; fork++) {
      ours[fork] = run(cleat);
      theirs[fork] = run(peer);
    }
    Row.Times times = fastest(ours);
    new Row(group, work, unit, times, peerName, fastest(theirs), 1 / limit).print();
    return times;
  }

  /** Whatever shares the core slows a whole fork, so each side keeps its best. */
  private static Row.Times fastest(Row.Times[] forks) {
    return Arrays.stream(forks).min(Comparator.comparingDouble(Row.Times::median)).orElseThrow();
  }

  private Row.Times run(Case benchmark) {
    Row.Times nanos = Jmh.run(benchmark.owner, benchmark.method, parameters).nanos();
    double scale = unit.equals("ms") ? 1e6 : 1;
    return new Row.Times(nanos.median() / scale, nanos.min() / scale, nanos.max() / scale);
  }
}
