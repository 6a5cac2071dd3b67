import pytest

from tests.web.site import figures, made, upload, words_of

pytestmark = pytest.mark.django_db
ROWS = "\n70,2\n85,3\n95,5\n80,7\n90,8\n"


@pytest.mark.parametrize(("first", "second"), [("score", "hours"), ("Sales", "TV"), ("height", "age")])
def test_a_guess_that_looks_the_wrong_way_round_says_so_and_is_swapped_in_one_click(client, first, second):
    url = upload(client, f"{first},{second}{ROWS}")
    page = client.get(url)
    before_the_answer = words_of(page).partition(f"{second} = ")[0]
    assert f"Predict {first} from {second} instead" in before_the_answer
    assert f'name="x" value="{second}"' in page.text and f'name="y" value="{first}"' in page.text
    swapped = made(client.post(f"{url}refit/", {"x": second, "y": first}))
    assert (figures(client, swapped)["y"], figures(client, swapped)["x"]) == (first, [second])
    assert "guessed" not in words_of(client.get(swapped))


@pytest.mark.parametrize(
    ("heading", "fields"), [("hours,score", {}), ("a,b", {}), ("score (x),hours", {}), ("score,hours", {"y": "hours"})]
)
def test_any_other_two_columns_gain_no_control(client, heading, fields):
    assert "guessed" not in words_of(client.get(upload(client, heading + ROWS, **fields)))
