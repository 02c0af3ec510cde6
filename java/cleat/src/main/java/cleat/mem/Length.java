package cleat.mem;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes an array in a record a fixed array of its struct: {@code @Length(4) int[] tags}, or
 * {@code @Length({3, 3}) float[][] matrix}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Length {
  /** One length for each dimension. */
  int[] value();
}
