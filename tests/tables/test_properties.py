import contextlib
import csv
import io
from datetime import date, datetime
from decimal import Decimal

import pyarrow as pa
from hypothesis import given, settings
from hypothesis import strategies as st

from analyses.model.guess import guess_columns
from analyses.tables import Kind, ReadOptions, cell_texts, read_table, suspected_missing_codes
from analyses.text.notices import Refusal
from tests.tables.helpers import contents
from tests.tables.test_layout import OTHER_TABLES, SAME_TABLE

SEEDED = {"derandomize": True, "deadline": None, "database": None}
NAMES = ["load", "Größe", "Ad Spend", "a,b", 'say "hi"', "2019 sales", "gas+electric", "温度", "x;y"]
CELLS = {
    Kind.NUMBER: st.integers(-(10**15) + 1, 10**15 - 1).map(lambda digits: Decimal(digits).scaleb(-2)),
    Kind.DATE: st.dates(date(1900, 1, 1), date(2100, 1, 1)).map(lambda day: datetime(day.year, day.month, day.day)),
    Kind.TEXT: st.sampled_from(
        ["north", "New York", "Smith, Jo", 'the "best"', "two\nlines", "é;è", "a|b", "Room 101"]
    ),
}


@st.composite
def tables(draw):
    kinds = draw(st.permutations([Kind.NUMBER, Kind.NUMBER, *draw(st.lists(st.sampled_from(Kind), max_size=3))]))
    names = draw(st.permutations(NAMES))[: len(kinds)]
    size = draw(st.integers(3, 8))
    columns = [draw(st.lists(CELLS[kind], min_size=size, max_size=size)) for kind in kinds]
    columns[draw(st.integers(0, len(kinds) - 1))][draw(st.integers(0, size - 1))] = None
    return dict(zip(names, columns, strict=True))


@st.composite
def written(draw, table):
    decimal, thousands = draw(st.sampled_from([(".", ""), (".", ","), (".", "'"), (",", ""), (",", "."), (",", " ")]))
    dress = draw(st.sampled_from(["{}", " {} ", "{} €", "{}%"]))
    minus, dates = draw(st.sampled_from("-−")), draw(st.sampled_from(["%Y-%m-%d", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y"]))

    def spell(cell):
        if isinstance(cell, Decimal):
            return dress.format(f"{cell:,.2f}".translate({ord("."): decimal, ord(","): thousands, ord("-"): minus}))
        return cell.strftime(dates) if isinstance(cell, datetime) else cell or ""

    out = io.StringIO()
    writer = csv.writer(
        out,
        delimiter=draw(st.sampled_from(",;\t|")),
        lineterminator=draw(st.sampled_from(["\n", "\r\n"])),
        quoting=draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])),
    )
    trailing = draw(st.sampled_from([[], [""]]))
    writer.writerows(draw(st.sampled_from([[], [["Spring test"]], [["# run 5"], []], [["Rate", "15"], []]])))
    writer.writerow(table)
    writer.writerows([*map(spell, row), *trailing] for row in zip(*table.values(), strict=True))
    writer.writerows(draw(st.sampled_from([[], [[]], [[], ["Source: harbour log"]]])))
    return out.getvalue().encode(draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16"])))


@settings(max_examples=150, **SEEDED)
@given(st.data())
def test_a_random_table_in_a_random_dialect_reads_back_equal(data):
    table = data.draw(tables())
    expected = {name: [float(c) if isinstance(c, Decimal) else c for c in cells] for name, cells in table.items()}
    assert contents(data.draw(written(table))) == expected


@settings(max_examples=60, **SEEDED)
@given(st.lists(st.lists(st.integers(-9999, 99999), min_size=3, max_size=3), min_size=4, max_size=8), st.data())
def test_a_gap_in_aligned_columns_never_shifts_its_neighbours(rows, data):
    rows[data.draw(st.integers(0, len(rows) - 1))][data.draw(st.integers(0, 2))] = None
    side = data.draw(st.sampled_from("<>"))
    lines = ("".join(f"{'' if cell is None else cell:{side}8}" for cell in row) for row in [["a", "b", "c"], *rows])
    assert contents("\n".join(lines)) == dict(zip("abc", map(list, zip(*rows, strict=True)), strict=True))


PIECES = [
    *'0123456789,,;;\t|  \n\n\r"".-−#%$()[]:=/e*\0é１٣²',
    "NA",
    "Total",
    "x",
    "2024-01-02",
    "3/4/24",
    "10:30",
    "1e999",
]
SEEDS = [text for text in (*SAME_TABLE.values(), *(text for text, _ in OTHER_TABLES.values())) if len(text) < 300]
OPTIONS = st.builds(
    ReadOptions,
    header_row=st.none() | st.integers(0, 4),
    separator=st.none() | st.sampled_from(",;\t| "),
    decimal=st.none() | st.sampled_from(".,"),
    date_order=st.none() | st.sampled_from(["dmy", "mdy", "ymd"]),
)


@st.composite
def damaged(draw):
    text = draw(st.sampled_from(["", *SEEDS]))
    for _ in range(draw(st.integers(1, 4))):
        at = draw(st.integers(0, len(text)))
        text = (
            text[:at]
            + "".join(draw(st.lists(st.sampled_from(PIECES), max_size=6)))
            + text[at + draw(st.integers(0, 3)) :]
        )
    return text


@settings(max_examples=500, **SEEDED)
@given(damaged() | damaged().map(str.encode) | st.binary(max_size=40), st.just(ReadOptions()) | OPTIONS)
def test_any_input_gives_a_sound_table_or_a_refusal(data, options):
    with contextlib.suppress(Refusal):
        table = read_table(data, options)
        types = {Kind.NUMBER: pa.float64(), Kind.DATE: pa.timestamp("us"), Kind.TEXT: pa.string()}
        assert len({column.info.name for column in table.columns} - {""}) == len(table.columns)
        for column in table.columns:
            assert (column.values.type, len(column.values)) == (types[column.info.kind], table.row_count)
            assert len(cell_texts(column, range(table.row_count))) == table.row_count
            suspected_missing_codes(column)
        guess_columns(table, None, ())
