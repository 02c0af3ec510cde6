package org.jocl;

/** The properties of a new sampler. */
public final class cl_sampler_properties extends cl_abstract_properties {
  public cl_sampler_properties() {}

  public void addProperty(long id, boolean value) {
    addProperty(id, value ? 1L : 0L);
  }

  public void addProperty(long id, float value) {
    addProperty(id, (long) Float.floatToIntBits(value));
  }

  @Override
  protected String propertyString(long value) {
    return CL.stringFor_cl_sampler_info((int) value);
  }

  @Override
  public String toString() {
    return "cl_sampler_properties[" + buildString() + "]";
  }
}
