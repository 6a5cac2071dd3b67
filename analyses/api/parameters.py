"""The schema of the fields that are read by `analyses.options` and the forms, not by ninja."""

from collections.abc import Iterable, Iterator
from inspect import signature
from typing import Any

from django.forms import Form
from ninja.operation import Operation

from analyses.options import RequestOption


def from_form(form: type[Form], *names: str) -> list[RequestOption]:
    """Some of a form's fields, described by their own help."""
    return [RequestOption(name, str(form.base_fields[name].help_text)) for name in names]


def query_parameters(*options: RequestOption) -> dict[str, Any]:
    return {
        "parameters": [
            {"name": option.name, "in": "query", "description": _description(option), "schema": _schema(option)}
            for option in options
        ]
    }


def form_body(options: Iterable[RequestOption]) -> dict[str, Any]:
    properties = {option.name: _schema(option) | {"description": _description(option)} for option in options}
    body = {"schema": {"type": "object", "properties": properties}}
    return {"requestBody": {"content": {"multipart/form-data": body, "application/x-www-form-urlencoded": body}}}


def fields_declared(operation: Operation) -> Iterator[str]:
    """The names in an operation's `form_body` and `query_parameters`, and the optional arguments that ninja reads."""
    extra = operation.openapi_extra or {}
    for body in extra.get("requestBody", {}).get("content", {}).values():
        yield from body["schema"]["properties"]
    yield from (parameter["name"] for parameter in extra.get("parameters", ()))
    arguments = signature(operation.view_func).parameters.values()
    yield from (argument.name for argument in arguments if argument.default is not argument.empty)


def _description(option: RequestOption) -> str:
    return f"{option.help} Up to {option.most:,} values." if option.repeats else option.help


def _schema(option: RequestOption) -> dict[str, Any]:
    if option.repeats:
        return {"type": "array", "items": {"type": "string"}, "maxItems": option.most}
    if option.words:
        return {"type": "string", "enum": list(option.words)}
    return {"type": "string", "format": "binary"} if option.name == "file" else {"type": "string"}
