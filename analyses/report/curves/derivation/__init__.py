"""How a curve was fitted: the sum that is minimised, the steps that converged, and what follows from them."""

from analyses.by_hand.notation import Notation
from analyses.fitting.prediction import Prediction
from analyses.fitting.result import Fit
from analyses.report.curves.derivation.finding import FindingSteps
from analyses.report.curves.derivation.judging import JudgingSteps
from analyses.report.derivation import names_of
from analyses.report.derivation.steps import Derivation
from analyses.report.uncertainty.steps import known_inference, weights_step


def derive_curve(fit: Fit, confidence: float, prediction: Prediction | None) -> Derivation:
    judged = JudgingSteps(fit, confidence)
    predicting = judged.predicting(prediction) if prediction else ()
    model, *finding = FindingSteps(fit, confidence).finding()
    if not fit.spec.errors_are_known:
        return Derivation([model, *finding, *judged.judging(), *predicting])
    inference = known_inference(fit, Notation.BETA, confidence, names_of(fit, confidence), None)
    return Derivation([model, weights_step(fit, Notation.BETA), *finding, *judged.judging(), *inference, *predicting])
