import csv
import json

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest


@pytest.fixture(scope="session")
def write_table(tmp_path_factory):
    """Writes records to a file of the kind that its name's extension says."""
    folder = tmp_path_factory.mktemp("tables")

    def write(records, name="problems.jsonl"):
        path = folder / name
        columns = list(dict.fromkeys(column for record in records for column in record))
        cells = [[record.get(column) for column in columns] for record in records]
        flat = [columns, *([json.dumps(cell) if isinstance(cell, list) else cell for cell in row] for row in cells)]
        if path.suffix == ".json":
            path.write_text(json.dumps(records, indent=1))
        elif path.suffix == ".parquet":
            pq.write_table(pa.Table.from_pylist([dict(zip(columns, row, strict=True)) for row in cells]), path)
        elif path.suffix == ".xlsx":
            workbook = openpyxl.Workbook()
            for row in flat:
                workbook.active.append(row)
            workbook.save(path)
        elif path.suffix in (".csv", ".tsv"):
            with path.open("w", newline="", encoding="utf-8") as stream:
                csv.writer(stream, delimiter="," if path.suffix == ".csv" else "\t").writerows(flat)
        else:
            path.write_text("".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records), "utf-8")
        return path

    return write
