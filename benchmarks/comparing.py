"""Comparing models, for the table of features."""

from collections.abc import Callable, Iterator
from functools import partial

from benchmarks.servers import Server, form

Action = Callable[[], object]


def features(server: Server, content: bytes) -> Iterator[tuple[str, Action, Action | None]]:
    """The comparisons to time. `content` is the timed table."""
    page = server.post("/", form(file=content, y="y", x="x"))[0]
    own = page.split("/")[2]
    other = server.create(form(file=content, y="y", x=["x-50", "count"]))["id"]
    block = form(block="1", add=["count", "group"], publish="*")
    yield "Adding a block of predictors", partial(server.post, f"/compare/?m={own}", block), None
    yield (
        "Comparing two uploads",
        partial(server.get, f"/compare/?m={own}&m={other}"),
        partial(server.get, f"/api/analyses/{own}/compare/?with={other}"),
    )
