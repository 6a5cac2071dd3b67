"""The guess takes no column that may tell people apart, and ordinary files still need nothing set."""

import re

import pytest
from django.test import Client

from analyses.model.guess import guess_columns
from analyses.model.private import private_columns
from analyses.models import Analysis
from analyses.text.notices import Refusal
from tests.tables.helpers import cases, read
from tests.web.site import PAGES, create, figures, made, upload, words_of

COLUMNS = {
    "names": "Ash Birch Cedar Elm Fir Oak",
    "sets": "a b a b a b",
    "hours": "5 6 6.5 7 8 9",
    "marks": "61 55 80 49 71 66",
    "ids": "20471133 20471892 20470415 20472207 20471560 20470981",
    "sorted ids": "20470415 20470981 20471133 20471560 20471892 20472207",
    "repeated ids": "20471133 20471133 20470415 20470415 20471560 20471560",
    "six digits": "583921 194455 771203 402918 958177 310264",
    "five digits": "48213 19442 77121 40291 95817 31026",
    "in turn": "1001 1002 1003 1004 1005 1006",
    "register": "17 4 23 9 12 28",
    "elements": "3 4 5 6 7 8",
    "count": "1 2 3 4 5 6",
    "phones": "491715550123 491605550987 491525550456 491795550321 491515550654 491765550789",
    "lat": "52.5200 52.4811 52.5513 52.3989 52.5076 52.4567",
    "lon": "13.4050 13.3523 13.2846 13.0657 13.5312 13.6189",
    "london": "-0.1276 -0.0877 -0.2019 0.0098 -0.1543 -0.3012",
    "world lat": "35.6762 -33.8688 51.5074 40.7128 -23.5505 1.3521",
    "world lon": "139.6503 151.2093 -0.1278 -74.0061 -46.6333 103.8198",
    "births": "2009-03-14 2008-11-02 2009-07-30 2008-09-21 2009-01-05 2009-05-18",
    "start": " ".join(f"2024-04-0{day}T10:00:00" for day in range(1, 7)),
    "end": " ".join(f"2024-04-0{day}T10:0{minute}:00" for day, minute in zip(range(1, 7), "273954", strict=True)),
    "hour later": " ".join(f"2024-04-0{day}T11:00:00" for day in range(1, 7)),
    "sent": "2024-04-01T10:00:07 2024-04-01T10:03:41 2024-04-01T12:15:02 2024-04-01T12:16:55 2024-04-02T08:01:13 "
    "2024-04-02T21:40:30",
    "seconds": "120 420 180 540 300 240",
    "progress": "100 100 45 100 100 80",
    "finished": "1 1 0 1 1 0",
    "years": "2015 2016 2017 2018 2019 2020",
    "people": "8175133 8272963 8348032 8398739 8437387 8468181",
    "round": "42000 51500 38000 64000 47500 55000",
    "epoch": "1711965601 1711965662 1711965723 1711965784 1711965845 1711965906",
    "pascals": "101325 101298 101341 101187 101402 101256",
    "before": "25.1234 25.3311 24.9872 25.2045 25.0918 25.4127",
    "after": "25.0987 25.2013 24.9551 25.1902 25.0144 25.3001",
    "small": "0.1123 0.2871 0.3012 0.4566 0.4109 0.6231",
}
ANSWERS = "a:hours,b:marks"
PRIVATE = {  # name:content of the columns that stand before a and b
    "long numbers under any name": "Kennung:ids",
    "in order": "Азонос:sorted ids",
    "coming again": "öğrenci:repeated ids",
    "six digits after names": "Nom:names,Dossier:six digits",
    "five digits before names": "Legajo:five digits,Nombre:names",
    "issued in turn": "Leerling:in turn,Naam:names",
    "phones": "Handy:phones",
    "a short number by its name": "学号:count",
    "a number in a register": "Nr ucznia:register",
    "short numbers before names": "Aluno:register,Nome:names",
    "a compound name": "Personalnummer:five digits",
    "named coordinates": "Breitengrad:hours,Längengrad:marks",
    "a length that is a longitude": "Latitud:hours,Longitud:marks",
    "unnamed coordinates": "p:lat,q:lon",
    "across the meridian": "p:london,q:lat",
    "over the globe": "p:world lat,q:world lon",
    "births by their name": "Geburtsdatum:births",
    "births after names": "Imię:names,Data:births",
    "a survey in German": "Beginn:start,Ende:end,Fortschritt:progress,Dauer:seconds,Fertig:finished,Antwort:names",
    "a survey in Japanese": "番:count,開始時刻:start,完了時刻:end,メール:names",
    "a survey without its times": "Progress:progress,Duration (in seconds):seconds,Finished:finished",
    "a form's stamp": "Aikaleima:sent,Kuinka vanha olet?:names",
}
ORDINARY = {  # the columns, the first of which is x and the second y
    "a population over the years": "Jahr:years,Stadt:people",
    "a population as x": "Stadt:people,Jahr:years",
    "round sums beside names": "Lohn:round,b:marks,Name:names",
    "incomes beside places": "Income:five digits,b:marks,State:names",
    "a computer's clock": "t:epoch,b:marks",
    "a pressure": "Pressure:pascals,b:marks,Site:names",
    "two weighings": "Vorher:before,Nachher:after,Probe:names",
    "two fine measurements": "p:lat,q:lon",
    "small fine measurements": "u:small,i:before,c:marks",
    "an atomic number": "Atomic number:elements,b:marks,Element:names",
    "a number that the rest follows": "Carbon number:elements,b:hours",
    "a length": "Longitud:hours,Masa:marks",
    "a meter's intervals": "From:start,kWh:marks,To:hour later",
    "an uneven log": "Zeit:sent,T:before,H:small",
    "years beside names": "Saison:years,b:marks,Sieger:names",
}
NOTHING_ELSE = [
    "Schüler:names,Test:sets,Punkte:marks",
    "Kennung:ids,Name:names,Punkte:marks",
    "ID:count,Punkte:marks",
    "Nr ucznia:register,Punkty:marks",
    "p:lat,q:lon,Punkte:marks",
    "Latitude:lat,Longitude:lon",
    "Obs:count,Arm:sets,Mass:marks",
]


def text_of(layout):
    names, kinds = zip(*(column.split(":") for column in layout.split(",")), strict=True)
    return "\n".join(map(",".join, [names, *zip(*(COLUMNS[kind].split() for kind in kinds), strict=True)]))


@cases(PRIVATE)
def test_a_private_column_is_neither_guessed_nor_suggested(case):
    guess = guess_columns(read(text_of(f"{case},{ANSWERS}")), None, ())
    assert (guess.x, guess.y, guess.had_choice) == (("a",), "b", False)


@cases(ORDINARY)
def test_an_ordinary_column_is_not_mistaken_for_one(case):
    x, y, *_ = (column.split(":")[0] for column in case.split(","))
    guess = guess_columns(read(text_of(case)), None, ())
    assert (guess.x, guess.y) == ((x,), y)


def test_naming_y_does_not_let_a_private_x_be_guessed():
    with pytest.raises(Refusal, match="“Kennung” looks like identifying numbers"):
        guess_columns(read(text_of("Kennung:ids,Punkte:marks")), "Punkte", ())


@pytest.mark.django_db
@pytest.mark.parametrize("layout", NOTHING_ELSE)
def test_with_nothing_else_to_take_it_asks_and_each_answer_settles_it(client, layout):
    response = client.post("/api/analyses/", {"text": text_of(layout)})
    error = response.json()["error"]
    assert (response.status_code, error["code"], Analysis.objects.count()) == (422, "choose_columns", 0)
    assert error["options"]
    for option in error["options"]:
        fields = {name: [v for n, v in option["fields"] if n == name] for name, _ in option["fields"]}
        assert create(client, text=text_of(layout), **fields)["rows"]["used"] == 6
        question = made(client.post("/", {"text": text_of(layout)}))
        assert made(client.post(question, fields)).startswith("/a/")


CLASS = text_of(f"Name:names,Kennung:ids,Tutor:sets,p:lat,q:lon,{ANSWERS},c:small")


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("choice", "name"),
    [
        ({"x": "Tutor"}, "Tutor"),
        ({"y": "Kennung"}, "Kennung"),
        ({"weights": "p", "weights_are": "weights"}, "p"),
        ({"filter": "Tutor=a"}, "Tutor"),
    ],
)
def test_choosing_one_on_a_page_says_first_what_the_link_will_show(client, choice, name):
    url = upload(client, CLASS)
    assert not any(re.search("Birch|20471892|52.4811", Client().get(url + page).text) for page in PAGES)
    question = client.post(f"{url}refit/", choice)
    assert re.search(f"“{name}” .*Anyone with the link will see this column", words_of(question))
    assert Analysis.objects.count() == 1 and f'name="publish" value="{name}"' in question.text
    chosen = made(client.post(f"{url}refit/", choice | {"publish": name}))
    # Neither its owner nor a viewer is asked again, and a program never is.
    assert figures(client, made(client.post(f"{chosen}refit/", {"robust": "true"})))["rows"]["used"] >= 3
    made(Client().post(f"{chosen}refit/", {"robust": "true"}))
    create(client, text=CLASS, **{"x": "a", "y": "b"} | choice)


@pytest.mark.django_db
def test_choosing_an_ordinary_column_asks_nothing(client):
    assert figures(client, made(client.post(f"{upload(client, CLASS)}refit/", {"x": "c"})))["x"] == ["c"]


@pytest.mark.parametrize(
    ("text", "private"),
    [
        ("Elev,Timmar,Betyg|1001,2,11|1002,5,15|1003,3,12|1004,8,19", {"Elev"}),
        ("Jahr,Besucher|2015,1203456|2016,1189234|2017,1250987|2018,1198765|2019,1221345", set()),
        ("Kunta,Väki,Kaupat|a,664028,410|b,305274,220|c,249009,310|d,242819,150|e,211848,260", {"Kunta"}),
        ("Wiek (lat),Wzrost|7,122|9,134|12,150", set()),
        ("Alder,Løn|34,410.5|45,520|29,380", set()),
        ("lat,Wzrost|52.2,122|50.1,134|54.4,150", {"lat"}),
    ],
)
def test_series_rankings_and_lookalike_names_are_not_private(text, private):
    assert private_columns(read(text.replace("|", "\n")).columns).keys() == private
