import java.lang.Long.toUnsignedString

import org.apache.spark.rdd.RDD

/** The checksums of common/answers.hpp. */
object Answers {
  private def mix(word: Long): Long = {
    val product = (word ^ (word >>> 32)) * 0x9e3779b97f4a7c15L
    product ^ (product >>> 29)
  }

  private def asWord(field: Any): Long = field match {
    case number: Number => number.longValue
    case text: String =>
      val bytes = text.getBytes("UTF-8")
      bytes.indices.foldRight(0L) { (index, hash) =>
        val sum = hash + ((bytes(index) & 0xffL) << (8 * (index % 8)))
        if (index % 8 == 0) mix(sum) else sum
      }
  }

  def hashRow(fields: Any*): Long = fields.foldLeft(1L)((hash, field) => mix(mix(hash + asWord(field))))

  private def total(hashes: RDD[Long]) = toUnsignedString(hashes.fold(0L)(_ + _))

  def unordered[T](rows: RDD[T])(hash: T => Long): String = s"${rows.count()} ${total(rows.map(hash))}"

  def ofPairs[K, V](rows: RDD[(K, V)]): String = unordered(rows) { case (key, value) => hashRow(key, value) }

  def ofSorted[K](rows: RDD[(K, Long)]): String =
    s"${ofPairs(rows)} ${total(rows.zipWithIndex().map { case ((key, _), index) => hashRow(key, index) })}"

  def ofGroups[K](groups: RDD[(K, Iterable[Long])]): String =
    unordered(groups) { case (key, values) => hashRow(key, values.iterator.map(hashRow(_)).sum) }

  def ofJoined[K](rows: RDD[(K, (Long, Long))]): String =
    unordered(rows) { case (key, (left, right)) => hashRow(key, left, right) }

  def ofStations(stations: RDD[(String, Readings)]): String = unordered(stations) { case (name, r) =>
    hashRow(name, (r.low * 10).round, (r.sum * 10).round, (r.high * 10).round, r.count)
  }

  def ofRanks(ranks: RDD[(Long, Double)]): String =
    s"${ranks.count()} ${ranks.map { case (page, rank) => rank * (hashRow(page) >> 48) }.sum()}"
}
