"""Short ways to set and do a homework, with right answers from SciPy."""

import csv
import io

from scipy.stats import linregress

from tests.web.site import HOURS, create

PAST, FUTURE = "2020-01-01T00:00Z", "2199-01-01T00:00Z"
# By hand: Sxy = 50, Sxx = 26, slope 1.923, intercept 74.38, R² 0.2599.
KNOWN = {"x": ["2", "3", "5", "7", "8"], "y": ["70", "85", "95", "80", "90"]}
# Slope −1.768 and standard error 0.06617, so t = −26.72. Two decimals in each give −25.29.
FALLING = {"x": ["1", "2", "4", "5", "7", "9"], "y": ["21.5", "19.2", "15.8", "14.9", "10.1", "7.3"]}
CANVAS = """\ufeffStudent,ID,SIS User ID,SIS Login ID,Section,Essay (101),Regression (102),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,20.00,10.00,(read only)
"Rivera, Ana",11,S1,arivera,Stats 1,17.25,,86.25
"Chen, Bo",12,S2,bchen,Stats 1,13.50,,67.50
"Chen, Bo",13,S3,bchen2,Stats 2,11.00,,55.00
"""
MOODLE = """"First name","Last name","ID number",Institution,Department,"Email address","Quiz: One (Real)",\
"Course total (Real)","Last downloaded from this course"
José,Núñez,4401,,,jn@example.edu,71.25,71.25,1790000000
Mary,O'Neil,,,,mo@example.edu,-,-,1790000000
"""


def right_answers(student, at=6):
    line = linregress([*map(float, student["x"])], [*map(float, student["y"])])
    values = {
        "slope": line.slope,
        "intercept": line.intercept,
        "r_squared": line.rvalue**2,
        "prediction": line.intercept + line.slope * at,
    }
    return {name: f"{value:#.6g}" if abs(value) > 1e-9 else "0" for name, value in values.items()}


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


class Course:
    """One homework, through the API."""

    def __init__(self, client, text=HOURS, **fields):
        self.client, self.analysis = client, create(client, text=text)
        body = {"analysis": self.analysis["id"], "questions": ["slope", "r_squared"], "attempts": 2, "at": 6} | fields
        self.response = client.post("/api/assignments/", body, content_type="application/json")
        self.made = self.response.json()
        self.id = self.made.get("id")
        self.page = f"/h/{self.id}/"

    def send(self, method, path, token=None, **body):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        form = {} if method == "get" else {"content_type": "application/json"}
        return getattr(self.client, method)(f"/api/assignments/{self.id}/{path}", body, headers=headers, **form)

    def teacher(self, method, path="", **body):
        return self.send(method, path, self.made["edit_token"], **body)

    def join(self, name):
        response = self.send("post", "students/", name=name)
        assert response.status_code == 201, response.json()
        return response.json()

    def hand_in(self, student, **answers):
        return self.send("post", "answers/", student["token"], answers=answers)

    def marks(self):
        return {row["student"]: row["score"] for row in rows_of(self.teacher("get", "marks.csv").content)}
