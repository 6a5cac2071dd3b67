"""A result offers only what suits it, and keeps what its owner typed."""

import pytest

from analyses.models import Analysis
from analyses.report.prose.equations import equation_pieces
from tests.web.site import id_of, refit, upload, words_of

pytestmark = pytest.mark.django_db

PLANTS = "height (cm),water (mL),light,age\n4,10,3,1\n7,20,1,5\n8,30,4,2\n13,40,2,8\n14,50,6,3\n19,60,5,9\n"
TIMES = "L (m),T (s)\n0.2,0.91\n0.4,1.25\n0.6,1.57\n0.8,1.78\n1.0,2.02\n"


@pytest.mark.parametrize(
    ("title", "changes", "expected"),
    [
        ("Biology, week 3", {"x": "light"}, "Biology, week 3"),
        ("Biology, week 3", {"y": "age"}, "Biology, week 3"),
        ("Height on average", {"x": "light"}, "Height on average"),
        ("Does water help?", {"x": ["water (mL)", "light"]}, "Does water help?"),
        ("Does water help?", {"x": "water^2"}, "Does water help?"),
        ("Underwater plants", {"x": "light"}, "Underwater plants"),
        ("Does Water help?", {"x": "light"}, "height (cm) against light"),
        ("Height against water", {"x": "height (cm)", "y": "water (mL)"}, "water (mL) against height (cm)"),
    ],
)
def test_a_typed_title_lasts_until_a_column_that_it_names_loses_its_part(client, title, changes, expected):
    url = upload(client, PLANTS, y="height (cm)", x="water (mL)", title=title)
    assert Analysis.objects.get(pk=id_of(refit(client, url, **changes))).title == expected


@pytest.mark.parametrize(
    ("column", "title"),
    [
        ("height_cm", "Growth against height"),
        ("hour", "Hours and growth"),
        ("temperature", "Growth by temp"),
        ("bodyMass", "Growth and mass"),
        ("身高", "身高与体重"),
        ("BMI", "BMI与体重"),
    ],
)
def test_a_title_may_name_a_column_loosely(client, column, title):
    url = upload(client, PLANTS.replace("light", column), y="age", x=column, title=title)
    assert Analysis.objects.get(pk=id_of(refit(client, url, x="water (mL)"))).title == "age against water (mL)"


@pytest.mark.parametrize("model", [{"y": "T^2", "x": "L (m)"}, {"y": "T^2", "x": "L (m)", "uncertainty": "T=0.02"}])
def test_a_calculated_y_has_one_spelling(client, model):
    words = words_of(client.get(upload(client, TIMES, **model)))
    assert "T² against L (m)" in words and "(s)^2" not in words


@pytest.mark.parametrize(
    ("text", "model", "is_offered"),
    [
        (TIMES, {"y": "T (s)", "x": "L (m)"}, False),
        (PLANTS, {"y": "height (cm)", "x": "light"}, True),
        (PLANTS, {"y": "height (cm)", "x": "light", "uncertainty": "height=1"}, False),
        (PLANTS, {"y": "mean(light, age, water)", "x": "height (cm)"}, False),
    ],
)
def test_more_predictors_are_offered_only_where_there_are_some(client, text, model, is_offered):
    words = words_of(client.get(upload(client, text, **model)))
    assert ("Add predictors and compare" in words) is is_offered
    assert "Put other models beside this" in words


def test_the_table_names_a_term_as_the_equation_does(client):
    url = upload(client, PLANTS, y="height (cm)", x=["water^2", "light", "age"], interact="light:age")
    table = client.get(url).context["coefficients"]
    assert [row.name for row in table] == ["Intercept", "water²", "light", "age", "light × age"]


def test_a_predicted_price_has_its_sign_in_front(client):
    url = upload(client, "days,cost ($)\n1,10\n2,21\n3,29\n4,40\n", y="cost ($)", x="days")
    assert "Predicted cost: $25" in words_of(client.get(f"{url}?at=2.5"))


def test_an_equation_is_cut_between_terms_and_never_inside_brackets():
    pieces = ["(a − b)² =", "−12", "− 4000 × (1 / (T + 273.15))", "+ 2 × 10⁻⁹ × dose"]
    assert equation_pieces(" ".join(pieces)) == pieces
