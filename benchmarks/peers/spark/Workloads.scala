import scala.reflect.ClassTag

import org.apache.spark.HashPartitioner
import org.apache.spark.rdd.RDD

import Inputs.resident

final class Readings(var low: Double, var high: Double, var sum: Double, var count: Long)
    extends Serializable {
  def +=(other: Readings): Readings = {
    low = Math.min(low, other.low)
    high = Math.max(high, other.high)
    sum += other.sum
    count += other.count
    this
  }
}

object Workloads {
  type Answer = () => String
  type Run = () => Answer

  /** Loads the input. The function returned is timed; the one that it returns is not. */
  def prepare(program: String, inputs: Inputs): Run = program match {
    case "births"                  => timed(resident(births(inputs)))(Answers.ofPairs)
    case "words"                   => timed(resident(words(inputs)))(Answers.ofPairs)
    case "stations"                => timed(resident(stations(inputs)))(Answers.ofStations)
    case "pagerank"                => pageRank(inputs.integerPairs("left"))
    case "kmeans"                  => kMeans(inputs.points(dimensions = 3))
    case _ if inputs.hasStringKeys => keyed(program, inputs.stringPairs)
    case _                         => keyed(program, inputs.integerPairs)
  }

  private def timed[T](compute: => T)(answer: T => String): Run = () => {
    val result = compute
    () => answer(result)
  }

  private def births(inputs: Inputs) = inputs.spark
    .wholeTextFiles(inputs.path("yob*.txt"))
    .flatMap { case (path, text) =>
      val year = path.takeRight(8).take(4).toInt
      text.linesIterator.map(line => (year, line.substring(line.lastIndexOf(',') + 1).toLong))
    }
    .reduceByKey(_ + _, inputs.spark.defaultMinPartitions)

  private def words(inputs: Inputs) =
    inputs.spark.textFile(inputs.path("text.txt")).flatMap(_.split(' ')).map((_, 1L)).reduceByKey(_ + _)

  private def stations(inputs: Inputs) = inputs.spark
    .textFile(inputs.path("measurements.txt"))
    .map { line =>
      val separator = line.indexOf(';')
      val temperature = line.substring(separator + 1).toDouble
      (line.substring(0, separator), new Readings(temperature, temperature, temperature, 1))
    }
    .reduceByKey(_ += _)

  private def keyed[K: ClassTag: Ordering](program: String, load: String => RDD[(K, Long)]): Run = {
    val left = load("left")
    program match {
      case "sum"      => timed(resident(left.reduceByKey(_ + _)))(Answers.ofPairs)
      case "group"    => timed(resident(left.groupByKey()))(Answers.ofGroups)
      case "sort"     => timed(resident(left.sortByKey()))(Answers.ofSorted)
      case "distinct" => timed(resident(left.keys.distinct()))(Answers.unordered(_)(Answers.hashRow(_)))
      case "join" =>
        val right = load("right")
        timed(resident(left.join(right)))(Answers.ofJoined)
    }
  }

  private def pageRank(edges: RDD[(Long, Long)]): Run = timed {
    val byPage = new HashPartitioner(edges.getNumPartitions)
    val links = edges.groupByKey(byPage).mapValues(_.toArray).cache()
    var ranks = links.mapValues(_ => 1.0)
    for (_ <- 1 to 10) {
      val shares = links.join(ranks).values.flatMap { case (targets, rank) =>
        targets.iterator.map((_, rank / targets.length))
      }
      ranks = shares.reduceByKey(byPage, _ + _).mapValues(0.15 + 0.85 * _)
    }
    resident(ranks)
  }(Answers.ofRanks)

  private def kMeans(points: RDD[Array[Double]]): Run = timed {
    var centres = points.take(8)
    for (_ <- 1 to 10) {
      val current = centres
      val clusters = points
        .map(point => (nearest(current, point), point))
        .aggregateByKey(new Cluster(current.head.length), 1)(_.add(_), _.merge(_))
        .collectAsMap()
      centres = Array.tabulate(current.length)(index => clusters.get(index).fold(current(index))(_.mean))
    }
    centres
  }(_.flatten.mkString(" "))

  // `while`, here and in Cluster, because Scala's `for` allocates a closure in the innermost loop.
  private def nearest(centres: Array[Array[Double]], point: Array[Double]): Int = {
    var best, index = 0
    var least = Double.PositiveInfinity
    while (index < centres.length) {
      var distance = 0.0
      var axis = 0
      while (axis < point.length) {
        val gap = point(axis) - centres(index)(axis)
        distance += gap * gap
        axis += 1
      }
      if (distance < least) { least = distance; best = index }
      index += 1
    }
    best
  }
}

final class Cluster(dimensions: Int) extends Serializable {
  private val sum = new Array[Double](dimensions)
  private var count = 0L

  def add(point: Array[Double]): Cluster = include(point, 1)
  def merge(other: Cluster): Cluster = include(other.sum, other.count)
  def mean: Array[Double] = sum.map(_ / count)

  private def include(total: Array[Double], points: Long) = {
    var axis = 0
    while (axis < sum.length) { sum(axis) += total(axis); axis += 1 }
    count += points
    this
  }
}
