//! Solids, with a depth for each pixel.

use super::lens::Lens;
use crate::geometry::lines::{clip_polygon, sides};
use crate::geometry::triangle::{self, Triangle};
use crate::geometry::{Aabb, Solid, Vec3};

pub const BACKGROUND: [u8; 3] = [246, 247, 249];
/// What lies behind a veil takes this share of its colour.
const VEIL_STRENGTH: f64 = 0.45;
/// Toward the light, as the camera has it: from the left, from above, and from behind the eye.
const LIGHT: Vec3 = Vec3::new(-0.35, 0.7, -0.62);

pub fn mixed(own: [u8; 3], other: [u8; 3], share: f64) -> [u8; 3] {
    [0, 1, 2].map(|part| (f64::from(own[part]) * (1.0 - share) + f64::from(other[part]) * share) as u8)
}

#[derive(Clone, Copy)]
struct Pixel {
    /// Zero is infinitely far.
    nearness: f32,
    colour: [u8; 3],
    /// Which solid it shows, and how brightly. An edge is drawn where either jumps.
    owner: u32,
    light: u8,
}

#[derive(Clone, Copy)]
pub struct Finish {
    pub colour: [u8; 3],
    /// The share of its colour that a face loses by turning from the light.
    pub contrast: f64,
}

pub struct Canvas<'a> {
    lens: &'a Lens,
    width: usize,
    height: usize,
    pixels: Vec<Pixel>,
    /// Each a point, and the direction in which everything is cut away.
    pub planes: Vec<[Vec3; 2]>,
    /// What is less deep than this is cut away too.
    pub near: f64,
}

impl<'a> Canvas<'a> {
    pub fn new(lens: &'a Lens, [width, height]: [usize; 2]) -> Self {
        let blank = Pixel { nearness: 0.0, colour: BACKGROUND, owner: u32::MAX, light: 0 };
        Self { lens, width, height, pixels: vec![blank; width * height], planes: Vec::new(), near: lens.near() }
    }

    /// Row by row, from the top.
    pub fn colours(&self) -> impl Iterator<Item = [u8; 3]> {
        self.pixels.iter().map(|pixel| pixel.colour)
    }

    pub fn solid(&mut self, solid: &Solid, owner: u32, finish: Finish) {
        let corners: Vec<Vec3> = solid.vertices().collect();
        let is_cut = |[point, away]: &[Vec3; 2]| corners.iter().any(|corner| (corner - point).dot(*away) > 0.0);
        let cutting: Vec<[Vec3; 2]> = self.planes.iter().copied().filter(is_cut).collect();
        for face in solid.shape.triangles.iter().map(|triangle| triangle.map(|i| corners[i as usize])) {
            let seen = face.map(|corner| self.lens.view(corner));
            let Some(normal) = triangle::normal(&seen) else { continue };
            let facing = normal * -normal.dot(self.lens.line_of_sight(seen[0])).signum();
            let lit = facing.dot(LIGHT) * 0.5 + 0.5;
            let colour = mixed(finish.colour, [0; 3], finish.contrast * (1.0 - lit));
            let pixel = Pixel { nearness: 0.0, colour, owner, light: (lit * 255.0) as u8 };
            let mut polygon = clip_polygon(&face, |corner| self.near - self.lens.view(corner).z);
            for [point, away] in &cutting {
                polygon = clip_polygon(&polygon, |corner| (corner - point).dot(*away));
            }
            for last in 2..polygon.len() {
                let part = [polygon[0], polygon[last - 1], polygon[last]];
                self.fill(part.map(|corner| self.lens.project(self.lens.view(corner))), pixel);
            }
        }
    }

    fn fill(&mut self, corners: Triangle, pixel: Pixel) {
        let bounds = Aabb::of(corners);
        let plane = triangle::area_vector(&corners);
        if plane.z.abs() < 1e-9 || bounds.max.x < 0.0 || bounds.min.x > self.width as f64 {
            return;
        }
        for row in (bounds.min.y - 0.5).ceil() as usize..((bounds.max.y + 0.5) as usize).min(self.height) {
            let y = row as f64 + 0.5;
            let crossing =
                |[p, q]: [Vec3; 2]| ((p.y <= y) != (q.y <= y)).then(|| p.x + (q.x - p.x) * (y - p.y) / (q.y - p.y));
            let (left, right) =
                sides(&corners).filter_map(crossing).fold((f64::MAX, f64::MIN), |(l, r), x| (l.min(x), r.max(x)));
            let start = corners[0].z - (plane.y * (y - corners[0].y) + plane.x * (0.5 - corners[0].x)) / plane.z;
            let slope = -plane.x / plane.z;
            for column in (left + 0.5) as usize..((right + 0.5) as usize).min(self.width) {
                let nearness = (start + slope * column as f64) as f32;
                let there = &mut self.pixels[row * self.width + column];
                // Of two flush faces the first drawn wins, where rounding would speckle them.
                if nearness > there.nearness * self.lens.margin() {
                    *there = Pixel { nearness, ..pixel };
                }
            }
        }
    }

    /// Whatever is drawn next lies in front of all that is there.
    pub fn push_back(&mut self) {
        self.pixels.iter_mut().for_each(|pixel| pixel.nearness *= 1e-3);
    }

    /// What `draw` adds shows through all that is there, and is paler where it lies behind that.
    pub fn through_veil(&mut self, draw: impl FnOnce(&mut Self)) {
        let veil = self.pixels.clone();
        self.push_back();
        draw(self);
        for (pixel, before) in self.pixels.iter_mut().zip(veil) {
            if pixel.owner != before.owner && pixel.nearness < before.nearness {
                pixel.colour = mixed(pixel.colour, before.colour, VEIL_STRENGTH);
            }
        }
    }

    pub fn ink_edges(&mut self) {
        for index in 0..self.width * (self.height - 1) {
            let here = self.pixels[index];
            let differs = |other: Pixel| {
                other.owner != here.owner
                    || other.light.abs_diff(here.light) > 24
                    || (other.nearness - here.nearness).abs() > self.lens.jump() * here.nearness
            };
            if (index % self.width + 1 < self.width && differs(self.pixels[index + 1]))
                || differs(self.pixels[index + self.width])
            {
                self.pixels[index].colour = here.colour.map(|part| (f64::from(part) * 0.72) as u8);
            }
        }
    }
}
