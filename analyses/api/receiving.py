"""What a multipart or form-encoded request sent: its fields, and its data."""

from collections.abc import Collection

from django.http import HttpRequest

from analyses.options import Fields, one
from analyses.services.data import Upload
from analyses.text.notices import Refusal


def fields_sent(request: HttpRequest, known: Collection[str]) -> dict[str, list[str]]:
    """The fields of the body and the query. An unknown one is refused, lest a misspelt option pass unnoticed."""
    fields = dict(request.GET.lists()) | dict(request.POST.lists())
    if unknown := fields.keys() - set(known):
        name = min(unknown)
        raise Refusal("unknown_field", f"There is no field “{name}”. Use {', '.join(known)}.", field=name)
    return fields


def upload_sent(request: HttpRequest, fields: Fields, *, other: str, has_other: bool) -> Upload | None:
    """The `file` or the `text`; None where the field `other` stands in for them. Exactly one must be sent."""
    files, text = request.FILES.getlist("file"), one(fields, "text")
    if len(files) + int(text is not None) + int(has_other) != 1:
        message = f"Send the data, as multipart or form fields, in exactly one of file (an upload), text and {other}."
        raise Refusal("no_data", message, field="file")
    if files:
        return Upload(files[0].name or "", files[0].read())
    return None if text is None else Upload("Text sent to the API", text)
