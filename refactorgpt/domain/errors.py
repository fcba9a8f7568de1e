"""The failures that reach a user. Each message names the cause and, where there is one, the remedy."""

from refactorgpt.domain.choices import Naming


class ProductError(Exception):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message


class Refused(ProductError, ValueError):
    """The input or a setting is at fault, and nothing was started."""


class ToolFailed(ProductError):
    """The JDK, the interpreter or the sandbox is missing or broke."""


class BackendFailed(ProductError):
    """The backend gave no usable answer."""


class StoreUnavailable(ToolFailed):
    """The database is down or full. Asking again later may help."""


class Busy(ProductError):
    """Nothing was started, and the same request may succeed after `seconds`."""

    def __init__(self, code: str, message: str, seconds: int) -> None:
        super().__init__(code, message)
        self.seconds = seconds


class OverQuota(Busy):
    """The limit is this user's own."""


class BadNames(Refused):
    def __init__(self, faults: dict[Naming, str]) -> None:
        super().__init__("bad_name", " ".join(dict.fromkeys(faults.values())))
        self.faults = faults
