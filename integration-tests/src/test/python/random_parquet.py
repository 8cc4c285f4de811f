"""Writes N.parquet with random types and settings, and N.twin.parquet with what it should read as.

Usage: random_parquet.py DIRECTORY COUNT
"""

import decimal
import json
import random
import sys

import pyarrow as pa
import pyarrow.parquet as pq

ROW_METADATA = "org.apache.spark.sql.parquet.row.metadata"
INTEGERS = ["PLAIN", "DELTA_BINARY_PACKED", "BYTE_STREAM_SPLIT"]
FLOATS = ["PLAIN", "BYTE_STREAM_SPLIT"]
STRINGS = ["PLAIN", "DELTA_LENGTH_BYTE_ARRAY", "DELTA_BYTE_ARRAY"]
FIXED = ["PLAIN", "DELTA_BYTE_ARRAY", "BYTE_STREAM_SPLIT"]
decimal.getcontext().prec = 60


class Kind:
    """A stored type, the type it reads as (in Arrow's and in Spark's words), and its values."""

    def __init__(self, stored, twin, spark, value, encodings=(), read=lambda value: value):
        self.stored, self.twin, self.spark = stored, twin, spark
        self.value, self.encodings = value, encodings
        self.read = lambda value: None if value is None else read(value)


def signed(bits):
    return lambda r: r.randrange(-(1 << bits - 1), 1 << bits - 1) >> r.randrange(bits)


def unsigned(bits):
    return lambda r: r.getrandbits(bits)


def real(r):
    odd = [float("nan"), -0.0, 0.0, float("inf"), 2.0**-24]
    return r.choice(odd) if r.random() < 0.1 else r.randrange(-2000, 2000) / 8


def text(r):
    return "shared é" * r.randrange(4) + "x" * r.randrange(3) * r.randrange(200)


def decimals(precision, scale, encodings):
    def value(r):
        return decimal.Decimal(r.randrange(1 - 10**precision, 10**precision)).scaleb(-scale)

    type_ = pa.decimal128(precision, scale)
    return Kind(type_, type_, f"decimal({precision},{scale})", value, encodings)


def times(unit, to_micros):
    def kind(stored, twin, spark):
        return Kind(stored, twin, spark, signed(36), INTEGERS, to_micros)

    return [
        kind(pa.timestamp(unit), pa.timestamp("us"), "timestamp_ntz"),
        kind(pa.timestamp(unit, "Asia/Tokyo"), pa.timestamp("us", "UTC"), "timestamp"),
        kind(pa.duration(unit), pa.int64(), "interval day to second"),
    ]


FLAT = [
    Kind(pa.bool_(), pa.bool_(), "boolean", lambda r: r.random() < 0.5, ["PLAIN", "RLE"]),
    Kind(pa.int8(), pa.int8(), "byte", signed(8), INTEGERS),
    Kind(pa.int32(), pa.int32(), "integer", signed(32), INTEGERS),
    Kind(pa.int64(), pa.int64(), "long", signed(64), INTEGERS),
    Kind(pa.uint8(), pa.int16(), "short", unsigned(8), INTEGERS),
    Kind(pa.uint16(), pa.int32(), "integer", unsigned(16), INTEGERS),
    Kind(pa.uint32(), pa.int64(), "long", unsigned(32), INTEGERS),
    Kind(pa.uint64(), pa.decimal128(20, 0), "decimal(20,0)", unsigned(64), INTEGERS),
    Kind(pa.float16(), pa.float32(), "float", real, FIXED),
    Kind(pa.float32(), pa.float32(), "float", real, FLOATS),
    Kind(pa.float64(), pa.float64(), "double", real, FLOATS),
    Kind(pa.string(), pa.string(), "string", text, STRINGS),
    Kind(pa.large_string(), pa.string(), "string", text, STRINGS),
    Kind(pa.binary(), pa.binary(), "binary", lambda r: r.randbytes(r.randrange(20)), STRINGS),
    Kind(pa.binary(11), pa.binary(), "binary", lambda r: r.randbytes(11), FIXED),
    Kind(pa.date32(), pa.date32(), "date", signed(18), INTEGERS),
    decimals(3, 1, ["PLAIN"]),
    decimals(18, 4, ["PLAIN"]),
    decimals(20, 2, FIXED),
    decimals(38, 9, FIXED),
    *times("s", lambda value: value * 1_000_000),
    *times("ms", lambda value: value * 1000),
    *times("ns", lambda value: value // 1000),
]


def spark_struct(kinds):
    fields = [
        {"name": name, "type": kind.spark, "nullable": True, "metadata": {}}
        for name, kind in kinds.items()
    ]
    return {"type": "struct", "fields": fields}


def maybe(kind, r, nulls=0.25):
    return None if r.random() < nulls else kind.value(r)


def nested(rng, depth):
    if depth == 0:
        return rng.choice(FLAT)
    item, other = nested(rng, depth - 1), rng.choice(FLAT)
    as_list = Kind(
        pa.list_(item.stored),
        pa.list_(item.twin),
        {"type": "array", "elementType": item.spark, "containsNull": True},
        lambda r: [maybe(item, r) for _ in range(r.randrange(5))],
        read=lambda items: [item.read(value) for value in items],
    )
    as_map = Kind(
        pa.map_(pa.int32(), item.stored),
        pa.map_(pa.int32(), item.twin),
        {"type": "map", "keyType": "integer", "valueType": item.spark, "valueContainsNull": True},
        lambda r: [(key, maybe(item, r)) for key in range(r.randrange(3))],
        read=lambda entries: [(key, item.read(value)) for key, value in entries],
    )
    as_struct = Kind(
        pa.struct({"a": item.stored, "b": other.stored}),
        pa.struct({"a": item.twin, "b": other.twin}),
        spark_struct({"a": item, "b": other}),
        lambda r: {"a": maybe(item, r), "b": maybe(other, r)},
        read=lambda row: {"a": item.read(row["a"]), "b": other.read(row["b"])},
    )
    return rng.choice([as_list, as_map, as_struct])


def write(directory, seed):
    rng = random.Random(seed)
    kinds = {f"c{i}": nested(rng, 0 if i < 12 else rng.randint(1, 3)) for i in range(15)}
    rows = rng.randint(1, 1500)
    stored, twin = {}, {}
    for name, kind in kinds.items():
        nulls = rng.choice([0, 0.02, 0.5, 1])
        pool = [maybe(kind, rng, nulls) for _ in range(rng.choice([1, 5, 100, rows]))]
        values = rng.choices(pool, k=rows)
        stored[name] = pa.array(values, kind.stored)
        twin[name] = pa.array([kind.read(value) for value in values], kind.twin)
    encodings = {name: rng.choice(kind.encodings) for name, kind in kinds.items() if kind.encodings}
    dictionary = rng.random() < 0.4
    pq.write_table(
        pa.table(stored),
        f"{directory}/{seed}.parquet",
        compression=rng.choice(["none", "snappy", "gzip", "zstd", "lz4"]),
        use_dictionary=dictionary,
        column_encoding=None if dictionary else encodings,
        dictionary_pagesize_limit=rng.choice([300, 1 << 20]),
        data_page_version=rng.choice(["1.0", "2.0"]),
        data_page_size=rng.choice([50, 1000, 1 << 20]),
        write_batch_size=rng.choice([13, 1024]),
        row_group_size=rng.choice([400, 1 << 20]),
        write_page_index=rng.random() < 0.5,
        write_page_checksum=rng.random() < 0.5,
        store_decimal_as_integer=rng.random() < 0.5,
        use_compliant_nested_type=rng.random() < 0.5,
    )
    table = pa.table(twin, metadata={ROW_METADATA: json.dumps(spark_struct(kinds))})
    pq.write_table(table, f"{directory}/{seed}.twin.parquet", use_dictionary=False)


for number in range(int(sys.argv[2])):
    write(sys.argv[1], number)
