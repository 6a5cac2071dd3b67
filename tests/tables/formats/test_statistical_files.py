from datetime import UTC, datetime

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest

from tests.tables.formats.books import saved
from tests.tables.helpers import contents, read, refusal


@pytest.fixture
def written(tmp_path):
    def write(writer, columns, **options):
        writer(pd.DataFrame(columns), tmp_path / "file", **options)
        return (tmp_path / "file").read_bytes()

    return write


def parquet(columns, **options):
    return saved(lambda file: pq.write_table(pa.table(columns), file, **options))


def test_every_stata_date_is_a_date(written):
    starts = {
        "tc": datetime(2024, 3, 4, 5, 6, 7),
        "td": datetime(1959, 3, 4),
        "tw": datetime(2024, 1, 15),
        "tm": datetime(1950, 3, 1),
        "tq": datetime(2024, 4, 1),
        "th": datetime(2024, 7, 1),
        "ty": datetime(2024, 1, 1),
    }
    frame = pd.DataFrame({name: [start, None] for name, start in starts.items()})
    data = saved(lambda file: frame.to_stata(file, write_index=False, convert_dates={name: name for name in starts}))
    assert contents(data) == {name: [start, None] for name, start in starts.items()}


def test_stata_dates_are_dates_however_they_are_shown(written):
    formats = {"a": "%-tdDD/NN/CCYY", "b": "%d", "c": "%tC", "d": "%tcHH:MM"}
    # 2017 began 20,820 days and 27 leap seconds after 1960 did.
    columns = {"a": [1.0], "b": [1.0], "c": [(20_820 * 86_400 + 27) * 1000.0], "d": [26 * 3_600_000.0]}
    found = contents(written(pyreadstat.write_dta, columns, variable_format=formats))
    assert found == {
        "a": [datetime(1960, 1, 2)],
        "b": [datetime(1960, 1, 2)],
        "c": [datetime(2017, 1, 1)],
        "d": [93_600],
    }


def test_every_spss_date_is_a_date(written):
    formats = "DATE11 ADATE10 EDATE10 JDATE7 SDATE10 QYR8 MOYR8 WKYR10 DATETIME20 YMDHMS19".split()  # noqa: SIM905
    seconds = (datetime(2024, 1, 1) - datetime(1582, 10, 14)).total_seconds()
    columns = {f"v{name}": [seconds] for name in formats}
    data = written(pyreadstat.write_sav, columns, variable_format={f"v{name}": name for name in formats})
    assert contents(data) == {name: [datetime(2024, 1, 1)] for name in columns}


@pytest.mark.parametrize("shown_as", ["TIME8", "DTIME11", "MTIME8"])
def test_spss_durations_pass_a_day_and_go_below_zero(written, shown_as):
    column = read(written(pyreadstat.write_sav, {"t": [-60.0, 7200, 93_600]}, variable_format={"t": shown_as}))["t"]
    assert (column.values.to_pylist(), column.info.unit) == ([-60, 7200, 93_600], "s")


def test_an_impossible_date_is_one_unread_cell(written):
    column = read(written(pyreadstat.write_dta, {"d": [0.0, 9_999_999, None]}, variable_format={"d": "%td"}))["d"]
    assert column.values.to_pylist() == [datetime(1960, 1, 1), None, None]
    assert column.unread.to_pylist() == [None, "9999999", None]


@pytest.mark.parametrize("writer", [pyreadstat.write_sav, pyreadstat.write_dta])
def test_one_bad_byte_costs_one_letter(written, writer):
    data = written(writer, {"town": ["Genève", "qqq"], "n": [1.0, 2]}).replace(b"qqq", b"q\xffq")
    assert contents(data) == {"town": ["Genève", "q\ufffdq"], "n": [1, 2]}


def test_an_encoding_goes_by_any_name_that_python_knows(written):
    data = written(pyreadstat.write_sav, {"town": ["Genqve"]}).replace(b"Genqve", "Genève".encode("mac_roman"))
    assert contents(data, encoding="mac_roman") == {"town": ["Genève"]}
    assert refusal(data, encoding="klingon").field == "encoding"


def test_parquet_times_are_on_their_own_clock_and_bad_cells_cost_only_themselves():
    noon = datetime(2024, 7, 1, 12, tzinfo=UTC)
    found = contents(
        parquet(
            {
                "tokyo": pa.array([noon, None], pa.timestamp("ns", "Asia/Tokyo")),
                "offset": pa.array([noon, None], pa.timestamp("us", "-03:30")),
                "far": pa.array([0, 2**62], pa.timestamp("ms")),
                "day": pa.array([0, 2**31 - 1], pa.date32()),
                "wait": pa.array([-60, 93_600], pa.duration("s")),
                "text": pa.array([b"a", b"b\xff"]).view(pa.string()),
            }
        )
    )
    assert found == {
        "tokyo": [datetime(2024, 7, 1, 21), None],
        "offset": [datetime(2024, 7, 1, 8, 30), None],
        "far": [datetime(1970, 1, 1), None],
        "day": [datetime(1970, 1, 1), None],
        "wait": [-60, 93_600],
        "text": ["a", "b\ufffd"],
    }


def test_sparks_timestamps_reach_before_1677():
    assert contents(parquet({"t": [datetime(1500, 1, 1)]}, use_deprecated_int96_timestamps=True))["t"][0].year == 1500


def test_pandas_periods_are_their_first_moments():
    frequencies = ("Y", "Y-JUN", "Q", "Q-MAR", "M", "W", "W-WED", "D", "h", "min")
    frame = pd.DataFrame({f: pd.period_range("2023-11-15 10:00", periods=3, freq=f) for f in frequencies})
    assert contents(saved(frame.to_parquet)) == {f: list(frame[f].dt.start_time) for f in frequencies}


@pytest.mark.parametrize(
    ("values", "labels", "pointed_out"),
    [
        ([1, 2, 3, 4, 5, 8, 9], {1: "Aldrig", 5: "Alltid", 8: "Vet ej", 9: "Vägrar"}, ["v=8", "v=9"]),
        ([1, 2, 3, 4], {1: "Low", 2: "Middle", 3: "High", 4: "Don't know"}, ["v=4"]),
        ([23, 45, 61, -1, 999], {-1: "Ei vastausta", 999: "Ei tiedä"}, ["v=-1", "v=999"]),
        ([23, 45, 99], {99: "99 or older"}, []),
        ([1, 2, 4, 9], {1: "Never", 9: "Always"}, []),
        ([-3, 0, 1, 3], {-3: "Cold", 3: "Hot"}, []),
        ([1, 5, 6, 7], {1: "Never", 4: "Sometimes", 7: "Always"}, []),
        ([1, 4, 7], {1: "Never", 4: "Sometimes", 7: "Always"}, []),
    ],
)
def test_a_code_labelled_as_no_answer_is_pointed_out(written, values, labels, pointed_out):
    data = written(pyreadstat.write_sav, {"v": list(map(float, values))}, variable_value_labels={"v": labels})
    offers = [field for note in read(data)["v"].info.notes for option in note.options for field in option.fields]
    assert [value for name, value in offers if name == "missing"] == pointed_out


@pytest.mark.parametrize("writer", [pyreadstat.write_sav, pyreadstat.write_dta])
def test_labelled_codes_are_offered_as_categories(written, writer):
    data = written(
        writer, {"region": [1, 2, 3, 1]}, variable_value_labels={"region": {1: "North", 2: "East", 3: "West"}}
    )
    (note,) = (note for note in read(data)["region"].info.notes if note.code == "labelled_codes")
    assert (note.warning, note.options[0].fields) == (True, (("read_as", "region=text"),))
    assert contents(data, read_as=("region=text",)) == {"region": ["North", "East", "West", "North"]}
