//! The faces in which a plane cuts a solid.

use super::triangle::area_vector;
use super::{Obb, Solid, Vec2, Vec3, lines};

/// The plane across one axis of a frame. A point in it is given along the frame's next two axes.
#[derive(Clone, Copy, Debug)]
pub struct Plane {
    pub frame: Obb,
    pub axis: usize,
    pub level: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Cut {
    /// The sides of the cut through closed shells, each with the material on its left.
    pub closed: Vec<[Vec2; 2]>,
    /// Those through open shells, which enclose nothing.
    pub open: Vec<[Vec2; 2]>,
}

impl Cut {
    pub fn sides(&self) -> impl Iterator<Item = [Vec2; 2]> + '_ {
        self.closed.iter().chain(&self.open).copied()
    }
}

impl Plane {
    fn flatten_local(&self, point: Vec3) -> Vec2 {
        Vec2::new(point[(self.axis + 1) % 3], point[(self.axis + 2) % 3])
    }

    pub fn flatten(&self, point: Vec3) -> Vec2 {
        self.flatten_local(self.frame.local_point(point))
    }

    pub fn lift(&self, point: Vec2) -> Vec3 {
        let [normal, u, v] = [0, 1, 2].map(|step| self.frame.axis((self.axis + step) % 3));
        self.frame.center + normal * self.level + u * point.x + v * point.y
    }

    pub fn cut(&self, solid: &Solid) -> Cut {
        let Self { frame, axis, level } = *self;
        let mut cut = Cut::default();
        if (frame.local_point(solid.obb.center)[axis] - level).abs() >= solid.obb.radius(frame.axis(axis)) {
            return cut;
        }
        let mesh = solid.shape.mesh();
        let crossing = |[p, q]: [Vec3; 2]| {
            ((p[axis] < level) != (q[axis] < level)).then(|| p.lerp(q, (level - p[axis]) / (q[axis] - p[axis])))
        };
        for index in 0..mesh.indices.len() {
            let corners = mesh.triangle(index).map(|corner| frame.local_point(solid.obb.world_point(corner)));
            let mut ends = lines::sides(&corners).filter_map(crossing);
            let Some((from, to)) = ends.next().zip(ends.next()) else { continue };
            let is_forward = (to - from).dot(Vec3::AXES[axis].cross(area_vector(&corners))) > 0.0;
            let side = if is_forward { [from, to] } else { [to, from] }.map(|end| self.flatten_local(end));
            if mesh.shell_of(index).closed { &mut cut.closed } else { &mut cut.open }.push(side);
        }
        cut
    }
}

/// Splits the region inside `sides` into level strips, by the non-zero winding rule.
pub fn trapezoids(sides: &[[Vec2; 2]], mut add: impl FnMut([Vec2; 4])) {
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
    use crate::geometry::Quat;
    use crate::testing::{assert_near, i_beam, solid};

    #[test]
    fn a_cut_through_an_i_beam_has_the_area_of_its_section_at_any_slant() {
        for turn in [0.0, 0.5] {
            let frame = Obb::new(Vec3::X * 2.0, Vec3::ONE, Quat::from_rotation_z(turn));
            let cut = Plane { frame, axis: 0, level: 0.3 }.cut(&solid(&[i_beam()]));
            let mut area = 0.0;
            trapezoids(&cut.closed, |[a, b, c, d]| area += (b.x - a.x + c.x - d.x) / 2.0 * (d.y - a.y));
            assert_near(area * turn.cos(), 2.0 * 0.2 * 0.02 + 0.36 * 0.01, 1e-9);
        }
    }
}
