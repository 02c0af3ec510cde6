package cleat.bench.calls;

import cleat.bench.Jmh;
import cleat.bench.Row;
import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * Runs the JMH benchmarks of this package on the first OpenCL platform, and prints their rows.
 * {@code CLEAT_BENCH_ROWS} picks some: a regular expression to find in "call/peer", such as {@code
 * setInt/(c|jocl)$}.
 */
public final class CallsBench {
  private static final String USAGE =
      """
      usage: CallsBench calls DRIVER_NAME CLEAT_JOCL_JAR   each call beside C, JOCL and LWJGL
             CallsBench ways                               the ways to write a binding\
      """;

  private static final String JDK = "JDK " + Runtime.version().feature();
  private static final Pattern ROWS =
      Pattern.compile(Objects.requireNonNullElse(System.getenv("CLEAT_BENCH_ROWS"), ""));
  private static final double ALLOWED_NANOS = 25;

  /** A benchmark method, and what a row calls it. */
  private record Case(String method, String title) {}

  private record Call(String method, String title, double timesJocl) {
    boolean isWantedBeside(String peer) {
      return ROWS.matcher(method + "/" + peer).find();
    }

    Jmh through(String binding) {
      return Jmh.run(JavaCalls.class, method, Map.of("binding", binding));
    }
  }

  private static final List<Call> CALLS =
      List.of(
          new Call("setInt", "setArg, an int", 10),
          new Call("setBuffer", "setArg, a buffer", 10),
          new Call("enqueue", "enqueue1D", 0),
          new Call("eventStatus", "event status", 10),
          new Call("intInfo", "int info", 0),
          new Call("longInfo", "long info", 0));

  private CallsBench() {}

  public static void main(String[] args) {
    if (args.length == 3 && args[0].equals("calls")) {
      CALLS.forEach(call -> compare(call, "Calls on " + args[1] + ", " + JDK, args[2]));
    } else if (args.length == 1 && args[0].equals("ways")) {
      ways();
    } else {
      System.err.println(USAGE);
      System.exit(2);
    }
  }

  private static void compare(Call call, String group, String facadeJar) {
    if (List.of("c", "jocl", "lwjgl", "cleat-jocl").stream().noneMatch(call::isWantedBeside)) {
      return;
    }
    Jmh cleat = call.through("cleat");
    if (call.isWantedBeside("c")) {
      Jmh c = Jmh.run(NativeCalls.class, call.method(), Map.of());
      double target = c.nanos().median() / (c.nanos().median() + ALLOWED_NANOS);
      print(group, call.title(), cleat, "C", c, target);
    }
    if (call.isWantedBeside("lwjgl")) {
      print(group, call.title(), cleat, "LWJGL 3.3.6", call.through("lwjgl"), 0);
    }
    if (call.isWantedBeside("jocl") || call.isWantedBeside("cleat-jocl")) {
      Jmh jocl = call.through("jocl");
      print(group, call.title(), cleat, "JOCL 2.0.6", jocl, call.timesJocl());
      if (call.isWantedBeside("cleat-jocl")) {
        Jmh facade = throughFacade(call, facadeJar);
        print(group, "cleat-jocl " + call.title(), facade, "JOCL 2.0.6", jocl, 0);
      }
    }
  }

  /** Both jars hold the package org.jocl. JMH gives a fork the class path of this property. */
  private static Jmh throughFacade(Call call, String jar) {
    if (!new File(jar).isFile()) {
      throw new IllegalArgumentException(jar + " does not exist");
    }
    String path = System.getProperty("java.class.path");
    System.setProperty(
        "java.class.path", jar + File.pathSeparator + path.replaceAll("[^:]*/jocl\\.jar:?", ""));
    try {
      return call.through("jocl");
    } finally {
      System.setProperty("java.class.path", path);
    }
  }

  private static void ways() {
    compareWays(
        "Passing a handle to clGetDeviceIDs",
        HandlePassing.class,
        new Case("byStatic", "long to a static method"),
        new Case("byInstance", "long to an instance method"),
        new Case("byKnownField", "field read from C, ID kept"),
        new Case("byField", "field looked up from C"),
        new Case("byKnownMethod", "method called from C, ID kept"),
        new Case("byMethod", "method looked up and called from C"));
    String arrays = "Passing three small arrays";
    compareWays(
        arrays,
        ArrayPassing.class,
        new Case("paged", "scratch page"),
        new Case("copied", "arrays, copied by JNI"),
        new Case("critical", "arrays, pinned by JNI"),
        new Case("direct", "direct buffers, reused"),
        new Case("newDirect", "direct buffers, new"));
    Jmh on = Jmh.run(ScratchPage.class, "launch", Map.of("enabled", "true"));
    Jmh off = Jmh.run(ScratchPage.class, "launch", Map.of("enabled", "false"));
    print(arrays + ", " + JDK, "launch, 3 axes, 3 arguments", on, "its page switched off", off, 0);
    compareWays(
        "Calling clSetKernelArg",
        WaysIntoC.class,
        new Case("jni", "JNI"),
        new Case("ffm", "FFM"),
        new Case("jnaDirect", "JNA 5.17, direct mapping"),
        new Case("jnaProxy", "JNA 5.17, an interface"));
  }

  private static void compareWays(String group, Class<?> benchmarks, Case ours, Case... others) {
    Jmh cleat = Jmh.run(benchmarks, ours.method(), Map.of());
    for (Case other : others) {
      if (other.method().equals("ffm") && Runtime.version().feature() < 22) {
        System.err.println("skipped: FFM, which needs JDK 22");
        continue;
      }
      Jmh peer = Jmh.run(benchmarks, other.method(), Map.of());
      print(group + ", " + JDK, ours.title(), cleat, other.title(), peer, 0);
    }
  }

  /** The garbage of each side follows its name. */
  private static void print(
      String group, String work, Jmh cleat, String peerName, Jmh peer, double target) {
    String title = work + ", " + cleat.bytes() + " B";
    new Row(
            group,
            title,
            "ns",
            cleat.nanos(),
            peerName + ", " + peer.bytes() + " B",
            peer.nanos(),
            target)
        .print();
  }
}
