"""What the results page shows towards comparing models: AIC and BIC, and each predictor's overall test."""

from typing import Any

from analyses.fitting.comparing.effects import adds_to_the_coefficients, check_effects, effects_in
from analyses.fitting.result import Fit
from analyses.models import Analysis
from analyses.report.comparing.sentences import category_readings
from analyses.services.comparing import criteria_of_stored


def comparing_context(analysis: Analysis, fit: Fit) -> dict[str, Any]:
    effects = effects_in(fit) if adds_to_the_coefficients(fit) else []
    return {
        "criteria": criteria_of_stored(analysis, fit),
        "effects": effects,
        "effects_check": check_effects(fit, effects),
        "effect_readings": category_readings(fit, effects),
    }
