package cleat.internal;

import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A temporary folder whose files no other user can replace, and which {@link #close} removes. */
final class PrivateFolder implements AutoCloseable {
  private static final int OTHERS_WRITE = 0022;
  private static final int STICKY = 01000;
  private static final long LEFTOVER_MILLIS = 60_000;

  private final Path path;
  private final List<Path> files = new ArrayList<>();

  private PrivateFolder(Path path) {
    this.path = path;
  }

  /** Where to try, in order: any of them may be missing, read-only or mounted noexec. */
  static Set<String> parents() {
    Set<String> parents = new LinkedHashSet<>();
    parents.add(System.getProperty("java.io.tmpdir"));
    parents.add(System.getenv("XDG_RUNTIME_DIR"));
    parents.addAll(List.of("/tmp", "/var/tmp", "/dev/shm"));
    parents.add(System.getProperty("user.home"));
    parents.add(System.getProperty("user.dir"));
    parents.remove(null);
    return parents;
  }

  static PrivateFolder createIn(String parent) throws IOException {
    Path real;
    try {
      real = Path.of(parent).toRealPath();
    } catch (InvalidPathException e) {
      throw new IOException(e.getMessage(), e);
    }
    if (!real.getFileSystem().supportedFileAttributeViews().contains("unix")) {
      removeLeftovers(real);
      return new PrivateFolder(Files.createTempDirectory(real, "cleat-jni-"));
    }
    for (Path step = real; step != null; step = step.getParent()) {
      requireGuarded(step);
    }
    // The name needs no secret, since creation fails if it is taken; SecureRandom is slow to start.
    return new PrivateFolder(
        Files.createDirectory(
            real.resolve("cleat-" + Long.toHexString(System.nanoTime())),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"))));
  }

  /**
   * Windows deletes no library that is loaded, not even at exit, so each start clears up after the
   * earlier ones. What is still loaded refuses, and what is new may be about to be loaded.
   */
  static void removeLeftovers(Path parent) throws IOException {
    try (DirectoryStream<Path> folders = Files.newDirectoryStream(parent, "cleat-jni-[0-9]*")) {
      for (Path folder : folders) {
        if (folder.toFile().lastModified() < System.currentTimeMillis() - LEFTOVER_MILLIS) {
          folder.resolve("cleat_jni.dll").toFile().delete();
          folder.resolve("cleat.dll").toFile().delete();
          folder.toFile().delete();
        }
      }
    }
  }

  /** Whoever can rename a folder on the way to ours can put their own in its place. */
  private static void requireGuarded(Path folder) throws IOException {
    int mode = (int) Files.getAttribute(folder, "unix:mode");
    if ((mode & OTHERS_WRITE) != 0 && (mode & STICKY) == 0) {
      throw new IOException(folder + " is writable by other users, and not sticky");
    }
    if ((int) Files.getAttribute(folder, "unix:uid") != 0 && !Files.getOwner(folder).equals(us())) {
      throw new IOException(folder + " belongs to another user");
    }
  }

  private static UserPrincipal us() throws IOException {
    // A container's user often has no name.
    Path process = Path.of("/proc/self");
    return Files.exists(process)
        ? Files.getOwner(process)
        : process
            .getFileSystem()
            .getUserPrincipalLookupService()
            .lookupPrincipalByName(System.getProperty("user.name"));
  }

  /** The path for a new file. */
  Path file(String name) {
    files.add(path.resolve(name));
    return path.resolve(name);
  }

  /** A library that is loaded no longer needs its file, except on Windows and NFS. */
  @Override
  public void close() {
    for (Path file : files) {
      delete(file.toFile());
    }
    delete(path.toFile());
  }

  private static void delete(File file) {
    if (!file.delete() && file.exists()) {
      file.deleteOnExit();
    }
  }
}
