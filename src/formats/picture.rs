//! Pictures of clashes, drawn on the CPU so that reports need no display or graphics driver.

use crate::geometry::lines::{clip_polygon, clip_segment, sides};
use crate::geometry::triangle::{self, Triangle};
use crate::geometry::{Aabb, Solid, Vec3};
use crate::model::ElementId;
use crate::review::Record;
use crate::review::framing::{FIELD_OF_VIEW, Framing, would_hide};
use crate::scene::Layout;

pub const WIDTH: usize = 600;
pub const HEIGHT: usize = 400;
/// A, then B. Orange and blue stay apart for colour-blind readers.
pub const PAIR_COLOURS: [[u8; 3]; 2] = [[235, 115, 40], [50, 135, 215]];
const BACKGROUND: [u8; 3] = [246, 247, 249];
const CONTEXT: [u8; 3] = [226, 229, 233];
const OUTLINE: [u8; 3] = [255, 224, 40];
const NEAR: f64 = 0.02;
/// A wall or slab of the pair is this much paler than its colour, and gives this share of that to what lies behind it.
const VEIL_PALENESS: f64 = 0.65;
const VEIL_STRENGTH: f64 = 0.45;

fn mixed(own: [u8; 3], other: [u8; 3], share: f64) -> [u8; 3] {
    [0, 1, 2].map(|part| (f64::from(own[part]) * (1.0 - share) + f64::from(other[part]) * share) as u8)
}

#[derive(Clone, Copy)]
struct Pixel {
    /// One over the depth, which is linear across the screen. Zero is infinitely far.
    nearness: f32,
    colour: [u8; 3],
    /// Which solid it shows, and how brightly. An edge is drawn where either jumps.
    owner: u32,
    light: u8,
}

struct Canvas {
    eye: Vec3,
    /// Right, up and forward.
    axes: [Vec3; 3],
    pixels: Vec<Pixel>,
}

impl Canvas {
    fn view(&self, point: Vec3) -> Vec3 {
        Vec3::from_array(self.axes.map(|axis| axis.dot(point - self.eye)))
    }

    /// Pixel coordinates and nearness.
    fn project(view: Vec3) -> Vec3 {
        let scale = HEIGHT as f64 / 2.0 / (FIELD_OF_VIEW.to_radians() / 2.0).tan() / view.z;
        Vec3::new(WIDTH as f64 / 2.0 + view.x * scale, HEIGHT as f64 / 2.0 - view.y * scale, 1.0 / view.z)
    }

    /// Draws the part of a solid that is further away than `near`.
    fn solid(&mut self, solid: &Solid, owner: u32, base: [u8; 3], contrast: f64, near: f64) {
        let corners: Vec<Vec3> = solid.vertices().map(|vertex| self.view(vertex)).collect();
        for face in solid.shape.triangles.iter().map(|triangle| triangle.map(|i| corners[i as usize])) {
            let Some(normal) = triangle::normal(&face) else { continue };
            let lit = (normal * -normal.dot(face[0]).signum()).dot(Vec3::new(-0.35, 0.7, -0.62)) * 0.5 + 0.5;
            let colour = base.map(|part| (f64::from(part) * (1.0 - contrast * (1.0 - lit))) as u8);
            let pixel = Pixel { nearness: 0.0, colour, owner, light: (lit * 255.0) as u8 };
            let polygon = clip_polygon(&face, |corner| near - corner.z);
            (2..polygon.len())
                .for_each(|k| self.fill([polygon[0], polygon[k - 1], polygon[k]].map(Self::project), pixel));
        }
    }

    fn fill(&mut self, corners: Triangle, pixel: Pixel) {
        let (bounds, plane) = (Aabb::of(corners), triangle::area_vector(&corners));
        if plane.z.abs() < 1e-9 || bounds.max.x < 0.0 || bounds.min.x > WIDTH as f64 {
            return;
        }
        for row in (bounds.min.y - 0.5).ceil() as usize..((bounds.max.y + 0.5) as usize).min(HEIGHT) {
            let y = row as f64 + 0.5;
            let crossing =
                |[p, q]: [Vec3; 2]| ((p.y <= y) != (q.y <= y)).then(|| p.x + (q.x - p.x) * (y - p.y) / (q.y - p.y));
            let (left, right) =
                sides(&corners).filter_map(crossing).fold((f64::MAX, f64::MIN), |(l, r), x| (l.min(x), r.max(x)));
            let (start, slope) = (
                corners[0].z - (plane.y * (y - corners[0].y) + plane.x * (0.5 - corners[0].x)) / plane.z,
                -plane.x / plane.z,
            );
            for column in (left + 0.5) as usize..((right + 0.5) as usize).min(WIDTH) {
                let (nearness, there) =
                    ((start + slope * column as f64) as f32, &mut self.pixels[row * WIDTH + column]);
                // Of two flush faces the first drawn wins, where rounding would speckle them.
                if nearness > there.nearness * 1.000_05 {
                    *there = Pixel { nearness, ..pixel };
                }
            }
        }
    }

    /// Whatever is drawn next lies in front of all that is there.
    fn push_back(&mut self) {
        self.pixels.iter_mut().for_each(|pixel| pixel.nearness *= 1e-3);
    }

    /// What `draw` adds shows through all that is there, and is paler where it lies behind that.
    fn through_veil(&mut self, draw: impl FnOnce(&mut Self)) {
        let veil = self.pixels.clone();
        self.push_back();
        draw(self);
        for (pixel, before) in self.pixels.iter_mut().zip(veil) {
            if pixel.owner != before.owner && pixel.nearness < before.nearness {
                pixel.colour = mixed(pixel.colour, before.colour, VEIL_STRENGTH);
            }
        }
    }

    fn ink_edges(&mut self) {
        for index in 0..WIDTH * (HEIGHT - 1) {
            let here = self.pixels[index];
            let differs = |other: Pixel| {
                other.owner != here.owner
                    || other.light.abs_diff(here.light) > 24
                    || (other.nearness - here.nearness).abs() > 0.04 * here.nearness
            };
            if (index % WIDTH + 1 < WIDTH && differs(self.pixels[index + 1])) || differs(self.pixels[index + WIDTH]) {
                self.pixels[index].colour = here.colour.map(|part| (f64::from(part) * 0.72) as u8);
            }
        }
    }

    fn line(&mut self, ends: [Vec3; 2], colour: [u8; 3], radius: i32) {
        let Some(seen) = clip_segment(ends.map(|end| self.view(end)), |point| NEAR - point.z) else { return };
        let [from, to] = seen.map(Self::project);
        let screen = Aabb { min: Vec3::new(0.0, 0.0, -1e9), max: Vec3::new(WIDTH as f64, HEIGHT as f64, 1e9) };
        let Some([enter, leave]) =
            screen.clip_line(from, to - from).filter(|[enter, leave]| *enter <= 1.0 && *leave >= 0.0)
        else {
            return;
        };
        let [from, to] = [enter.max(0.0), leave.min(1.0)].map(|share| from.lerp(to, share));
        let steps = from.truncate().distance(to.truncate()).ceil().max(1.0);
        for point in (0..=steps as usize).map(|step| from.lerp(to, step as f64 / steps)) {
            for (dx, dy) in (-radius..=radius).flat_map(|dx| (-radius..=radius).map(move |dy| (dx, dy))) {
                let (x, y) = ((point.x as i32 + dx) as usize, (point.y as i32 + dy) as usize);
                if x < WIDTH && y < HEIGHT {
                    self.pixels[y * WIDTH + x].colour = colour;
                }
            }
        }
    }
}

/// A PNG of the two elements in colour, with what lies behind them in grey.
pub fn of_clash(layout: &Layout, record: &Record, framing: &Framing) -> Vec<u8> {
    let axes = [framing.direction.cross(framing.up()), framing.up(), framing.direction];
    let blank = Pixel { nearness: 0.0, colour: BACKGROUND, owner: u32::MAX, light: 0 };
    let mut canvas = Canvas { eye: framing.eye(), axes, pixels: vec![blank; WIDTH * HEIGHT] };
    let around = framing.section().grown(framing.radius);
    for id in layout.near(&around).into_iter().filter(|&id| !record.elements.contains(&Some(id))) {
        canvas.solid(layout.solid(id), id.0, CONTEXT, 0.18, framing.distance() * 0.85);
    }
    // Nothing may hide the pair.
    canvas.push_back();
    let mut pair: Vec<(ElementId, [u8; 3])> =
        record.elements.into_iter().zip(PAIR_COLOURS).filter_map(|(id, colour)| Some((id?, colour))).collect();
    pair.sort_by(|a, b| layout.solid(b.0).obb.half.length().total_cmp(&layout.solid(a.0).obb.half.length()));
    match pair[..] {
        [(large, tint), (small, colour)] if would_hide(layout.solid(large), layout.solid(small)) => {
            canvas.solid(layout.solid(large), large.0, mixed(tint, BACKGROUND, VEIL_PALENESS), 0.3, NEAR);
            canvas.through_veil(|canvas| canvas.solid(layout.solid(small), small.0, colour, 0.55, NEAR));
        }
        _ => pair.into_iter().for_each(|(id, colour)| canvas.solid(layout.solid(id), id.0, colour, 0.55, NEAR)),
    }
    canvas.ink_edges();
    let marks = if framing.outline.is_empty() { &[[framing.target; 2]][..] } else { &framing.outline };
    for (colour, radius) in [([40, 36, 20], 2), (OUTLINE, 1)] {
        marks.iter().for_each(|&ends| canvas.line(ends, colour, radius));
    }
    png([WIDTH, HEIGHT], &canvas.pixels.iter().flat_map(|pixel| pixel.colour).collect::<Vec<u8>>())
}

/// Encodes rows of red, green and blue bytes.
pub fn png([width, height]: [usize; 2], rgb: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_deflate_compression(png::DeflateCompression::Level(3));
    encoder.set_filter(png::Filter::Up);
    encoder.write_header().and_then(|mut writer| writer.write_image_data(rgb)).expect("the pixels fill the picture");
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{boxed, scene_of, typed};

    #[test]
    fn a_pipe_that_is_buried_in_a_slab_shows_in_its_picture() {
        let entries = [
            boxed("pipe", "PipeSegment", [2.0, 3.0, 0.1], [6.0, 3.1, 0.2]),
            boxed("slab", "Slab", [0.0, 0.0, 0.0], [8.0, 8.0, 0.3]),
        ];
        let workspace = typed(&scene_of("", &entries));
        let record = &workspace.ledger().records[0];
        let picture =
            of_clash(workspace.layout(), record, &Framing::of(workspace.layout(), workspace.clashes(), record));
        let mut rgb = vec![0; WIDTH * HEIGHT * 3];
        png::Decoder::new(std::io::Cursor::new(picture)).read_info().unwrap().next_frame(&mut rgb).unwrap();
        let is_warm = |pixel: &&[u8]| pixel[0] > pixel[2] && pixel[2] > OUTLINE[2] + 20;
        let is_cool = |pixel: &&[u8]| pixel[2] > pixel[0].saturating_add(20);
        assert!(rgb.chunks(3).filter(is_warm).count() > 2000 && rgb.chunks(3).filter(is_cool).count() > 2000);
    }
}
