"""What the service refuses is raised, and what it doubts is warned of."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from .generated.schemas import FieldError


class SmilefitError(Exception):
    """Each of the API's codes has a subclass, such as `AmbiguousFileError` for `ambiguous-file`."""

    code = "unknown"

    def __init__(self, detail: str, status: int | None = None, errors: Iterable[FieldError] = ()) -> None:
        super().__init__(detail)
        self.status = status
        self.errors = list(errors)


class UnreachableError(SmilefitError):
    """There was no connection, or no reply in time."""

    code = "unreachable"


class GatewayError(SmilefitError):
    """Something other than the service answered, such as API Gateway."""

    code = "gateway"


class CancelledError(SmilefitError):
    """The job that was waited for has been cancelled."""

    code = "cancelled"


class SmilefitWarning(UserWarning):
    """A reason for care in a reply. Its text begins with the API's code."""


def error_of(problem: Mapping[str, Any]) -> SmilefitError:
    kind = next((each for each in SmilefitError.__subclasses__() if each.code == problem["code"]), SmilefitError)
    error = kind(problem["detail"], problem.get("status"), problem.get("errors", ()))
    error.code = problem["code"]
    return error


def _warnings_of_days(calibrations: Sequence[Mapping[str, Any]]) -> list[dict[str, str]]:
    """One for each code, since a history may have thousands of days with the same doubt."""
    dates: dict[str, list[str]] = {}
    for calibration in calibrations:
        for code in set(calibration["warnings"]):
            dates.setdefault(code, []).append(calibration["asOf"])
    return [
        {"code": code, "message": f"In {len(some)} of {len(calibrations)} calibrations, first on {min(some)}"}
        for code, some in sorted(dates.items())
    ]


def warn_of(reply: Mapping[str, Any]) -> None:
    """Call it from a public method, so that the warning names the user's own line."""
    for warning in [*reply.get("warnings", ()), *_warnings_of_days(reply.get("calibrations", ()))]:
        warnings.warn(f"{warning['code']}: {warning['message']}", SmilefitWarning, stacklevel=3)
