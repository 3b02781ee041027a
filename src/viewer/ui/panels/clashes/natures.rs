//! The switches between the issues and the clashes of each other nature.

use crate::model::Nature;
use crate::review::listing::filter::Filter;
use crate::viewer::review::{ListAction, Overview};
use crate::viewer::ui::controls::Controls;
use crate::words::counted;
use bevy_egui::egui::{self, Ui};

fn meaning(nature: Nature) -> &'static str {
    match nature {
        Nature::Conflict => "Conflicts, for which something must move, gathered into the decisions that they need",
        Nature::Penetration => "Runs that pass right through a wall, slab, roof or ceiling, and need an opening",
        Nature::Seated => "Terminals and devices in the wall, ceiling or slab that carries them",
        Nature::Embedded => "Pipes and conduits laid in a wall or floor, and whatever is buried in the ground",
        Nature::Joint => "Parts of a run where they meet each other, their plant, their hangers or their sleeves",
        Nature::Aside => "What has been set aside as a fault of the modelling",
        Nature::Fabric => "The building overlapping itself",
        Nature::Duplicate => "Elements that are there twice",
    }
}

pub fn show(ui: &mut Ui, controls: &Controls, filter: &Filter, overview: &Overview) {
    let switch = |ui: &mut Ui, nature: Option<Nature>, label: String, tip: &str| {
        let button = egui::Button::new(egui::RichText::new(label).small()).small().selected(filter.nature == nature);
        let is_measured = nature == Some(Nature::Conflict) || !controls.now.is_in_first_check();
        if ui
            .add_enabled(is_measured, button)
            .on_hover_text(tip)
            .on_disabled_hover_text("These are still being measured")
            .clicked()
        {
            controls.send(ListAction::filter(Filter { nature, ..filter.clone() }));
        }
    };
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::vec2(4.0, 2.0);
        ui.spacing_mut().interact_size.y = 18.0;
        for nature in Nature::ALL {
            let count = overview.natures[nature as usize];
            let label = match nature {
                Nature::Conflict => counted(overview.issues, "issue"),
                _ if count == 0 && filter.nature != Some(nature) => continue,
                _ => nature.counted(overview.open[nature as usize]),
            };
            switch(ui, Some(nature), label, meaning(nature));
        }
        switch(ui, None, "All".into(), "Every clash, of whatever nature");
    });
}
