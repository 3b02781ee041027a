//! egui's pass: the whole window, from the outside in.

use super::controls::{Offered, run};
use super::fonts::Fonts;
use super::{dialogs, lesson_bar, meeting_bar, menu, notices, panels, section_pane, status, toolbar, view};
use crate::viewer::action::Action;
use crate::viewer::classroom::{self, Screen};
use crate::viewer::meeting_mode::MeetingMode;
use crate::viewer::notice::{Notice, Noticeboard};
use crate::viewer::paint::Hovered;
use crate::viewer::projector::Projector;
use bevy::ecs::prelude::*;
use bevy::state::prelude::*;
use bevy_egui::egui::{self, Panel, Ui};
use bevy_egui::{EguiContext, EguiFullOutput, EguiInput};

type Egui<'a> = (&'a mut EguiContext, &'a mut EguiInput, &'a mut EguiFullOutput);

pub(super) fn run_pass(world: &mut World, egui: &mut QueryState<Egui>) -> Result {
    let (mut context, mut input, _) = egui.single_mut(world)?;
    let context = context.get_mut().clone();
    let input = input.take();
    let output = context.run_ui(input, |ui| whole_window(world, ui));
    let (.., mut slot) = egui.single_mut(world)?;
    slot.0 = Some(output);

    let Offered(offer) = std::mem::take(&mut *world.resource_mut::<Offered>());
    if offer != world.resource::<Hovered>().0 {
        world.write_message(Action::from(offer));
    }
    Ok(())
}

fn whole_window(world: &mut World, ui: &mut Ui) {
    Panel::top("menu").show(ui, |ui| run(world, ui, menu::bar));
    match world.resource::<State<Screen>>().get() {
        Screen::Model if world.resource::<MeetingMode>().0 => {
            Panel::top("meeting bar").show(ui, |ui| run(world, ui, meeting_bar::show));
            panels::show_decision(world, ui);
            section_pane::dock(world, ui);
            run(world, ui, notices::show);
            run(world, ui, view::show);
        }
        Screen::Model if world.resource::<Projector>().is_on_model => {
            Panel::top("class bar").show(ui, |ui| run(world, ui, lesson_bar::above_model));
            panels::show_to_class(world, ui);
            run(world, ui, notices::show);
            run(world, ui, view::show);
        }
        Screen::Model => {
            Panel::top("toolbar").show(ui, |ui| run(world, ui, toolbar::show));
            Panel::bottom("status").show(ui, |ui| run(world, ui, status::bar));
            panels::show(world, ui);
            section_pane::dock(world, ui);
            run(world, ui, notices::show);
            run(world, ui, view::show);
        }
        Screen::Lesson => {
            Panel::top("lesson toolbar").show(ui, |ui| run(world, ui, lesson_bar::show));
            world.run_system_cached_with(classroom::show, ui).expect("the classroom plugin adds its resource");
            run(world, ui, notices::show);
        }
    }
    run(world, ui, dialogs::show);
    find_fonts(world, ui.ctx());
}

fn find_fonts(world: &mut World, context: &egui::Context) {
    if let Some(letter) = world.resource_mut::<Fonts>().update(context)
        && world.resource::<Noticeboard>().0 == Notice::None
    {
        let code = u32::from(letter);
        let text = format!(
            "Some text shows as boxes, since no installed font has U+{code:04X}. Install one, such as Noto Sans for that script."
        );
        world.write_message(Action::from(Notice::News(text)));
    }
}
