package cleat.text;

import cleat.Engine;
import cleat.cl.CLBuffer;
import cleat.internal.LastChoice;
import cleat.internal.NativeLibrary;
import cleat.internal.Uses;
import cleat.internal.opencl.Scratch;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Packs and unpacks on one engine, with one dictionary or none. Start from {@link Codec#packer}.
 *
 * <pre>{@code
 * try (PackDictionary dictionary = PackDictionary.train(someMessages)) {
 *   Packer packer = Codec.packer().sharing(dictionary);
 *   byte[] back = packer.unpack(packer.pack(message));
 * }
 * }</pre>
 *
 * <p>A packer never changes, so threads may share it. It costs nothing, and is not closed: the
 * engine and the dictionary stay the caller's. A {@link CLBuffer} is used on its device, after the
 * work in a queue, by {@code packer.on(Engine.wrap(queue))}; those calls return when they are done.
 * Damaged input is a {@link DamagedDataException}.
 */
public final class Packer {
  static final Packer DEFAULT = new Packer(null, null, 0);

  private final @Nullable Engine engine;
  private final @Nullable PackDictionary dictionary;
  final int flags;

  private Packer(@Nullable Engine engine, @Nullable PackDictionary dictionary, int flags) {
    this.engine = engine;
    this.dictionary = dictionary;
    this.flags = flags;
  }

  /** A packer that runs on this engine, not the default one. */
  public Packer on(Engine engine) {
    return new Packer(Objects.requireNonNull(engine, "the engine is null"), dictionary, flags);
  }

  /** A packer whose output only names the dictionary, so that unpacking needs it too. */
  public Packer sharing(PackDictionary dictionary) {
    return with(dictionary, NativeCodec.SHARED);
  }

  /** A packer that spares the training, and stores this dictionary in each output. */
  public Packer storing(PackDictionary dictionary) {
    return with(dictionary, 0);
  }

  /** A packer that trains on each input, starting from this dictionary, and stores the result. */
  public Packer extending(PackDictionary dictionary) {
    return with(dictionary, NativeCodec.EXTEND);
  }

  private Packer with(PackDictionary dictionary, int flags) {
    return new Packer(engine, Objects.requireNonNull(dictionary, "the dictionary is null"), flags);
  }

  /** The most that so many bytes pack to: 0.04% and 64 bytes more, and a stored dictionary. */
  public long bound(long bytes) {
    try (Uses uses = new Uses()) {
      long bound = bytes < 0 ? 0 : NativeCodec.bound(dictionary(uses), flags, bytes);
      if (bound <= 0) {
        throw new IllegalArgumentException("a size of " + bytes + " bytes is out of range");
      }
      return bound;
    }
  }

  /** As {@link Codec#pack}, with this packer's dictionary if it has one. */
  public byte[] pack(byte[] data) {
    long bound = bound(Objects.requireNonNull(data, "the data is null").length);
    try (Uses uses = new Uses()) {
      return NativeBytes.written(
          Math.min(bound, NativeBytes.MAX_ARRAY_BYTES),
          (to, capacity) ->
              NativeCodec.packArray(
                  engine(uses), dictionary(uses), flags, data, to, capacity, LastChoice.report()));
    }
  }

  /** What the bytes unpack to, from their end marks alone. */
  public long unpackedSize(byte[] packed) {
    NativeLibrary.require();
    return NativeCodec.unpackedSize(Objects.requireNonNull(packed, "the packed data is null"));
  }

  /** As {@link Codec#unpack(byte[])}. The dictionary is used only by data that names it. */
  public byte[] unpack(byte[] packed) {
    return unpack(packed, Long.MAX_VALUE);
  }

  /** As {@link Codec#unpack(byte[], long)}. */
  public byte[] unpack(byte[] packed, long maxBytes) {
    long size = unpackedSize(packed);
    if (size > Math.min(maxBytes, NativeBytes.MAX_ARRAY_BYTES)) {
      String limit =
          size > maxBytes ? "the cap of " + maxBytes : "an array holds; use an UnpackInputStream";
      throw new IllegalArgumentException(
          "the data unpacks to " + size + " bytes, which is more than " + limit);
    }
    try (Uses uses = new Uses()) {
      byte[] data = new byte[(int) size];
      if (NativeCodec.unpackArray(engine(uses), dictionary(uses), packed, data, LastChoice.report())
          != size) {
        throw new DamagedDataException("the packed data is damaged: its sizes disagree");
      }
      return data;
    }
  }

  /**
   * Packs the first {@code bytes} of one buffer to the start of another, and returns the packed
   * size. Training reads the input back to the host, which a ready dictionary avoids.
   *
   * @throws IllegalArgumentException if {@code to} proves too small; {@link #bound} is enough
   */
  public long pack(CLBuffer data, long bytes, CLBuffer to) {
    try (Uses uses = new Uses()) {
      return NativeCodec.packBuffer(
          engine(uses),
          dictionary(uses),
          flags,
          buffer(uses, data, bytes),
          bytes,
          buffer(uses, to, 0),
          to.byteSize(),
          LastChoice.report());
    }
  }

  /** What the first {@code bytes} of a buffer unpack to, from their end marks alone. */
  public long unpackedSize(CLBuffer packed, long bytes) {
    try (Uses uses = new Uses()) {
      return NativeCodec.unpackedSizeOfBuffer(engine(uses), buffer(uses, packed, bytes), bytes);
    }
  }

  /**
   * Checks and unpacks the first {@code bytes} of one buffer to the start of another, and returns
   * the unpacked size.
   *
   * @throws IllegalArgumentException if {@code to} is too small
   */
  public long unpack(CLBuffer packed, long bytes, CLBuffer to) {
    try (Uses uses = new Uses()) {
      return NativeCodec.unpackBuffer(
          engine(uses),
          dictionary(uses),
          buffer(uses, packed, bytes),
          bytes,
          buffer(uses, to, 0),
          to.byteSize(),
          LastChoice.report());
    }
  }

  /**
   * As {@link PackedTable#of}, on the engine's host threads. If this packer has a dictionary, the
   * table takes a copy of it as it is.
   */
  public PackedTable pack(StringTable rows) {
    Objects.requireNonNull(rows, "the rows are null");
    try (Uses uses = new Uses()) {
      return new PackedTable(NativeCodec.packTable(engine(uses), dictionary(uses), rows.use(uses)));
    }
  }

  /**
   * As {@link PackDictionary#train}, on the engine's host threads, and starting from this packer's
   * dictionary if it has one.
   *
   * @param codeBits the most that a code may have: 16, or 12 for at most 4,096 tokens
   */
  public PackDictionary train(byte[] sample, int codeBits) {
    Objects.requireNonNull(sample, "the sample is null");
    NativeLibrary.require();
    try (Uses uses = new Uses();
        Scratch scratch = Scratch.open()) {
      return new PackDictionary(
          NativeCodec.train(
              engine(uses), dictionary(uses), scratch.bytes(sample), sample.length, codeBits));
    }
  }

  /** The C engine, or 0 for the default one. */
  long engine(Uses uses) {
    return uses.engine(engine);
  }

  /** The C dictionary, or 0. */
  long dictionary(Uses uses) {
    NativeLibrary.require();
    return dictionary == null ? 0 : dictionary.use(uses);
  }

  private long buffer(Uses uses, CLBuffer buffer, long bytes) {
    long memory = uses.add(buffer);
    if (engine == null) {
      throw new IllegalStateException(
          "a CLBuffer is used on its own queue: use packer.on(Engine.wrap(queue))");
    }
    Objects.checkFromIndexSize(0, bytes, buffer.byteSize());
    return memory;
  }
}
