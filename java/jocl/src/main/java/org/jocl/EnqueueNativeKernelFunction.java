package org.jocl;

/** Java code that a queue runs as one of its commands. */
public interface EnqueueNativeKernelFunction {
  void function(Object args);
}
