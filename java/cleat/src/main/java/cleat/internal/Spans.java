package cleat.internal;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Where off-heap memory comes from. */
public final class Spans {
  /** The addresses of a process on common hardware, or the largest object that C allows. */
  private static final long MAX_BYTES = Platform.IS_32_BIT ? Integer.MAX_VALUE : 1L << 47;

  /** Up to this size a page each would be waste, and the Java objects weigh about as much. */
  private static final long MAX_TINY_BYTES = 1024;

  private static final long HUGE_PAGE_BYTES = 2 << 20;

  private Spans() {}

  /** The size of {@code length} elements, or an exception if no array can have it. */
  public static long bytesOf(long length, int elementBytes) {
    if (length < 0) {
      throw new IllegalArgumentException("an array's length cannot be negative: " + length);
    }
    if (length > MAX_BYTES / elementBytes) {
      throw new IllegalArgumentException(
          "no memory holds " + length + " elements of " + elementBytes + " bytes");
    }
    return length * elementBytes;
  }

  /** Zeroed memory, aligned to 128 bytes. */
  public static Span allocate(long bytes) {
    Lease.makeRoom();
    Lease lease =
        bytes <= MAX_TINY_BYTES
            ? tiny(bytes)
            : bytes <= Slabs.MAX_RANGE_BYTES ? fromSlab(bytes) : mapping(bytes);
    return new Span(new Region(lease, bytes, Region.Kind.ORDINARY, false));
  }

  private static Lease tiny(long bytes) {
    long address = allocated(Mappings.allocateTiny(bytes), bytes);
    return new Lease(
        address, bytes, Lease.weigh(bytes), () -> {}, () -> Mappings.freeTiny(address));
  }

  private static Lease fromSlab(long bytes) {
    long range = Slabs.rangeBytes(bytes);
    long address = allocated(Slabs.take(range), bytes);
    return new Lease(
        address,
        bytes,
        Lease.weigh(range),
        () -> Mappings.clear(address, range),
        () -> Slabs.put(address, range));
  }

  private static Lease mapping(long bytes) {
    // The system aligns a mapping to huge pages if its size is a multiple of theirs.
    boolean huge = bytes >= 2 * HUGE_PAGE_BYTES;
    long mapped = huge ? (bytes + HUGE_PAGE_BYTES - 1) & -HUGE_PAGE_BYTES : bytes;
    return leaseMapping(allocated(Mappings.map(mapped, huge), bytes), mapped, bytes, true);
  }

  private static Lease leaseMapping(long address, long bytes, long openBytes, boolean writable) {
    return new Lease(
        address,
        openBytes,
        Lease.weighMapping(bytes),
        () -> Mappings.replace(address, bytes, writable),
        () -> Mappings.unmap(address, bytes));
  }

  private static long allocated(long result, long bytes) {
    if (result >= 0) {
      return result;
    }
    if (Mappings.exceedsMachine(bytes)) {
      throw new IllegalArgumentException(
          "an array of " + bytes + " bytes is larger than this machine's memory");
    }
    throw new OutOfMemoryError("no room for " + bytes + " bytes: " + Mappings.problem(result));
  }

  /** A whole file, which must hold whole elements. */
  public static Span map(Path file, int elementBytes, boolean writable) throws IOException {
    checkRegular(file);
    long bytes = Files.size(file);
    if (bytes % elementBytes != 0) {
      throw new IllegalArgumentException(
          file + " has " + bytes + " bytes, which is no multiple of an element's " + elementBytes);
    }
    if (writable) {
      Files.newByteChannel(file, READ, WRITE).close();
    }
    return mapStart(file, bytes, writable);
  }

  /** The first {@code bytes} of a file, which is created or grown as needed. */
  public static Span mapGrowing(Path file, long bytes) throws IOException {
    NativeLibrary.require();
    checkRegular(file);
    Files.newByteChannel(file, CREATE, READ, WRITE).close();
    return mapStart(file, bytes, true);
  }

  private static void checkRegular(Path file) throws IOException {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new FileSystemException(file.toString(), null, "only a regular file can be mapped");
    }
  }

  private static Span mapStart(Path file, long bytes, boolean writable) throws IOException {
    byte[] name = FileNames.ofReadable(file);
    Lease.makeRoom();
    if (bytes == 0) {
      return new Span(new Region(tiny(0), 0, Region.Kind.ORDINARY, !writable));
    }
    if (bytes > MAX_BYTES) {
      throw new FileSystemException(
          file.toString(), null, "it has " + bytes + " bytes, and this JVM maps " + MAX_BYTES);
    }
    long address = Mappings.mapFile(name, bytes, writable);
    if (address < 0) {
      throw new FileSystemException(file.toString(), null, Mappings.problem(address));
    }
    // The system can drop a file's pages, so an open one counts only as a mapping.
    long weight = Math.max(Slabs.MAX_RANGE_BYTES, Lease.weighAddresses(bytes));
    Lease lease = leaseMapping(address, bytes, weight, writable);
    return new Span(new Region(lease, bytes, Region.Kind.FILE, !writable));
  }

  /** The remaining bytes of a direct buffer, which must be whole and aligned elements. */
  public static Span borrow(ByteBuffer buffer, int elementBytes) {
    if (!buffer.isDirect()) {
      throw new IllegalArgumentException(
          "the buffer is on the heap; only a direct one has an address");
    }
    NativeLibrary.require();
    ByteBuffer remaining = buffer.slice();
    long address = Mappings.addressOf(remaining);
    if (remaining.capacity() % elementBytes != 0) {
      throw new IllegalArgumentException(
          "the buffer has "
              + remaining.capacity()
              + " bytes left, which is no multiple of an element's "
              + elementBytes);
    }
    if (address % elementBytes != 0) {
      throw new IllegalArgumentException(
          "the buffer's position is not aligned to " + elementBytes + " bytes");
    }
    return new Span(new Region(remaining, address));
  }
}
