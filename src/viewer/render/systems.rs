//! The renderer's place in the app.

use super::frame::Frame;
use super::renderer::Renderer;
use crate::scene::Check;
use crate::viewer::camera::View;
use crate::viewer::dialog::{FilesChosen, Purpose};
use crate::viewer::paint::{Damage, Paint, Scheme};
use crate::viewer::projector::Projector;
use crate::viewer::selection::SelectionContext;
use crate::viewer::settings::Settings;
use crate::viewer::theme;
use bevy::ecs::prelude::*;
use bevy_egui::egui::TextureId;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

/// How egui names the renderer's picture.
#[derive(Resource)]
pub struct ViewTexture(pub TextureId);

/// The view is to be saved here. Notices keep off it until then.
#[derive(Resource)]
pub struct PictureWanted(pub PathBuf);

/// Why nothing more can be drawn, once that is so. Bevy's render world has a copy.
#[derive(Resource, Clone, Default)]
pub struct GraphicsFault(Arc<OnceLock<String>>);

impl GraphicsFault {
    pub fn get(&self) -> Option<&str> {
        self.0.get().map(String::as_str)
    }

    /// Only the first fault is kept, since the others follow from it.
    pub fn report(&self, what: &str) {
        self.0.get_or_init(|| what.into());
    }

    /// Runs `work` unless there has been a fault. wgpu panics in several places when its device is lost.
    pub fn guard(&self, work: impl FnOnce()) {
        if self.get().is_none() && catch_unwind(AssertUnwindSafe(work)).is_err() {
            self.report("the graphics device stopped working");
        }
    }
}

pub(super) fn want_picture(chosen: On<FilesChosen>, mut commands: Commands) {
    if let Purpose::Picture = chosen.purpose {
        commands.insert_resource(PictureWanted(chosen.paths[0].clone()));
    }
}

pub(super) fn draw(
    mut renderer: If<ResMut<Renderer>>,
    mut damage: ResMut<Damage>,
    paint: Res<Paint>,
    context: SelectionContext,
    view: Res<View>,
    (settings, projector, scheme): (Res<Settings>, Res<Projector>, Res<Scheme>),
    (fault, check): (Res<GraphicsFault>, Check),
) {
    renderer.give_way_to_check(check.is_elsewhere());
    if !view.rect.is_positive() {
        return;
    }
    let size = (view.rect.size() * view.scale).round();
    let frame = Frame {
        layout: &context.layout,
        paint: &paint,
        lens: view.lens(),
        size: [size.x as u32, size.y as u32],
        section: context.cutaway.section,
        has_ground: !context.cutaway.ghosts && context.cutaway.plan.is_none(),
        is_ghosted: context.cutaway.ghosts,
        is_see_through: context.cutaway.is_see_through() && scheme.shown_sets().is_none(),
        colours: theme::palette_of(projector.is_dark(settings.dark)),
        smooth: renderer.smooths(&settings),
    };
    fault.guard(|| renderer.draw(&frame, &std::mem::take(&mut *damage)));
}
