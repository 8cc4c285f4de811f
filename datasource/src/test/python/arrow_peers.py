"""Other tools' side of ArrowPeersTest.

write DIR: fills DIR with files from pyarrow, pandas and Polars, each beside a .json of its values.
read DIR:  checks that each of those tools reads every .arrow file in DIR as its .json says.
negate DIR: rewrites DIR/ours.arrow with other values, keeping every piece of its metadata.

A .json holds one list per column. Values are as Spark stores them, in text: days, microseconds,
unscaled decimals, the bits of a double, hex for bytes. Structs and map entries are lists.
"""

import decimal
import importlib.util
import json
import pathlib
import random
import struct
import sys

import pyarrow as pa
from pyarrow import types

decimal.getcontext().prec = 100
PER_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}
rng = random.Random(7)


def peer(name):
    if importlib.util.find_spec(name):
        return importlib.import_module(name)
    print(f"{name} is not installed, so it is left out")
    return None


def each(convert, values):
    return [None if value is None else convert(value) for value in values]


def plain(array):
    kind = array.type
    if isinstance(array, pa.ChunkedArray):
        return [value for chunk in array.chunks for value in plain(chunk)]
    if isinstance(kind, pa.BaseExtensionType):
        return plain(array.storage)
    if types.is_dictionary(kind):
        return each(plain(array.dictionary).__getitem__, array.indices.to_pylist())
    if types.is_run_end_encoded(kind):
        values, rows = plain(array.values), []
        for value, end in zip(values, array.run_ends.to_pylist()):
            rows += [value] * (end - len(rows))
        return rows[array.offset : array.offset + len(array)]
    if types.is_struct(kind):
        fields = [plain(field) for field in array.flatten()]
        valid = array.is_valid().to_pylist()
        return [[field[row] for field in fields] if valid[row] else None for row in range(len(array))]
    if types.is_nested(kind):
        return each(plain, [row.values if row.is_valid else None for row in array])
    if types.is_timestamp(kind) or types.is_duration(kind):
        stored = array.view(pa.int64()).to_pylist()
        return each(lambda value: str(value * 10**6 // PER_SECOND[kind.unit]), stored)
    if types.is_date64(kind):
        return each(lambda value: str(value // 86_400_000), array.view(pa.int64()).to_pylist())
    if types.is_date32(kind):
        array = array.view(pa.int32())
    if types.is_decimal(kind):
        return each(lambda value: str(int(value.scaleb(max(kind.scale, 0)))), array.to_pylist())
    return each(scalar, array.to_pylist())


def scalar(value):
    if isinstance(value, float):
        return "NaN" if value != value else str(struct.unpack("<q", struct.pack("<d", value))[0])
    if isinstance(value, str):
        return value.encode().hex()
    return value.hex() if isinstance(value, bytes) else str(int(value))


def sample(kind, nulls):
    if types.is_null(kind) or rng.random() < nulls:
        return None
    if types.is_boolean(kind):
        return rng.random() < 0.5
    if types.is_integer(kind):
        low = 0 if types.is_unsigned_integer(kind) else -(2 ** (kind.bit_width - 1))
        return low + rng.choice([0, 2**kind.bit_width - 1, rng.getrandbits(kind.bit_width)])
    if types.is_floating(kind):
        return rng.choice([float("nan"), float("-inf"), -0.0, 3e-6, rng.uniform(-9e3, 9e3)])
    if types.is_decimal(kind):
        top = 10 ** rng.choice([1, kind.precision]) - 1
        return decimal.Decimal(rng.choice([top, -top, rng.randint(-top, top)])).scaleb(-kind.scale)
    if types.is_date64(kind):
        return rng.randint(-700_000, 700_000) * 86_400_000
    if types.is_temporal(kind):
        return rng.randint(-(10**6), 10**6) * (1 if types.is_date32(kind) else 1001)
    if types.is_fixed_size_binary(kind):
        return rng.randbytes(kind.byte_width)
    if types.is_struct(kind):
        return {field.name: sample(field.type, nulls) for field in kind}
    if types.is_map(kind):
        return [(f"k{i}", sample(kind.item_type, nulls)) for i in range(rng.randrange(3))]
    if types.is_nested(kind):
        size = kind.list_size if types.is_fixed_size_list(kind) else rng.randrange(4)
        return [sample(kind.value_type, nulls) for _ in range(size)]
    return "".join(rng.choices("abé中", k=rng.choice([0, 3, 12, 13, 40])))


def column(kind, rows, nulls=0.2):
    if types.is_decimal128(kind) and not 0 <= kind.scale <= kind.precision:
        return column(pa.decimal128(kind.precision, 0), rows, nulls).view(kind)
    return pa.array([sample(kind, nulls) for _ in range(rows)], kind)


def dictionary(index, values, rows):
    indices = pa.array([rng.choice([None, *range(7)]) for _ in range(rows)], index)
    return pa.DictionaryArray.from_arrays(indices, column(values, 7))


def runs(end_type, values, rows):
    ends = sorted(rng.sample(range(1, rows), rows // 9)) + [rows]
    return pa.RunEndEncodedArray.from_arrays(pa.array(ends, end_type), column(values, len(ends)))


POINT = pa.struct([("x", pa.float32()), ("tags", pa.large_list(pa.string_view()))])
COMMON = [
    *[pa.type_for_alias(f"{sign}int{bits}") for sign in ("", "u") for bits in (8, 16, 32, 64)],
    *[pa.timestamp(unit, zone) for unit in PER_SECOND for zone in (None, "Asia/Tokyo")],
    *[pa.duration(unit) for unit in PER_SECOND],
    *[pa.bool_(), pa.float32(), pa.float64(), pa.date32(), pa.null(), pa.decimal128(38, 7)],
    *[pa.string(), pa.large_string(), pa.string_view(), pa.binary(), pa.large_binary()],
    *[pa.binary_view(), pa.list_(pa.int16(), 3), POINT, pa.list_(pa.list_(POINT))],
]
RARE = [
    *[pa.float16(), pa.date64(), pa.binary(5), pa.binary(20), pa.map_(pa.string(), POINT)],
    *[pa.decimal32(9, 2), pa.decimal64(18, 0), pa.decimal128(9, 9), pa.decimal256(38, 3)],
    *[pa.decimal128(5, -3), pa.decimal128(17, -4), pa.decimal128(3, 6), pa.list_(pa.null())],
    *[pa.list_view(pa.string()), pa.large_list_view(POINT)],
]


def table(arrays):
    return pa.table({f"c{i}": array for i, array in enumerate(arrays)})


def encoded(rows):
    shuffled = pa.array(rng.choices(range(rows), k=rows))
    return [
        dictionary(pa.int8(), pa.string(), rows),
        dictionary(pa.uint16(), pa.timestamp("ms"), rows),
        dictionary(pa.uint32(), pa.binary_view(), rows),
        dictionary(pa.int64(), pa.list_(pa.int32()), rows),
        runs(pa.int16(), pa.string(), rows),
        runs(pa.int64(), POINT, rows),
        pa.ListArray.from_arrays(range(0, 2 * rows + 1, 2), dictionary(pa.int8(), pa.string(), 2 * rows)),
        pa.StructArray.from_arrays([runs(pa.int32(), pa.int64(), rows)], ["run"]),
        column(pa.list_view(pa.int64()), rows).take(shuffled),
        pa.ExtensionArray.from_storage(pa.uuid(), column(pa.binary(16), rows)),
    ]


def save(path, data, new=pa.ipc.new_file, batch_rows=None, **options):
    with new(path, data.schema, options=pa.ipc.IpcWriteOptions(**options)) as writer:
        writer.write_table(data, batch_rows)


def write(folder):
    common = table(column(kind, 90, nulls) for kind in COMMON for nulls in (0, 0.2))
    rare = table([*(column(kind, 90) for kind in RARE), *encoded(90)])
    for name, data in (("common", common), ("rare", rare)):
        for codec in (None, "lz4", "zstd"):
            save(folder / f"{name}-{codec}.arrow", data, batch_rows=37, compression=codec)
        save(folder / f"{name}-stream.arrow", data.slice(5), pa.ipc.new_stream, 50)
    old = {"use_legacy_format": True, "metadata_version": pa.ipc.MetadataVersion.V4}
    save(folder / "legacy-stream.arrow", common, pa.ipc.new_stream, **old)
    save(folder / "legacy-file.arrow", common, **old)

    words = [[f"w{i}" for i in range(size)] for size in (2, 4, 4, 9)]
    growing = table([pa.chunked_array(pa.array(some).dictionary_encode() for some in words)])
    save(folder / "delta-file.arrow", growing, emit_dictionary_deltas=True)
    save(folder / "delta-stream.arrow", growing, pa.ipc.new_stream, emit_dictionary_deltas=True)
    save(folder / "replaced-stream.arrow", growing, pa.ipc.new_stream)

    # Buffers of several linked LZ4 blocks and several windows, some of which do not compress.
    rows = 40_000
    noise = pa.array([rng.getrandbits(63) if i < rows // 2 else i % 9001 for i in range(rows)])
    large = table([noise, column(pa.string(), rows), column(pa.string_view(), rows)])
    save(folder / "large-lz4.arrow", large, compression="lz4")
    save(folder / "large-plain.arrow", large)

    if pandas := peer("pandas"):
        frame = pandas.DataFrame({"day": pandas.date_range("1969-12-30", periods=9), "n": range(9)})
        frame.assign(kind=pandas.Categorical(list("abcabcabc"))).to_feather(folder / "pandas.arrow")
    if polars := peer("polars"):
        frame = polars.from_arrow(common).with_columns(
            kind=polars.col("c2").cast(polars.String).cast(polars.Categorical)
        )
        for codec in ("uncompressed", "lz4", "zstd"):
            frame.write_ipc(folder / f"polars-{codec}.arrow", compression=codec)
        frame.write_ipc_stream(folder / "polars-stream.arrow", compat_level=polars.CompatLevel.oldest())
        polars.from_arrow(large).sort("c0").write_ipc(folder / "large-polars.arrow", compression="lz4")

    for path in folder.glob("*.arrow"):
        reader = pa.ipc.open_stream(path) if "stream" in path.name else pa.ipc.open_file(path)
        values = [plain(array) for array in reader.read_all().columns]
        path.with_suffix(".json").write_text(json.dumps(values))


def read(folder):
    polars, duckdb = peer("polars"), peer("duckdb")
    for path in sorted(folder.glob("*.arrow")):
        data = pa.ipc.open_file(path).read_all()
        data.validate(full=True)
        seen = {"pyarrow": data}
        if polars:
            seen["Polars"] = polars.read_ipc(path).to_arrow(compat_level=polars.CompatLevel.oldest())
        if duckdb:
            # DuckDB's own interval counts months, days and microseconds.
            columns = [
                f"epoch_us({f.name})" if types.is_duration(f.type) else f.name for f in data.schema
            ]
            seen["DuckDB"] = pa.table(duckdb.from_arrow(data).project(", ".join(columns)))
        expected = json.loads(path.with_suffix(".json").read_text())
        for tool, found in seen.items():
            for field, array, values in zip(data.schema, found.columns, expected, strict=True):
                assert plain(array) == values, f"{tool} differs on {field} of {path.name}"
        print(f"{path.name}: read by {', '.join(seen)}")


def negate(folder):
    path = folder / "ours.arrow"
    reader = pa.ipc.open_file(path.read_bytes())
    with pa.ipc.new_file(path, reader.schema, metadata=reader.metadata) as writer:
        for index in range(reader.num_record_batches):
            batch, keys = reader.get_batch_with_custom_metadata(index)
            values = [-value for value in batch.column(0).to_pylist()]
            writer.write_batch(pa.record_batch([values], schema=reader.schema), custom_metadata=keys)


if __name__ == "__main__":
    {"write": write, "read": read, "negate": negate}[sys.argv[1]](pathlib.Path(sys.argv[2]))
