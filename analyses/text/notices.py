"""What every layer uses to speak to the user: a note beside a result, or a refusal in place of one."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Option:
    """A one-click way forward: request fields, named as in the API, to apply on top of the present ones."""

    label: str
    fields: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Note:
    """Anyone with the link reads `message`; file text from outside the used values goes in `private_detail`."""

    code: str
    message: str
    warning: bool = False
    options: tuple[Option, ...] = ()
    private_detail: str = ""


class Refusal(Exception):
    """Input that cannot be used. `field` is the request field that caused it or that settles it."""

    status = 422

    def __init__(self, code: str, message: str, *, field: str | None = None, options: tuple[Option, ...] = ()) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.field = field
        self.options = options
        self.headers: dict[str, str] = {}


class TooLarge(Refusal):
    status = 413


class Denied(Refusal):
    """The request cannot be served at all, whatever its other fields say."""

    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(code, message)
        self.status = status
