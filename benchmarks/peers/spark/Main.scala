import org.apache.spark.{SparkConf, SparkContext}

/** usage: Main PROGRAM WARM_UP_FOLDER INPUT_FOLDER REPEATS */
object Main {
  private val WarmUpRuns = 2

  private def localContext() = new SparkContext(
    new SparkConf()
      .setMaster("local[*]")
      .setAppName("benchmark")
      .set("spark.driver.host", "127.0.0.1")
      .set("spark.driver.bindAddress", "127.0.0.1")
      .set("spark.ui.enabled", "false")
      .set("spark.log.level", "ERROR")
      .set("spark.default.parallelism", (4 * Runtime.getRuntime.availableProcessors).toString)
      .set("spark.memory.fraction", "0.8")
      // With no network to spare, compressing a shuffle only costs time.
      .set("spark.shuffle.compress", "false")
      .registerKryoClasses(Array(classOf[Readings], classOf[Array[Long]], classOf[Array[Double]])))

  /** Frees whatever `body` caches. */
  private def releasing(spark: SparkContext)(body: => Unit): Unit = {
    val before = spark.getPersistentRDDs.keySet
    body
    for ((id, rdd) <- spark.getPersistentRDDs if !before(id)) rdd.unpersist(blocking = true)
  }

  def main(arguments: Array[String]): Unit = {
    val Array(program, warmUpFolder, folder, repeats) = arguments
    val spark = localContext()
    try {
      releasing(spark) {
        val warmUp = Workloads.prepare(program, new Inputs(spark, warmUpFolder))
        for (_ <- 1 to WarmUpRuns) warmUp()
      }
      val run = Workloads.prepare(program, new Inputs(spark, folder))
      println("ready")
      for (repeat <- 0 until repeats.toInt) releasing(spark) {
        val start = System.nanoTime()
        val answer = run()
        println(s"seconds ${(System.nanoTime() - start) / 1e9}")
        if (repeat == 0) println(s"answer ${answer()}")
      }
    } finally spark.stop()
  }
}
