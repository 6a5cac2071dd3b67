"""Prints the table of correct digits in docs/methods.md: `python -m benchmarks.nist FOLDER`, with NIST's .dat files."""

import argparse
import subprocess
from pathlib import Path

from tests.fitting import nist


def digits_of_r(reference: nist.Reference) -> str:
    script = Path(__file__).parent / "peers" / "nist.R"
    command = ["Rscript", str(script), str(reference.degree), str(int(reference.intercept))]
    output = subprocess.run(command, input=reference.text + "\n", capture_output=True, text=True, check=True).stdout
    if "NA" in output:
        return "drops a term"
    figures = [[float(word) for word in line.split()] for line in output.splitlines()]
    digits = reference.correct_digits(**dict(zip(reference.certified, figures, strict=True)))
    return f"{digits['coefficients']:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    print("| Set | Coefficients | Standard errors | Residual SD | R² | Cross-check | R's `lm`, coefficients |")
    print("|---|---|---|---|---|---|---|")
    for name in nist.NAMES:
        reference = nist.load(folder, name)
        fit = reference.fit()
        digits = " | ".join(f"{digits:.1f}" for digits in reference.correct_digits_of(fit).values())
        print(f"| {name} | {digits} | {fit.cross_check.digits} | {digits_of_r(reference)} |")


if __name__ == "__main__":
    main()
