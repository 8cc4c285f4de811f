"""Writes a year of sales as Arrow files, then finds each shop's two best products in March.

spark-submit --jars bundle/target/longbow.jar --conf spark.plugins=dev.longbow.LongbowPlugin \
  examples/top_products.py /tmp/sales
"""

import sys

from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

if len(sys.argv) != 2:
    sys.exit("usage: top_products.py NEW_DIRECTORY")
directory = sys.argv[1]
spark = SparkSession.builder.appName("top products").getOrCreate()

sales = spark.range(1_000_000).selectExpr(
    "date_add(date'2025-01-01', int(id % 365)) as day",
    "id % 3 as shop",
    "id % 101 as product",
    "id % 101 * 10 + id % 7 as cents",
)
sales.write.format("longbow").option("sortKey", "compound(day)").save(directory)

# The files are in date order, so the filter skips most batches by their min/max.
best = (
    spark.read.format("longbow")
    .load(directory)
    .where("day between '2025-03-01' and '2025-03-31'")
    .groupBy("shop", "product")
    .agg(F.sum("cents").alias("cents"))
    .withColumn("place", F.rank().over(Window.partitionBy("shop").orderBy(F.desc("cents"))))
    .where("place <= 2")
    .orderBy("shop", "place")
)
best.explain()
best.show()
spark.stop()
