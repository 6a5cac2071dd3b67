"""The grid of unknowns on the calibration page: what was sent in it, and what it shows next."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from urllib.parse import parse_qsl, urlencode

from django.http import QueryDict

from analyses.calibration.pasted import Pasted, read_unknowns
from analyses.calibration.roles import UNUSED, Layout, laid_out, role_labels, roles_of
from analyses.calibration.sheet import PastedSheet, Signal, sheet_of
from analyses.fitting.result import Fit
from analyses.text.notices import Option, Refusal


@dataclass(frozen=True)
class RoleChoice:
    column: str
    chosen: str  # by the user
    otherwise: str  # what the list shows while they have not chosen
    is_in_doubt: bool


@dataclass(frozen=True)
class UnknownsBox:
    signal: Signal
    text: str = ""
    roles: Sequence[RoleChoice] = ()
    pasted: Pasted | None = None
    refusal: Refusal | None = None

    @classmethod
    def holding(cls, text: str, fit: Fit) -> "UnknownsBox":
        return cls.sent(QueryDict(urlencode({"unknowns": text, "origins": "saved"})), Signal.of(fit))

    @classmethod
    def sent(cls, post: QueryDict, signal: Signal) -> "UnknownsBox":
        """Reads the posted unknowns. Only the grid fills in `origins`; without it, the text stays as it was typed."""
        box, has_grid = cls(signal, post.get("unknowns", "")), bool(post.get("origins"))
        if not box.text.strip() and not post.get("action"):
            return box
        from_grid = has_grid and "\t" in box.text.partition("\n")[0]
        try:
            sheet = sheet_of(box.text, signal, from_grid=from_grid)
            answer, given = dict(parse_qsl(post.get("answer", ""))), post.getlist("role")
            if "roles" in answer:
                given = answer["roles"].split(",")
            elif answer.get("layout") in tuple(Layout):
                sheet, given = laid_out(sheet, signal, Layout(answer["layout"]))
                box = replace(box, text=sheet.text)
            elif not from_grid and len(given) != len(sheet.headings):
                given = []  # They were chosen for other text.
            if has_grid:
                sheet = sheet.in_the_grid()
                box = replace(box, text=sheet.text)
            roles = roles_of(sheet, signal, given)
            box = replace(box, roles=_choices(sheet, signal, given, roles))
            return replace(box, pasted=read_unknowns(sheet, signal, roles))
        except Refusal as refusal:
            return replace(box, refusal=refusal)

    @property
    def role_labels(self) -> dict[str, str]:
        return role_labels(self.signal)

    @property
    def answers(self) -> list[tuple[str, str]]:
        return answer_buttons(self.refusal.options if self.refusal else ())

    @property
    def state(self) -> str:
        """All that the grid shows. While it stays the same, so does the grid in the browser."""
        return repr((self.text, self.roles, self.role_labels))


def answer_buttons(options: Iterable[Option]) -> list[tuple[str, str]]:
    """Each option's label, and its fields as the value of one button."""
    return [(option.label, urlencode(option.fields)) for option in options]


def _choices(sheet: PastedSheet, signal: Signal, given: Sequence[str], roles: Sequence[str]) -> list[RoleChoice]:
    labels, choices = role_labels(signal), []
    for at, role in enumerate(roles):
        chosen = given[at] if at < len(given) else ""
        is_empty = role == UNUSED and not sheet.columns[at]
        if chosen or is_empty:
            otherwise = "Automatic"
        elif role:
            otherwise = f"{labels[role]} (auto)"
        else:
            otherwise = "Choose…"
        choices.append(RoleChoice(sheet.label(at), "" if is_empty else chosen, otherwise, not role))
    return choices
