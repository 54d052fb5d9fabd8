"""DataFrames and paths as the files that the service reads."""

import datetime
import gzip
import io
import json
import re
from collections.abc import Iterator, Mapping
from itertools import compress
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

Source = pd.DataFrame | str | PathLike[str] | bytes

#: The most that a deployment on Lambda takes in one request.
MAX_SENT_BYTES = 4 * 2**20
GZIP_MARK, WORKBOOK_MARK = b"\x1f\x8b", b"PK\x03\x04"
#: Midnight in any zone is how pandas holds a date, and the service reads it so in a file.
MIDNIGHT = re.compile(r"T00:00:00([+-][\d:]+)?$")
Time = datetime.date | np.datetime64


def plain(value: Any) -> Any:
    """What JSON makes of the values that pandas and NumPy hand out."""
    if isinstance(value, pd.DataFrame):
        rows = zip(value.to_dict("records"), value.notna().to_numpy(), strict=True)
        return [dict(compress(row.items(), is_filled)) for row, is_filled in rows]
    if isinstance(value, Time):
        time = pd.Timestamp(value) if isinstance(value, np.datetime64) else value
        return MIDNIGHT.sub("", time.isoformat())
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"A {type(value).__name__} cannot be sent as JSON")


def json_of(value: Any) -> str:
    return json.dumps(value, default=plain, allow_nan=False, separators=(",", ":"))


def camel_cased(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Keyword arguments under the API's names: `as_of` is `asOf`. None leaves a field out."""
    return {
        re.sub(r"_([a-z]?)", lambda letter: letter[1].upper(), name): value
        for name, value in fields.items()
        if value is not None
    }


def flattened(fields: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    """Fields as parameters: nested ones with dots, and lists as JSON."""
    for name, value in fields.items():
        if isinstance(value, Mapping):
            yield from flattened(value, f"{prefix}{name}.")
        elif value is not None:
            text = plain(value) if isinstance(value, Time) else value
            yield prefix + name, text if isinstance(text, str) else json_of(text)


def bytes_of(source: Source) -> bytes:
    if isinstance(source, pd.DataFrame):
        # Row numbers say nothing, but the index of a matrix or of a time series does.
        is_numbered = source.index.names == [None] and pd.api.types.is_integer_dtype(source.index)
        return source.to_csv(index=not is_numbered, lineterminator="\n").encode()
    return source if isinstance(source, bytes) else Path(source).expanduser().read_bytes()


class File:
    """A request body that is a table, with the request's other fields, such as `model="heston"`."""

    def __init__(self, source: Source, /, **fields: Any) -> None:
        self.content = bytes_of(source)
        self.parameters = list(flattened(camel_cased(fields)))


def parts_of(source: Source) -> Iterator[bytes]:
    """A table in parts of whole rows, with one part in memory at a time. A workbook is one part."""
    is_path = isinstance(source, str | PathLike)
    with Path(str(source)).expanduser().open("rb") if is_path else io.BytesIO(bytes_of(source)) as stream:
        start = stream.read(len(WORKBOOK_MARK))
        stream.seek(0)
        if start == WORKBOOK_MARK:
            yield stream.read()
            return
        text = gzip.GzipFile(fileobj=stream) if start.startswith(GZIP_MARK) else stream
        while part := text.read(MAX_SENT_BYTES // 2) + text.readline():
            # A line break inside quotation marks does not end a row.
            is_quoted = part.count(b'"') % 2 == 1
            rest = bytearray()
            while is_quoted and len(rest) < MAX_SENT_BYTES // 4 and (line := text.readline()):
                rest += line
                is_quoted ^= line.count(b'"') % 2 == 1
            yield part + rest
