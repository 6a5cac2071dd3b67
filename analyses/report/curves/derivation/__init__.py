"""How a curve was fitted: the sum that is minimised, the steps that converged, and what follows from them."""

from analyses.fitting.prediction import Prediction
from analyses.fitting.result import Fit
from analyses.report.curves.derivation.finding import FindingSteps
from analyses.report.curves.derivation.judging import JudgingSteps
from analyses.report.derivation.steps import Derivation


def derive_curve(fit: Fit, confidence: float, prediction: Prediction | None) -> Derivation:
    judged = JudgingSteps(fit, confidence)
    predicting = judged.predicting(prediction) if prediction else ()
    return Derivation([*FindingSteps(fit, confidence).finding(), *judged.judging(), *predicting])
