"""Where a sentence may not break on a page. The API and what is copied keep ordinary spaces."""

import re

_KEPT_TOGETHER = re.compile(
    r"""
    (?<=\S)\ (?:[=≈<>≤≥]|&[lg]t;)\ (?=[−+]?\.?\d)  # p < 0.0001, which a template may have escaped
    | (?<=\d)\ ±\ [\d.]+\)?\ ?  # 4.036 ± 0.027, and the unit after it
    | \ ?×\ 10(?=[⁻⁰¹²³⁴-⁹])  # 2 × 10⁻¹²
    | \bF\([\d,]+,\ (?=\d)  # F(2, 17)
    """,
    re.VERBOSE,
)


def unbroken(text: str) -> str:
    """The text with no-break spaces within each relation and figure."""
    return _KEPT_TOGETHER.sub(lambda found: found[0].replace(" ", "\N{NO-BREAK SPACE}"), text)
