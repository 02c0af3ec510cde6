package cleat.cl;

import cleat.internal.Platform;
import cleat.internal.opencl.Callbacks;
import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.RawEvent;
import cleat.internal.opencl.Scratch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Java code as a command. Its block of arguments is a token, and then a word for each buffer. */
record NativeKernel(Consumer<List<CLMapping>> body, List<CLBuffer> buffers)
    implements Callbacks.Handler {
  CLEvent enqueue(Command c) {
    int count = buffers.size();
    long[] words = new long[1 + count];
    for (int i = 0; i < count; i++) {
      words[1 + i] = c.use(buffers.get(i), "a buffer");
    }
    long memory = c.scratch.words(Arrays.copyOfRange(words, 1, words.length));
    long token = Callbacks.register(Callbacks.Mode.AWAITED, this);
    words[0] = token;
    long block = c.scratch.words(words);
    long[] places = new long[count];
    for (int i = 0; i < count; i++) {
      places[i] = place(block, i);
    }
    int status =
        OpenCL.clEnqueueNativeKernel(
            c.queue,
            Callbacks.NATIVE_KERNEL,
            block,
            (long) words.length * Platform.WORD_BYTES,
            count,
            memory,
            c.scratch.words(places),
            c.waitCount,
            c.waits,
            c.eventOut);
    if (status != 0) {
      Callbacks.cancel(token);
    }
    RawEvent event = c.step(status, "the native kernel");
    // It may fill an array that a later write sends.
    Gates gates = c.gates;
    gates.add();
    c.whenDone(
        event,
        ended -> {
          Callbacks.cancel(token);
          gates.subtract();
        });
    return c.event(event, event, event);
  }

  private static long place(long block, int buffer) {
    return block + (1L + buffer) * Platform.WORD_BYTES;
  }

  @Override
  public void fired(long block, long unused, long alsoUnused) {
    List<CLMapping> mappings = new ArrayList<>();
    List<CompletableFuture<Void>> left = new ArrayList<>();
    try (Scratch scratch = Scratch.open()) {
      for (int i = 0; i < buffers.size(); i++) {
        CompletableFuture<Void> lastAccess = new CompletableFuture<>();
        mappings.add(CLMapping.lent(buffers.get(i), scratch.getWord(place(block, i)), lastAccess));
        left.add(lastAccess);
      }
      body.accept(List.copyOf(mappings));
    } finally {
      mappings.forEach(CLMapping::close);
      left.forEach(CompletableFuture::join);
    }
  }
}
