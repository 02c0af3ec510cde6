package cleat.cl;

/** An object that belongs to a context, and closes with it. */
public abstract sealed class CLResource extends CLObject
    permits CLCommandQueue, CLMemory, CLSampler, CLSharedMemory, CLProgram, CLKernel, CLEvent {
  final CLContext context;

  CLResource(CLContext context, long address, int infoKind, Lifetime lifetime) {
    super(address, infoKind, lifetime);
    this.context = context;
  }

  /** The context that made this object. */
  public final CLContext context() {
    return context;
  }

  /** {@code role} names the argument in errors: "the buffer". */
  static void checkBelongs(CLResource resource, CLContext context, String role) {
    if (resource == null) {
      throw new NullPointerException(role + " is null");
    }
    if (resource.context != context) {
      throw new IllegalArgumentException(role + " belongs to another context");
    }
  }
}
