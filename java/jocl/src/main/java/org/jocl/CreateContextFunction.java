package org.jocl;

/** Told of errors in a context; {@code private_info} points to {@code cb} bytes. */
public interface CreateContextFunction {
  void function(String errinfo, Pointer private_info, long cb, Object user_data);
}
