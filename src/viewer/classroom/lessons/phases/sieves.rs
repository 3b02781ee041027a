//! The stages of a check in words, and their counts as a chart.

use crate::lessons::funnel::{Funnel, Sieve};
use crate::lessons::working::{Line, number};
use crate::viewer::{theme, widgets};
use crate::words::grouped;
use bevy_egui::egui::{self, Align, Rect, Ui};
use strum::VariantArray;

pub fn title(sieve: Sieve) -> &'static str {
    match sieve {
        Sieve::Everything => "Every pair",
        Sieve::Sweep => "Broad: sweep along X",
        Sieve::AlignedBoxes => "Broad: aligned boxes",
        Sieve::TurnedBoxes => "Narrow: separating axes",
        Sieve::Shapes => "Narrow: real shapes",
    }
}

/// What a pair that passes has in common.
pub fn passing(sieve: Sieve) -> &'static str {
    match sieve {
        Sieve::Everything => "are there in all",
        Sieve::Sweep => "does the sweep test",
        Sieve::AlignedBoxes => "have aligned boxes that overlap",
        Sieve::TurnedBoxes => "have no separating axis",
        Sieve::Shapes => "have shapes that overlap",
    }
}

pub fn before(sieve: Sieve) -> Option<Sieve> {
    Sieve::VARIANTS.iter().copied().take_while(|&other| other != sieve).last()
}

pub fn up_to(last: Sieve) -> impl Iterator<Item = Sieve> {
    Sieve::VARIANTS.iter().copied().take_while(move |&sieve| sieve != last).chain([last])
}

pub fn line(funnel: &Funnel, sieve: Sieve) -> Line {
    let count = funnel.count(sieve);
    let Some(earlier) = before(sieve).map(|earlier| funnel.count(earlier)) else {
        let elements = funnel.boxes.len() as f64;
        let term = number(elements) * number(elements - 1.0) / number(2.0);
        return Line::sum("Pairs of n elements = n (n − 1) / 2", &term, count as f64);
    };
    let dropped = grouped(earlier.saturating_sub(count));
    Line::asking(
        &format!("How many pairs {}?", passing(sieve)),
        format!("{}, which is {dropped} fewer.", grouped(count)),
    )
}

/// A bar for each sieve up to `last`. Each digit of a count adds the same length, or the later bars would not show.
pub fn chart(ui: &Ui, place: Rect, funnel: &Funnel, last: Sieve, reveal: bool) {
    let colours = theme::palette(ui);
    ui.painter().vline(place.min.x + 0.5, place.y_range(), egui::Stroke::new(1.0, colours.rule));
    let room = place.shrink(12.0);
    let line = ui.text_style_height(&egui::TextStyle::Body);
    let row = ((room.height() - line) / Sieve::VARIANTS.len() as f32).min(4.0 * line);
    let digits = |sieve: Sieve| (funnel.count(sieve) as f32).ln_1p();
    for (index, &sieve) in Sieve::VARIANTS.iter().enumerate() {
        let top = room.min.y + row * index as f32;
        let words = Rect::from_x_y_ranges(room.x_range(), top..=top + line);
        let is_shown = reveal && up_to(last).any(|passed| passed == sieve);
        let count = if is_shown { grouped(funnel.count(sieve)) } else { "?".into() };
        let colour = if sieve == last { colours.text } else { colours.quiet };
        widgets::left_and_right(ui, words, (title(sieve), colour), (widgets::bold(count), colour));
        if is_shown {
            let width = room.width() * digits(sieve) / digits(Sieve::Everything).max(digits(Sieve::Sweep)).max(1.0);
            let bar = Rect::from_min_size(words.left_bottom() + egui::vec2(0.0, 3.0), egui::vec2(width, line));
            ui.painter().rect_filled(bar, 2, if sieve == last { theme::WRONG } else { colours.faint });
        }
    }
    let note = egui::RichText::new("The bars' scale is logarithmic.").small();
    widgets::text_in(ui, room.with_min_y(room.max.y - line), Align::Min, note, colours.quiet);
}
