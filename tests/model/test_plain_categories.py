"""A column of a few plain categories is used without a question. Names, ids and free text are still asked about."""

import pytest

from analyses.model.private.categories import is_plain_category
from tests.tables.helpers import cases, read
from tests.web.site import figures, made, upload, words_of

PLAIN = {  # a heading, the values that each come four times, and any that come once
    "yes and no": ("Urban", "Yes|No", ""),
    "ranks under any heading": ("ShelveLoc", "Bad|Good|Medium", ""),
    "short codes": ("supp", "OJ|VC", ""),
    "letters": ("Set", "A|B|C", ""),
    "a phrase under a category's heading": ("Treatment", "High dose|Drug A|Dose 10", ""),
    "quarters": ("when", "Q1|Q2|Q3|Q4", ""),
    "common nouns": ("diet", "casein|soybean|linseed", ""),
    "capitals under a category's heading": ("Condition", "Mindfulness|Exercise|Waitlist", ""),
    "codes under Group": ("group", "ctrl|trt1|trt2", ""),
    "classes under Group": ("Group", "7a|7b|Group C", ""),
    "ranges under Group": ("Age group", "18-24|25-34|65+", ""),
    "a trial's arms under Group": ("Group", "Control|Experimental", ""),
    "a type of thing": ("Fuel type", "Petrol|Diesel", ""),
    "a rare everyday answer": ("Q2", "Female|Male", "Prefer not to say"),
    "a scale": ("Q7", "Strongly agree|Agree|Neutral|Disagree", ""),
}
TELLING = {
    "first names under an unknown heading": ("Opettaja", "Anna|Ben|Carla", ""),
    "first names under Group": ("Group", "Anna|Ben|Carla", ""),
    "first names without capitals under Category": ("Category", "anna|ben", ""),
    "first names with initials under a kind of group": ("Lab group", "Anna R|Ben O", ""),
    "numbered first names under Type": ("Type", "Anna 1|Anna 2|Ben 1", ""),
    "a script without capitals under Group": ("Group", "田中|佐藤", ""),
    "surnames in capitals": ("Prüfer", "KOCH|WOLF", ""),
    "names without capitals, by their heading": ("Sales rep", "anna|ben", ""),
    "initials, by their heading": ("Measured by", "JS|AB", ""),
    "full names under a category's heading": ("Group", "Anna Roth|Ben Okri", ""),
    "a surname that is an everyday word": ("Opettaja", "West|Okri|Roth", ""),
    "full names made of everyday words": ("Opettaja", "Ann West|Bo Small", ""),
    "a script without capitals": ("担当", "田中|佐藤", ""),
    "names without capitals, under an unknown heading": ("Lehrer", "anna|ben", ""),
    "logins": ("Students", "jsmith|akhan", ""),
    "initials under an unknown heading": ("Marker", "JS|AB|MK", ""),
    "single initials under a plural heading": ("Teachers", "J|A", ""),
    "codes under an unknown heading": ("Proband", "P01|P02|P03", ""),
    "full names without capitals under a category's heading": ("Group", "anna roth|ben okri", ""),
    "people's codes": ("Participant", "P1|P2|P3", ""),
    "addresses": ("type", "a@example.org|b@example.org", ""),
    "long numbers": ("type", "k20471133|k20471892", ""),
    "one remark among the answers": ("Smoker", "yes|no", "ask bob"),
    "a remark with an everyday word in it": ("Smoker", "yes|no", "no, says Bob"),
    "sentences": ("Q9", "it was better than i thought|nothing", ""),
    "many values": ("town", "|".join(f"town {letter}" for letter in "abcdefghijklm"), ""),
}


def text_of(heading, repeated, once):
    cells = [*repeated.split("|") * 4, *filter(None, [once])]
    return f"{heading};a;b\n" + "".join(f"{cell};{at % 5};{at * at % 7}\n" for at, cell in enumerate(cells))


@cases(PLAIN)
def test_a_few_plain_values_tell_nobody_apart(case):
    assert is_plain_category(read(text_of(*case), read_as=("#1=text",)).columns[0])


@cases(TELLING)
def test_anything_that_may_name_people_is_not_plain(case):
    assert not is_plain_category(read(text_of(*case), read_as=("#1=text",)).columns[0])


@pytest.mark.django_db
def test_a_plain_category_is_fitted_at_once_and_names_are_asked_about(client):
    plain, names = (upload(client, text_of("Urban", values, ""), x="a", y="b") for values in ("Yes|No", "Anna|Ben"))
    assert figures(client, made(client.post(f"{plain}refit/", {"x": "Urban"})))["x"] == ["Urban"]
    assert "“Urban” holds text, which may name people" in words_of(client.post(f"{names}refit/", {"x": "Urban"}))


@pytest.mark.django_db
@pytest.mark.parametrize("use", [{"x": "Group"}, {"by": "Group"}])
def test_first_names_as_groups_are_asked_about(client, use):
    url = upload(client, text_of("Group", "Anna|Ben|Carla", ""), x="a", y="b")
    assert "“Group” holds text, which may name people" in words_of(client.post(f"{url}refit/", use))


@pytest.mark.django_db
def test_a_plain_category_is_offered_but_never_guessed(client):
    text = "arm,mass\n" + "".join(f"{'ab'[at % 2]},{at * at % 7}\n" for at in range(8))
    error = client.post("/api/analyses/", {"text": text}).json()["error"]
    assert [option["label"] for option in error["options"]] == ["Predict mass from arm"]
    assert "people" not in error["message"]
