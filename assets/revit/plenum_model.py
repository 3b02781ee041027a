"""Points, and all that the script asks of Revit. Lengths are metres, along Revit's internal axes."""

import math
from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True)
class Vector:
    x: float
    y: float
    z: float

    def __add__(self, other: "Vector") -> "Vector":
        return Vector(self.x + other.x, self.y + other.y, self.z + other.z)

    def __sub__(self, other: "Vector") -> "Vector":
        return self + other * -1.0

    def __mul__(self, factor: float) -> "Vector":
        return Vector(self.x * factor, self.y * factor, self.z * factor)

    def dot(self, other: "Vector") -> float:
        return self.x * other.x + self.y * other.y + self.z * other.z

    def cross(self, other: "Vector") -> "Vector":
        return Vector(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )

    def length(self) -> float:
        return math.sqrt(self.dot(self))

    def distance(self, other: "Vector") -> float:
        return (self - other).length()

    def unit(self) -> "Vector":
        return self * (1.0 / self.length())

    def in_plan(self) -> "Vector":
        return Vector(self.x, self.y, 0.0)


ZERO = Vector(0.0, 0.0, 0.0)
UP = Vector(0.0, 0.0, 1.0)
Pair = tuple[Vector, Vector]


def mean(points: Iterable[Vector]) -> Vector:
    listed = list(points)
    return sum(listed, ZERO) * (1.0 / len(listed))


@dataclass(frozen=True)
class Section:
    """A round one has its diameter as both sides."""

    shape: str
    width: float
    height: float
    across: Vector


@dataclass(frozen=True)
class Port:
    """An end connector of a duct, a pipe, a tray or whatever they are joined to."""

    owner: int
    number: int
    at: Vector
    outward: Vector
    section: Section
    partner: int | None
    is_on_side: bool


class Refused(Exception):
    """A fix cannot be made. The message says why."""


class Model(Protocol):
    """An element is its id."""

    def find(self, tag: str) -> int | None: ...

    def export_ids(self, element: int) -> list[str]:
        """The GlobalId that an export has stored on it, and the GUID from which an export makes one."""

    def line(self, element: int) -> Pair | None:
        """The ends of a straight."""

    def corners(self, element: int) -> list[Vector]:
        """Those of the triangles of its solids."""

    def is_pinned(self, element: int) -> bool: ...

    def type_of(self, element: int) -> int: ...

    def origin(self, element: int) -> Vector:
        """A point that goes with it when it moves."""

    def ports(self, element: int) -> list[Port]: ...

    def path(self, flexible: int) -> list[Vector]: ...

    def disconnect(self, port: Port) -> None: ...

    def connect(self, port: Port, other: Port) -> None: ...

    def delete(self, element: int) -> None:
        """Refused if another element would go with it, other than its insulation and its own parts."""

    def copy(self, element: int) -> int: ...

    def move(self, element: int, by: Vector) -> None: ...

    def set_line(self, straight: int, ends: Pair) -> None: ...

    def set_path(self, flexible: int, points: list[Vector]) -> None: ...

    def resize(self, duct: int, section: Section) -> None: ...

    def rotate(self, element: int, axis: Pair, radians: float) -> None: ...

    def new_elbow(self, port: Port, other: Port) -> int: ...

    def new_transition(self, port: Port, other: Port) -> int: ...

    def new_takeoff(self, port: Port, host: int, of_type: int) -> int: ...

    def seat(self, terminal: int, host: int) -> None:
        """Joins a grille to the side of a duct."""

    def insulate(self, element: int, like: int) -> None: ...

    def transaction(self, name: str) -> AbstractContextManager[list[str]]:
        """Any failure within it undoes all that it did. Once it has ended, the list has Revit's warnings."""

    def one_undo(self, name: str, keep: bool) -> AbstractContextManager[None]:
        """Makes one undo step of the transactions within it, or takes them all back."""
