import pytest

from analyses.tables import ReadOptions, read_table
from analyses.text.notices import Refusal

XY = {"x": [1, 2, 3, 4], "y": [2, 4, 7, 8]}


def read(data, **options):
    return read_table(data, ReadOptions(**options))


def contents(data, **options):
    return {column.info.name: column.values.to_pylist() for column in read(data, **options).columns}


def refusal(data, **options):
    with pytest.raises(Refusal) as caught:
        read(data, **options)
    return caught.value


def note_codes(table):
    return [note.code for note in table.reading.notes]


def column_of(cells, **options):
    """The cells as column v of a tab-separated table."""
    return read("n\tv\n" + "".join(f"{n}\t{cell}\n" for n, cell in enumerate(cells, 1)), **options)["v"]


def cases(table):
    return pytest.mark.parametrize("case", table.values(), ids=table)


def answers(cells):
    """The values that each answer to a column's question gives. None of them may leave a question open."""
    readings = []
    for option in column_of(cells).info.question.options:
        column = column_of(cells, **{name: (word,) if name == "read_as" else word for name, word in option.fields})
        assert column.info.question is None
        readings.append(column.values.to_pylist())
    return readings
