package cleat.text;

import cleat.internal.Handle;
import cleat.internal.Uses;
import java.util.Objects;

/**
 * Up to 65,536 tokens of up to 16 bytes, for a {@link Packer} to share between many small inputs,
 * to store or to extend. A dictionary never changes, so threads and engines may share it.
 */
public final class PackDictionary implements AutoCloseable {
  private static final int WIDEST_CODE_BITS = 16;

  private final Handle handle;
  private final int id;

  PackDictionary(long dictionary) {
    id = NativeCodec.dictionaryId(dictionary);
    handle = new Handle(dictionary, "the dictionary", NativeCodec::freeDictionary).closeWith(this);
  }

  /**
   * Learns from a sample, which for many small inputs is some of them end to end. The same sample
   * always gives the same dictionary.
   */
  public static PackDictionary train(byte[] sample) {
    return Codec.packer().train(sample, WIDEST_CODE_BITS);
  }

  /**
   * The given words, cut every 16 bytes. Words alone make text larger, so this is a start for
   * {@link Packer#extending}.
   */
  public static PackDictionary of(StringTable words) {
    Objects.requireNonNull(words, "the words are null");
    try (Uses uses = new Uses()) {
      return new PackDictionary(NativeCodec.dictionaryOfWords(words.use(uses)));
    }
  }

  /**
   * The dictionary that {@link #save}, the C library or {@code cleat pack --train} wrote.
   *
   * @throws DamagedDataException if the bytes are damaged, or from a later release
   */
  public static PackDictionary load(byte[] saved) {
    return new PackDictionary(NativeBytes.loaded(saved, NativeCodec::loadDictionary));
  }

  /** At most 81 KiB, for any machine and later release. */
  public byte[] save() {
    try (Uses uses = new Uses()) {
      long dictionary = use(uses);
      return NativeBytes.saved(
          "the saved dictionary", (to, room) -> NativeCodec.saveDictionary(dictionary, to, room));
    }
  }

  long use(Uses uses) {
    return uses.add(handle, this);
  }

  /** The checksum by which packed data, and errors in hexadecimal, name a shared dictionary. */
  public int id() {
    return id;
  }

  /**
   * Later calls throw {@link IllegalStateException}. Running calls, and open streams and files,
   * keep the memory until they end. Closing twice is harmless.
   */
  @Override
  public void close() {
    handle.close();
  }

  @Override
  public String toString() {
    return "PackDictionary[%08x]".formatted(id);
  }
}
