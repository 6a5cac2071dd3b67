"""A developer's environment holds more than a user's, so what the product needs is checked against what it declares."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from regression_site.static_files import CUT_FONTS, VENDOR_FILES
from tests.operations.servers import ROOT

OWN = {"analyses", "regression_site"}
DECLARED = [
    Requirement(text) for text in tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
]


def imported_packages():
    for path in (path for package in OWN for path in (ROOT / package).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0]


def test_every_package_used_is_declared():
    with_files = (package for package, *_ in (*VENDOR_FILES.values(), *CUT_FONTS.values()))
    used = {*imported_packages(), *with_files} - OWN - sys.stdlib_module_names
    distributions = packages_distributions()
    needed = {canonicalize_name(distributions[package][0]) for package in used}
    assert "statsmodels" in needed
    assert needed - {canonicalize_name(requirement.name) for requirement in DECLARED} == set()


@pytest.mark.parametrize("python", ["3.11", "3.12", "3.13", "3.14", "3.15"])
@pytest.mark.parametrize("name", ["requirements.txt", "requirements-dev.txt"])
def test_every_dependency_is_pinned_within_its_range(name, python):
    def applies(requirement):
        versions = {"python_version": python, "python_full_version": f"{python}.0"}
        return not requirement.marker or requirement.marker.evaluate(versions)

    pinned = filter(applies, map(Requirement, (ROOT / name).read_text().splitlines()))
    pins = {pin.name: str(pin.specifier).removeprefix("==") for pin in pinned}
    assert [need.name for need in filter(applies, DECLARED) if pins.get(need.name, "0") not in need.specifier] == []
