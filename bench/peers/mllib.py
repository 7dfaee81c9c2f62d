# spark-submit mllib.py BASKETS MIN_COUNT MIN_CONFIDENCE PARTITIONS OUTPUT   Writes MLlib's association rules as Parquet.
import sys

from pyspark.ml.fpm import FPGrowth
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

path, min_count, min_confidence, partitions, output = sys.argv[1:]
spark = (
    SparkSession.builder
    # The shuffle carries trees of objects, on which the default serializer is slow.
    .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
    # Small splits use both cores on a small file, and keep each task's trees in memory on a large one.
    .config("spark.sql.files.openCostInBytes", "1m")
    .config("spark.sql.files.maxPartitionBytes", "4m")
    .getOrCreate()
)
baskets = spark.read.text(path).select(F.split(F.trim("value"), " ").alias("items")).cache()
# MLlib rounds the support up to a count.
support = (int(min_count) - 0.5) / baskets.count()
model = FPGrowth(minSupport=support, minConfidence=float(min_confidence), numPartitions=int(partitions)).fit(baskets)
# Generating the rules reads the itemsets twice, and would otherwise mine them twice.
model.freqItemsets.cache()
model.associationRules.write.parquet(output)
spark.stop()
