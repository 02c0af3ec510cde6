package org.jocl;

/** Called when a memory object is deleted; its handle then serves only to compare. */
public interface MemObjectDestructorCallbackFunction {
  void function(cl_mem memobj, Object user_data);
}
