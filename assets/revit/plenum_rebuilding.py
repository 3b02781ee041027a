"""Making one fix in the model.

Revit drags along whatever is connected, and its own elbows have other sizes than Plenum's. So the run is taken apart,
the fittings are made between straights that are only there for that, each real straight is given absolute ends on the
connectors that it is to meet, and what then coincides is connected again.
"""

import math
from dataclasses import dataclass, replace

from plenum_fixes import Fitting, Fix, Flexible, Straight
from plenum_model import ZERO, Model, Pair, Port, Refused, Section, Vector
from plenum_placing import IN_PLACE, Reference

# Revit makes no straight that is shorter than a tenth of an inch.
SHORTEST = 0.003
# Connectors that are nearer to each other than this are connected.
MEETING = 2.0 * SHORTEST
# The length of a straight that is only there for making a fitting.
STUB = 5.0
# The cosine of about 10°, with its sign for two ends that face each other.
FACING = -0.985
SAME_SIZE = 0.003
LEAST_ROLL = 0.002
UNMOVED = 1e-5


@dataclass(frozen=True)
class Anchor:
    """A connector on which a straight may end: where Plenum has it, and where it is in Revit."""

    planned: Vector
    actual: Vector
    outward: Vector


def is_same_size(one: Section, other: Section) -> bool:
    sides = zip(sorted([one.width, one.height]), sorted([other.width, other.height]))
    return one.shape == other.shape and all(abs(a - b) < SAME_SIZE for a, b in sides)


class Rebuild:
    def __init__(self, model: Model, fix: Fix, elements: dict[Reference, int]) -> None:
        self.model = model
        self.fix = fix
        self.elements = elements
        self.notes: set[str] = set()
        changed = {elements[reference] for reference in fix.loaded}
        ports = [port for element in changed for port in model.ports(element)]
        # The elements whose connectors are looked at.
        self.involved = changed | {port.partner for port in ports if port.partner is not None and not port.is_on_side}
        self.shifts = {elements[reference]: fix.moves.get(reference, ZERO) for reference in [*fix.takeoffs, *fix.moves]}
        self.targets = {element: model.origin(element) + by for element, by in self.shifts.items()}
        self.takeoff_types = {reference: model.type_of(elements[reference]) for reference in fix.takeoffs}
        self.anchors = self.old_anchors(changed - self.shifts.keys())

    def old_anchors(self, reshaped: set[int]) -> list[Anchor]:
        anchors = []
        for element in self.involved - reshaped:
            for port in self.model.ports(element):
                place = port.at + self.shifts.get(element, ZERO)
                anchors.append(Anchor(place, place, port.outward))
        return anchors

    def open_ports(self) -> list[Port]:
        return [port for element in sorted(self.involved) for port in self.model.ports(element) if port.partner is None]

    def run(self) -> None:
        fix = self.fix
        open_before = len(self.open_ports())
        for reference in fix.loaded:
            self.loosen(self.elements[reference])
        strays = self.take_off_strays()
        takeoffs = {self.elements[reference] for reference in fix.takeoffs}
        self.bring_to_targets(self.targets.keys() - takeoffs)
        for fitting in fix.fittings:
            self.make_fitting(fitting)
        hosts = {straight: self.lay(straight) for straight in fix.after}
        self.bring_to_targets(takeoffs & self.involved)
        for reference, branch in strays.items():
            self.put_back(reference, branch, hosts[fix.takeoffs[reference]])
        for flexible in fix.flexibles:
            self.bend(flexible)
        for reference in fix.removes:
            self.delete(self.elements[reference])
        self.connect_what_meets()
        only_deletes = fix.removes == fix.loaded.keys()
        if len(self.open_ports()) > open_before and not only_deletes:
            raise Refused("it would leave a joint open")

    def loosen(self, element: int) -> None:
        """What sits on a straight's side stays there, since that joint cannot simply be made again."""
        for port in self.model.ports(element):
            if port.partner is not None and not port.is_on_side:
                self.model.disconnect(port)

    def delete(self, element: int) -> None:
        self.loosen(element)
        self.model.delete(element)
        self.involved.discard(element)

    def take_off_strays(self) -> dict[Reference, list[Port]]:
        """Takes off what is to sit on another straight than it does. Returns each with its other ports, where those go."""
        strays = {}
        for reference, host in self.fix.takeoffs.items():
            element = self.elements[reference]
            ports = self.model.ports(element)
            seat = next((port for port in ports if port.is_on_side), None)
            if seat is None or (not host.is_new and seat.partner == self.elements[host.reference]):
                continue
            strays[reference] = [replace(port, at=port.at + self.shifts[element]) for port in ports if port != seat]
            if strays[reference]:
                self.delete(element)
            else:
                self.model.disconnect(seat)
        return strays

    def put_back(self, reference: Reference, branch: list[Port], host: int) -> None:
        if not branch:
            self.model.seat(self.elements[reference], host)
            return
        port = branch[0]
        stub = self.model.copy(host)
        self.model.set_line(stub, (port.at, port.at + port.outward * STUB))
        self.model.resize(stub, port.section)
        self.turn_upright(stub, port.section)
        takeoff = self.model.new_takeoff(self.port_near(stub, port.at), host, self.takeoff_types[reference])
        self.delete(stub)
        if (gap := self.port_near(takeoff, port.at).at.distance(port.at)) >= MEETING:
            raise Refused(f"the takeoff that Revit makes for {reference} ends {gap * 1000:.0f} mm from its branch")
        self.notes.add(f"The takeoff that was {reference} is made anew, of the same type")
        self.model.insulate(takeoff, host)
        self.involved.add(takeoff)

    def bring_to_targets(self, elements: set[int]) -> None:
        """A takeoff has gone with its straight already, so each goes only the rest of its way."""
        for element in sorted(elements):
            rest = self.targets[element] - self.model.origin(element)
            if rest.length() > UNMOVED:
                self.model.move(element, rest)
            if self.model.origin(element).distance(self.targets[element]) > IN_PLACE:
                raise Refused(f"Revit does not let element {element} go there")

    def port_near(self, element: int, point: Vector) -> Port:
        return min(self.model.ports(element), key=lambda port: port.at.distance(point))

    def make_fitting(self, fitting: Fitting) -> None:
        like = self.elements[fitting.like]
        ports = []
        for planned in fitting.ports:
            start = fitting.corner or planned.at
            stub = self.model.copy(like)
            self.shape(stub, fitting.like, (start, start + planned.outward * STUB), planned.section)
            ports.append(self.port_near(stub, start))
        made = self.model.new_elbow(*ports) if fitting.corner else self.model.new_transition(*ports)
        for port in ports:
            self.delete(port.owner)
        self.model.insulate(made, like)
        self.involved.add(made)
        for planned in fitting.ports:
            actual = max(self.model.ports(made), key=lambda port: port.outward.dot(planned.outward))
            self.anchors.append(Anchor(planned.at, actual.at, planned.outward))
            if actual.at.distance(planned.at) > IN_PLACE:
                self.notes.add("Revit's fittings have other sizes than those that were checked")

    def snapped(self, end: Vector, outward: Vector) -> Vector:
        facing = [anchor for anchor in self.anchors if anchor.outward.dot(outward) < FACING]
        nearest = min(facing, key=lambda anchor: anchor.planned.distance(end), default=None)
        return nearest.actual if nearest and nearest.planned.distance(end) < IN_PLACE else end

    def lay(self, straight: Straight) -> int:
        """Returns the element that the straight is, or that it is like if there is no room for it."""
        element = self.elements[straight.reference]
        ends = (self.snapped(straight.ends[0], straight.axis * -1.0), self.snapped(straight.ends[1], straight.axis))
        length = (ends[1] - ends[0]).dot(straight.axis)
        if length < -SHORTEST or (length < SHORTEST and not straight.is_new):
            raise Refused(f"Revit's fittings need {(SHORTEST - length) * 1000:.0f} mm more room than there is")
        if length < SHORTEST:
            return element
        if straight.is_new:
            like = element
            element = self.model.copy(like)
            self.model.insulate(element, like)
            self.involved.add(element)
        self.shape(element, straight.reference, ends, straight.section)
        return element

    def shape(self, element: int, like: Reference, ends: Pair, section: Section) -> None:
        # Revit refuses to turn a straight end for end while anything sits on it.
        old = self.model.line(element) or ends
        is_reversed = (old[1] - old[0]).dot(ends[1] - ends[0]) < 0.0
        self.model.set_line(element, (ends[1], ends[0]) if is_reversed else ends)
        # A pipe's size in Revit is not its outside size, so only ducts that a fix resizes are given one.
        old_section = self.fix.old_sections.get(like, section)
        pieces = [section] + [straight.section for straight in self.fix.after if straight.reference == like]
        if not all(is_same_size(old_section, piece) for piece in pieces):
            self.model.resize(element, section)
        self.turn_upright(element, section)

    def turn_upright(self, element: int, wanted: Section) -> None:
        """Rolls a straight about its axis, by as little as brings its sides where they belong."""
        if wanted.shape == "round":
            return
        first, second = self.model.ports(element)
        axis = (second.at - first.at).unit()
        now = first.section
        radians = math.atan2(now.across.cross(wanted.across).dot(axis), now.across.dot(wanted.across))
        is_square = abs(wanted.width - wanted.height) < SAME_SIZE
        if not is_square and (now.width > now.height) != (wanted.width > wanted.height):
            radians += math.pi / 2.0
        radians = math.remainder(radians, math.pi / 2.0 if is_square else math.pi)
        if abs(radians) > LEAST_ROLL:
            self.model.rotate(element, (first.at, second.at), radians)

    def bend(self, flexible: Flexible) -> None:
        element = self.elements[flexible.reference]
        points = self.model.path(element)
        if len(points) == 2 and flexible.bow != ZERO:
            points.insert(1, (points[0] + points[1]) * 0.5)
        first, second = flexible.ends_by
        if points[0].distance(flexible.ends[0]) > points[-1].distance(flexible.ends[0]):
            first, second = second, first
        moved = []
        for place, point in enumerate(points):
            share = place / (len(points) - 1)
            moved.append(point + first * (1.0 - share) + second * share + flexible.bow * math.sin(share * math.pi) ** 2)
        self.model.set_path(element, moved)

    def connect_what_meets(self) -> None:
        ports = self.open_ports()
        while ports:
            port = ports.pop()
            facing = [
                other for other in ports if other.owner != port.owner and other.outward.dot(port.outward) < FACING
            ]
            other = min(facing, key=lambda other: other.at.distance(port.at), default=None)
            if other and other.at.distance(port.at) < MEETING:
                self.model.connect(port, other)
                ports.remove(other)
