"""Reads an agenda's workbook and BCF with other programs: check_meeting.py PLENUM SHARED SCRATCH."""

import datetime
import json
import sys
from pathlib import Path
from typing import Any

import bcf.bcfxml
import openpyxl
from program import plenum

SHARED, SCRATCH = (Path(name).resolve() for name in sys.argv[2:4])
PROJECT = SCRATCH / "meeting.plenum"
# A spreadsheet would take each of these for something other than text.
TITLE = "=SUM(1,2)"
OWNER = "007"
PRIORITY = "1-2"
DUE = datetime.date(2027, 1, 15)
EYE = (4.0, -12.0, 6.0)


def prepare() -> None:
    """Two issues and a raised one go on the agenda, and some fixes are proposed."""
    models = sorted((SHARED / "models/duplex-vent").glob("*.ifc"))
    plenum("resolve", *models, "-o", PROJECT)
    issues = json.loads(plenum("check", PROJECT, "--format", "json"))["issues"]
    first, second = (issue["number"] for issue in issues[:2])
    particulars = ["--priority", PRIORITY, "--label", "site,fire", "--owner", OWNER, "--due", DUE]
    camera = ["--camera", ",".join(map(str, EYE))]
    plenum("review", PROJECT, "--issue", second, "--title", TITLE, *particulars, *camera, "--agenda", "add")
    plenum("review", PROJECT, "--issue", first, "--agenda", "add")
    plenum("review", PROJECT, "--raise", "Hatch", *particulars, *camera, "--look-at", "4,-8,3", "--agenda", "add")


def rows_of(sheet: Any) -> list[dict[str, Any]]:
    """The cells of each row, by the name of their column."""
    header, *rows = sheet.iter_rows()
    return [{name.value: cell for name, cell in zip(header, row, strict=True)} for row in rows]


def check_workbook() -> None:
    path = SCRATCH / "meeting.xlsx"
    plenum("check", PROJECT, "-o", path)
    book = openpyxl.load_workbook(path)
    for name in ["Issues", "Clashes", "Openings", "Changes"]:
        sheet = book[name]
        assert sheet.max_row > 1 and sheet.auto_filter.ref == sheet.dimensions, name
        assert all(cell.data_type != "f" for row in sheet.iter_rows() for cell in row), name
    assert all(isinstance(row["X (m)"].value, int | float) for row in rows_of(book["Clashes"]))

    plenum("check", PROJECT, "--agenda", "-o", path)
    issues: Any = openpyxl.load_workbook(path)["Issues"]
    rows = rows_of(issues)
    assert [row["On the agenda"].value for row in rows] == [1, 2, 3] and len(issues._images) == len(rows)
    assert [rows[0][name].value for name in ["Title", "Owner", "Priority"]] == [TITLE, OWNER, PRIORITY]
    assert rows[0]["Title"].data_type == "s" and rows[0]["Due"].value.date() == DUE
    print(f"The workbook opens in openpyxl, with {len(rows)} issues and their pictures")


def check_bcf(version: str) -> None:
    path = SCRATCH / f"meeting-{version}.bcf"
    plenum("check", PROJECT, "--agenda", "--group", "issue", "--bcf-version", version, "-o", path)
    opened: Any = bcf.bcfxml.load(path)
    assert len(opened.topics) == 3
    for title in [TITLE, "Hatch"]:
        handler = next(handler for handler in opened.topics.values() if title in handler.topic.title)
        topic = handler.topic
        labels = topic.labels if version == "2.1" else topic.labels.label
        assert (topic.priority, topic.assigned_to) == (PRIORITY, OWNER) and {"site", "fire"} <= set(labels)
        assert topic.due_date.to_datetime().date() == DUE
        view = next(iter(handler.viewpoints.values()))
        eye = view.visualization_info.perspective_camera.camera_view_point
        assert view.snapshot and (round(eye.x, 3), round(eye.y, 3), round(eye.z, 3)) == EYE
    print(f"BCF {version} of the agenda opens in bcf-client, with its particulars and views")


prepare()
check_workbook()
check_bcf("2.1")
check_bcf("3.0")
