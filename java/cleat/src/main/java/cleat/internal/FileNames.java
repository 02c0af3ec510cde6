package cleat.internal;

import java.io.File;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.AccessMode;
import java.nio.file.Path;

/** Paths, for C to open. */
public final class FileNames {
  private FileNames() {}

  /** The name as Cleat's C takes it, with a NUL. Throws as the JDK does if it is unreadable. */
  public static byte[] ofReadable(Path file) throws IOException {
    file.getFileSystem().provider().checkAccess(file, AccessMode.READ);
    // toFile refuses a path that is not the system's, such as one in a zip.
    String name = file.toAbsolutePath().toFile() + "\0";
    boolean isWindows = File.separatorChar == '\\';
    return name.getBytes(
        Charset.forName(isWindows ? "UTF-8" : System.getProperty("sun.jnu.encoding", "UTF-8")));
  }
}
