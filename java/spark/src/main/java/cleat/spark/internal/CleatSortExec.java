package cleat.spark.internal;

import java.util.List;
import java.util.Objects;
import org.apache.spark.HashPartitioner;
import org.apache.spark.Partitioner;
import org.apache.spark.RangePartitioner;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.rdd.ShuffledRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnsafeRowSerializer;
import org.apache.spark.sql.execution.metric.SQLMetric;
import scala.Tuple2;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;
import scala.math.Ordering;
import scala.reflect.ClassTag;

/**
 * A global sort of rows that are one key each. Spark samples the keys for ranges, and shuffles them
 * as {@link KeyBlocks}; a {@link PartitionSort} finishes each range.
 */
public final class CleatSortExec extends UnaryExec {
  private static final long serialVersionUID = 1;

  /** Spark's sampler boxes each key that it sees, which for all would double the sort's time. */
  private static final double SAMPLED_SHARE = 1.0 / 32;

  private final SortOrder order;
  private final long maxBytes;

  public CleatSortExec(SortOrder order, long maxBytes, SparkPlan child) {
    super(child, "partitions over the memory cap");
    this.order = order;
    this.maxBytes = maxBytes;
  }

  @Override
  public RDD<InternalRow> doExecute() {
    KeyCodec codec = Objects.requireNonNull(KeyCodec.of(order.dataType(), !order.isAscending()));
    JavaRDD<InternalRow> rows = child.execute().toJavaRDD();
    Partitioner ranges = sampleRanges(rows, codec);
    JavaRDD<InternalRow> blocks =
        shuffle(
            rows.mapPartitionsToPair(keys -> new KeyBlocks(keys, codec, ranges)),
            ranges.numPartitions());

    long maxKeys = maxBytes / Long.BYTES;
    SortExec sparkSort = new SortExec(outputOrdering(), false, child, 0);
    SQLMetric overCap = counter();
    return blocks
        .mapPartitions(range -> new PartitionSort(codec, maxKeys, sparkSort, overCap).sort(range))
        .rdd();
  }

  /** This runs a job, as Spark's own exchange by range does. */
  private Partitioner sampleRanges(JavaRDD<InternalRow> rows, KeyCodec codec) {
    JavaPairRDD<Object, Boolean> ranks =
        rows.sample(false, SAMPLED_SHARE, 0)
            .filter(row -> !row.isNullAt(0))
            .mapToPair(row -> new Tuple2<>(codec.read(row), true));
    return new RangePartitioner<>(
        conf().defaultNumShufflePartitions(),
        ranks.rdd(),
        true,
        conf().rangeExchangeSampleSizePerPartition(),
        Ordering.Long$.MODULE$,
        ClassTag.Long());
  }

  /** A partition's number is its own hash. Java's serializer would hold on to many blocks. */
  private static JavaRDD<InternalRow> shuffle(JavaPairRDD<Integer, InternalRow> blocks, int count) {
    var shuffled =
        new ShuffledRDD<>(
            blocks.rdd(),
            new HashPartitioner(count),
            blocks.kClassTag(),
            blocks.vClassTag(),
            blocks.vClassTag());
    shuffled.setSerializer(new UnsafeRowSerializer(KeyBlocks.SCHEMA.size(), null));
    return shuffled.toJavaRDD().map(Tuple2::_2);
  }

  @Override
  public List<Object> arguments() {
    return List.of(order, maxBytes, child);
  }

  @Override
  public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
    return new CleatSortExec(order, maxBytes, children.head());
  }

  @Override
  public Seq<Attribute> output() {
    return child.output();
  }

  @Override
  public Seq<SortOrder> outputOrdering() {
    return Seqs.of(order);
  }
}
