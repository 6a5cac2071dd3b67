"""What a request sent in its query or as a form: its fields, and its data."""

from collections.abc import Callable, Collection, Iterable
from typing import Any

from django.http import HttpRequest, HttpResponseBase

from analyses.api.parameters import fields_declared
from analyses.options import Fields, one
from analyses.services.data import Upload
from analyses.text.notices import Refusal


def fields_sent(request: HttpRequest, known: Collection[str]) -> dict[str, list[str]]:
    """The fields of the body and the query, which must all be known."""
    fields = dict(request.GET.lists()) | dict(request.POST.lists())
    _require_known(fields, known)
    return fields


def refusing_unknown_queries(run: Any) -> Callable[..., HttpResponseBase]:
    """Wraps an operation's `run`, so that its query may hold only what its schema declares."""
    # A program may send one level with all its requests. It cannot mislead where there is no interval.
    known = list(dict.fromkeys([*fields_declared(run.__self__), "confidence"]))

    def checked(request: HttpRequest, **path: str) -> HttpResponseBase:
        _require_known(request.GET, known)
        return run(request, **path)

    return checked


def _require_known(names: Iterable[str], known: Collection[str]) -> None:
    """Refuses an unknown field, lest a misspelt option pass unnoticed. `curve.NAME` allows any name after its dot."""
    openings = {name.partition(".")[:2] for name in known}
    if unknown := [name for name in names if name.partition(".")[:2] not in openings]:
        name = min(unknown)
        raise Refusal("unknown_field", f"There is no field “{name}”. Use {', '.join(known)}.", field=name)


def upload_sent(request: HttpRequest, fields: Fields, *, other: str, has_other: bool) -> Upload | None:
    """The `file` or the `text`; None where the field `other` stands in for them. Exactly one must be sent."""
    files, text = request.FILES.getlist("file"), one(fields, "text")
    if len(files) + int(text is not None) + int(has_other) != 1:
        message = f"Send the data, as multipart or form fields, in exactly one of file (an upload), text and {other}."
        raise Refusal("no_data", message, field="file")
    if files:
        return Upload(files[0].name or "", files[0].read())
    return None if text is None else Upload("Text sent to the API", text)
