"""A desk's usual work. `Smilefit.api` has every route."""

import os
import warnings
from contextlib import ExitStack
from pathlib import Path
from typing import Any, cast

import pandas as pd

from .datasets import dataset_id, stored_dataset
from .errors import SmilefitWarning, warn_of
from .files import File, Source, camel_cased
from .generated import schemas
from .generated.operations import Operations
from .jobs import result_of
from .results import Book, Calibration, Discovery, priced_book
from .tables import read_frame
from .transport import Transport

DEFAULT_URL = "http://127.0.0.1:8787"
#: The longest name that the service takes for a dataset.
MAX_NAME_LENGTH = 200


def _calibration_request(market: Source | schemas.Market, model: str, fields: dict[str, Any]) -> Any:
    if isinstance(fields.get("previous"), Calibration):
        fields["previous"] = fields["previous"].id
    if isinstance(market, dict):
        return {"model": model, "market": market, **camel_cased(fields)}
    return File(market, model=model, **fields)


def _name_of(table: Source, number: int) -> str:
    """A file's name may hold its date. It is also what a skipped market's row calls the table."""
    return Path(table).name[:MAX_NAME_LENGTH] if isinstance(table, str | os.PathLike) else f"table {number}"


class Smilefit:
    """
    A running service. `url` and `api_key` default to SMILEFIT_URL and SMILEFIT_API_KEY.

    A table is a DataFrame, or the path or bytes of any file that the service reads. Further keyword arguments are the
    request's other fields, in either spelling: `as_of` or `asOf`.
    """

    def __init__(self, url: str | None = None, api_key: str | None = None) -> None:
        url = url or os.environ.get("SMILEFIT_URL") or DEFAULT_URL
        self.api = Operations(Transport(url, api_key or os.environ.get("SMILEFIT_API_KEY")))

    def calibrate(self, market: Source | schemas.Market, model: schemas.ModelName, **fields: Any) -> Calibration:
        """Fits a model by the fast path."""
        reply = self.api.create_calibration(_calibration_request(market, model, fields))
        warn_of(reply)
        return Calibration(self.api, reply)

    def search(
        self, market: Source | schemas.Market, model: schemas.ModelName, *, progress: bool = True, **fields: Any
    ) -> Calibration:
        """Fits a model by a global search, as a job."""
        job = self.api.create_calibration_job(_calibration_request(market, model, fields))
        reply = result_of(self.api, job["id"], progress)
        warn_of(reply)
        return Calibration(self.api, reply)

    def calibration(self, calibration_id: str) -> Calibration:
        """A stored calibration."""
        reply = self.api.get_calibration(calibration_id, detail="summary")
        warn_of(reply)
        return Calibration(self.api, reply)

    def price_book(self, book: Source | list[schemas.Instrument], *, progress: bool = True, **fields: Any) -> Book:
        """Prices trades from `underlyings`, or from `model`, `parameters` and `market`."""
        priced = priced_book(self.api, book, progress, fields)
        warn_of(priced.reply)
        return priced

    def backfill(
        self, tables: Source | list[Source], model: schemas.ModelName, *, progress: bool = True, **fields: Any
    ) -> pd.DataFrame:
        """Calibrates every market in the tables, into history. A market that is skipped has a row with its `reason`."""
        request: dict[str, Any] = {"model": model, "market": {}, "reading": {}}
        for name, value in camel_cased(fields).items():
            is_reading, is_market = (
                name in each.__annotations__ for each in (schemas.FileOptions, schemas.PricingMarket)
            )
            (request["reading"] if is_reading else request["market"] if is_market else request)[name] = value
        with ExitStack() as stored:
            each_table = tables if isinstance(tables, list) else [tables]
            request["datasetIds"] = [
                stored.enter_context(dataset_id(self.api, table, raw=True, name=_name_of(table, number)))
                for number, table in enumerate(each_table, 1)
            ]
            job = self.api.create_backfill_job(cast(schemas.BackfillRequest, request))
            reply = result_of(self.api, job["id"], progress)
        warn_of(reply)
        if skipped := reply["skipped"]:
            warnings.warn(
                f"skipped: {len(skipped)} markets. The first: {skipped[0]['detail']}", SmilefitWarning, stacklevel=2
            )
        return pd.DataFrame(reply["calibrations"] + skipped)

    def history(self, underlying: str, model: schemas.ModelName, **fields: Any) -> pd.DataFrame:
        """A row for each calibration, earliest `asOf` first, as a discovery needs them."""
        frame, doubts = read_frame(
            self.api.transport, "/v1/history", {}, {"underlying": underlying, "model": model, **fields}
        )
        # A calibration may have a row for each expiry or tenor.
        days = frame.drop_duplicates("id").fillna({"warnings": ""})
        codes = zip(days["asOf"], days["warnings"], strict=True)
        warn_of({**doubts, "calibrations": [{"asOf": day, "warnings": text.split()} for day, text in codes]})
        if frame.empty:
            return frame
        return frame.sort_values(
            "asOf",
            key=lambda times: pd.to_datetime(times, format="ISO8601", utc=True),
            kind="stable",
            ignore_index=True,
        )

    def upload(self, table: Source, **fields: Any) -> schemas.Dataset:
        """Stores a table of any size as a dataset."""
        dataset = stored_dataset(self.api, table, fields)
        warn_of(dataset)
        return dataset

    def discover(
        self,
        table: Source | schemas.Dataset,
        evolve: schemas.Evolve,
        objective: schemas.DiscoveryObjective,
        *,
        progress: bool = True,
        **fields: Any,
    ) -> Discovery:
        """Evolves a rule, a formula or a network. A table that is not yet a dataset is stored only meanwhile."""
        with dataset_id(self.api, table) as stored_id:
            request = {"datasetId": stored_id, "evolve": evolve, "objective": objective, **camel_cased(fields)}
            job = self.api.create_discovery_job(cast(schemas.DiscoveryRequest, request))
            return Discovery(self.api, result_of(self.api, job["id"], progress))

    def wait(self, job: schemas.Job | str, *, progress: bool = True) -> Any:
        """The result of any job, or its error. Ctrl-C ends the wait, but not the job."""
        result = result_of(self.api, job if isinstance(job, str) else job["id"], progress)
        warn_of(result)
        return result
