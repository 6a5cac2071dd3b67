"""Reads a derivation back from its HTML and redoes its arithmetic, sharing no code with what printed it."""

import math
import re
from dataclasses import dataclass, field
from fractions import Fraction
from html.parser import HTMLParser
from itertools import pairwise

from scipy import stats

PLAIN_DIGITS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹−", "-0123456789-")
ENDED_BY = {"td": ("td", "th"), "tr": ("td", "th", "tr")}
# How a table's column comes from the other columns and the values under the table, all by their headings.
COLUMNS = {
    "x−x¯": lambda v: v["x"] - v["x¯"],
    "y−y¯": lambda v: v["y"] - v["y¯"],
    "(x−x¯)(y−y¯)": lambda v: v["x−x¯"] * v["y−y¯"],
    "(x−x¯)2": lambda v: v["x−x¯"] ** 2,
    "(y−y¯)2": lambda v: v["y−y¯"] ** 2,
    "xy": lambda v: v["x"] * v["y"],
    "y2": lambda v: v["y"] ** 2,
    "yˆ": lambda v: (
        v.get("β0", 0) + v["β1"] * v["x"] + sum(v[f"β{j}"] * v[f"x{j}"] for j in range(2, 6) if f"β{j}" in v)
    ),
    "y−yˆ": lambda v: v["y"] - v["yˆ"],
    "(y−yˆ)2": lambda v: v["y−yˆ"] ** 2,
    "(yˆ−y¯)2": lambda v: (v["yˆ"] - v["y¯"]) ** 2,
    "SE(βj)": lambda v: v["s"] * root(v["cj"]),
    "tj": lambda v: v["βj"] / v["SE(βj)"],
    "lower": lambda v: v["βj"] - v["t∗"] * v["SE(βj)"],
    "upper": lambda v: v["βj"] + v["t∗"] * v["SE(βj)"],
}


@dataclass
class Node:
    tag: str
    attributes: dict = field(default_factory=dict)
    content: list = field(default_factory=list)

    @property
    def children(self):
        return [part for part in self.content if isinstance(part, Node)]

    @property
    def text(self):
        return "".join(part if isinstance(part, str) else part.text for part in self.content)

    def find(self, tag, kind=None):
        for child in self.children:
            if child.tag == tag and kind in (None, *child.attributes.get("class", "").split()):
                yield child
            yield from child.find(tag, kind)


class Reader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.open = [Node("root")]

    def handle_starttag(self, tag, attributes):
        while self.open[-1].tag in ENDED_BY.get(tag, ()):
            self.open.pop()
        self.open[-1].content.append(node := Node(tag, dict(attributes)))
        if tag not in ("input", "meta", "link", "img"):
            self.open.append(node)

    def handle_endtag(self, tag):
        if tag in [node.tag for node in self.open]:
            while self.open.pop().tag != tag:
                pass

    def handle_data(self, data):
        self.open[-1].content.append(data)


def steps_in(html):
    reader = Reader()
    reader.feed(html)
    return {step.attributes["id"].removeprefix("step-"): step for step in reader.open[0].find("details", "step")}


def summary_of(step):
    return next(step.find("span", "step-result")).text


def chains_of(step):
    return [chain.text for chain in step.find("div", "chain")]


def columns_of(step):
    """Each heading's cells, with the total last."""
    head, *rows = ([cell.text.strip() for cell in row.children[1:]] for row in step.find("tr"))
    full = [row for row in rows if len(row) == len(head)]
    return {name.removesuffix("rounded"): [row[j] for row in full] for j, name in enumerate(head)}


def root(value):
    return Fraction(math.isqrt(value.numerator * value.denominator * 10**800), value.denominator * 10**400)


def number(text):
    """Its value, and half a unit in its last place."""
    text = text.translate(PLAIN_DIGITS).strip("≈< ")
    if "/" in text:
        return Fraction(text), Fraction(0)
    digits, _, power = text.partition(" × 10")
    scale = Fraction(10) ** int(power or 0)
    return Fraction(digits) * scale, scale / 2 / 10 ** len(digits.partition(".")[2])


class Symbolic(Exception):
    pass


def value_of(nodes):
    """Sums of products, from left to right."""
    result, product, dividing = Fraction(0), None, False
    sign = 1
    for node in nodes:
        if node.tag != "mo":
            factor = _factor(node)
            product = factor if product is None else product / factor if dividing else product * factor
        elif node.text in ("+", "−"):
            if product is not None:
                result, product, sign = result + sign * product, None, 1
            sign *= -1 if node.text == "−" else 1
        elif node.text not in ("×", "/", ""):
            raise Symbolic
        dividing = node.text == "/"
    return result + sign * product


def _factor(node):
    parts = node.children
    if node.tag == "mn":
        return Fraction(node.text)
    if node.tag == "mfrac":
        return _factor(parts[0]) / _factor(parts[1])
    if node.tag == "msup":
        return _factor(parts[0]) ** int(_factor(parts[1]))
    if node.tag == "msqrt":
        return root(value_of(parts))
    if node.tag == "msub" and parts[0].text == "t" and "," in parts[1].text:
        *share, _, df = parts[1].children
        return Fraction(stats.t.isf(float(1 - value_of(share)), float(_factor(df))))
    if node.tag != "mrow":
        raise Symbolic
    if parts[0].text == "P":
        variable, _, size = parts[1].children[1:-1]
        t = min(abs(_factor(size.children[1])), 10**300)
        return Fraction(stats.t.sf(float(t), float(_factor(variable.children[1]))))
    return value_of(parts[1:-1] if parts[0].tag == "mo" and parts[0].text == "(" else parts)


def _links(chain):
    links = []
    for node in (node for piece in chain.children[-1].find("math") for node in piece.children):
        links += [[]] * (node.text in ("=", "≈", "<"))
        links[-1].append(node)
    for sign, *nodes in links:
        try:
            yield sign.text, value_of(nodes), nodes
        except Symbolic:
            continue


def _slack(nodes):
    """Of a lone number; one that is exact and short still has to be met to five digits."""
    mantissa = next(node for node in nodes if node.tag == "mn").text
    size = abs(value_of(nodes))
    return min(number(mantissa)[1] * size / Fraction(mantissa), size / 20_000) if size else 0


def check_lines(step):
    """Returns how many equalities it checked."""
    checked = 0
    for chain in step.find("div", "chain"):
        for (_, before, _), (sign, after, nodes) in pairwise(_links(chain)):
            slack = {"=": 0, "<": after}[sign] if sign != "≈" else _slack(nodes)
            assert abs(before - after) <= slack, chain.text
            checked += 1
    return checked


def check_table(step):
    if not list(step.find("table")) or step.attributes["id"] == "step-normal":
        return 0
    columns, has_totals = columns_of(step), bool(list(step.find("tfoot")))
    totals = {name: cells.pop() for name, cells in columns.items()} if has_totals else {}
    rounded = {cell.text.removesuffix("rounded") for cell in step.find("th") if cell.text.endswith("rounded")}
    given = {}
    for formula in (formula for note in step.find("p", "fine-print") for formula in note.find("math")):
        name, _, *value = formula.children
        given[name.text] = value_of(value)
    checked = 0
    for row in zip(*columns.values(), strict=True):
        cells = dict(zip(columns, map(number, row), strict=True))
        known = given | {name: value for name, (value, _) in cells.items()}
        for name in columns.keys() & COLUMNS.keys():
            try:
                worked = COLUMNS[name](known)
            except KeyError:
                continue  # An operand here, worked in an earlier step.
            assert abs(worked - cells[name][0]) <= cells[name][1], (name, row, given)
            checked += 1
    for name, text in totals.items():
        if text and not list(step.find("td", "gap")):
            value, slack = number(text)
            exact = name not in rounded and "≈" not in text
            assert abs(sum(number(cell)[0] for cell in columns[name]) - value) <= (0 if exact else slack), name
    return checked


def check_everything(html):
    steps = steps_in(html)
    for step in steps.values():
        for formula in step.find("math"):
            assert not re.search(r"\+−|−−|(?<![\d.])0x(?!0)|nan|inf|None", formula.text), formula.text
    return sum(check_lines(step) + check_table(step) for step in steps.values())
