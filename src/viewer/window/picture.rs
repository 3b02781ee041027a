//! Saving the view as a PNG.

use crate::error::{Error, Result};
use crate::formats::picture;
use crate::formats::write_output;
use crate::viewer::camera::View;
use crate::viewer::classroom::{Classroom, Screen};
use crate::viewer::notice::Notice;
use crate::viewer::render::PictureWanted;
use bevy::app::{App, Last};
use bevy::ecs::prelude::*;
use bevy::prelude::Image;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::state::prelude::*;
use bevy_egui::egui::Rect;

/// The picture is taken in this frame after it is asked for, when menus and dialogs have closed.
const TAKEN_IN_FRAME: u32 = 4;

pub fn plugin(app: &mut App) {
    app.add_systems(Last, take_picture);
}

fn take_picture(
    mut commands: Commands,
    wanted: If<Res<PictureWanted>>,
    view: Res<View>,
    classroom: Res<Classroom>,
    screen: Res<State<Screen>>,
    mut frames: Local<u32>,
) {
    *frames = if wanted.is_changed() { 1 } else { *frames + 1 };
    if *frames != TAKEN_IN_FRAME {
        return;
    }
    let area = view.scale * if *screen == Screen::Lesson { classroom.rect } else { view.rect };
    let PictureWanted(path) = &**wanted;
    let path = path.clone();
    let save = move |shot: On<ScreenshotCaptured>, mut commands: Commands| {
        let saved = cropped(&shot.image, area).and_then(|png| write_output(&path, &png));
        commands.trigger(Notice::of(saved.map(|()| format!("Saved {}", path.display()))));
        commands.remove_resource::<PictureWanted>();
    };
    commands.spawn(Screenshot::primary_window()).observe(save);
}

/// A PNG of the pixels of `image` within `area`.
fn cropped(image: &Image, area: Rect) -> Result<Vec<u8>> {
    let pixels = image
        .clone()
        .try_into_dynamic()
        .map_err(|cause| Error::Request(format!("the view could not be captured: {cause}")))?;
    let part =
        pixels.crop_imm(area.min.x as u32, area.min.y as u32, area.width() as u32, area.height() as u32).to_rgb8();
    Ok(picture::png([part.width() as usize, part.height() as usize], part.as_raw()))
}
