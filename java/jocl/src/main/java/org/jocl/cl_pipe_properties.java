package org.jocl;

/** The properties of a new pipe, of which OpenCL defines none. */
public final class cl_pipe_properties extends cl_abstract_properties {
  public cl_pipe_properties() {}

  @Override
  protected String propertyString(long value) {
    return "(unknown)";
  }

  @Override
  public String toString() {
    return "cl_pipe_properties[" + buildString() + "]";
  }
}
