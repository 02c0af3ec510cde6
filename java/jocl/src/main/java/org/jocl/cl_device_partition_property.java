package org.jocl;

/** How to divide a device. */
public final class cl_device_partition_property extends cl_abstract_properties {
  public cl_device_partition_property() {}

  public void addProperty(long id, cl_platform_id value) {
    addProperty(id, value.getNativePointer());
  }

  @Override
  protected String propertyString(long value) {
    return CL.stringFor_cl_device_partition_property((int) value);
  }

  @Override
  public String toString() {
    return "cl_device_partition_property[" + buildString() + "]";
  }
}
