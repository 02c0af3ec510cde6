package org.jocl;

/** The properties of a new context. */
public final class cl_context_properties extends cl_abstract_properties {
  public cl_context_properties() {}

  public void addProperty(long id, cl_platform_id value) {
    addProperty(id, value.getNativePointer());
  }

  @Override
  protected String propertyString(long value) {
    return CL.stringFor_cl_context_properties((int) value);
  }

  @Override
  public String toString() {
    return "cl_context_properties[" + buildString() + "]";
  }
}
