package cleat.text;

/**
 * Compression with a frozen dictionary: blocks of 64 KiB pack and unpack independently, so threads
 * and GPUs share the work, and any part can be read without the rest. The bytes are those of the C
 * library and of {@code cleat pack}, on every engine.
 *
 * <pre>{@code
 * byte[] packed = Codec.pack(bytes);
 * byte[] back = Codec.unpack(packed);
 * }</pre>
 *
 * <p>These methods run on the default engine, and train a dictionary on each input. A {@link
 * Packer} takes another engine, a ready dictionary, or buffers on a device. There are also {@link
 * PackOutputStream} and {@link UnpackInputStream}, {@link PackedFile} for byte ranges, and {@link
 * PackedTable} for strings.
 */
public final class Codec {
  private Codec() {}

  /** Packs the bytes, with a dictionary that is trained on them and stored with them. */
  public static byte[] pack(byte[] data) {
    return packer().pack(data);
  }

  /**
   * Unpacks one packed input, or several end to end. The result is less than 11 times as long.
   *
   * @throws DamagedDataException if the bytes are not whole and sound
   * @throws IllegalArgumentException if the result would not fit an array
   */
  public static byte[] unpack(byte[] packed) {
    return packer().unpack(packed);
  }

  /**
   * As {@link #unpack(byte[])}, with a cap.
   *
   * @throws IllegalArgumentException before allocating, if there are more than {@code maxBytes}
   */
  public static byte[] unpack(byte[] packed, long maxBytes) {
    return packer().unpack(packed, maxBytes);
  }

  /** The most that so many bytes pack to: 0.04% and 64 bytes more. */
  public static long bound(long bytes) {
    return packer().bound(bytes);
  }

  /** The settings of the other methods, from which to derive others. */
  public static Packer packer() {
    return Packer.DEFAULT;
  }
}
