"""A stand-in for Revit, made of a real building's elements and joints. It refuses what Revit is documented to refuse."""

import copy
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

from plenum_fixes import LOADED_LISTS, loaded_of, pair_of, section_of
from plenum_model import UP, Pair, Port, Refused, Section, Vector, mean
from plenum_placing import Placement

Entry = dict[str, Any]
SNUG = {"butts", "gasket", "pushed_in", "ends_in", "side"}
ANY_SECTION = Section("round", 0.1, 0.1, UP)
SHORTEST = 0.00254
WARNING = "Elements have duplicate Mark values."


@dataclass
class Element:
    tag: str = ""
    global_id: str = ""
    box: Pair = (UP, UP)
    is_straight: bool = False
    ports: list[Port] = field(default_factory=list)
    corners: list[Vector] = field(default_factory=list)
    is_pinned: bool = False


def nearest_on(line: Pair, point: Vector) -> tuple[float, Vector]:
    span = line[1] - line[0]
    share = (point - line[0]).dot(span) / span.dot(span)
    return share, line[0] + span * share


def rotated(way: Vector, axis: Vector, radians: float) -> Vector:
    along = axis * way.dot(axis)
    return along + (way - along) * math.cos(radians) + axis.cross(way) * math.sin(radians)


class FakeRevit:
    def __init__(self, fixes: Entry, network: Entry, placement: Placement, bend_radius: float) -> None:
        """Its elbows have `bend_radius` times the smaller side of their section."""
        self.bend_radius = bend_radius
        self.elements: dict[int, Element] = {}
        self.numbers: dict[str, int] = {}
        self.last = 0
        self.undo_steps = 0
        self.is_open = False
        for entry in [own for model in fixes["models"] for own in model["landmarks"]]:
            self.load(entry, placement)
        for entry in [own for fix in fixes["fixes"] for key in LOADED_LISTS for own in fix[key]]:
            self.load(entry, placement)
        named = set(self.numbers)
        lines = {member["id"]: run["centreline"] for run in network["runs"] for member in run["members"]}
        for joint in network["joints"]:
            ids = [joint["a"]["id"], joint["b"]["id"]]
            if joint["fit"] in SNUG and named & set(ids):
                points = [placement.point(Vector(*point)) for own in ids for point in lines.get(own, [])]
                self.join(ids, placement.point(Vector(*joint["point"])), points, joint["fit"] == "side")

    def add(self, element: Element) -> int:
        self.last += 1
        element.ports = [replace(port, owner=self.last) for port in element.ports]
        self.elements[self.last] = element
        return self.last

    def load(self, entry: Entry, placement: Placement) -> None:
        loaded = loaded_of(entry).placed(placement)
        element = Element(entry["tag"], entry["element"]["id"], loaded.ends, loaded.is_straight)
        if loaded.is_straight:
            axis = (loaded.ends[1] - loaded.ends[0]).unit()
            section = section_of(entry, placement)
            element.ports = [
                Port(0, end, loaded.ends[end], axis * (2.0 * end - 1.0), section, None, False) for end in (0, 1)
            ]
        else:
            # A lopsided shape, whose box has another middle once it is turned.
            low, high = pair_of(entry["box"])
            element.corners = [placement.point(own) for own in (low, replace(high, y=low.y), replace(high, x=low.x))]
        if element.global_id not in self.numbers:
            self.numbers[element.global_id] = self.add(element)

    def join(self, ids: list[str], at: Vector, centreline: list[Vector], is_on_side: bool) -> None:
        """A neighbour that no fix names is only the port that it has here."""
        for own in ids:
            if own not in self.numbers:
                self.numbers[own] = self.add(Element(box=(at, at)))
        both = [self.numbers[own] for own in ids]
        straights = [own for own in both if self.elements[own].is_straight]
        if is_on_side:
            if both[0] not in straights:
                self.new_port(both[0], at, (at - mean(self.elements[both[0]].box) + UP * 1e-9).unit(), both[1], True)
            return
        if straights:
            port = min(self.elements[straights[0]].ports, key=lambda port: port.at.distance(at))
            other = both[both[0] == straights[0]]
            if other not in straights:
                self.new_port(other, port.at, port.outward * -1.0, None, False, port.section)
            facing = min(
                self.elements[other].ports, key=lambda own: (own.at.distance(port.at), own.outward.dot(port.outward))
            )
            if facing.at.distance(port.at) < 0.002 and port.partner is None and facing.partner is None:
                self.set_partner(port, other)
                self.set_partner(facing, port.owner)
            return
        legs = [(a, b) for a, b in pairwise(centreline) if a != b and -0.01 < nearest_on((a, b), at)[0] < 1.01]
        leg = min(legs, key=lambda leg: nearest_on(leg, at)[1].distance(at), default=(at, at + UP))
        way = (leg[1] - leg[0]).unit()
        way = way * math.copysign(1.0, way.dot(mean(self.elements[both[1]].box) - mean(self.elements[both[0]].box)))
        self.new_port(both[0], at, way, both[1], False)
        self.new_port(both[1], at, way * -1.0, both[0], False)

    def new_port(
        self, owner: int, at: Vector, way: Vector, partner: int | None, is_on_side: bool, section: Section = ANY_SECTION
    ) -> None:
        ports = self.elements[owner].ports
        ports.append(Port(owner, len(ports), at, way, section, partner, is_on_side))

    def set_partner(self, port: Port, partner: int | None) -> None:
        ports = self.elements[port.owner].ports
        ports[port.number] = replace(ports[port.number], partner=partner, is_on_side=False)

    def change(self, element: int) -> Element:
        """Revit would drag along what is connected, so the script may not count on that."""
        assert self.is_open
        assert all(port.partner is None or port.is_on_side for port in self.elements[element].ports)
        return self.elements[element]

    def guests(self, host: int) -> list[Port]:
        return [
            port for own in self.elements.values() for port in own.ports if port.is_on_side and port.partner == host
        ]

    def shift(self, element: int, by: Vector) -> None:
        own = self.elements[element]
        own.box = (own.box[0] + by, own.box[1] + by)
        own.corners = [corner + by for corner in own.corners]
        own.ports = [replace(port, at=port.at + by) for port in own.ports]

    def find(self, tag: str) -> int | None:
        return next((number for number, own in self.elements.items() if tag and own.tag == tag), None)

    def export_ids(self, element: int) -> list[str]:
        return [self.elements[element].global_id]

    def line(self, element: int) -> Pair | None:
        own = self.elements[element]
        return (own.ports[0].at, own.ports[1].at) if own.is_straight else None

    def corners(self, element: int) -> list[Vector]:
        return self.elements[element].corners

    def is_pinned(self, element: int) -> bool:
        return self.elements[element].is_pinned

    def type_of(self, element: int) -> int:
        return -element

    def origin(self, element: int) -> Vector:
        return self.elements[element].box[0]

    def ports(self, element: int) -> list[Port]:
        return list(self.elements[element].ports)

    def path(self, flexible: int) -> list[Vector]:
        return [port.at for port in self.elements[flexible].ports] or list(self.elements[flexible].box)

    def disconnect(self, port: Port) -> None:
        assert self.is_open and port.partner is not None
        self.set_partner(port, None)
        theirs = [own for own in self.ports(port.partner) if own.partner == port.owner and not port.is_on_side]
        if theirs:
            self.set_partner(min(theirs, key=lambda own: own.at.distance(port.at)), None)

    def connect(self, port: Port, other: Port) -> None:
        assert all(self.elements[own.owner].ports[own.number].partner is None for own in (port, other))
        self.set_partner(port, other.owner)
        self.set_partner(other, port.owner)

    def delete(self, element: int) -> None:
        self.change(element)
        assert not self.guests(element)
        del self.elements[element]

    def copy(self, element: int) -> int:
        assert self.is_open
        own = self.elements[element]
        return self.add(Element("", "", own.box, True, [replace(port, partner=None) for port in own.ports]))

    def move(self, element: int, by: Vector) -> None:
        self.change(element)
        self.shift(element, by)

    def set_line(self, straight: int, ends: Pair) -> None:
        own = self.change(straight)
        if ends[0].distance(ends[1]) < SHORTEST:
            raise Refused("the line is too short")
        old = (own.ports[0].at, own.ports[1].at)
        axis = (ends[1] - ends[0]).unit()
        for guest in self.guests(straight):
            foot = nearest_on(old, guest.at)[1]
            self.shift(guest.owner, nearest_on(ends, foot)[1] - foot)
        # Revit chooses the roll of a straight that is given another direction.
        section = own.ports[0].section
        if abs(section.across.dot(axis)) > 1e-3 or abs(own.ports[1].outward.dot(axis)) < 0.999:
            section = replace(section, across=axis.cross(Vector(0.3, 0.5, 0.8)).unit())
        own.ports = [Port(straight, end, ends[end], axis * (2.0 * end - 1.0), section, None, False) for end in (0, 1)]

    def set_path(self, flexible: int, points: list[Vector]) -> None:
        own = self.change(flexible)
        own.ports = [replace(port, at=at) for port, at in zip(own.ports, [points[0], points[-1]])]
        own.corners = points

    def resize(self, duct: int, section: Section) -> None:
        own = self.change(duct)
        own.ports = [replace(port, section=replace(section, across=port.section.across)) for port in own.ports]

    def rotate(self, element: int, axis: Pair, radians: float) -> None:
        own = self.change(element)
        way = (axis[1] - axis[0]).unit()
        if own.is_straight:
            section = own.ports[0].section
            across = rotated(section.across, way, radians)
            own.ports = [replace(port, section=replace(section, across=across)) for port in own.ports]
            return
        low, high, *own.corners = (axis[0] + rotated(point - axis[0], way, radians) for point in [*own.box, *own.corners])
        own.box = (low, high)

    def between(self, ports: list[Port], reach: float) -> int:
        """A fitting that takes `reach` off each of the straights."""
        made = self.add(Element())
        for port in ports:
            at = port.at - port.outward * reach
            self.elements[port.owner].ports[port.number] = replace(port, at=at, partner=made)
            self.new_port(made, at, port.outward * -1.0, port.owner, False, port.section)
        return made

    def new_elbow(self, port: Port, other: Port) -> int:
        angle = math.acos(max(-1.0, min(1.0, -port.outward.dot(other.outward))))
        if port.at.distance(other.at) > 0.002 or not 2.0 <= math.degrees(angle) <= 95.0:
            raise Refused("the elbow cannot be created")
        size = min(port.section.width, port.section.height)
        return self.between([port, other], self.bend_radius * size * math.tan(angle / 2))

    def new_transition(self, port: Port, other: Port) -> int:
        return self.between([port, other], 0.0)

    def new_takeoff(self, port: Port, host: int, of_type: int) -> int:
        assert of_type < 0
        share, foot = nearest_on(self.line(host) or (UP, UP), port.at)
        if not 0.0 <= share <= 1.0:
            raise Refused("the takeoff cannot be created")
        made = self.between([port], 0.0)
        self.new_port(made, foot, port.outward, host, True)
        return made

    def seat(self, terminal: int, host: int) -> None:
        own = self.change(terminal)
        own.ports = [replace(own.ports[0], partner=host, is_on_side=True)]

    def insulate(self, element: int, like: int) -> None:
        assert element in self.elements and like in self.elements

    def state(self) -> dict[int, Element]:
        return {number: replace(own, ports=copy.copy(own.ports)) for number, own in self.elements.items()}

    @contextmanager
    def transaction(self, name: str) -> Iterator[list[str]]:
        before = self.state()
        self.is_open = True
        try:
            yield [WARNING]
        except Exception:
            self.elements = before
            raise
        finally:
            self.is_open = False

    @contextmanager
    def one_undo(self, name: str, keep: bool) -> Iterator[None]:
        before = self.state()
        yield
        self.undo_steps += keep
        if not keep:
            self.elements = before
