//! Filling the cuts that a section box makes.

use super::batch::{Builder, unlit};
use crate::geometry::triangle::area_vector;
use crate::geometry::{Aabb, Solid, Substance, Vec2, Vec3, lines};
use bevy_egui::egui::Color32;

/// Caps stand this far inside the box, so that it does not cut them too.
const INSET: f64 = 3e-4;

/// Adds the faces in which the sides of `section` cut a solid.
pub fn add(builder: &mut Builder, solid: &Solid, section: &Aabb, colour: Color32) {
    let bounds = solid.obb.aabb();
    if !bounds.overlaps(section) || solid.shape.substance != Substance::Material {
        return;
    }
    let fill = unlit(colour.lerp_to_gamma(Color32::BLACK, 0.35));
    let rim = unlit(colour.lerp_to_gamma(Color32::BLACK, 0.7));
    for (axis, level) in (0..3).flat_map(|axis| [(axis, section.min[axis] + INSET), (axis, section.max[axis] - INSET)])
    {
        if bounds.min[axis] < level && level < bounds.max[axis] {
            let (u, v) = (Vec3::AXES[(axis + 1) % 3], Vec3::AXES[(axis + 2) % 3]);
            let lift = |point: Vec2| Vec3::AXES[axis] * level + u * point.x + v * point.y;
            let cut = cut(solid, axis, level);
            cut.iter().for_each(|side| builder.line(side.map(lift), rim));
            trapezoids(&cut, |corners| builder.quad(corners.map(lift), fill));
        }
    }
}

/// The sides of the cut through the solid's closed shells, each with the material on its left.
fn cut(solid: &Solid, axis: usize, level: f64) -> Vec<[Vec2; 2]> {
    let mesh = solid.shape.mesh();
    let flatten = |point: Vec3| Vec2::new(point[(axis + 1) % 3], point[(axis + 2) % 3]);
    let side = |index: usize| {
        let corners = mesh.triangle(index).map(|corner| solid.obb.world_point(corner));
        let crossing = |[p, q]: [Vec3; 2]| {
            ((p[axis] < level) != (q[axis] < level)).then(|| p.lerp(q, (level - p[axis]) / (q[axis] - p[axis])))
        };
        let mut ends = lines::sides(&corners).filter_map(crossing);
        let (from, to) = (ends.next()?, ends.next()?);
        let forward = (to - from).dot(Vec3::AXES[axis].cross(area_vector(&corners))) > 0.0;
        mesh.shell_of(index).closed.then(|| if forward { [from, to] } else { [to, from] }.map(flatten))
    };
    (0..mesh.indices.len()).filter_map(side).collect()
}

/// Splits the region inside `sides` into level strips, by the non-zero winding rule.
fn trapezoids(sides: &[[Vec2; 2]], mut add: impl FnMut([Vec2; 4])) {
    let mut levels: Vec<f64> = sides.iter().flatten().map(|end| end.y).collect();
    levels.sort_by(f64::total_cmp);
    levels.dedup_by(|a, b| *a - *b < 1e-6);
    for strip in levels.windows(2) {
        let middle = strip[0].midpoint(strip[1]);
        let crossing = |[p, q]: &[Vec2; 2]| {
            let at = |y: f64| Vec2::new(p.x + (q.x - p.x) * (y - p.y) / (q.y - p.y), y);
            ((p.y < middle) != (q.y < middle)).then(|| (at(strip[0]), at(strip[1]), if q.y < p.y { 1 } else { -1 }))
        };
        let mut crossings: Vec<(Vec2, Vec2, i32)> = sides.iter().filter_map(crossing).collect();
        crossings.sort_by(|a, b| (a.0.x + a.1.x).total_cmp(&(b.0.x + b.1.x)));
        let mut winding = 0;
        for pair in crossings.windows(2) {
            winding += pair[0].2;
            if winding != 0 {
                add([pair[0].0, pair[1].0, pair[1].1, pair[0].1]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::primitives::Profile;

    #[test]
    fn the_cap_of_an_i_beam_has_the_area_of_its_section() {
        let beam =
            Solid::from_soup(&Profile::i_section(0.2, 0.4, 0.01, 0.02).extrude(Vec3::ZERO, Vec3::X * 3.0)).unwrap();
        let mut area = 0.0;
        trapezoids(&cut(&beam, 0, 1.0), |[a, b, c, d]| area += (b.x - a.x + c.x - d.x) / 2.0 * (d.y - a.y));
        assert!((area - (2.0 * 0.2 * 0.02 + 0.36 * 0.01)).abs() < 1e-9, "{area}");
    }
}
