"""NIST's 27 non-linear sets, through the API."""

import pytest

from tests.fitting.curves import nist
from tests.shared_data import SHARED, needs_shared
from tests.web.site import create

pytestmark = [pytest.mark.django_db, needs_shared]
FOLDER = SHARED / "nist-nonlinear"
# Lanczos1's residuals are in the data's thirteenth digit, which leaves few for what is worked from them.
DIGITS_OF_SCATTER = dict.fromkeys(nist.NAMES, 9) | {"Lanczos1": 2}


@pytest.mark.parametrize("name", nist.NAMES)
def test_ten_digits_from_the_far_start(client, name):
    reference = nist.load(FOLDER, name)
    answer = create(client, **reference.fields(start=0))
    assert [term["name"] for term in answer["terms"]] == list(reference.estimates)
    for term in answer["terms"]:
        assert nist.digits(term["estimate"], reference.estimates[term["name"]]) >= 10
        assert nist.digits(term["std_error"], reference.std_errors[term["name"]]) >= DIGITS_OF_SCATTER[name]
    assert answer["cross_check"]["agrees"]


@pytest.mark.parametrize("name", nist.NAMES)
def test_the_minimum_with_no_start(client, name):
    """Terms of the same form may come in another order, so the parameters are compared as a set."""
    reference = nist.load(FOLDER, name)
    answer = create(client, **reference.fields())
    assert nist.digits(answer["model"]["ss_residual"], reference.ss_residual) >= DIGITS_OF_SCATTER[name]
    found = sorted(term["estimate"] for term in answer["terms"])
    assert found == pytest.approx(sorted(reference.estimates.values()), rel=1e-9, abs=0)
