"""What the service has made, with its tables as DataFrames. `reply` is always the API's own JSON."""

import html
from abc import ABC, abstractmethod
from functools import cached_property
from os import PathLike
from typing import Any, cast

import pandas as pd

from .datasets import dataset_id
from .errors import warn_of
from .files import File, Source, bytes_of, camel_cased, json_of
from .generated import schemas
from .generated.operations import Operations
from .jobs import result_of
from .tables import frame_of, read_frame, save_tables

REPORT_HEIGHT_PX = 900
#: The API's spelling of each term of a vanilla, by its name in lower case.
OPTION_TERMS = {name.lower(): name for name in schemas.EuropeanOption.__annotations__}


class Reported(ABC):
    @abstractmethod
    def report(self) -> str:
        """The report, as one page of HTML that needs no network."""

    def _repr_html_(self) -> str | None:
        # The page runs apart from the notebook, and holds no key.
        return (
            f'<div><iframe sandbox="allow-scripts allow-downloads allow-modals" title="Smilefit report" '
            f'style="width:100%;height:{REPORT_HEIGHT_PX}px;border:0" srcdoc="{html.escape(self.report())}"></iframe></div>'
        )


class Book:
    """A priced book. `tables` has `trades` and `total`, and any risk that was asked for."""

    def __init__(self, api: Operations, job_id: str, reply: schemas.Simulation) -> None:
        self._api, self.job_id, self.reply = api, job_id, reply

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        return {table["name"]: frame_of(table) for table in self._api.get_job_table(self.job_id)["tables"]}

    @property
    def trades(self) -> pd.DataFrame:
        return self.tables["trades"]

    def save(self, path: str | PathLike[str], table: str | None = None) -> None:
        """Writes every table to a .xlsx file, or one to a .csv file."""
        save_tables(self._api.transport, "/v1/jobs/{id}/table", self.job_id, path, table)

    def _repr_html_(self) -> str:
        return self.trades.to_html(max_rows=60)

    def __repr__(self) -> str:
        return repr(self.trades)


def priced_book(api: Operations, book: Source | list[Any], progress: bool, fields: dict[str, Any]) -> Book:
    fields = dict(fields)
    if isinstance(fields.get("previous"), Calibration):
        fields["previous"] = {"calibrationId": fields["previous"].id}
    if fields.get("fixings") is not None:
        # The service reads a table of fixings only beside a file, and a request's JSON is one.
        fields["fixings"] = bytes_of(fields["fixings"]).decode()
        book = json_of({"instruments": book}).encode() if isinstance(book, list) else book
    request: Any = {"instruments": book, **camel_cased(fields)} if isinstance(book, list) else File(book, **fields)
    job_id = api.create_prices_job(request)["id"]
    return Book(api, job_id, result_of(api, job_id, progress))


def _spelled(name: Any) -> Any:
    """Otherwise a column such as Exercise would be taken for the caller's own, and left out."""
    return OPTION_TERMS.get(str(name).strip().lower(), name)


def _terms_of(options: pd.DataFrame) -> pd.DataFrame:
    """The terms among the columns, and those that only the index holds."""
    levels = {_spelled(name): options.index.get_level_values(at) for at, name in enumerate(options.index.names)}
    terms = {name: options.get(name, levels.get(name)) for name in OPTION_TERMS.values()}
    return options[[]].assign(**{name: values for name, values in terms.items() if values is not None})


class Calibration(Reported):
    """A fitted model. In a notebook it shows as its report."""

    def __init__(self, api: Operations, reply: schemas.Calibration) -> None:
        self._api, self.reply = api, reply

    @property
    def id(self) -> str:
        if "id" not in self.reply:
            raise ValueError("This calibration was made with store=False, so the service no longer has it")
        return self.reply["id"]

    @property
    def parameters(self) -> schemas.Parameters:
        return self.reply["parameters"]

    @property
    def rmse(self) -> float:
        """In vol, as a decimal."""
        return self.reply["fit"]["rmse"]

    @cached_property
    def quotes(self) -> pd.DataFrame:
        """The fitted quotes, each with the model's vol."""
        return pd.DataFrame((self.reply if "quotes" in self.reply else self._api.get_calibration(self.id))["quotes"])

    def table(self, name: str) -> pd.DataFrame:
        """One of the report's tables, such as `grid`, `expiries`, `excluded` or `parameters`."""
        return frame_of(self._api.get_calibration_table(self.id, sheet=name)["tables"][0])

    def marks(self, **fields: Any) -> pd.DataFrame:
        """Vols by tenor and delta. `tenors`, `deltas` and `moneyness` are lists."""
        frame, doubts = read_frame(self._api.transport, "/v1/calibrations/{id}/marks", {"id": self.id}, fields)
        warn_of(doubts)
        return frame

    def price(self, options: pd.DataFrame, **fields: Any) -> pd.DataFrame:
        """Prices and Greeks of vanillas, beside the columns `expiry`, `type`, and `strike`, `delta` or `moneyness`."""
        options = options.rename(columns=_spelled)
        terms = _terms_of(options)
        request = {"calibrationId": self.id, "options": terms, **camel_cased(fields)}
        reply = self._api.price_options(cast(schemas.PriceRequest, request))
        warn_of(reply)
        prices = pd.DataFrame(reply["prices"], index=options.index)
        # A delta that names a strike is Black's, and the reply's is the model's hedge ratio.
        options = options.rename(columns={"delta": "quotedDelta"})
        # The reply has a strike only where the request had none.
        if "strike" in prices and "strike" in terms:
            prices["strike"] = prices["strike"].fillna(terms["strike"])
        return options.assign(**{name: prices[name] for name in prices.columns})

    def price_book(self, book: Source | list[schemas.Instrument], *, progress: bool = True, **fields: Any) -> Book:
        """Prices trades of any kind, as a job. Other fields are such as `greeks=True`, `fixings` and `previous`."""
        priced = priced_book(self._api, book, progress, {"calibrationId": self.id, **fields})
        warn_of(priced.reply)
        return priced

    def save(self, path: str | PathLike[str], table: str | None = None) -> None:
        """Writes every table to a .xlsx file, or one to a .csv file."""
        save_tables(self._api.transport, "/v1/calibrations/{id}/table", self.id, path, table)

    def report(self) -> str:
        return self._api.get_calibration_report(self.id)

    def _repr_html_(self) -> str | None:
        return super()._repr_html_() if "id" in self.reply else None

    def __repr__(self) -> str:
        model, underlying, day = self.reply["model"], self.reply["underlying"], self.reply["asOf"]
        return f"<Calibration of {model} to {underlying} on {day}, RMSE {self.rmse:.3g}>"


class Discovery(Reported):
    """An evolved rule, formula or network. In a notebook it shows as its report."""

    def __init__(self, api: Operations, reply: schemas.Discovery) -> None:
        self._api, self.reply, self.id = api, reply, reply["id"]

    @property
    def expression(self) -> str:
        return self.reply["expression"]

    @property
    def front(self) -> pd.DataFrame:
        """The best result of each size."""
        return pd.DataFrame(self.reply["front"])

    def predict(self, table: Source | schemas.Dataset, **fields: Any) -> pd.DataFrame:
        """Its values, by the table's row numbers. Other fields are `from_`, `to`, and a distribution's `levels`."""
        with dataset_id(self._api, table) as stored_id:
            request = cast(schemas.PredictionRequest, {"datasetId": stored_id, **camel_cased(fields)})
            reply = self._api.create_predictions(self.id, request)
        rows = pd.RangeIndex(reply["firstRow"], reply["firstRow"] + len(reply["values"]), name="row")
        frame = pd.DataFrame(reply["values"], index=rows)
        return frame.set_axis(
            fields.get("levels") or (["value"] if frame.shape[1] == 1 else frame.columns), axis="columns"
        )

    def report(self) -> str:
        return self._api.get_discovery_report(self.id)

    def __repr__(self) -> str:
        return f"<Discovery {self.expression}. {self.reply['verdict']}>"
