"""Reading fixes.json into Revit's coordinates. Whatever belongs to another model is left out."""

from dataclasses import dataclass, field, fields
from typing import Any

from plenum_model import Pair, Section, Vector
from plenum_placing import Loaded, Placement, Reference, upright_through

Entry = dict[str, Any]
# The lists of a fix that have elements as their export had them.
LOADED_LISTS = ("before", "takeoffs", "moves", "flexibles", "removes")


@dataclass(frozen=True)
class Straight:
    # Itself, or for a new one the straight that it is to be like.
    reference: Reference
    is_new: bool
    ends: Pair
    axis: Vector
    section: Section


@dataclass(frozen=True)
class FittingPort:
    at: Vector
    outward: Vector
    section: Section


@dataclass(frozen=True)
class Fitting:
    like: Reference
    # None for a transition.
    corner: Vector | None
    ports: tuple[FittingPort, ...]


@dataclass(frozen=True)
class Flexible:
    reference: Reference
    ends: Pair
    ends_by: Pair
    bow: Vector


@dataclass(frozen=True)
class Turn:
    # About X, Y and Z.
    degrees: Vector
    about: Vector
    # That of the element's box before it is turned, along the axes of its export.
    size: Vector


@dataclass
class Fix:
    numbers: set[int] = field(default_factory=set)
    rests_on: set[int] = field(default_factory=set)
    joined_to: set[int] = field(default_factory=set)
    other_files: set[str] = field(default_factory=set)
    # Every element that it changes, as the export had it.
    loaded: dict[Reference, Loaded] = field(default_factory=dict)
    old_sections: dict[Reference, Section] = field(default_factory=dict)
    after: dict[Straight, None] = field(default_factory=dict)
    fittings: dict[Fitting, None] = field(default_factory=dict)
    takeoffs: dict[Reference, Straight] = field(default_factory=dict)
    moves: dict[Reference, Vector] = field(default_factory=dict)
    turns: dict[Reference, Turn] = field(default_factory=dict)
    flexibles: dict[Flexible, None] = field(default_factory=dict)
    removes: set[Reference] = field(default_factory=set)

    def title(self) -> str:
        return ("Fix " if len(self.numbers) == 1 else "Fixes ") + ", ".join(map(str, sorted(self.numbers)))

    def is_tied_to(self, other: "Fix") -> bool:
        return bool(
            self.joined_to & other.numbers or other.joined_to & self.numbers or self.loaded.keys() & other.loaded
        )

    def take_in(self, other: "Fix") -> None:
        for member in fields(self):
            getattr(self, member.name).update(getattr(other, member.name))


def pair_of(points: list[list[float]]) -> Pair:
    return (Vector(*points[0]), Vector(*points[1]))


def reference_of(entry: Entry) -> Reference:
    named = entry if entry.get("element") else entry["like"]
    return Reference(named["element"]["file"], named["element"]["id"], named["tag"], named["element"]["name"])


def loaded_of(entry: Entry) -> Loaded:
    if "box" not in entry:
        return Loaded(reference_of(entry), pair_of(entry["ends"]), True, ())
    ports = tuple(Vector(*port) for port in entry["ports"])
    return Loaded(reference_of(entry), upright_through(pair_of(entry["box"])), False, ports, any(entry.get("bow", [])))


def section_of(entry: Entry, placement: Placement) -> Section:
    width, height = (entry[side] or entry["diameter"] for side in ("width", "height"))
    return Section(entry["shape"], width, height, placement.way(Vector(*entry["across"])))


def points_of(points: list[list[float]], placement: Placement) -> Pair:
    first, second = pair_of(points)
    return (placement.point(first), placement.point(second))


def straight_of(entry: Entry, placement: Placement) -> Straight:
    start, end = points_of([entry["start"], entry["end"]], placement)
    ends = points_of(entry["ends"], placement)
    return Straight(reference_of(entry), not entry["element"], ends, (end - start).unit(), section_of(entry, placement))


def fitting_of(entry: Entry, placement: Placement) -> Fitting:
    ports = tuple(
        FittingPort(
            placement.point(Vector(*port["at"])), placement.way(Vector(*port["outward"])), section_of(port, placement)
        )
        for port in entry["ports"]
    )
    corner = placement.point(Vector(*entry["corner"])) if entry["corner"] else None
    return Fitting(reference_of(entry), corner, ports)


def flexible_of(entry: Entry, placement: Placement) -> Flexible:
    first, second = (placement.way(by) for by in pair_of(entry["ends_by"]))
    return Flexible(
        reference_of(entry), points_of(entry["ends"], placement), (first, second), placement.way(Vector(*entry["bow"]))
    )


def turn_of(entry: Entry, placement: Placement) -> Turn:
    low, high = pair_of(entry["box"])
    return Turn(Vector(*entry["turn"]), placement.point(Vector(*entry["about"])), high - low)


def fix_of(entry: Entry, placements: dict[str, Placement]) -> Fix:
    """`placements` has the files that were exported from the open model."""
    fix = Fix({entry["number"]}, set(entry["rests_on"]), set(entry["joined_to"]))

    def here(key: str) -> list[tuple[Entry, Placement]]:
        files = [reference_of(own).file for own in entry[key]]
        fix.other_files.update(file for file in files if file not in placements)
        return [(own, placements[file]) for own, file in zip(entry[key], files) if file in placements]

    for key in LOADED_LISTS:
        fix.loaded.update((reference_of(own), loaded_of(own).placed(placement)) for own, placement in here(key))
    fix.old_sections = {reference_of(own): section_of(own, placement) for own, placement in here("before")}
    fix.after = dict.fromkeys(straight_of(*own) for own in here("after"))
    fix.fittings = dict.fromkeys(fitting_of(*own) for own in here("fittings"))
    fix.moves = {reference_of(own): placement.way(Vector(*own["by"])) for own, placement in here("moves")}
    fix.turns = {reference_of(own): turn_of(own, placement) for own, placement in here("moves") if "turn" in own}
    fix.flexibles = dict.fromkeys(flexible_of(*own) for own in here("flexibles"))
    fix.removes = {reference_of(own) for own, _ in here("removes")}
    for own, _ in here("takeoffs"):
        host = entry["after"][own["on"]]
        if placement := placements.get(reference_of(host).file):
            fix.takeoffs[reference_of(own)] = straight_of(host, placement)
    return fix


def gathered(fixes: list[Fix]) -> list[Fix]:
    """Fixes that are joined to each other become one, since neither would leave its runs whole."""
    groups: list[Fix] = []
    for fix in fixes:
        for other in [group for group in groups if group.is_tied_to(fix)]:
            groups.remove(other)
            fix.take_in(other)
        groups.append(fix)
    return sorted(groups, key=lambda group: min(group.numbers))
