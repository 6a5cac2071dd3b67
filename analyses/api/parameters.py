"""Describes, for the API's schema, the fields that are read by `fields.py` and `forms.py` and not by ninja."""

from typing import Any

from analyses.web.fields import REPEATING

CONFIDENCE_FIELD = {"confidence": "The level of every interval; 0.95 by default."}


def query_parameters(fields: dict[str, str]) -> dict[str, Any]:
    return {
        "parameters": [
            {"name": name, "in": "query", "description": text, "schema": _field_schema(name)}
            for name, text in fields.items()
        ]
    }


def form_body(fields: dict[str, str]) -> dict[str, Any]:
    properties = {name: _field_schema(name) | {"description": text} for name, text in fields.items()}
    body = {"schema": {"type": "object", "properties": properties}}
    return {"requestBody": {"content": {"multipart/form-data": body, "application/x-www-form-urlencoded": body}}}


def _field_schema(name: str) -> dict[str, Any]:
    if name in REPEATING:
        return {"type": "array", "items": {"type": "string"}}
    return {"type": "string", "format": "binary"} if name == "file" else {"type": "string"}
