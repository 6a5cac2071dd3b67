"""All that follows from an option's declaration."""

import re
from dataclasses import fields
from pathlib import Path

import pytest

from analyses.api.schemas import SpecificationOut
from analyses.model.choices import Choices, Reciprocal
from analyses.model.expressions.functions import CONSTANTS, NAMED_FUNCTIONS
from analyses.model.spec import Exclusion, Filter, Transform
from analyses.options import OPTIONS, REPEATING, edited_choices, fields_of_choices, require_within_limits
from analyses.tables import ColumnInfo, Kind
from analyses.text.notices import Refusal
from tests.web.site import upload, words_of

API_DOCS = (Path(__file__).parents[2] / "docs" / "api.md").read_text()
COLUMNS = [*(ColumnInfo(name, Kind.NUMBER) for name in ("x", "y", "z", "a=b")), ColumnInfo("g", Kind.TEXT)]
EVERYTHING = Choices(
    "y",
    ("x", "a=b"),
    degree=2,
    x_transform=Transform.LN,
    y_transform=Transform.SQRT,
    intercept=False,
    weights=Reciprocal("1/x^2"),
    robust=True,
    exclusions=(Exclusion((2, 5), "spilt"), Exclusion((6, 7, 8), "late (again)")),
    filters=(Filter("z", "1", None), Filter("g", levels=("p..q", "r"))),
    missing_codes=(("x", -999.0),),
    categorical=("a=b",),
    baselines=(("a=b", "3"),),
)


def edited(choices, **fields):
    return edited_choices(choices, fields, COLUMNS)


def test_choices_come_back_from_their_fields():
    assert edited(Choices(), **fields_of_choices(EVERYTHING, COLUMNS)) == EVERYTHING


def test_an_edit_adds_replaces_or_clears():
    choices = edited(EVERYTHING, exclude=["", "1", "2", "5"], filter=["", "G=s"], degree=[""], robust=["no"])
    assert choices.exclusions == (Exclusion((1,)), Exclusion((2, 5), "spilt"))
    assert (choices.filters, choices.degree, choices.robust) == ((Filter("g", levels=("s",)),), 1, False)


def test_a_new_x_drops_the_shorthand_that_was_chosen_for_the_old():
    choices = edited(EVERYTHING, x=["z"])
    assert (choices.degree, choices.x_transform, choices.weights, choices.y_transform) == (1, None, None, "sqrt")


def test_the_docs_name_every_option_and_each_limit():
    assert [name for name in OPTIONS if f"`{name}`" not in API_DOCS] == []
    stated = re.findall(r"^\| (`.*`) \| ([\d,]+)\b", API_DOCS.partition("### Limits")[2].partition("\n## ")[0], re.M)
    limits = {name: int(most.replace(",", "")) for names, most in stated for name in re.findall(r"`(\w+)`", names)}
    assert limits == {name: OPTIONS[name].most for name in REPEATING}


def test_the_docs_name_every_function():
    page = (Path(__file__).parents[2] / "docs" / "terms.md").read_text()
    assert [name for name in (*NAMED_FUNCTIONS, *CONSTANTS) if not re.search(f"`{name}[`(]", page)] == []


def test_the_answer_gives_back_every_choice():
    renamed = {"interactions", "exclusions", "uncertainties"}  # as interact, exclude and uncertainty
    assert {field.name for field in fields(Choices)} - SpecificationOut.model_fields.keys() == renamed


def test_the_schema_has_every_option_and_each_limit(client):
    create = client.get("/api/openapi.json").json()["paths"]["/api/analyses/"]["post"]
    fields = create["requestBody"]["content"]["multipart/form-data"]["schema"]["properties"]
    assert {name: fields[name].get("maxItems", 1) for name in OPTIONS} == {n: o.most for n, o in OPTIONS.items()}


@pytest.mark.parametrize("name", REPEATING)
def test_one_value_past_the_limit_is_refused(name):
    require_within_limits({name: ["1"] * OPTIONS[name].most})
    with pytest.raises(Refusal, match="can have up to"):
        require_within_limits({name: ["1"] * (OPTIONS[name].most + 1)})


def test_a_limit_holds_across_refits():
    full = edited(Choices(), missing=[f"x={code}" for code in range(OPTIONS["missing"].most)])
    with pytest.raises(Refusal, match="up to 500 values, not 501"):
        edited(full, missing=["y=0"])


@pytest.mark.django_db
@pytest.mark.parametrize(("ranges", "status"), [(50, 201), (51, 422), (1000, 422)])
def test_ranges_are_few(client, ranges, status):
    sent = {"text": "x,y\n1,2\n2,3\n3,5", "filter": [f"x=-{low}.." for low in range(ranges)]}
    assert client.post("/api/analyses/", sent).status_code == status


@pytest.mark.django_db
def test_the_equation_form_names_every_function(client):
    named = re.search(r"the functions ([^.]*)", words_of(client.get(f"{upload(client)}curves/")))[1]
    assert named.split(", ") == list(NAMED_FUNCTIONS)
