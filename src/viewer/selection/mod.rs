//! What is selected, which clash is in view, and what is hidden, ghosted or cut away.

mod actions;
mod arriving;
mod cutaway;
mod focus;
mod recall;
mod showing;
mod state;
mod tree;

pub use actions::SelectionAction;
pub use arriving::Arrived;
pub use cutaway::Cutaway;
pub use showing::ShowAction;
pub use state::{Hidden, Selection, SelectionContext};
pub use tree::{LEAF_DEPTH, Node, Tree, TreeAction};

use crate::scene::Stage;
use crate::viewer::settings::{LeftTab, shows_left};
use bevy::app::{App, Update};
use bevy::ecs::prelude::*;

pub fn plugin(app: &mut App) {
    app.init_resource::<Selection>().init_resource::<Hidden>().init_resource::<Cutaway>().init_resource::<Tree>();
    app.init_resource::<state::SetAside>();
    app.add_observer(actions::act).add_observer(actions::carry_over).add_observer(showing::act);
    app.add_observer(tree::act).add_observer(tree::forget);
    let keep_tree = (tree::notice_changes, tree::refresh.run_if(shows_left(LeftTab::Model))).chain();
    app.add_systems(Update, (actions::hasten_clash_in_view.in_set(Stage::Edit), keep_tree.in_set(Stage::Review)));
}
