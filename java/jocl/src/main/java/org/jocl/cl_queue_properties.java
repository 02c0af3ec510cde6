package org.jocl;

/** The properties of a new command queue. */
public final class cl_queue_properties extends cl_abstract_properties {
  public cl_queue_properties() {}

  @Override
  protected String propertyString(long value) {
    return value == CL.CL_QUEUE_PROPERTIES || value == CL.CL_QUEUE_SIZE
        ? CL.stringFor_cl_command_queue_info((int) value)
        : "(unknown)";
  }

  @Override
  public String toString() {
    return "cl_queue_properties[" + buildString() + "]";
  }
}
