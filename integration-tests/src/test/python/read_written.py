"""Checks that another tool reads from each directory what it reads from Spark's own Parquet.

usage: read_written.py pyarrow|polars|duckdb EXPECTED_DIRECTORY DIRECTORY...
"""

import sys
from pathlib import Path

import pyarrow
import pyarrow.ipc
import pyarrow.parquet


def with_pyarrow(file):
    if file.suffix == ".parquet":
        table = pyarrow.parquet.read_table(file)
    else:
        table = pyarrow.ipc.open_file(file).read_all()
    table.validate(full=True)
    return table


def with_polars(file):
    import polars

    return (polars.read_parquet if file.suffix == ".parquet" else polars.read_ipc)(file).to_arrow()


def with_duckdb(file):
    """DuckDB opens Arrow files only through an extension or, as here, through pyarrow."""
    import duckdb

    database = duckdb.connect(config={"autoinstall_known_extensions": False})
    if file.suffix == ".parquet":
        return database.read_parquet(str(file)).to_arrow_table()
    return database.from_arrow(with_pyarrow(file)).to_arrow_table()


def rows(reader, directory, schema):
    files = sorted(Path(directory).glob("part-*"))
    assert files, f"{directory} holds no file"
    table = pyarrow.concat_tables(reader(file).cast(schema) for file in files)
    return [repr(row) for row in table.sort_by("id").to_pylist()]


def main(tool, expected, *directories):
    reader = {"pyarrow": with_pyarrow, "polars": with_polars, "duckdb": with_duckdb}[tool]
    schema = reader(next(Path(expected).glob("part-*"))).schema
    wanted = rows(reader, expected, schema)
    for directory in directories:
        for got, want in zip(rows(reader, directory, schema), wanted, strict=True):
            assert got == want, f"{directory}:\n{got}\n{want}"
    print(f"{len(wanted)} rows agree")


main(*sys.argv[1:])
