"""The service's tables as DataFrames and as files."""

import io
import re
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

import pandas as pd

from .files import Time, camel_cased, plain
from .generated.schemas import DataTable
from .transport import Transport

#: The columns of text that pandas could take for numbers: 0700 is a ticker, and `warnings` may be empty throughout.
TEXT_COLUMNS = ("underlying", "swapTenor", "warnings")


def frame_of(table: DataTable) -> pd.DataFrame:
    return pd.DataFrame(table["rows"], columns=[column["name"] for column in table["columns"]])


def read_frame(
    transport: Transport, template: str, path: Mapping[str, str], fields: Mapping[str, Any]
) -> tuple[pd.DataFrame, Mapping[str, Any]]:
    """Every page of a route's CSV, and the warnings of its headers in the shape that JSON has."""
    query = {name: _listed(value) for name, value in camel_cased(fields).items()} | {"format": "csv"}
    pages: list[pd.DataFrame] = []
    doubts: list[dict[str, str]] = []
    while True:
        reply = transport.send("GET", template, path, query)
        pages.append(_page_of(reply.data))
        for text in filter(None, reply.headers.get("Smilefit-Warning", "").split(" | ")):
            code, _, message = text.partition(": ")
            doubts.append({"code": code, "message": message})
        following = re.match(r"<\?(.*)>", reply.headers.get("Link", ""))
        if not following:
            return pd.concat(pages, ignore_index=True), {"warnings": doubts}
        query = dict(parse_qsl(following[1]))


def _page_of(csv: bytes) -> pd.DataFrame:
    # Only an empty cell is missing: NA is a ticker.
    return pd.read_csv(
        io.BytesIO(csv),
        dtype=dict.fromkeys(TEXT_COLUMNS, str),
        float_precision="round_trip",
        keep_default_na=False,
        na_values=[""],
    )


def _listed(value: Any) -> Any:
    if not pd.api.types.is_list_like(value):
        return value
    return ",".join(plain(item) if isinstance(item, Time) else str(item) for item in value)


def save_tables(
    transport: Transport, template: str, stored_id: str, path: str | PathLike[str], table: str | None
) -> None:
    """The name of the file says whether it is CSV or a workbook."""
    query = {"format": Path(path).suffix.removeprefix(".").lower(), "sheet": table}
    Path(path).expanduser().write_bytes(transport.send("GET", template, {"id": stored_id}, query).data)
