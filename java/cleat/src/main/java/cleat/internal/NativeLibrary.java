package cleat.internal;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URL;
import java.net.URLConnection;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Loads the JNI glue, once for each class loader: from the folder that the property {@code
 * cleat.library.path} names, else from {@code java.library.path}, else from the jar.
 *
 * <p>Except on Windows, the JVM never hears of the core library. The system's linker loads it as
 * the glue's dependency, from the glue's folder or not at all if the process has it already, and it
 * stays.
 *
 * <p>This runs while a program starts, so it avoids lambdas and streams, which are slow at first.
 */
public final class NativeLibrary {
  /** The glue refuses to load unless it was built as this version. */
  static final String VERSION = "0.1.0";

  private static final String OVERRIDE = "cleat.library.path";
  private static final String GLUE_NAME = "cleat_jni";
  private static final String GLUE = System.mapLibraryName(GLUE_NAME);
  private static final String PLATFORM = Platform.name();
  private static final boolean WINDOWS = PLATFORM.startsWith("windows");
  private static final String CORE =
      WINDOWS ? "cleat.dll" : PLATFORM.startsWith("macos") ? "libcleat.0.dylib" : "libcleat.so.0";

  private static final @Nullable String PROBLEM = new NativeLibrary().load();

  private final List<String> tried = new ArrayList<>();

  private NativeLibrary() {}

  /** Loads the library if it can be, and says whether it was. The first refusal is logged. */
  public static boolean isAvailable() {
    if (PROBLEM != null) {
      Warning.logOnce();
    }
    return PROBLEM == null;
  }

  /** Loads the library, or throws an exception that lists what was tried. */
  public static void require() {
    if (PROBLEM != null) {
      throw Failures.of(Failures.NO_DEVICE, 0, PROBLEM);
    }
  }

  private static final class Warning {
    static {
      System.getLogger("cleat")
          .log(System.Logger.Level.WARNING, "Cleat falls back on the JDK, because " + PROBLEM);
    }

    /** The class's initializer does the work. */
    static void logOnce() {}
  }

  /** Windows does not look beside a library for what it needs, but takes what is loaded. */
  private static void loadGlue(File glue) {
    if (WINDOWS) {
      try {
        System.load(new File(glue.getParentFile(), CORE).getPath());
      } catch (UnsatisfiedLinkError e) {
        // Another class loader has it; if it is missing, the glue will say so.
      }
    }
    System.load(glue.getPath());
  }

  /** Returns null for success, else the whole story. */
  private @Nullable String load() {
    try {
      if (fromOverride() || fromSystem() || fromJar()) {
        return null;
      }
    } catch (IllegalCallerException | SecurityException e) {
      tried.add("the JVM forbids it (" + e.getMessage() + "); see --enable-native-access");
    } catch (RuntimeException e) {
      // Thrown from here, it would leave this class unusable, and the JDK's sort out of reach.
      tried.add("and then: " + e);
    }
    return "Cleat's native library did not load. Tried:\n  "
        + String.join("\n  ", tried)
        + ("\nSet -D" + OVERRIDE + " to a folder with " + GLUE + " and " + CORE + ".");
  }

  private boolean fromOverride() {
    String folder = System.getProperty(OVERRIDE);
    if (folder == null) {
      return false;
    }
    File glue = new File(folder, GLUE).getAbsoluteFile();
    try {
      loadGlue(glue);
      return true;
    } catch (UnsatisfiedLinkError e) {
      tried.add(OVERRIDE + ": " + e.getMessage());
    }
    // A JVM gives each file to one class loader only, so any other needs a copy.
    try {
      return glue.isFile()
          && fromCopies(glue.toURI().toURL(), new File(folder, CORE).toURI().toURL());
    } catch (IOException e) {
      tried.add(OVERRIDE + ": " + e);
      return false;
    }
  }

  private boolean fromSystem() {
    try {
      System.loadLibrary(GLUE_NAME);
      return true;
    } catch (UnsatisfiedLinkError e) {
      tried.add("the system: " + e.getMessage());
      return false;
    }
  }

  private boolean fromJar() {
    String folder = "/cleat/native/" + PLATFORM + "/";
    URL glue = NativeLibrary.class.getResource(folder + GLUE);
    URL core = NativeLibrary.class.getResource(folder + CORE);
    if (glue == null || core == null) {
      tried.add("the jar: it has no library for " + PLATFORM);
      return false;
    }
    return fromCopies(glue, core);
  }

  private boolean fromCopies(URL glue, URL core) {
    for (String parent : PrivateFolder.parents()) {
      try (PrivateFolder folder = PrivateFolder.createIn(parent)) {
        copy(core, folder.file(CORE));
        loadGlue(copy(glue, folder.file(GLUE)));
        return true;
      } catch (IOException | UnsatisfiedLinkError e) {
        tried.add("a copy in " + parent + ": " + e);
      }
    }
    return false;
  }

  private static File copy(URL from, Path to) throws IOException {
    URLConnection source = from.openConnection();
    // The JDK's cache keeps a jar open for good, and serves it even after it has been replaced.
    source.setUseCaches(false);
    try (InputStream in = source.getInputStream();
        OutputStream out = new FileOutputStream(to.toFile())) {
      in.transferTo(out);
    }
    return to.toFile();
  }
}
