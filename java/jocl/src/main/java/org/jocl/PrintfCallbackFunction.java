package org.jocl;

/** Takes what a context's kernels print. */
public interface PrintfCallbackFunction {
  void function(cl_context context, int printf_data_len, String printf_data_ptr, Object user_data);
}
