"""Tries all of the Revit script but its calls to Revit, on a building's fixes."""

import json
import math
from typing import Any

import ifcopenshell.guid
from fake_revit import WARNING, FakeRevit, nearest_on, rotated
from plenum_applying import Report, apply
from plenum_fixes import section_of
from plenum_model import UP, Vector
from plenum_placing import AS_EXPORTED, Placement, global_id
from plenum_rebuilding import is_same_size

Entry = dict[str, Any]
# As an export about the survey point of a project that is turned to true north has it.
PLACEMENT = Placement(math.radians(37.0), Vector(-5000.0, 7000.0, -30.0))
WITHIN = 0.0015
# The radius of elbows that fit wherever Plenum's do, and of some that seldom do.
TIGHT, WIDE = 0.45, 4.0


def check_made(revit: FakeRevit, original: FakeRevit, fix: Entry) -> None:
    for entry in fix["after"]:
        if entry["ends"][0] == entry["ends"][1]:
            continue
        line = (PLACEMENT.point(Vector(*entry["start"])), PLACEMENT.point(Vector(*entry["end"])))
        middle = PLACEMENT.point(Vector(*entry["ends"][0]) * 0.5 + Vector(*entry["ends"][1]) * 0.5)
        if entry["element"]:
            candidates = [revit.elements[revit.numbers[entry["element"]["id"]]]]
        else:
            candidates = [own for own in revit.elements.values() if own.is_straight and not own.tag]
        on_line = [
            own
            for own in candidates
            if all(nearest_on(line, port.at)[1].distance(port.at) < 4 * WITHIN for port in own.ports)
        ]
        (found,) = [own for own in on_line if 0.0 < nearest_on((own.ports[0].at, own.ports[1].at), middle)[0] < 1.0]
        wanted, made = section_of(entry, PLACEMENT), found.ports[0].section
        assert is_same_size(wanted, made), entry
        if abs(wanted.width - wanted.height) > 0.01:
            is_turned = (wanted.width > wanted.height) != (made.width > made.height)
            assert abs(abs(wanted.across.dot(made.across)) - (not is_turned)) < 0.01, entry
    for entry in fix["moves"]:
        element = revit.numbers[entry["element"]["id"]]
        if element in revit.elements:
            about = PLACEMENT.point(Vector(*entry.get("about", [0.0, 0.0, 0.0])))
            radians = math.radians(entry["turn"][2]) if "turn" in entry else 0.0
            points = [[model.origin(element), *model.corners(element)] for model in (original, revit)]
            for before, after in zip(*points):
                wanted_place = about + rotated(before - about, UP, radians) + PLACEMENT.way(Vector(*entry["by"]))
                assert after.distance(wanted_place) < WITHIN, entry
    assert all(revit.numbers[entry["element"]["id"]] not in revit.elements for entry in fix["removes"])


def check_joints(revit: FakeRevit) -> None:
    for own in revit.elements.values():
        for port in own.ports:
            if port.partner is not None and not port.is_on_side:
                assert any(
                    other.partner == port.owner and other.at.distance(port.at) < 0.007
                    for other in revit.ports(port.partner)
                )


def check_refusals(text: str, network: Entry, made: set[int]) -> None:
    """An element that has moved, is pinned, or is another under the same Tag stops its own fix and not the rest."""
    fixes = json.loads(text)
    fix = next(own for own in fixes["fixes"] if own["number"] in made and own["before"])
    for cause in ["has moved", "is pinned", "another GlobalId"]:
        revit = FakeRevit(fixes, network, PLACEMENT, TIGHT)
        element = revit.numbers[fix["before"][0]["element"]["id"]]
        if cause == "has moved":
            revit.shift(element, UP * 0.02)
        elif cause == "is pinned":
            revit.elements[element].is_pinned = True
        else:
            revit.elements[element].global_id = "n/a"
        line = revit.line(element)
        report = apply(revit, text, is_dry_run=False)
        assert fix["number"] in report.not_made and cause in report.text() and revit.line(element) == line
        assert report.made


def check_without_landmarks(fixes: Entry, network: Entry, made: set[int]) -> None:
    """A model whose every element is changed is taken to be about Revit's own origin, and is changed once."""
    bare = fixes | {"models": [own | {"landmarks": []} for own in fixes["models"]]}
    revit, elsewhere = (FakeRevit(bare, network, placement, TIGHT) for placement in (AS_EXPORTED, PLACEMENT))
    assert apply(revit, json.dumps(bare), is_dry_run=False).made == made
    assert not apply(revit, json.dumps(bare), is_dry_run=False).made
    assert not apply(elsewhere, json.dumps(bare), is_dry_run=False).made


def trial(text: str, network: Entry) -> Report:
    fixes = json.loads(text)
    original, revit, crowded = (FakeRevit(fixes, network, PLACEMENT, radius) for radius in (TIGHT, TIGHT, WIDE))
    dry = apply(revit, text, is_dry_run=True)
    assert revit.elements == original.elements and revit.undo_steps == 0
    report = apply(revit, text, is_dry_run=False)
    assert report.made == dry.made and revit.undo_steps == 1
    assert report.made | report.not_made == {fix["number"] for fix in fixes["fixes"]}
    # The script reports any exception, and so also those by which the stand-in objects to what it does.
    assert "failed with" not in report.text() and WARNING in report.text(), report.text()
    check_joints(revit)
    for fix in fixes["fixes"]:
        if fix["number"] in report.made:
            check_made(revit, original, fix)

    # A second run finds that everything has moved, and does not move it again.
    state = revit.state()
    assert not apply(revit, text, is_dry_run=False).made and revit.elements == state

    # A fix for which Revit's elbows are too large leaves its straights as they were.
    failed = apply(crowded, text, is_dry_run=False).not_made
    check_joints(crowded)
    for entry in [own for fix in fixes["fixes"] if fix["number"] in failed for own in fix["before"]]:
        element = crowded.numbers[entry["element"]["id"]]
        assert crowded.line(element) == original.line(element)
    check_refusals(text, network, report.made)
    check_without_landmarks(fixes, network, report.made)
    return report


def check_global_ids() -> None:
    for guid in ["00000000-0000-0000-0000-00000000003f", "f0e1d2c3-b4a5-9687-7869-5a4b3c2d1e0f"]:
        assert global_id(guid) == ifcopenshell.guid.compress(guid.replace("-", ""))
