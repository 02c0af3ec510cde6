package cleat.bench;

import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.openjdk.jmh.util.Statistics;

/**
 * What JMH measured for one benchmark method, in a JVM of its own.
 *
 * @param nanos the time of an operation
 * @param bytes the garbage of an operation
 */
public record Jmh(Row.Times nanos, long bytes) {
  private static final TimeValue ITERATION = TimeValue.milliseconds(80);

  public static Jmh run(Class<?> benchmarks, String method, Map<String, String> parameters) {
    ChainedOptionsBuilder options =
        new OptionsBuilder()
            .include(Pattern.quote(benchmarks.getName() + "." + method) + "$")
            .mode(Mode.AverageTime)
            .timeUnit(TimeUnit.NANOSECONDS)
            .forks(1)
            .warmupIterations(5)
            .warmupTime(ITERATION)
            .measurementIterations(7)
            .measurementTime(ITERATION)
            .addProfiler(GCProfiler.class)
            .shouldFailOnError(true)
            .verbosity(VerboseMode.SILENT);
    parameters.forEach(options::param);
    try {
      RunResult result = new Runner(options.build()).runSingle();
      Statistics times = result.getPrimaryResult().getStatistics();
      Result<?> garbage = result.getSecondaryResults().get("gc.alloc.rate.norm");
      return new Jmh(
          new Row.Times(times.getPercentile(50), times.getMin(), times.getMax()),
          garbage == null ? 0 : Math.round(garbage.getStatistics().getPercentile(50)));
    } catch (RunnerException e) {
      throw new IllegalStateException("benchmark failed: " + method + " " + parameters, e);
    }
  }
}
