package cleat.cl;

/**
 * One of the records {@link Byte2} to {@link Double16}, whose components are the lanes. An integer
 * vector stands for the unsigned type too, and {@code Byte} for {@code char}.
 */
public interface CLVector extends CLValue {}
