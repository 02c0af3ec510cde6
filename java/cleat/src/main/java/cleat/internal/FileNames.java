package cleat.internal;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.AccessMode;
import java.nio.file.Path;

/** Paths, for C to open. */
public final class FileNames {
  private FileNames() {}

  /** The name in the system's encoding, with a NUL. Throws as the JDK does if it is unreadable. */
  public static byte[] ofReadable(Path file) throws IOException {
    file.getFileSystem().provider().checkAccess(file, AccessMode.READ);
    // toFile refuses a path that is not the system's, such as one in a zip.
    String name = file.toAbsolutePath().toFile() + "\0";
    return name.getBytes(Charset.forName(System.getProperty("sun.jnu.encoding", "UTF-8")));
  }
}
