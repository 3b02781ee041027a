//! What the four queries are asked about.

use crate::geometry::convex::{Convex, Face};
use crate::geometry::{Obb, Solid, Vec3};
use crate::lessons::working::blocks::named_faces;
use crate::viewer::classroom::inputs::{Block, Input, Quantity};

pub struct Scene {
    /// The solid is an upright box whose top has other half sizes than its base.
    center: Vec3,
    half: Vec3,
    top_half: Vec3,
    /// The first is also the segment that meets the solid.
    pub lines: [[Vec3; 2]; 2],
    pub point: Vec3,
    /// The surface is the middle plane of this.
    pub surface: Block,
}

impl Default for Scene {
    fn default() -> Self {
        let lines = [[[-1.7, -1.1, -0.3], [1.7, 0.3, 0.2]], [[0.2, -1.5, 0.7], [-0.3, 1.5, 1.0]]];
        Self {
            center: Vec3::ZERO,
            half: Vec3::new(1.0, 0.7, 0.6),
            top_half: Vec3::new(0.5, 0.7, 0.0),
            lines: lines.map(|ends| ends.map(Vec3::from_array)),
            point: Vec3::new(1.1, -0.2, 0.3),
            surface: Block::new([0.5, 0.6, 0.1], [1.1, 0.9, 0.0], [0.0, -20.0, 0.0]),
        }
    }
}

impl Scene {
    pub fn inputs(&mut self) -> Vec<Input<'_>> {
        let [[p, p_end], [q, q_end]] = &mut self.lines;
        let [center, half, turn] = self.surface.inputs("Surface");
        vec![
            Input::vector("First from", Quantity::Position, p),
            Input::vector("First to", Quantity::Position, p_end),
            Input::vector("Second from", Quantity::Position, q),
            Input::vector("Second to", Quantity::Position, q_end),
            Input::vector("Point", Quantity::Position, &mut self.point),
            center,
            half.in_plan(),
            turn,
            Input::vector("Solid centre", Quantity::Position, &mut self.center),
            Input::vector("Solid half size", Quantity::Size, &mut self.half),
            Input::vector("Top half size", Quantity::Size, &mut self.top_half).in_plan(),
        ]
    }

    /// In the order of a box's corners.
    pub fn corners(&self) -> [Vec3; 8] {
        let [base, top] = [self.half, self.top_half.with_z(self.half.z)]
            .map(|half| Block { center: self.center, half, degrees: Vec3::ZERO }.obb().corners());
        std::array::from_fn(|corner| if corner < 4 { base[corner] } else { top[corner] })
    }

    /// The queries need only its faces.
    pub fn convex(&self) -> Convex {
        let corners = self.corners();
        let faces = Obb::FACES.iter().filter_map(|face| Face::new(face.map(|corner| corners[corner]).into()));
        Convex { vertices: corners.into(), faces: faces.collect(), edges: Vec::new() }
    }

    pub fn faces(&self) -> Vec<(&'static str, Face)> {
        named_faces(&self.convex())
    }

    pub fn solid(&self) -> Option<Solid> {
        Solid::hull(&self.corners())
    }

    pub fn surface(&self) -> Face {
        let obb = self.surface.obb();
        Face { normal: obb.axis(2), corners: Obb::FACES[5].map(|corner| obb.corners()[corner]).into() }
    }
}
