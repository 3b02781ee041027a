//! Design grids: their axes, and placements on their crossings.

use super::axes::frame;
use super::shape::{Entity, Made, curve};
use super::step::StepFile;
use crate::geometry::lines::closest_on_lines;
use crate::geometry::modelling::curve::Curve;
use crate::geometry::{Affine, Vec3};
use crate::model::GridAxis;
use rustc_hash::FxHashMap;

/// The attributes of a grid that list its U, V and W axes.
const FAMILIES: [usize; 3] = [7, 8, 9];
/// How closely a curved axis is followed to find a crossing, and to name the place of a clash.
const FOR_PLACING: f64 = 2e-5;
const FOR_NAMING: f64 = 0.02;

pub fn grids_by_axis(step: &StepFile) -> FxHashMap<u32, u32> {
    let mut grids = FxHashMap::default();
    for id in step.of_type("IFCGRID") {
        let grid = step.get(id);
        grids.extend(FAMILIES.iter().flat_map(|&family| grid.at(family).references()).map(|axis| (axis, id)));
    }
    grids
}

/// The axes of a grid that stands at `frame`. Any that cannot be read is left out.
pub fn axes(grid: &Entity, frame: &Affine) -> Vec<GridAxis> {
    let mut axes = Vec::new();
    for (family, attribute) in (0..).zip(FAMILIES) {
        for axis in grid.follow_all(attribute).flatten() {
            let Ok(points) = line(&axis).and_then(|line| axis.blame(line.mapped(frame).points(FOR_NAMING))) else {
                continue;
            };
            let points = points.iter().map(Vec3::to_array).collect();
            axes.push(GridAxis { name: axis.at(0).text().into(), points, family });
        }
    }
    axes
}

/// Which attribute of an `IfcGridPlacement` holds its crossing. IFC4X3 put another before it.
fn location_attribute(step: &StepFile, placement: u32) -> usize {
    step.get(placement).items().len().saturating_sub(2)
}

pub fn first_axis(step: &StepFile, placement: u32) -> Option<u32> {
    step.follow(step.get(placement).at(location_attribute(step, placement))).at(0).at(0).reference()
}

/// An `IfcGridPlacement`, in the coordinates of its grid.
pub fn place(placement: &Entity) -> Made<Affine> {
    let location = location_attribute(placement.source.step, placement.id);
    let (origin, tangent) = crossing(&placement.follow(location)?)?;
    let x = match placement.follow_all(location + 1).next().transpose()? {
        None => tangent,
        Some(other) if other.kind == "IFCDIRECTION" => placement.direction(location + 1)?,
        Some(other) => crossing(&other)?.0 - origin,
    };
    Ok(frame(origin, None, Some(x)))
}

fn line(axis: &Entity) -> Made<Curve> {
    let geometry = axis.follow(1)?;
    let line = if geometry.kind == "IFCLINE" {
        let origin = geometry.point(0)?;
        geometry.blame(Curve::polyline(&[origin, origin + geometry.follow(1)?.direction(0)?]))?
    } else {
        curve(&geometry)?
    };
    Ok(if axis.flag(2) { line } else { line.reversed() })
}

/// The point of an `IfcVirtualGridIntersection`, and the direction of its first axis there. Axes that stop short
/// of each other are taken to run on.
fn crossing(intersection: &Entity) -> Made<(Vec3, Vec3)> {
    let lines = intersection.follow_all(0).map(|axis| line(&axis?)).collect::<Made<Vec<_>>>()?;
    let [first, second] = &lines[..] else { return Err(intersection.fault("does not name two axes")) };
    let offset = |index: usize| intersection.at(1).at(index).number().unwrap_or_default() * intersection.metres();
    let ours = intersection.blame(first.beside(offset(0), FOR_PLACING))?;
    let theirs = intersection.blame(second.beside(offset(1), FOR_PLACING))?;

    let mut best: Option<(f64, Vec3)> = None;
    for (a, b) in ours.windows(2).flat_map(|a| theirs.windows(2).map(move |b| (a, b))) {
        let Some([s, t]) = closest_on_lines(a[0], a[1] - a[0], b[0], b[1] - b[0]) else { continue };
        let beyond = |share: f64, ends: &[Vec3]| (share - share.clamp(0.0, 1.0)).abs() * ends[0].distance(ends[1]);
        let shortfall = beyond(s, a) + beyond(t, b);
        if best.is_none_or(|(least, _)| shortfall < least) {
            best = Some((shortfall, a[0].lerp(a[1], s)));
        }
    }
    let (_, point) = best.ok_or_else(|| intersection.fault("names axes that never cross"))?;
    Ok((point + Vec3::Z * offset(2), first.tangent(first.nearest(point))))
}
