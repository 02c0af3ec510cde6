package cleat.soak;

import cleat.Cleat;
import java.io.Closeable;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;

/** Deploys Cleat and the workload afresh, as a server does with an application. */
final class Loaders {
  private final List<WeakReference<ClassLoader>> dropped = new ArrayList<>();

  void runInNewLoader(long seed) throws IOException, ReflectiveOperationException {
    URL[] jars = {locationOf(Cleat.class), locationOf(Workload.class)};
    try (URLClassLoader loader = new URLClassLoader(jars, ClassLoader.getPlatformClassLoader());
        Closeable work =
            loader
                .loadClass(Workload.class.getName())
                .asSubclass(Closeable.class)
                .getConstructor()
                .newInstance()) {
      ((LongConsumer) work).accept(seed);
      dropped.add(new WeakReference<>(loader));
    }
  }

  private static URL locationOf(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation();
  }

  long countAlive() {
    return dropped.stream().filter(loader -> !loader.refersTo(null)).count();
  }

  int countDropped() {
    return dropped.size();
  }
}
