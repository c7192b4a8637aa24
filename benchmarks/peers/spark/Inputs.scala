import java.nio.channels.FileChannel
import java.nio.file.{Files, Path}
import java.nio.{ByteBuffer, ByteOrder}

import scala.reflect.ClassTag
import scala.util.Using

import org.apache.spark.SparkContext
import org.apache.spark.rdd.RDD

/** The files of one input folder, and cached RDDs of them. */
class Inputs(val spark: SparkContext, folder: String) {
  import Inputs._

  def path(name: String): String = s"$folder/$name"
  def hasStringKeys: Boolean = Files.exists(Path.of(path("vocabulary.txt")))

  def integerPairs(side: String): RDD[(Long, Long)] = pairs(side)((key, value) => (key, value))

  def stringPairs(side: String): RDD[(String, Long)] = {
    val vocabulary = spark.broadcast(Files.readString(Path.of(path("vocabulary.txt"))).split('\n'))
    pairs(side)((key, value) => (vocabulary.value(key.toInt), value))
  }

  def points(dimensions: Int): RDD[Array[Double]] = {
    val file = path("points.f64")
    resident(rows(file, 8 * dimensions).mapPartitions { rows =>
      val coordinates = mapped(file).asDoubleBuffer
      rows.map(row => Array.tabulate(dimensions)(axis => coordinates.get(row.toInt * dimensions + axis)))
    })
  }

  private def pairs[T: ClassTag](side: String)(record: (Long, Long) => T): RDD[T] = {
    val (keyFile, valueFile) = (path(s"$side-keys.u32"), path(s"$side-values.u32"))
    resident(rows(keyFile, 4).mapPartitions { rows =>
      val (keys, values) = (mapped(keyFile), mapped(valueFile))
      rows.map(row => record(unsigned(keys, row), unsigned(values, row)))
    })
  }

  private def rows(file: String, rowBytes: Int) = spark.range(0, Files.size(Path.of(file)) / rowBytes)
}

object Inputs {

  /** Computes the RDD and leaves it in memory as objects: Spark's cheapest way to hold a large result. */
  def resident[T](rdd: RDD[T]): RDD[T] = {
    rdd.cache().count()
    rdd
  }

  private def mapped(file: String): ByteBuffer = Using.resource(FileChannel.open(Path.of(file))) { channel =>
    channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size).order(ByteOrder.LITTLE_ENDIAN)
  }

  private def unsigned(column: ByteBuffer, row: Long) = Integer.toUnsignedLong(column.getInt(4 * row.toInt))
}
