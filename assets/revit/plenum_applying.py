"""Applying a file of fixes, each by itself, and reporting on them."""

import json
import math
from dataclasses import dataclass, field
from pathlib import PureWindowsPath

from plenum_fixes import (
    LOADED_LISTS,
    Entry,
    Fix,
    Turn,
    fix_of,
    gathered,
    loaded_of,
    reference_of,
)
from plenum_model import UP, Model, Refused
from plenum_placing import (
    IN_PLACE,
    Loaded,
    Placement,
    box_in_revit,
    find,
    fit,
    is_in,
    matching_points,
)
from plenum_rebuilding import Rebuild

VERSION = 1
# Some exports round their points to a millimetre.
ROUNDING = 0.001
SAME_DEGREES = 0.01
UNTRIED = "This script has not been run in Revit by its makers. Only a new export, checked in Plenum, confirms a fix."


@dataclass
class Report:
    is_dry_run: bool
    # By the number of each fix.
    made: set[int] = field(default_factory=set)
    not_made: set[int] = field(default_factory=set)
    elsewhere: set[int] = field(default_factory=set)
    ticked_off: set[int] = field(default_factory=set)
    lines: list[str] = field(default_factory=list)

    def summary(self) -> str:
        made = "Dry run, with nothing changed. Would be made" if self.is_dry_run else "Made"
        return (
            f"{made}: {len(self.made)}. Left to do by hand: {len(self.not_made)}. "
            f"Of other models: {len(self.elsewhere)}. Ticked off already: {len(self.ticked_off)}."
        )

    def text(self) -> str:
        return "\n".join([self.summary(), UNTRIED, "", *self.lines, ""])


def file_name(path: str) -> str:
    return PureWindowsPath(path).name


def in_order(fixes: list[Fix]) -> list[Fix]:
    """Each after those that make room for it, unless they make room for each other."""
    ordered: list[Fix] = []
    seen: set[int] = set()

    def visit(fix: Fix) -> None:
        if not fix.numbers & seen:
            seen.update(fix.numbers)
            for other in fixes:
                if other.numbers & fix.rests_on:
                    visit(other)
            ordered.append(fix)

    for fix in fixes:
        visit(fix)
    return ordered


def make_turn(model: Model, element: int, loaded: Loaded, turn: Turn) -> None:
    """A turn leaves the middle where it was, so only the sides of the box can show that it has been made already."""
    is_quarter = turn.degrees.in_plan().length() < SAME_DEGREES and abs(abs(turn.degrees.z) - 90.0) < SAME_DEGREES
    is_oblong = abs(turn.size.x - turn.size.y) > 2.0 * IN_PLACE
    if not is_quarter or not is_oblong or model.ports(element):
        raise Refused(f"it turns {loaded.reference} in a way that the script cannot check")
    box = box_in_revit(model, element, loaded)
    if box is None or (box[1] - box[0]).in_plan().distance(turn.size.in_plan()) > IN_PLACE:
        raise Refused(f"{loaded.reference} has turned or changed since it was exported")
    model.rotate(element, (turn.about, turn.about + UP), math.radians(turn.degrees.z))


def make(model: Model, fix: Fix, report: Report) -> list[str]:
    """Returns what the user should know about it."""
    if lacking := fix.rests_on & report.not_made:
        raise Refused(f"it needs the room that fix {min(lacking)} makes")
    references = {*fix.loaded, *(straight.reference for straight in fix.after), *(own.like for own in fix.fittings)}
    elements = {reference: find(model, reference) for reference in references}
    for reference, loaded in fix.loaded.items():
        # A small move that has been made already must not be made again.
        within = min(IN_PLACE, fix.moves[reference].length() / 2.0) if reference in fix.moves else IN_PLACE
        if not matching_points(model, elements[reference], loaded, max(within, ROUNDING)):
            raise Refused(f"{reference} has moved or changed since it was exported")
        if model.is_pinned(elements[reference]):
            raise Refused(f"{reference} is pinned")
    with model.transaction(f"Plenum: {fix.title()}") as warnings:
        for reference, turn in fix.turns.items():
            make_turn(model, elements[reference], fix.loaded[reference], turn)
        rebuild = Rebuild(model, fix, elements)
        rebuild.run()
    notes = sorted(rebuild.notes) + [f"Revit warns: {warning.rstrip('.')}" for warning in sorted(set(warnings))]
    notes += [f"The rest of it is in {file_name(file)}" for file in sorted(fix.other_files)]
    return notes + [f"It needs fix {number}, in another model" for number in sorted(fix.rests_on & report.elsewhere)]


def reason(cause: Exception) -> str:
    """The further lines of a .NET exception are its stack."""
    first_line = str(cause).partition("\n")[0].strip().rstrip(".")
    return first_line if isinstance(cause, Refused) else f"it failed with: {first_line}"


def placement_of(model: Model, exported: Entry, fixes: list[Entry]) -> Placement | None:
    """None if it was exported from another model."""
    changed = [reference_of(own) for fix in fixes for key in LOADED_LISTS for own in fix[key]]
    landmarks = [loaded_of(entry) for entry in exported["landmarks"]]
    references = [own.reference for own in landmarks] + [own for own in changed if own.file == exported["file"]]
    if not any(reference.tag for reference in references):
        raise Refused("its elements have no Tags")
    return fit(model, landmarks) if any(is_in(model, reference) for reference in references) else None


def apply(model: Model, text: str, is_dry_run: bool) -> Report:
    """A dry run makes each fix too, so that Revit says what it would refuse, and then takes them all back."""
    contents = json.loads(text)
    if contents["version"] != VERSION:
        raise Refused("fixes.json is from another release of Plenum; export the whole folder again")
    report = Report(is_dry_run, ticked_off={entry["number"] for entry in contents["fixes"] if entry["done"]})
    placements: dict[str, Placement] = {}
    unplaced = set()
    for own in contents["models"]:
        try:
            if placement := placement_of(model, own, contents["fixes"]):
                placements[own["file"]] = placement
        except Exception as cause:  # noqa: BLE001
            unplaced.add(own["file"])
            report.lines.append(f"{file_name(own['file'])} cannot be placed: {reason(cause)}.")

    fixes = gathered([fix_of(entry, placements) for entry in contents["fixes"] if not entry["done"]])
    for fix in fixes:
        if fix.other_files & unplaced:
            report.not_made |= fix.numbers
        elif not fix.loaded:
            report.elsewhere |= fix.numbers
    settled = report.not_made | report.elsewhere
    with model.one_undo("Plenum: apply fixes", keep=not is_dry_run):
        for fix in in_order([fix for fix in fixes if not fix.numbers & settled]):
            try:
                notes = make(model, fix, report)
            except Exception as cause:  # noqa: BLE001
                report.not_made |= fix.numbers
                report.lines.append(f"{fix.title()}: not made, since {reason(cause)}.")
            else:
                report.made |= fix.numbers
                report.lines.append(". ".join([f"{fix.title()}: made", *notes]) + ".")
    return report
