//! A project in an app with no window, for the command line, the benchmarks and the tests.

use super::document::Document;
use super::draft::Draft;
use super::editor::Editor;
use super::open::Opened;
use super::plugin::WorkspacePlugin;
use super::save::Saved;
use super::work::Work;
use crate::error::Result;
use crate::formats::ifc::Loader;
use crate::model::Building;
use crate::review::Ledger;
use crate::scene::{Clashes, Layout, Scene};
use bevy_ecs::system::SystemState;
use std::path::Path;

pub struct Workspace {
    pub scene: Scene,
    editor: SystemState<Editor<'static>>,
}

impl Workspace {
    /// Loads the draft's models and checks them.
    pub fn open(draft: Draft, loader: &Loader) -> Result<Self> {
        Ok(Self::of(Opened::load(draft, loader)?.checked(&loader.progress)?))
    }

    /// Loads the draft's models, but looks for no clashes until the scene is first updated.
    pub fn load(draft: Draft, loader: &Loader) -> Result<Self> {
        Ok(Self::of(Opened::load(draft, loader)?))
    }

    fn of(opened: Opened) -> Self {
        let mut workspace = Self::over(Scene::default());
        opened.spawn(workspace.scene.app.world_mut());
        workspace
    }

    /// A new project about a scene.
    pub fn over(mut scene: Scene) -> Self {
        scene.app.add_plugins(WorkspacePlugin);
        Self { editor: SystemState::new(scene.app.world_mut()), scene }
    }

    pub fn editor(&mut self) -> Editor<'_> {
        self.editor.get_mut(self.scene.app.world_mut()).expect("the plugins add the editor's resources")
    }

    /// Finishes the check, and brings the review up to date with it.
    pub fn settle(&mut self) {
        self.scene.settle();
    }

    pub fn work(&self) -> Work<'_> {
        Work::of(self.scene.app.world())
    }

    pub fn layout(&self) -> &Layout {
        self.scene.layout()
    }

    pub fn building(&self) -> &Building {
        self.scene.building()
    }

    pub fn clashes(&self) -> &Clashes {
        self.scene.clashes()
    }

    pub fn ledger(&self) -> &Ledger {
        self.work().ledger
    }

    /// For the end of a command. Freeing a large building piece by piece takes longer than the exit that follows.
    pub fn leave(self) {
        std::mem::forget(self);
    }

    /// Saves as `path`, which is the project's file from then on. It fails if someone else has changed the same things.
    pub fn save_once(&mut self, path: &Path) -> Result<Saved> {
        self.work().save_once(path).map(|saved| self.adopt(saved))
    }

    /// The same as the window does it, ready for the next save.
    #[cfg(test)]
    pub fn save(&mut self, path: &Path) -> Result<Saved> {
        self.work().save(path, None).map(|saved| self.adopt(saved))
    }

    fn adopt(&mut self, saved: Saved) -> Saved {
        self.scene.app.world_mut().resource_mut::<Document>().adopt(saved.source.clone());
        saved
    }
}
