import pytest

from tests.fitting import nist
from tests.shared_data import SHARED, needs_shared

pytestmark = [needs_shared, pytest.mark.parametrize("name", nist.NAMES)]


def test_fit_has_fourteen_certified_digits(name):
    reference = nist.load(SHARED / "nist", name)
    fit = reference.fit()
    assert min(reference.correct_digits_of(fit).values()) >= 14
    assert fit.cross_check.agrees
    assert fit.cross_check.digits >= 11


@pytest.mark.django_db
def test_api_has_fourteen_certified_digits(name, client):
    reference = nist.load(SHARED / "nist", name)
    fields = {"y": "y", "x": reference.x, "degree": reference.degree, "intercept": str(reference.intercept).lower()}
    answer = client.post("/api/analyses/", {"text": reference.text, **fields}).json()
    digits = reference.correct_digits(
        coefficients=[term["estimate"] for term in answer["terms"]],
        std_errors=[term["std_error"] for term in answer["terms"]],
        residual_sd=[answer["model"]["residual_sd"]],
        r_squared=[answer["model"]["r_squared"]],
    )
    assert min(digits.values()) >= 14
    assert answer["cross_check"]["agrees"]
