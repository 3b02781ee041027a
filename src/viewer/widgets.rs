//! Small pieces that many panels use.

use super::theme;
use crate::model::length::{self, Units};
use bevy_egui::egui::{self, Color32, Rect, Response, RichText, Ui};

/// A size of type.
const TIGHT_TABS_UP_TO: f32 = 14.0;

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

/// A label in a signal colour.
pub fn signal(ui: &mut Ui, text: impl Into<RichText>, colour: Color32) {
    ui.label(text.into().color(theme::ink(ui, colour)));
}

pub fn warning(ui: &mut Ui, text: &str) {
    ui.add(egui::Label::new(RichText::new(format!("⚠ {text}")).color(theme::ink(ui, theme::CLEARANCE))).wrap());
}

/// Words about keys, as this platform names them.
pub fn for_platform(ui: &Ui, text: &str) -> String {
    if ui.ctx().os().is_mac() { text.replace("Ctrl", "Cmd").replace("Alt", "Option") } else { text.into() }
}

/// The text of a control, faint if it is disabled.
pub fn caption(ui: &Ui, is_enabled: bool, text: impl Into<String>) -> RichText {
    if is_enabled { RichText::new(text) } else { RichText::new(text).color(theme::palette(ui).faint) }
}

pub fn button(ui: &mut Ui, is_enabled: bool, label: &str, tip: &str) -> Response {
    ui.add_enabled(is_enabled, egui::Button::new(caption(ui, is_enabled, label))).on_hover_text(tip)
}

pub fn icon_button(ui: &mut Ui, icon: &str, name: &str) -> Response {
    name_icon(ui.button(icon), name)
}

pub fn icon_menu(ui: &mut Ui, icon: &str, name: &str, contents: impl FnOnce(&mut Ui)) {
    name_icon(ui.menu_button(icon, contents).response, name);
}

/// `name` is its tooltip, and what a screen reader says.
fn name_icon(response: Response, name: &str) -> Response {
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, name));
    response.on_hover_text(name)
}

/// Returns whether it was clicked.
pub fn menu_entry(ui: &mut Ui, is_enabled: bool, label: &str, keys: &str, tip: &str) -> bool {
    let button = egui::Button::new(caption(ui, is_enabled, label)).shortcut_text(keys);
    ui.add_enabled(is_enabled, button).on_hover_text(tip).on_disabled_hover_text(tip).clicked()
}

/// A small switch for each of `all`, which is on if it is in `chosen`.
pub fn toggles<T: Copy + PartialEq>(
    ui: &mut Ui,
    chosen: &mut Vec<T>,
    all: impl IntoIterator<Item = T>,
    name: fn(T) -> &'static str,
    tip: &str,
) {
    ui.horizontal_wrapped(|ui| {
        for value in all {
            let is_on = chosen.contains(&value);
            if ui.add(egui::Button::new(name(value)).small().selected(is_on)).on_hover_text(tip).clicked() {
                if is_on { chosen.retain(|other| *other != value) } else { chosen.push(value) }
            }
        }
    });
}

/// A name on the left and its value on the right, so that numbers line up.
pub fn fact(ui: &mut Ui, name: &str, value: impl Into<String>) {
    let height = ui.text_style_height(&egui::TextStyle::Body);
    ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = height;
        let name_width = ui.available_width() * 0.62;
        let left = |ui: &mut Ui| {
            ui.scope(|ui| {
                ui.set_max_width(name_width);
                ui.add(egui::Label::new(RichText::new(name).weak()).wrap());
            })
        };
        egui::Sides::new().height(height).shrink_right().wrap().show(ui, left, |ui| ui.label(value.into()));
    });
}

/// Each tab has a name and a tooltip. Returns the one that was clicked.
pub fn tabs<T: Copy + PartialEq>(ui: &mut Ui, current: T, tabs: &[(T, &str, &str)]) -> Option<T> {
    let mut clicked = None;
    ui.horizontal_wrapped(|ui| {
        // A narrow panel has no room between them. In large type they would run together.
        let em = egui::TextStyle::Body.resolve(ui.style()).size;
        ui.spacing_mut().item_spacing.x = (2.0 * (em - TIGHT_TABS_UP_TO)).max(0.0);
        ui.spacing_mut().button_padding.x = 4.0;
        for &(tab, name, tip) in tabs {
            if ui.selectable_label(tab == current, name).on_hover_text(tip).clicked() {
                clicked = Some(tab);
            }
        }
    });
    clicked
}

/// The width of each of two controls that share a row.
pub fn half_width(ui: &Ui) -> f32 {
    (ui.available_width() - 8.0) / 2.0
}

/// `None`, which stands for any, and then each of `values`.
pub fn any_or<T>(values: impl IntoIterator<Item = T>) -> impl Iterator<Item = Option<T>> {
    std::iter::once(None).chain(values.into_iter().map(Some))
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
    let list = egui::ComboBox::from_id_salt(tip).width(width).height(420.0).wrap().selected_text(name(current));
    let shown = ui.allocate_ui(egui::vec2(width, ui.spacing().interact_size.y), |ui| {
        list.show_ui(ui, |ui| {
            for option in options {
                let name = name(&option);
                ui.selectable_value(current, option, name);
            }
        })
        .response
    });
    shown.inner.on_hover_text(tip);
    *current != before
}

/// A row with a subject and a list in which `None` leaves the choice to Plenum. Returns the new choice, if one is made.
pub fn optional_choice<T: Copy + PartialEq>(
    ui: &mut Ui,
    [what, subject]: [&str; 2],
    mut current: Option<T>,
    all: impl IntoIterator<Item = T>,
    name: fn(Option<T>) -> &'static str,
) -> Option<Option<T>> {
    const WIDTH: f32 = 120.0;
    let options = any_or(all);
    let list =
        |ui: &mut Ui| choice(ui, &format!("{what}: {subject}"), WIDTH, &mut current, options, |own| name(*own).into());
    let (_, has_changed) = egui::Sides::new().shrink_left().wrap().show(ui, |ui| ui.weak(subject), list);
    has_changed.then_some(current)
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
        return if wanted { parse(&text).ok() } else { None };
    }
    if let (Err(cause), true) = (parse(&text), typed.is_some()) {
        response.show_tooltip_text(cause);
    }
    if response.changed() {
        ui.data_mut(|data| data.insert_temp(id, text));
    }
    None
}

/// A field for any text, less the spaces round it.
pub fn text_field(ui: &mut Ui, hint: &str, shown: &str, width: f32) -> Option<String> {
    field(ui, hint, shown.into(), width, |text| Ok(text.trim().to_owned()))
}

/// A field for a length that may be negative.
pub fn offset_field(ui: &mut Ui, hint: &str, metres: f64, units: Units) -> Option<f64> {
    field(ui, hint, units.show(metres), 68.0, |text| length::parse(text, Some(units.bare())))
}

/// A field for a length of zero or more.
pub fn size_field(ui: &mut Ui, hint: &str, metres: f64, units: Units) -> Option<f64> {
    field(ui, hint, units.show(metres), 70.0, |text| parse_size(text, units))
}

/// The same for one that may be left empty.
pub fn optional_size_field(ui: &mut Ui, hint: &str, size: &mut Option<f64>, width: f32, units: Units) {
    let parse = |text: &str| if text.trim().is_empty() { Ok(None) } else { parse_size(text, units).map(Some) };
    if let Some(typed) = field(ui, hint, size.map(|size| units.show(size)).unwrap_or_default(), width, parse) {
        *size = typed;
    }
}

pub fn parse_degrees(text: &str) -> Result<f64, String> {
    let angle = text.trim().trim_end_matches('°').replace('−', "-").replace(',', ".").parse::<f64>().ok();
    angle.filter(|angle| angle.is_finite()).ok_or_else(|| "Write the angle in degrees".into())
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

/// Paints a few small words on a plate, in a corner or on a side of `within`.
pub fn tag(ui: &Ui, within: Rect, place: egui::Align2, text: &str) {
    let colours = theme::palette(ui);
    let galley = ui.painter().layout_no_wrap(text.into(), egui::TextStyle::Small.resolve(ui.style()), colours.text);
    let plate = place.align_size_within_rect(galley.size() + egui::vec2(10.0, 4.0), within);
    ui.painter().rect_filled(plate, 4, colours.panel);
    ui.painter().galley(plate.min + egui::vec2(5.0, 2.0), galley, colours.text);
}

/// Gives words that are only painted to a screen reader.
pub fn named(ui: &Ui, place: Rect, id: impl egui::AsId, words: &str) {
    let response = ui.interact(place, egui::Id::new(id), egui::Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Label, true, words));
}

/// Revit's `M_Family:Type:Type:123456` as `Family 123456: Type`, which begins with what tells it apart.
pub fn short_name(name: &str) -> String {
    let mut parts: Vec<String> = name.split(':').map(|part| part.trim().trim_start_matches("M_").into()).collect();
    parts.dedup();
    let has_family = parts.len() > 1;
    if let Some(id) = parts.pop_if(|last| has_family && last.parse::<u64>().is_ok()) {
        parts[0] += &format!(" {id}");
    }
    parts.join(": ")
}
