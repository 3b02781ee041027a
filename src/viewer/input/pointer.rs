//! The pointer in the 3D view. What a press does is decided by where it is, and never by what was hovered.

use super::pick::{pick, pick_corner, pick_near};
use crate::geometry::Vec3;
use crate::model::ElementId;
use crate::review::meeting::Shape;
use crate::viewer::action::Action;
use crate::viewer::camera::{CameraAction, Gesture, View};
use crate::viewer::classroom::Screen;
use crate::viewer::dialog::{Dialog, DialogAction};
use crate::viewer::document::Task;
use crate::viewer::drag::{Drag, DragAction, Handles, Hold};
use crate::viewer::edit::{Tool, ToolOptions};
use crate::viewer::markers::{BoxAction, Markers};
use crate::viewer::measure::{Anchor, MeasureAction};
use crate::viewer::meeting_mode::MeetingMode;
use crate::viewer::paint::Paint;
use crate::viewer::placing::{PlaceAction, Placer};
use crate::viewer::review::ListAction;
use crate::viewer::selection::{SelectionAction, SelectionContext, ShowAction};
use crate::viewer::theme;
use crate::viewer::views::MarkAction;
use crate::workspace::FirstCheck;
use bevy::ecs::prelude::*;
use bevy::ecs::system::SystemParam;
use bevy::state::prelude::*;
use bevy_egui::egui::{self, Event, Modifiers, PointerButton, Pos2};
use bevy_egui::{EguiContext, EguiInput};

/// A press that strays less than this many points is a click.
const CLICK_SLACK: f32 = 6.0;
/// Two clicks within this many seconds are a double click.
const DOUBLE_CLICK: f64 = 0.3;

/// What a button that went down in the view is doing.
#[derive(Clone, Copy)]
enum Doing {
    /// It may yet be a click.
    Nothing {
        modifiers: Modifiers,
    },
    Dragging,
    Drawing,
    Boxing,
    /// `point` is on the side of the section box, which was `offset` from the pointer.
    Cutting {
        axis: usize,
        is_upper: bool,
        point: Vec3,
        along: Vec3,
        offset: egui::Vec2,
    },
    TurningSection {
        pivot: Vec3,
    },
    Orbiting {
        pivot: Vec3,
    },
    Panning {
        held: Vec3,
    },
}

#[derive(Clone, Copy)]
struct Press {
    button: PointerButton,
    /// Where it went down or, once it turns the view, how far that has followed it.
    from: Pos2,
    doing: Doing,
}

#[derive(Default)]
pub(super) struct Memory {
    position: Option<Pos2>,
    press: Option<Press>,
    last_click: Option<(Pos2, f64)>,
}

#[derive(SystemParam)]
pub(super) struct Pointer<'w, 's> {
    memory: Local<'s, Memory>,
    actions: MessageWriter<'w, Action>,
    context: SelectionContext<'w>,
    paint: Res<'w, Paint>,
    view: Res<'w, View>,
    handles: Res<'w, Handles>,
    markers: Res<'w, Markers>,
    tools: Res<'w, ToolOptions>,
    mode: Res<'w, MeetingMode>,
    first_check: Option<Res<'w, FirstCheck>>,
    drag: Option<Res<'w, Drag>>,
    placer: Option<Res<'w, Placer>>,
}

pub(super) fn read(
    egui: Single<(&mut EguiContext, &EguiInput)>,
    mut pointer: Pointer,
    screen: Res<State<Screen>>,
    dialog: Option<Res<Dialog>>,
    task: Res<Task>,
) {
    let (mut context, input) = egui.into_inner();
    let context = context.get_mut();
    let is_free =
        *screen == Screen::Model && dialog.is_none() && !task.is_running() && !egui::Popup::is_any_open(context);
    let inside = pointer.view.rect.shrink2(theme::PANEL_GRIP);
    let is_see_through = |layer: egui::LayerId| matches!(layer.order, egui::Order::Background | egui::Order::Tooltip);
    let is_in_view = |at: Pos2| is_free && inside.contains(at) && context.layer_id_at(at).is_none_or(is_see_through);
    let last_place =
        input.events.iter().rev().find_map(|event| if let Event::PointerMoved(at) = event { Some(*at) } else { None });
    if let Some(position) = last_place
        && pointer.tools.tool == Tool::Measure
        && pointer.memory.press.is_none()
    {
        let anchor = is_in_view(position).then(|| pointer.anchor(position, false)).flatten();
        pointer.send(MeasureAction::Point(anchor));
    }
    for event in &input.events {
        match *event {
            Event::PointerMoved(position) => pointer.move_to(position),
            Event::PointerButton { pressed: true, button: PointerButton::Secondary, .. } if pointer.drag.is_some() => {
                pointer.memory.press = None;
                pointer.send(DragAction::Cancel);
            }
            Event::PointerButton { pressed: true, pos, button, modifiers } if is_in_view(pos) => {
                pointer.press(pos, button, modifiers)
            }
            Event::PointerButton { pressed: false, button, .. } => {
                pointer.release(button, input.time.unwrap_or_default())
            }
            // The key may begin a grab, which is measured from where the pointer is now.
            Event::Key { pressed: true, .. } if pointer.drag.is_none() => {
                if let Some(position) = pointer.memory.position {
                    pointer.send(DragAction::PointTo(position));
                }
            }
            _ => {
                if let Some(position) = pointer.memory.position.filter(|&position| is_in_view(position)) {
                    pointer.scroll(event, position);
                }
            }
        }
    }
}

impl Pointer<'_, '_> {
    fn send(&mut self, action: impl Into<Action>) {
        self.actions.write(action.into());
    }

    fn pick(&self, position: Pos2) -> Option<(ElementId, Vec3)> {
        pick(&self.context, &self.paint, &self.view.lens(), position)
    }

    fn scroll(&mut self, event: &Event, position: Pos2) {
        if let Some(gesture) = Gesture::of_event(event, &self.view.lens(), position, || Some(self.pick(position)?.1)) {
            self.send(CameraAction::Gesture(gesture));
        }
    }

    fn press(&mut self, position: Pos2, button: PointerButton, modifiers: Modifiers) {
        if self.memory.press.is_some_and(|press| press.button != button) {
            return;
        }
        // The last release may have gone to another window.
        if self.view.is_held {
            self.send(CameraAction::Hold(false));
        }
        let is_primary = button == PointerButton::Primary;
        if let Some(drag) = &self.drag {
            if is_primary && drag.drawing.is_some() {
                self.send(DragAction::PointTo(position));
                self.send(DragAction::Click);
            } else if is_primary && drag.is_grab() {
                self.send(DragAction::End);
            }
            return;
        }
        let lens = self.view.lens();
        let handle = if is_primary { self.handles.at(&lens, position) } else { None };
        let doing = match handle.map(|handle| (handle.hold, handle.axis)) {
            Some((Hold::Selection { grip, anchor }, _)) => {
                self.send(DragAction::Press { grip: Some(grip), anchor, origin: position });
                Doing::Dragging
            }
            Some((Hold::Section { is_upper, point, along }, axis)) => {
                Doing::Cutting { axis, is_upper, point, along, offset: lens.project(point) - position }
            }
            Some((Hold::SectionTurn { pivot }, _)) => Doing::TurningSection { pivot },
            None => Doing::Nothing { modifiers },
        };
        self.memory.press = Some(Press { button, from: position, doing });
    }

    fn move_to(&mut self, position: Pos2) {
        self.memory.position = Some(position);
        let Some(mut press) = self.memory.press else { return self.send(DragAction::PointTo(position)) };
        let by = position - press.from;
        if let Doing::Nothing { modifiers } = press.doing
            && by.length() > CLICK_SLACK
        {
            press.doing = self.begin_dragging(press, modifiers);
        }
        match press.doing {
            Doing::Nothing { .. } => {}
            Doing::Dragging => self.send(DragAction::PointTo(position)),
            Doing::Drawing => self.send(MarkAction::Stretch(position)),
            Doing::Boxing => self.send(BoxAction::Stretch(egui::Rect::from_two_pos(press.from, position))),
            Doing::Cutting { axis, is_upper, point, along, offset } => {
                if let Some(to) = self.view.lens().on_line(position + offset, point, along) {
                    self.send(ShowAction::MoveSectionSide { axis, is_upper, to });
                }
            }
            Doing::TurningSection { pivot } => {
                if let Some(to) = self.view.lens().on_plane(position, pivot, Vec3::Z) {
                    let degrees = (to - pivot).truncate().to_angle().to_degrees().round();
                    self.send(ShowAction::TurnSection(Some(degrees.to_radians())));
                }
            }
            Doing::Orbiting { pivot } => {
                self.send(CameraAction::Gesture(Gesture::Orbit { pivot, by }));
                press.from = position;
            }
            Doing::Panning { held } => {
                self.send(CameraAction::Gesture(Gesture::Pan { held, by }));
                press.from = position;
            }
        }
        self.memory.press = Some(press);
    }

    /// The press is no click, so it takes hold of an element or of the view.
    fn begin_dragging(&mut self, press: Press, modifiers: Modifiers) -> Doing {
        let is_plain = press.button == PointerButton::Primary && modifiers.is_none();
        if let Some(shape @ (Shape::Arrow | Shape::Cloud)) = self.tools.tool.shape()
            && is_plain
        {
            self.send(MarkAction::Begin(shape, press.from));
            return Doing::Drawing;
        }
        if press.button == PointerButton::Primary && modifiers.shift && self.context.cutaway.plan.is_some() {
            return Doing::Boxing;
        }
        let picked = self.pick(press.from);
        let may_move = is_plain
            && !self.mode.0
            && self.first_check.is_none()
            && self.markers.at(press.from).is_none()
            && self.tools.tool == Tool::Move
            && self.placer.is_none();
        if let Some((id, anchor)) = picked
            && may_move
        {
            let is_selected = self.context.selection.elements.contains(&id);
            // Dragging across a wall or a slab is far more often meant to turn the view than to move it.
            if is_selected || !self.context.layout.building.element(id).trade.is_fabric() {
                if !is_selected {
                    self.send(SelectionAction::Select(vec![id]));
                }
                self.send(DragAction::Press { grip: None, anchor, origin: press.from });
                return Doing::Dragging;
            }
        }
        let target = self.view.camera.target;
        let surface = picked.map_or(target, |(_, point)| point);
        if Gesture::drag_pans(press.button, modifiers) || self.context.cutaway.plan.is_some() {
            self.send(CameraAction::Hold(true));
            Doing::Panning { held: surface }
        } else {
            // A clash in view stays in the middle.
            Doing::Orbiting { pivot: if self.context.selection.clashes.is_empty() { surface } else { target } }
        }
    }

    fn release(&mut self, button: PointerButton, time: f64) {
        let Some(press) = self.memory.press.take_if(|press| press.button == button) else { return };
        match press.doing {
            Doing::Dragging => self.send(DragAction::End),
            Doing::Drawing => self.send(MarkAction::Finish),
            Doing::Boxing => self.send(BoxAction::Finish),
            Doing::Panning { .. } => self.send(CameraAction::Hold(false)),
            Doing::Nothing { modifiers } if button == PointerButton::Primary => self.click(press.from, modifiers, time),
            Doing::Nothing { .. } if button == PointerButton::Secondary => self.open_menu(press.from),
            _ => {}
        }
    }

    /// The menu is about what is under the pointer, or else about the selection.
    fn open_menu(&mut self, position: Pos2) {
        if let Some((id, _)) = self.pick(position).filter(|(id, _)| !self.context.selection.elements.contains(id)) {
            self.send(SelectionAction::Select(vec![id]));
        }
        self.send(DialogAction::Open(Dialog::Menu(position)));
    }

    /// What a click here would measure from.
    fn anchor(&self, position: Pos2, is_whole: bool) -> Option<Anchor> {
        let lens = self.view.lens();
        let (id, hit) = pick_near(&self.context, &self.paint, &lens, position)?;
        Some(if is_whole {
            Anchor::whole(id, hit)
        } else {
            Anchor::snapped(&self.context.layout, id, hit, &lens, position)
        })
    }

    fn click(&mut self, position: Pos2, modifiers: Modifiers, time: f64) {
        if let Some(placer) = self.placer.as_ref().filter(|placer| placer.picks.is_some()) {
            let wanted = |id: ElementId| placer.may_pick(&self.context.layout.building, id);
            if let Some(point) = pick_corner(&self.context, &self.paint, &self.view.lens(), position, wanted) {
                self.send(PlaceAction::Pick(point));
            }
            return;
        }
        if self.tools.tool == Tool::Measure {
            return self.send(MeasureAction::Pick(self.anchor(position, modifiers.command)));
        }
        match self.tools.tool.shape() {
            Some(text @ Shape::Text(_)) => return self.send(MarkAction::Begin(text, position)),
            Some(_) => return,
            // A stray click must not take the issue off the screen.
            None if self.mode.0 && self.context.selection.has_issues() => return,
            None => {}
        }
        if let Some(marker) = self.markers.at(position).cloned() {
            return match marker.spread {
                Some(bounds) => self.send(CameraAction::Frame(bounds)),
                None => self.send(ListAction::GoTo(marker.records)),
            };
        }
        let picked: Vec<ElementId> = self.pick(position).map(|(id, _)| id).into_iter().collect();
        let is_on_element = !picked.is_empty();
        self.send(if modifiers.command { SelectionAction::Toggle(picked) } else { SelectionAction::Select(picked) });
        let last = self.memory.last_click.replace((position, time));
        let is_double =
            last.is_some_and(|(place, then)| time - then < DOUBLE_CLICK && place.distance(position) < CLICK_SLACK);
        if is_double && is_on_element {
            self.send(SelectionAction::FrameSelection);
        }
    }
}
