"""The kinds of control that a form can show for an option. `templates/controls/` has the markup of each."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import ClassVar


@dataclass(frozen=True)
class Control:
    """A declaration gives the label and what is offered. The form fills in `name`, and `chosen` unless it is given."""

    kind: ClassVar[str]

    label: str
    _: KW_ONLY
    name: str = ""
    chosen: tuple[str, ...] | None = None  # the option's present values as a request writes them; none for its default

    @property
    def template(self) -> str:
        return f"controls/{self.kind}.html"


@dataclass(frozen=True)
class TickBox(Control):
    """Ticked, it sends the value that is not the default."""

    kind = "tick_box"
    sends: str = "true"


@dataclass(frozen=True)
class TickList(Control):
    kind = "tick_list"
    values: tuple[str, ...]


@dataclass(frozen=True)
class Menu(Control):
    """Each value has its label. The first is the default, and is shown when none is chosen."""

    kind = "menu"
    labels: Mapping[str, str]

    @property
    def options(self) -> list[tuple[str, str]]:
        """For a template, where `labels.items` would find a column called items."""
        return list(self.labels.items())


@dataclass(frozen=True)
class TextBox(Control):
    """For a number or any other text. Left empty, it gives the default, which `placeholder` may name."""

    kind = "text_box"
    placeholder: str = ""
