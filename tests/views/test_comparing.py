"""Models side by side: adding blocks, the shared table, and what its link gives away."""

import html
import re
import runpy
import shutil
import subprocess
from urllib.parse import parse_qs, urlencode
from xml.etree import ElementTree

import numpy as np
import pytest
from django.test import Client

from analyses.models import Analysis, Source
from analyses.services import shared_rows
from tests.fitting.comparing.pairs import ATTITUDE, CARS, FROM_R, PAIRS
from tests.fitting.helpers import close
from tests.web.forms import press
from tests.web.site import CLASS_LIST, figures, id_of, made, refit, upload, words_of

pytestmark = pytest.mark.django_db
needs_r = pytest.mark.skipif(not shutil.which("Rscript"), reason="running the R scripts needs Rscript on PATH")
GAPPY = "y,a,b,g\n3,1,5,p\n5,2,,q\n5,3,1,p\n9,4,4,\n8,5,9,p\n13,6,,q\n12,7,2,p\n17,8,6,q\n15,9,3,p\n21,10,8,q\n"
AWKWARD = ["R&D 50% #1", "[a]_b^{c}~$x$", r"\input{secret}", "<b>σ²|µ</b>", "*é--!`", "=1+1"]
SCRIPTED = [
    *("block", "polynomial", "weighted", "origin", "origin_in_intercept", "intercept_in_levels", "lone_three_way"),
    *("robust_weighted", "robust_origin", "robust_mean", "robust_origin_in_intercept"),
]


def table_of(*urls, path="", **query):
    return f"/compare/{path}?{urlencode({'m': [id_of(url) for url in urls]} | query, doseq=True)}"


def models_in(address):
    return [f"/a/{each}/" for each in parse_qs(address.partition("?")[2])["m"]]


def add(client, address, **block):
    return made(client.post(address, {"block": "1", **block}))


def copied(client, address, attribute, label):
    return html.unescape(re.search(f'{attribute}="([^"]*)">{label}', client.get(address).content.decode())[1])


def word_table(client, address):
    markup = copied(client, address, "data-copy-html", "Copy for Word")
    table = ElementTree.fromstring(re.search("<table.*</table>", markup)[0])
    return [[cell.text or "" for cell in row] for row in table.iter("tr")]


def test_three_steps_give_r_s_table(client):
    first = upload(client, ATTITUDE, y="rating", x="complaints")
    assert table_of(first) in client.get(first).content.decode()
    address = add(client, add(client, table_of(first), add=["learning", "advance"]), cross="complaints:learning")
    rows = word_table(client, address)
    # R: anova(m1, m2), anova(m2, m3), AIC and BIC
    for row in (
        ["complaints", "0.7546***", "0.6227***", "0.2969"],
        ["ΔR²", "", "0.044", "0.005"],
        ["F for change", "", "2.10", "0.46"],
        ["p for change", "", "0.143", "0.506"],
        ["AIC", "205.76", "205.28", "206.73"],
    ):
        assert row in rows
    words = words_of(client.get(address))
    assert "Adding learning and advance in Model 2 did not significantly improve the prediction of rating" in words
    assert add(client, table_of(first), add=["learning", "advance"]) == table_of(*models_in(address)[:2])


def test_a_block_keeps_the_model_that_it_is_added_to(client):
    first = upload(client, CARS, y="mpg", x="hp", degree="2", x_transform="ln", weights="1/x", robust="true")
    address = add(client, table_of(first), as_categories="cyl", typed="wt^2\r\n\r\nqsec:drat")
    model = figures(client, models_in(address)[1])["specification"]
    assert model["x"] == ["ln(hp)", "ln(hp)^2", "cyl", "wt^2", "qsec", "drat"]
    assert [model[name] for name in ("interact", "categorical", "weights", "robust")] == [
        ["qsec:drat"],
        ["cyl"],
        "1/hp",
        True,
    ]
    assert "robust F(6, 23)" in words_of(client.get(address))


@pytest.mark.parametrize(
    ("block", "said"),
    [({}, "at least one"), ({"typed": "wt^"}, "wt^"), ({"typed": "mpg"}, "itself"), ({"typed": "2*wt"}, "2*wt")],
)
def test_a_bad_block_is_explained_and_kept(client, block, said):
    response = client.post(table_of(upload(client, CARS, y="mpg", x="wt")), {"block": "1", **block})
    assert response.status_code == 422 and said in words_of(response).partition("Add and compare")[2]
    assert f">{block.get('typed', '')}</textarea>" in response.content.decode() and Analysis.objects.count() == 1


def test_a_private_column_is_asked_about_first(client):
    address = table_of(upload(client, GAPPY.replace(",g", ",tutor"), y="y", x="a"))
    asked = client.post(address, {"block": "1", "add": "tutor"})
    assert "Nothing has been shared yet" in words_of(asked)
    assert 'name="publish" value="tutor"' in asked.text and 'name="add" value="tutor">' in asked.text
    assert len(models_in(add(client, address, add="tutor", publish="tutor"))) == 2


def test_a_column_that_reads_two_ways_is_settled_without_leaving_the_page(client):
    text = "y,a,day\n3,1,01/02/2024\n5,2,03/01/2024\n5,3,02/05/2024\n9,4,07/03/2024\n8,5,04/04/2024\n"
    address = table_of(upload(client, text, y="y", x="a"))
    asked = client.post(address, {"block": "1", "add": "day"})
    assert "Adding day in days since 2024-01-03 raises R²" in words_of(
        client.get(made(press(client, asked, "day first")))
    )


@pytest.mark.parametrize("limit", [20_000, 1])
def test_one_click_refits_every_model_on_the_shared_rows(client, monkeypatch, limit):
    monkeypatch.setattr(shared_rows, "MAX_EXCLUDED", limit)
    address = add(client, add(client, table_of(upload(client, GAPPY, y="y", x="a")), add="b"), add="g", publish="g")
    words = words_of(client.get(address))
    assert "only Model 1 uses rows 2 and 6" in words and "ΔR²" not in words and "AIC" not in words
    body = {"share_rows_of": id_of(models_in(address)[1])}
    shared = made(client.post(address, body))
    assert ["N", "7", "7", "7"] in word_table(client, shared) and "F for change" in words_of(client.get(shared))
    assert models_in(shared)[2] == models_in(address)[2] and made(client.post(address, body)) == shared


def test_the_link_shows_a_viewer_nothing_that_the_models_own_links_do_not(client):
    first = upload(client, CLASS_LIST, "secret-file.csv", y="score", x="hours", filter="hours=..7")
    refit(client, first, title="Unshared", robust="true")
    address = add(client, table_of(first), typed="hours^2")
    assert "postcode" in words_of(client.get(address)) and "Unshared" in words_of(client.get(address))
    pages = [table_of(*models_in(address), path=path) for path in ("", "compare.R", "compare.py", "model1.csv")]
    for response in (*map(Client().get, pages), client.get(f"{address}&as=viewer")):
        text = response.content.decode()
        assert response.status_code == 200
        assert not re.search(r"secret-file|Oakfield|pupil|postcode|Zebedee|expelled|Unshared|\b90\b", text)
    refused = Client().post(address, {"block": "1", "add": "postcode"})
    assert refused.status_code == 422 and "pupil" not in words_of(refused)


def test_a_deleted_or_withdrawn_model_is_said_to_be_so(client):
    urls = [upload(client, CARS, f"{x}.csv", y="mpg", x=x.split()) for x in ("wt", "wt drat", "wt carb", "wt hp")]
    client.post(f"{urls[1]}delete/")
    Source.objects.filter(analyses=id_of(urls[2])).update(withdrawn=True)
    words = words_of(Client().get(table_of(*urls, "/a/cut-short/")))
    for said in ("Model 2 was deleted", "Model 3 was withdrawn", "Model 5 was not found", "From Model 1 to Model 4"):
        assert said in words
    assert "drat" not in words and "carb" not in words
    assert client.get(table_of(urls[1])).status_code == 410
    assert client.get(table_of(*urls, path="model3.csv")).status_code == 404
    assert b"carb" not in client.get(table_of(*urls, path="compare.R")).content


def test_any_model_joins_by_its_link_up_to_five(client):
    urls = [upload(client, CARS, y=y, x="wt") for y in ("mpg", "hp", "qsec", "drat", "disp", "carb")]
    address = made(client.post(table_of(*urls[:4]), {"other": ["", f"https://example.org{urls[4]}?confidence=0.9"]}))
    rows = word_table(client, address)
    assert ["Outcome", "mpg", "hp", "qsec", "drat", "disp"] in rows and "AIC" not in [row[0] for row in rows]
    for response in (client.post(address, {"other": urls[5]}), client.get(table_of(*urls))):
        assert response.status_code == 422 and "Up to 5 models" in words_of(response)


def test_a_smaller_model_on_the_right_has_a_loss(client):
    larger = upload(client, ATTITUDE, y="rating", x=["complaints", "learning", "advance"])
    assert ["ΔR²", "", "−0.044"] in word_table(client, table_of(larger, refit(client, larger, x="complaints")))


@pytest.fixture
def awkward(client):
    cells = np.random.default_rng(1).integers(1, 99, (12, len(AWKWARD)))
    text = "\n".join([",".join(AWKWARD), *(",".join(map(str, row)) for row in cells)])
    return add(client, table_of(upload(client, text, y="#1", x="#2")), add=AWKWARD[2:])


def test_users_text_stays_text_in_the_page_and_for_word(client, awkward):
    rows = word_table(client, awkward)
    assert {len(row) for row in rows} == {3} and "<b>" not in client.get(awkward).content.decode()
    assert all(any(name in row[0] for row in rows) for name in AWKWARD[1:])


def test_users_text_is_escaped_in_latex(client, awkward):
    latex = copied(client, awkward, "data-copy", "Copy as LaTeX")
    for escaped in (
        r"R\&D 50\% \#1",
        r"{\textbackslash}input\{secret\}",
        r"{[a]\_b{\textasciicircum}\{c\}{\textasciitilde}\$x\$}",
    ):
        assert escaped in latex
    assert latex.isascii() and {line.count(" & ") for line in latex.splitlines() if line.endswith(r"\\")} == {2}


def test_a_category_gets_its_overall_test_on_the_results_page(client):
    words = words_of(client.get(upload(client, CARS, **PAIRS["category"][1])))
    df, f, p = FROM_R["category"]["effects"][3:6]
    assert (
        f"differs between the categories of cyl, allowing for the other predictors: F({df}, 26) = {f:.3g}, p = {p:.3g}"
        in words
    )
    assert f"AIC {FROM_R['category']['criteria'][2]:.2f}" in words
    assert "as a whole" not in words_of(client.get(upload(client)))


def scripts_of(client, name, folder):
    smaller, larger = (upload(client, CARS, **fields) for fields in PAIRS[name])
    folder.mkdir(exist_ok=True)
    for kind in ("R", "py"):
        (folder / f"compare.{kind}").write_bytes(client.get(table_of(larger, smaller, path=f"compare.{kind}")).content)
        (folder / f"regression.{kind}").write_bytes(client.get(f"{larger}regression.{kind}").content)
    change = client.get(f"/api/analyses/{id_of(smaller)}/compare/?with={id_of(larger)}").json()
    from_r = FROM_R[name]
    has_effects = b"effects" in (folder / "regression.R").read_bytes()
    assert has_effects == (name not in ("block", "origin_in_intercept", "robust_mean", "robust_origin_in_intercept"))
    criteria = from_r["criteria"][2:]
    return [change["delta_r_squared"], *from_r["change"][:3], *criteria, *criteria, *from_r["effects"] * has_effects]


@pytest.mark.parametrize("name", SCRIPTED)
def test_the_python_scripts_give_r_s_figures(client, name, tmp_path):
    expected = scripts_of(client, name, tmp_path)
    both, one = (runpy.run_path(str(tmp_path / f"{script}.py")) for script in ("compare", "regression"))
    given = [
        *both["changes"].iloc[0],
        *both["criteria"].iloc[0, 1:],
        *one["criteria"],
        *np.ravel(one.get("effects", [])),
    ]
    assert given == close(expected, 1e-7)


@needs_r
def test_the_r_scripts_give_r_s_figures(client, tmp_path):
    expected = {name: scripts_of(client, name, tmp_path / name) for name in SCRIPTED}
    run_all = """for (folder in commandArgs(TRUE)) { setwd(folder); both <- new.env(); one <- new.env()
        capture.output(sys.source("compare.R", both), sys.source("regression.R", one))
        given <- c(both$changes, both$criteria[1, -1], one$criteria, if (!is.null(one$effects)) t(one$effects))
        writeLines(sprintf("%.17g", given), "figures") }"""
    subprocess.run(["Rscript", "-e", run_all, *(tmp_path / name for name in SCRIPTED)], check=True)
    for name, figures_from_r in expected.items():
        assert np.loadtxt(tmp_path / name / "figures").tolist() == close(figures_from_r, 1e-7), name


def test_the_scripts_of_large_models_read_a_file_for_each(client, tmp_path):
    cells = np.random.default_rng(2).integers(1, 99, (2600, 3))
    first = upload(client, "y,a,b\n" + "\n".join(",".join(map(str, row)) for row in cells), y="y", x="a")
    urls = models_in(add(client, table_of(first), add="b"))
    for name in ("compare.py", "model1.csv", "model2.csv"):
        assert html.escape(table_of(*urls, path=name)) in client.get(table_of(*urls)).content.decode()
        (tmp_path / name).write_bytes(client.get(table_of(*urls, path=name)).getvalue())
    f = runpy.run_path(str(tmp_path / "compare.py"))["changes"]["f"].iloc[0]
    assert f == close(figures(client, urls[1])["terms"][2]["t"] ** 2, 1e-8)


def test_a_curve_is_compared_by_its_criteria_alone(client):
    line = upload(client, CARS, y="mpg", x="wt")
    curve = refit(client, line, curve="exponential")
    rows = word_table(client, table_of(line, curve))
    # R: AIC(lm(mpg ~ wt, mtcars)), and AIC(nls(mpg ~ a * exp(k * wt), mtcars, list(a = 40, k = -0.3)))
    assert ["AIC", "166.03", "157.55"] in rows and "F for change" not in [row[0] for row in rows]
    assert figures(client, curve)["effects"] == []
    assert client.get(table_of(line, curve, path="compare.R")).status_code == 200
    assert client.post(table_of(curve), {"block": "1", "add": "hp"}).status_code == 422


@pytest.mark.parametrize("fields", [{"by": "am"}, {"also_y": "qsec"}])
def test_a_fit_for_each_group_stands_beside_another_but_is_not_compared(client, fields):
    line = upload(client, CARS, y="mpg", x="wt")
    grouped = refit(client, line, **fields)
    assert "Only a single least-squares fit" in words_of(client.get(table_of(line, grouped)))
    answer = figures(client, grouped)
    assert all(group["model"]["aic"] for group in answer["groups"])
    assert (answer["model"]["aic"] is None) == ("by" not in fields)  # Several y have no likelihood in common.
    assert client.post(table_of(line, grouped), {"share_rows_of": id_of(grouped)}).status_code == 422


MEASURED = "x,y,g\n1,2.1±0.1,p\n2,3.9±0.1,q\n3,6.2±0.2,r\n4,7.7±0.4,p\n5,11.5±1.5,q\n6,12.9±0.3,r\n7,14.1±0.5,p\n"
KNOWN_F = 1.30865406372069


def test_known_uncertainties_are_compared_as_r_compares_those_weights(client, tmp_path):
    line = upload(client, MEASURED, y="y", x="x")
    wider = models_in(add(client, table_of(line), add="g", publish="g"))[1]
    # R, with weights = 1/s^2: anova(lm(y ~ x), lm(y ~ x + g))
    for other in (wider, upload(Client(), MEASURED, y="y", x=["x", "g"])):
        change = client.get(f"/api/analyses/{id_of(line)}/compare/?with={id_of(other)}").json()
        assert change["f"] == close(KNOWN_F) and change["cross_check"]["agrees"]
    assert figures(client, wider)["effects"][1]["f"] == close(KNOWN_F)
    for name, address in (
        ("regression", f"{wider}regression.py"),
        ("compare", table_of(line, wider, path="compare.py")),
    ):
        (tmp_path / name).write_bytes(client.get(address).content)
        made = runpy.run_path(str(tmp_path / name))
        assert made.get("changes", made.get("effects"))["f"].iloc[-1] == close(KNOWN_F, 1e-9)
    york = refit(client, line, uncertainty="x=0.1")
    assert "Only a single least-squares fit" in words_of(client.get(table_of(line, york)))
    assert figures(client, york)["model"]["aic"] is None
