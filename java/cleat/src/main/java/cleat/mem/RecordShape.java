package cleat.mem;

import cleat.cl.CLVector;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.UndeclaredThrowableException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A record as a struct, or as a vector if it is one of Cleat's vector types. */
final class RecordShape implements Shape {
  /**
   * @param label the name in errors: "Particle.mass"
   * @param getter from Object to Object
   */
  record Member(String name, String label, int offset, Shape shape, MethodHandle getter) {}

  static final int MAX_BYTES = 1 << 30;

  final List<Member> members = new ArrayList<>();
  private final Class<?> type;
  private final MethodHandle constructor;
  private final int bytes;
  private final int alignment;

  /** {@code enclosing} holds the records that this one is to lie within. */
  RecordShape(Class<?> type, List<Class<?>> enclosing) {
    this.type = type;
    RecordComponent[] components = type.getRecordComponents();
    if (components.length == 0) {
      throw new IllegalArgumentException(type.getSimpleName() + " is empty, and no struct can be");
    }
    List<Class<?>> path = new ArrayList<>(enclosing);
    path.add(type);

    long end = 0;
    int widest = 1;
    for (RecordComponent component : components) {
      String label = type.getSimpleName() + "." + component.getName();
      Shape shape = shapeOf(component, label, path);
      int offset = fitting(roundUp(end, shape.alignment()), label);
      members.add(new Member(component.getName(), label, offset, shape, getter(component)));
      end = (long) offset + shape.bytes();
      widest = Math.max(widest, shape.alignment());
    }
    // A vector is aligned to its size, and one of three lanes has room for four.
    alignment = isVector() ? Integer.highestOneBit(2 * (int) end - 1) : widest;
    bytes = fitting(roundUp(end, alignment), type.getSimpleName());
    constructor = constructor(components);
  }

  private static Shape shapeOf(RecordComponent component, String label, List<Class<?>> path) {
    Length annotation = component.getAnnotation(Length.class);
    int[] lengths = annotation == null ? new int[0] : annotation.value();
    Class<?> element = component.getType();
    int dimensions = 0;
    for (; element.isArray(); element = element.componentType()) {
      dimensions++;
    }
    Shape shape = elementShape(element, label, path);
    if (lengths.length != dimensions) {
      throw new IllegalArgumentException(
          dimensions == 0
              ? label + " has a @Length, but is no array"
              : label + " is an array, so it needs a @Length with one number for each dimension");
    }
    for (int i = dimensions - 1; i >= 0; i--) {
      if (lengths[i] < 1) {
        throw new IllegalArgumentException(label + " has a @Length of " + lengths[i]);
      }
      fitting((long) shape.bytes() * lengths[i], label);
      shape = new FixedArray(shape, lengths[i]);
    }
    return shape;
  }

  private static Shape elementShape(Class<?> element, String label, List<Class<?>> path) {
    for (Scalar scalar : Scalar.values()) {
      if (scalar.javaType() == element) {
        return scalar;
      }
    }
    if (!element.isRecord()) {
      throw new IllegalArgumentException(
          (label + " is a reference to " + element.getName() + ", which a device cannot follow;")
              + " use primitives, vector types, arrays with a @Length, and records of these");
    }
    if (path.contains(element)) {
      throw new IllegalArgumentException(
          label + " makes " + element.getSimpleName() + " hold itself; store an index instead");
    }
    return new RecordShape(element, path);
  }

  private static long roundUp(long offset, int alignment) {
    return (offset + alignment - 1) & -alignment;
  }

  private static int fitting(long bytes, String label) {
    if (bytes > MAX_BYTES) {
      throw new IllegalArgumentException(label + " makes its struct larger than 1 GiB");
    }
    return (int) bytes;
  }

  private MethodHandle getter(RecordComponent component) {
    try {
      Method accessor = component.getAccessor();
      accessor.setAccessible(true);
      return MethodHandles.lookup().unreflect(accessor).asType(MethodType.genericMethodType(1));
    } catch (IllegalAccessException | InaccessibleObjectException e) {
      throw outOfReach(e);
    }
  }

  private MethodHandle constructor(RecordComponent[] components) {
    try {
      Constructor<?> canonical =
          type.getDeclaredConstructor(
              Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
      canonical.setAccessible(true);
      return MethodHandles.lookup()
          .unreflectConstructor(canonical)
          .asFixedArity()
          .asType(MethodType.genericMethodType(components.length))
          .asSpreader(Object[].class, components.length);
    } catch (ReflectiveOperationException | InaccessibleObjectException e) {
      throw outOfReach(e);
    }
  }

  private IllegalArgumentException outOfReach(Exception cause) {
    return new IllegalArgumentException(
        "Cleat cannot reach " + type.getName() + "; open its package to the module cleat", cause);
  }

  boolean isVector() {
    return CLVector.class.isAssignableFrom(type);
  }

  String typeName() {
    return isVector()
        ? members.get(0).shape.declare("").strip() + members.size()
        : type.getSimpleName();
  }

  @Override
  public int bytes() {
    return bytes;
  }

  @Override
  public int alignment() {
    return alignment;
  }

  @Override
  public Class<?> javaType() {
    return type;
  }

  @Override
  public String declare(String name) {
    return typeName() + " " + name;
  }

  @Override
  public Object read(ByteBuffer memory, int at) {
    Object[] values = new Object[members.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = members.get(i).shape.read(memory, at + members.get(i).offset);
    }
    try {
      return (Object) constructor.invokeExact(values);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  @Override
  public void write(ByteBuffer memory, int at, Object value, String name) {
    for (Member member : members) {
      Object part;
      try {
        part = (Object) member.getter.invokeExact(value);
      } catch (Throwable e) {
        throw unchecked(e);
      }
      member.shape.write(
          memory, at + member.offset, Shape.present(part, member.label), member.label);
    }
  }

  /** What a record's own constructor or accessor threw. */
  private static RuntimeException unchecked(Throwable thrown) {
    if (thrown instanceof Error error) {
      throw error;
    }
    return thrown instanceof RuntimeException e ? e : new UndeclaredThrowableException(thrown);
  }
}
