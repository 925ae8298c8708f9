"""Trains one bayt model on many machines, then labels rows on many machines.

Usage: spark-submit spark_job.py TRAINING MODEL UNLABELLED OUTPUT [classic options]
"""

import csv
import io
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from pyspark import SparkFiles
from pyspark.sql import SparkSession

Rows = Iterable[Sequence[str | None]]


def pipe(rows: Rows, header: list[str], *arguments: str) -> Iterator[bytes]:
    """Sends a partition to bayt as CSV, and yields its output. An empty one yields nothing."""
    table = io.StringIO()
    if rows := list(rows):
        csv.writer(table).writerows([header, *rows])
        yield subprocess.check_output(
            ["bayt", *arguments], input=table.getvalue().encode()
        )


def main(
    training: str, model: str, unlabelled: str, output: str, *options: str
) -> None:
    spark = SparkSession.builder.appName("bayt").getOrCreate()
    reader = spark.read.options(
        header=True, escape='"', multiLine=True, mode="FAILFAST"
    )

    def train(rows: Rows) -> Iterator[bytes]:
        command = ["train", "-", "-o", "-", "--preset", "classic", "--shard", *options]
        return pipe(rows, ["text", "label"], *command)

    def predict(rows: Rows) -> Iterator[list[str]]:
        for labels in pipe(
            rows, ["id", "text"], "predict", SparkFiles.get(Path(model).name), "-"
        ):
            yield from list(csv.reader(io.StringIO(labels.decode())))[1:]

    partitions = spark.sparkContext.defaultParallelism
    rows = reader.csv(training).select("text", "label").repartition(partitions).rdd
    with tempfile.TemporaryDirectory() as folder:
        # Caching trains the shards side by side; the driver then holds one at a time.
        shards = rows.mapPartitions(train).cache()
        paths = [Path(folder, f"{number}.bayt") for number in range(shards.count())]
        for path, shard in zip(paths, shards.toLocalIterator(), strict=True):
            path.write_bytes(shard)
        subprocess.check_call(["bayt", "merge", *paths, "-o", model])

    spark.sparkContext.addFile(model)
    rows = reader.csv(unlabelled).select("id", "text").repartition(partitions).rdd
    labels = spark.createDataFrame(
        rows.mapPartitions(predict), "id string, label string"
    )
    labels.write.csv(output, header=True, escape='"')


if __name__ == "__main__":
    main(*sys.argv[1:])
