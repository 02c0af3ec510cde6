package org.jocl;

/** Frees shared virtual memory in the driver's place. */
public interface SVMFreeFunction {
  void function(
      cl_command_queue queue, int num_svm_pointers, Pointer[] svm_pointers, Object user_data);
}
