//! IFC's boolean results and half spaces.

use super::curves::curve;
use super::entity::{Entity, Made};
use crate::geometry::modelling::boolean::{Operator, combine};
use crate::geometry::modelling::section::{Region, Section};
use crate::geometry::modelling::solids::extrude;
use crate::geometry::{Aabb, Affine, Obb, Soup, Vec3, primitives};

/// The most operations in one chain. A beam with a cut for every bolt has a few hundred.
const MAX_CHAIN: usize = 10_000;

pub fn is_boolean(entity: &Entity) -> bool {
    matches!(entity.kind, "IFCBOOLEANRESULT" | "IFCBOOLEANCLIPPINGRESULT")
}

fn is_half_space(entity: &Entity) -> bool {
    entity.kind.contains("HALFSPACE")
}

fn operator(link: &Entity) -> Made<Operator> {
    match link.at(0).text() {
        "DIFFERENCE" => Ok(Operator::Difference),
        "UNION" => Ok(Operator::Union),
        "INTERSECTION" => Ok(Operator::Intersection),
        _ => Err(link.fault("has no known operator")),
    }
}

/// Makes an operand that is neither a half space nor a boolean result.
type MakeSolid = fn(&Entity) -> Made<Soup>;

/// Exporters chain each cut onto the last, so the whole chain is worked at once. An operation that fails is left
/// out and noted. For a result that is itself a cutter, `within` is all the space in which it matters.
pub fn result(top: &Entity, solid: MakeSolid, within: Option<&Aabb>) -> Made<Soup> {
    let mut links = Vec::new();
    let mut first = top.follow_chain(1)?;
    while is_boolean(&first) {
        if links.len() == MAX_CHAIN {
            return Err(top.fault("is part of a cycle, or of too long a chain"));
        }
        let next = first.follow_chain(1)?;
        links.push(std::mem::replace(&mut first, next));
    }
    let links: Vec<&Entity> = links.iter().rev().chain([top]).collect();
    let first = match within {
        _ if !is_half_space(&first) => solid(&first)?,
        Some(within) => half_space(&first, within)?,
        None => half_space(&first, &bounds_of_intersections(&first, &links, solid)?)?,
    };
    let mut reach = first.bounds();
    let mut steps = Vec::new();
    for link in links {
        if let Some((operator, operand)) = top.source.survive(step(link, solid, &reach)) {
            if operator == Operator::Union {
                reach = reach.union(&operand.bounds());
            }
            steps.push((link, operator, operand));
        }
    }
    Ok(apply(first, &steps))
}

/// What one link does to a solid that lies within `reach`.
fn step(link: &Entity, solid: MakeSolid, reach: &Aabb) -> Made<(Operator, Soup)> {
    let operator = operator(link)?;
    let operand = link.follow(2)?;
    let soup = match operator {
        Operator::Union if is_half_space(&operand) => return Err(link.fault("adds a half space, which has no end")),
        Operator::Union => solid(&operand)?,
        _ if is_half_space(&operand) => half_space(&operand, reach)?,
        _ if is_boolean(&operand) => result(&operand, solid, Some(reach))?,
        _ => solid(&operand)?,
    };
    Ok((operator, soup))
}

/// A chain that starts with a half space has an end only if it is later intersected with a solid.
fn bounds_of_intersections(space: &Entity, links: &[&Entity], solid: MakeSolid) -> Made<Aabb> {
    for link in links {
        let operand = link.follow(2)?;
        if operator(link)? == Operator::Intersection && !is_half_space(&operand) {
            return Ok(solid(&operand)?.bounds());
        }
    }
    Err(space.fault("has no end, and is intersected with no solid"))
}

/// `first` with each step applied. A step that fails is left out, and noted against its entity.
pub fn apply(first: Soup, steps: &[(&Entity, Operator, Soup)]) -> Soup {
    let all: Vec<(Operator, &Soup)> = steps.iter().map(|(_, operator, soup)| (*operator, soup)).collect();
    if all.is_empty() {
        return first;
    }
    combine(&first, &all).unwrap_or_else(|_| {
        steps.iter().fold(first, |so_far, (entity, operator, soup)| {
            entity.source.survive(entity.blame(combine(&so_far, &[(*operator, soup)]))).unwrap_or(so_far)
        })
    })
}

/// As much of a half space as could meet `reach`.
fn half_space(space: &Entity, reach: &Aabb) -> Made<Soup> {
    let surface = space.follow(0)?;
    if surface.kind != "IFCPLANE" {
        return Err(surface.unsupported());
    }
    if reach.is_empty() {
        return Ok(Soup::default());
    }
    let radius = reach.size().length() + 1.0;
    let plane = surface.axes(0);
    // When the flag is true, the material lies against the plane's normal.
    let sense = if space.flag(1) { -1.0 } else { 1.0 };
    let center = plane.inverse().transform_point3(reach.center());
    let depth = (center.z * sense).max(0.0) + radius;
    let block = |radius: f64| {
        let bounds = Aabb::around(center.with_z(sense * depth / 2.0), Vec3::new(radius, radius, depth / 2.0));
        primitives::cuboid(&Obb::aligned(bounds)).mapped(&plane)
    };
    if space.kind != "IFCPOLYGONALBOUNDEDHALFSPACE" {
        return Ok(block(radius));
    }
    let frame = space.axes(2);
    let start = frame.inverse().transform_point3(reach.center()).z - radius * 0.7;
    let section = space.blame(Section::new(&Region::new(curve(&space.follow(3)?)?, []), space.chord))?;
    let prism = space.blame(extrude(&section, Vec3::Z * radius * 1.4, space.chord))?;
    let prism = prism.mapped(&(frame * Affine::from_translation(Vec3::Z * start)));
    space.blame(combine(&prism, &[(Operator::Intersection, &block(radius))]))
}
