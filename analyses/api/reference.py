"""The API's docs page, made from its OpenAPI schema. Swagger's own page fails WCAG and does not fit a phone."""

from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from ninja import NinjaAPI
from ninja.openapi.docs import DocsBase

Json = dict[str, Any]


@dataclass(frozen=True)
class Field:
    name: str
    kind: str
    description: str = ""
    shape: str = ""  # the named schema that it is, or holds a list of


class Reference(DocsBase):
    def render_page(self, request: HttpRequest, api: NinjaAPI, **path_parameters: Any) -> HttpResponse:
        schema = api.get_openapi_schema(path_params=path_parameters)
        context = {
            "schema_url": self.get_openapi_url(api, path_parameters),
            "create_url": request.build_absolute_uri(next(iter(schema["paths"]))),
            "operations": [
                _operation(method, path, operation)
                for path, methods in schema["paths"].items()
                for method, operation in methods.items()
            ],
            "shapes": {
                name: (_fields(shape), shape) for name, shape in sorted(schema["components"]["schemas"].items())
            },
        }
        return render(request, "api/reference.html", context)


def _operation(method: str, path: str, operation: Json) -> Json:
    fields = [
        _field(f"?{parameter['name']}", parameter["schema"] | parameter)
        for parameter in operation["parameters"]
        if parameter["in"] == "query"
    ]
    for body in list(operation.get("requestBody", {}).get("content", {}).values())[:1]:
        fields += _fields(body["schema"]) or [_field("JSON body", body["schema"])]
    for status, answer in operation["responses"].items():
        if int(status) < 300:
            contents = answer.get("content", {"no content": {"schema": {}}}).items()
            fields += [_field(f"Answer {status}", body["schema"] | {"description": kind}) for kind, body in contents]
    return operation | {"method": method.upper(), "path": path, "fields": fields}


def _fields(schema: Json) -> list[Field]:
    return [_field(name, part) for name, part in schema.get("properties", {}).items()]


def _field(name: str, schema: Json) -> Field:
    choices = schema.get("anyOf", [schema])
    references = [part["$ref"] for choice in choices for part in (choice, choice.get("items", {})) if "$ref" in part]
    shape = references[0].rpartition("/")[2] if references else ""
    return Field(name, " or ".join(map(_kind, choices)), schema.get("description", ""), shape)


def _kind(schema: Json) -> str:
    if "items" in schema:
        return f"list of {_kind(schema['items'])}"
    if "enum" in schema:
        return " or ".join(map(str, schema["enum"]))
    if "$ref" in schema:
        return schema["$ref"].rpartition("/")[2]
    return "file" if schema.get("format") == "binary" else schema.get("type", "")
