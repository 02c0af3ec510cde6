package cleat.bench.spark;

import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * A polynomial hash of longs in their order, wherever the partitions were cut.
 *
 * @param scale the base to the power of their count
 */
record Digest(long hash, long scale) implements Serializable {
  private static final long BASE = 0x9E3779B97F4A7C15L;

  static Digest of(Dataset<Row> keys) {
    return keys
        .queryExecution()
        .toRdd()
        .toJavaRDD()
        .mapPartitions(Digest::ofPart)
        .collect()
        .stream()
        .reduce(new Digest(0, 1), Digest::then);
  }

  private static Iterator<Digest> ofPart(Iterator<InternalRow> rows) {
    long hash = 0;
    long scale = 1;
    while (rows.hasNext()) {
      hash = hash * BASE + rows.next().getLong(0);
      scale *= BASE;
    }
    return List.of(new Digest(hash, scale)).iterator();
  }

  private Digest then(Digest later) {
    return new Digest(hash * later.scale + later.hash, scale * later.scale);
  }
}
