//! The snapshots that came with other tools' topics.

use crate::formats::picture::decode;
use crate::review::Topic;
use bevy_egui::egui::{self, Color32, ColorImage, TextureHandle, Ui};

/// The topic's first snapshot, shrunk to about `width` pixels. It is decoded only once.
pub fn of(ui: &Ui, topic: &Topic, width: usize) -> Option<TextureHandle> {
    let (view, picture) = topic.viewpoints.iter().find_map(|view| Some((view, view.snapshot.as_ref()?)))?;
    let id = egui::Id::new((&topic.guid, &view.guid, width));
    if let Some(known) = ui.data(|data| data.get_temp::<Option<TextureHandle>>(id)) {
        return known;
    }
    let image = decode(picture).map(|(size, rgb)| shrunk(size, &rgb, width));
    let texture = image.map(|image| ui.ctx().load_texture("snapshot", image, egui::TextureOptions::LINEAR));
    ui.data_mut(|data| data.insert_temp(id, texture.clone()));
    texture
}

/// Each pixel is the mean of a square of the old ones.
fn shrunk([width, height]: [usize; 2], rgb: &[u8], wanted: usize) -> ColorImage {
    let step = (width.max(height) / wanted).max(1);
    let size = [width.div_ceil(step), height.div_ceil(step)];
    let mut sums = vec![([0_usize; 3], 0_usize); size[0] * size[1]];
    for (index, pixel) in rgb.as_chunks::<3>().0.iter().enumerate() {
        let (sum, count) = &mut sums[index / width / step * size[0] + index % width / step];
        *sum = [0, 1, 2].map(|channel| sum[channel] + usize::from(pixel[channel]));
        *count += 1;
    }
    let mean = |(sum, count): ([usize; 3], usize)| {
        let [red, green, blue] = sum.map(|channel| (channel / count.max(1)) as u8);
        Color32::from_rgb(red, green, blue)
    };
    ColorImage::new(size, sums.into_iter().map(mean).collect())
}
