//! The numbers that make a lesson's scene. One list of them serves for typing, saving and reopening.

use crate::geometry::{Aabb, Obb, Quat, Solid, Vec3, degrees_from_turn, turn_from_degrees};
use crate::model::length::{self, Units, rounded};
use crate::viewer::widgets;
use bevy_egui::egui::{self, Ui};
use std::ops::RangeInclusive;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quantity {
    Position,
    Size,
    /// A length that may be zero.
    Margin,
    Degrees([f64; 2]),
    Whole([u32; 2]),
}

const ANY_TURN: Quantity = Quantity::Degrees([-360.0, 360.0]);
/// Room for survey coordinates, which a real pair may bring.
const FURTHEST: f64 = 1e8;
const SMALLEST: f64 = 0.001;
const LARGEST: f64 = 1000.0;

impl Quantity {
    pub fn range(self) -> RangeInclusive<f64> {
        match self {
            Self::Position => -FURTHEST..=FURTHEST,
            Self::Size => SMALLEST..=LARGEST,
            Self::Margin => 0.0..=LARGEST,
            Self::Degrees([least, most]) => least..=most,
            Self::Whole([least, most]) => f64::from(least)..=f64::from(most),
        }
    }

    pub fn check(self, value: f64, units: Units) -> Result<f64, String> {
        let range = self.range();
        let is_whole = matches!(self, Self::Whole(_));
        if range.contains(&value) && (!is_whole || value.fract() == 0.0) {
            return Ok(value);
        }
        let [least, most] = [range.start(), range.end()].map(|&end| self.show(end, units));
        Err(format!("must be {}from {least} to {most}", if is_whole { "a whole number " } else { "" }))
    }

    fn show(self, value: f64, units: Units) -> String {
        match self {
            Self::Position | Self::Size | Self::Margin => units.show(value),
            Self::Degrees(_) => rounded(value, 2) + "°",
            Self::Whole(_) => value.to_string(),
        }
    }

    fn parse(self, text: &str, units: Units) -> Result<f64, String> {
        let value = match self {
            Self::Position | Self::Size | Self::Margin => length::parse(text, Some(units.bare()))?,
            Self::Degrees(_) => widgets::parse_degrees(text)?,
            Self::Whole(_) => text.trim().parse().map_err(|_| "Write a whole number")?,
        };
        self.check(value, units).map_err(|cause| format!("It {cause}"))
    }

    /// `name` is its tooltip, and must be the only one of its kind in the panel.
    pub fn field(self, ui: &mut Ui, name: &str, value: &mut f64, units: Units, width: f32) {
        if let Some(typed) = widgets::field(ui, name, self.show(*value, units), width, |text| self.parse(text, units)) {
            *value = typed;
        }
    }
}

/// One number, or the coordinates of one vector.
pub struct Input<'a> {
    /// It is also its key in a saved scene, so it must not change.
    pub name: String,
    pub quantity: Quantity,
    pub values: &'a mut [f64],
}

impl<'a> Input<'a> {
    pub fn number(name: impl Into<String>, quantity: Quantity, value: &'a mut f64) -> Self {
        Self { name: name.into(), quantity, values: std::slice::from_mut(value) }
    }

    pub fn vector(name: impl Into<String>, quantity: Quantity, vector: &'a mut Vec3) -> Self {
        Self { name: name.into(), quantity, values: vector.as_mut() }
    }

    /// About the fixed X, then Y, then Z axes.
    pub fn turn(owner: &str, degrees: &'a mut Vec3) -> Self {
        Self::vector(format!("{owner} turn"), ANY_TURN, degrees)
    }

    /// Its X and Y alone.
    pub fn in_plan(self) -> Self {
        Self { values: &mut self.values[..2], ..self }
    }
}

/// What is chosen with a lesson's own controls. It is saved as a number, under a name that must not change.
pub enum Choice<'a> {
    Switch(&'static str, &'a mut bool),
    /// With the values that it can have.
    Index(&'static str, &'a mut usize, RangeInclusive<u32>),
}

impl Choice<'_> {
    pub fn saved(&self) -> (&'static str, f64) {
        match self {
            Self::Switch(name, is_on) => (name, f64::from(**is_on)),
            Self::Index(name, index, _) => (name, **index as f64),
        }
    }

    pub fn restore(&mut self, value: f64) -> Result<(), String> {
        match self {
            Self::Switch(_, is_on) => **is_on = Quantity::Whole([0, 1]).check(value, Units::Metres)? == 1.0,
            Self::Index(_, index, range) => {
                **index = Quantity::Whole([*range.start(), *range.end()]).check(value, Units::Metres)? as usize;
            }
        }
        Ok(())
    }
}

/// A field for every number.
pub fn fields(ui: &mut Ui, inputs: Vec<Input>, units: Units) {
    const NAME_SHARE: f32 = 0.3;
    /// What a field takes up beside its text.
    const FRAME: f32 = 14.0;
    let name_width = ui.available_width() * NAME_SHARE;
    let width = (ui.available_width() - name_width) / 3.0 - FRAME;
    let unit = if units == Units::Millimetres { "millimetres" } else { "metres" };
    widgets::hint(
        ui,
        &format!("A bare length is in {unit}. Columns are X, Y and Z, and a turn is about each in that order."),
    );
    for Input { name, quantity, values } in inputs {
        ui.horizontal(|ui| {
            let size = egui::vec2(name_width, ui.spacing().interact_size.y);
            let (place, _) = ui.allocate_exact_size(size, egui::Sense::hover());
            widgets::text_in(ui, place, egui::Align::Min, &name, ui.visuals().text_color());
            let axes: &[&str] = if values.len() == 1 { &[""] } else { &[" X", " Y", " Z"] };
            for (value, axis) in values.iter_mut().zip(axes) {
                quantity.field(ui, &format!("{name}{axis}"), value, units, width);
            }
        });
    }
}

/// A box that can be turned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Block {
    pub center: Vec3,
    pub half: Vec3,
    pub degrees: Vec3,
}

impl Block {
    pub const fn new(center: [f64; 3], half: [f64; 3], degrees: [f64; 3]) -> Self {
        Self { center: Vec3::from_array(center), half: Vec3::from_array(half), degrees: Vec3::from_array(degrees) }
    }

    pub const fn in_plan([x, y]: [f64; 2], [long, short]: [f64; 2], degrees: f64) -> Self {
        const HALF_HEIGHT: f64 = 0.1;
        Self::new([x, y, HALF_HEIGHT], [long, short, HALF_HEIGHT], [0.0, 0.0, degrees])
    }

    pub fn of(obb: &Obb) -> Self {
        Self { center: obb.center, half: obb.half, degrees: degrees_from_turn(Quat::from_mat3(&obb.axes)).into() }
    }

    /// The box of a real element can be flat, which one in a project may not be.
    pub fn thickened(self) -> Self {
        Self { half: self.half.max(Vec3::splat(SMALLEST)), ..self }
    }

    pub fn turn(&self) -> Quat {
        turn_from_degrees(self.degrees.into())
    }

    pub fn obb(&self) -> Obb {
        Obb::new(self.center, self.half, self.turn())
    }

    pub fn solid(&self) -> Solid {
        Solid::cuboid(self.obb())
    }

    pub fn inputs(&mut self, owner: &str) -> [Input<'_>; 3] {
        [
            Input::vector(format!("{owner} centre"), Quantity::Position, &mut self.center),
            Input::vector(format!("{owner} half size"), Quantity::Size, &mut self.half),
            Input::turn(owner, &mut self.degrees),
        ]
    }

    pub fn inputs_in_plan(&mut self, owner: &str) -> [Input<'_>; 3] {
        let [center, half, turn] = self.inputs(owner);
        [center.in_plan(), half.in_plan(), Input { values: &mut turn.values[2..], ..turn }]
    }
}

/// A box that is aligned with the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Upright {
    /// The lowest on every axis.
    pub corner: Vec3,
    pub size: Vec3,
}

impl Upright {
    pub const fn new(corner: [f64; 3], size: [f64; 3]) -> Self {
        Self { corner: Vec3::from_array(corner), size: Vec3::from_array(size) }
    }

    pub fn bounds(&self) -> Aabb {
        Aabb { min: self.corner, max: self.corner + self.size }
    }

    pub fn obb(&self) -> Obb {
        Obb::aligned(self.bounds())
    }

    pub fn solid(&self) -> Solid {
        Solid::cuboid(self.obb())
    }

    pub fn inputs(&mut self, owner: &str) -> [Input<'_>; 2] {
        [
            Input::vector(format!("{owner} corner"), Quantity::Position, &mut self.corner),
            Input::vector(format!("{owner} size"), Quantity::Size, &mut self.size),
        ]
    }
}
