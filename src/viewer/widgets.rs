//! Small pieces that many panels use.

use super::theme;
use crate::model::length::{self, Units};
use bevy_egui::egui::{self, Color32, Rect, Response, RichText, Ui};

pub fn bold(text: impl Into<String>) -> RichText {
    RichText::new(text).family(theme::bold())
}

pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(6.0);
    ui.label(bold(title));
}

/// Quiet text that says what to do.
pub fn hint(ui: &mut Ui, text: &str) {
    ui.add(egui::Label::new(RichText::new(text).weak()).wrap());
}

pub fn warning(ui: &mut Ui, text: &str) {
    ui.add(egui::Label::new(RichText::new(format!("⚠ {text}")).color(theme::ink(ui, theme::CLEARANCE))).wrap());
}

/// A name on the left and its value on the right, so that numbers line up.
pub fn fact(ui: &mut Ui, name: &str, value: impl Into<String>) {
    let height = ui.text_style_height(&egui::TextStyle::Body);
    ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = height;
        let name_width = ui.available_width() * 0.62;
        let left = |ui: &mut Ui| {
            ui.scope(|ui| {
                (ui.set_max_width(name_width), ui.add(egui::Label::new(RichText::new(name).weak()).truncate()))
            })
        };
        egui::Sides::new().height(height).shrink_right().truncate().show(ui, left, |ui| ui.label(value.into()));
    });
}

pub fn tabs<T: Copy + PartialEq>(ui: &mut Ui, current: &mut T, tabs: &[(T, &str, &str)]) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        tabs.iter().for_each(|&(tab, name, tip)| _ = ui.selectable_value(current, tab, name).on_hover_text(tip));
    });
}

/// A drop-down list. Returns whether the choice changed.
pub fn choice<T: Clone + PartialEq>(
    ui: &mut Ui,
    tip: &str,
    width: f32,
    current: &mut T,
    options: impl IntoIterator<Item = T>,
    name: impl Fn(&T) -> String,
) -> bool {
    let before = current.clone();
    let list = egui::ComboBox::from_id_salt(tip).width(width).height(420.0).truncate().selected_text(name(current));
    let shown = ui.allocate_ui(egui::vec2(width, ui.spacing().interact_size.y), |ui| {
        list.show_ui(ui, |ui| {
            options.into_iter().for_each(|option| _ = ui.selectable_value(current, option.clone(), name(&option)))
        })
        .response
    });
    shown.inner.on_hover_text(tip);
    *current != before
}

/// A text field that takes effect on Enter or on leaving it. `parse` refuses with the reason, which is
/// shown while typing. Returns the new value.
pub fn field<T>(
    ui: &mut Ui,
    hint: &str,
    shown: String,
    width: f32,
    parse: impl Fn(&str) -> Result<T, String>,
) -> Option<T> {
    let id = ui.make_persistent_id(hint);
    let typed = ui.data(|data| data.get_temp::<String>(id));
    let mut text = typed.clone().unwrap_or(shown);
    let colour = typed.as_ref().and_then(|text| parse(text).err()).map(|_| theme::ink(ui, theme::HARD));
    let mut output = egui::TextEdit::singleline(&mut text)
        .id(id)
        .hint_text(hint)
        .text_color_opt(colour)
        .desired_width(width)
        .show(ui);
    let response = output.response.response.clone();
    if response.gained_focus() {
        output.state.cursor.set_char_range(Some(egui::text::CCursorRange::select_all(&output.galley)));
        output.state.store(ui.ctx(), id);
    }
    if !response.has_focus() {
        ui.data_mut(|data| data.remove::<String>(id));
        let wanted = (typed.is_some() || response.changed())
            && response.lost_focus()
            && !ui.input(|input| input.key_pressed(egui::Key::Escape));
        response.on_hover_text(hint);
        return parse(&text).ok().filter(|_| wanted);
    }
    if let (Err(cause), true) = (parse(&text), typed.is_some()) {
        response.show_tooltip_text(cause);
    }
    if response.changed() {
        ui.data_mut(|data| data.insert_temp(id, text));
    }
    None
}

/// A field for a length that may be negative.
pub fn offset_field(ui: &mut Ui, hint: &str, metres: f64, units: Units) -> Option<f64> {
    field(ui, hint, units.show(metres), 68.0, |text| length::parse(text, Some(units.bare())))
}

/// A field for a length of zero or more.
pub fn size_field(ui: &mut Ui, hint: &str, metres: f64, units: Units) -> Option<f64> {
    field(ui, hint, units.show(metres), 62.0, |text| parse_size(text, units))
}

pub fn parse_size(text: &str, units: Units) -> Result<f64, String> {
    length::parse(text, Some(units.bare()))
        .and_then(|size| if size < 0.0 { Err("It cannot be negative".into()) } else { Ok(size) })
}

/// A clickable row of a list, as wide as the list, to be painted by the caller.
pub fn row(ui: &mut Ui, height: f32, label: &str, chosen: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(egui::vec2(ui.available_width(), height), egui::Sense::click());
    response.widget_info(|| egui::WidgetInfo::selected(egui::WidgetType::SelectableLabel, true, chosen, label));
    if chosen || response.hovered() {
        ui.painter().rect_filled(rect, 4, if chosen { theme::palette(ui).chosen } else { theme::palette(ui).control });
    }
    response
}

/// Paints one line of text in `rect`, cut short with an ellipsis, and returns its width.
pub fn text_in(ui: &Ui, rect: Rect, align: egui::Align, text: impl Into<RichText>, colour: Color32) -> f32 {
    let galley = egui::WidgetText::from(text.into()).into_galley(
        ui,
        Some(egui::TextWrapMode::Truncate),
        rect.width(),
        egui::TextStyle::Body,
    );
    let place = egui::Align2([align, egui::Align::Center]).align_size_within_rect(galley.size(), rect);
    ui.painter().galley(place.min, galley, colour);
    place.width()
}

/// Paints `right` at the right of `rect`, and as much of `left` as fits before it.
pub fn left_and_right(
    ui: &Ui,
    rect: Rect,
    left: (impl Into<RichText>, Color32),
    right: (impl Into<RichText>, Color32),
) {
    let taken = text_in(ui, rect, egui::Align::Max, right.0, right.1);
    text_in(ui, rect.with_max_x(rect.max.x - taken - 8.0), egui::Align::Min, left.0, left.1);
}

/// The upper and lower line of a tall row.
pub fn two_lines(rect: Rect) -> (Rect, Rect) {
    rect.shrink2(egui::vec2(6.0, 3.0)).split_top_bottom_at_fraction(0.5)
}

/// Revit's `Family:Type:Type:123456` without its repeats.
pub fn short_name(name: &str) -> String {
    let mut parts: Vec<&str> = name.split(':').map(str::trim).collect();
    parts.dedup();
    parts.join(": ")
}
