//! Building the app, and giving it its first actions.

use super::graphics::{Graphics, adapter};
use super::{canvas, graphics_loss, icon, modifiers, pace, picture, test_hooks, title};
use crate::cli::{Launch, print};
use crate::error::{Error, Result};
use crate::formats::ifc::Loader;
use crate::lessons::index_of;
use crate::viewer::action::Action;
use crate::viewer::classroom::LessonAction;
use crate::viewer::dialog::{self, Dialog, DialogAction, Next};
use crate::viewer::document::{DocumentAction, ModelLoader, autosave};
use crate::viewer::plugins;
use crate::viewer::render::frame_times;
use crate::viewer::settings::Settings;
use crate::workspace::{Draft, Workspace};
use bevy::app::{App, PluginGroup};
use bevy::prelude::DefaultPlugins;
use bevy::render::RenderPlugin;
use bevy::window::{PresentMode, Window, WindowPlugin};
use bevy_egui::EguiPlugin;
use std::any::Any;

const HAS_X11_OR_WAYLAND: bool = cfg!(all(unix, not(target_os = "macos")));
const NO_DISPLAY: &str = "no display could be opened: run Plenum in a desktop session with libxkbcommon installed (on \
    X11 also libxkbcommon-x11, libXcursor, libXi and libXrandr), or use `plenum check`, which needs none";

pub fn run(launch: Launch, loader: Loader) -> Result<()> {
    if let Launch::Files(args) = &launch
        && let Some(frames) = args.frame_times
    {
        let draft = if args.files.is_empty() { Draft::demo() } else { Draft::of_files(&args.files) }?;
        let report = frame_times::measure(Workspace::load(draft, &loader)?.layout(), &adapter()?, frames)?;
        return print(report.as_bytes());
    }
    #[cfg(windows)]
    super::console::close_if_own();
    let ended = show_window(launch, loader);
    #[cfg(windows)]
    let ended = ended.inspect_err(super::console::show_if_unseen);
    ended
}

fn show_window(launch: Launch, loader: Loader) -> Result<()> {
    let settings = Settings::load();
    let mut app = connect(settings.window)?;
    app.insert_resource(settings).insert_resource(ModelLoader(loader));
    app.add_plugins((EguiPlugin::default(), plugins::plugin, dialog::system::plugin));
    app.add_plugins((canvas::plugin, modifiers::plugin, pace::plugin, picture::plugin, title::plugin));
    app.add_plugins((graphics_loss::plugin, icon::plugin, test_hooks::plugin));
    app.world_mut().write_message_batch(graphics_loss::resumption().unwrap_or_else(|| first_actions(launch)));
    let rescue = app.world().resource::<graphics_loss::Rescue>().clone();
    if app.run().is_error() {
        return Err(Error::Request(
            "the window stopped unexpectedly; any unsaved work is offered at the next start".into(),
        ));
    }
    rescue.carry_on()
}

fn first_actions(launch: Launch) -> Vec<Action> {
    match launch {
        Launch::Lesson(name) => index_of(&name).map(|index| LessonAction::Open(index).into()).into_iter().collect(),
        Launch::Files(args) => {
            let welcome = DialogAction::ShowWelcome(args.files.is_empty());
            let first = DocumentAction::GoTo(if args.files.is_empty() { Next::Demo } else { Next::Open(args.files) });
            let recovery = autosave::abandoned()
                .map(|path| DialogAction::Open(Dialog::Recover { what: autosave::describe(&path), path }).into());
            [welcome.into(), first.into()].into_iter().chain(recovery).collect()
        }
    }
}

/// An app with Bevy's own plugins, or the reason that there can be no window.
fn connect([width, height]: [u32; 2]) -> Result<App> {
    let is_set = |variable: &str| std::env::var_os(variable).is_some_and(|name| !name.is_empty());
    if is_set("DISPLAY") {
        // The windowing library would rather have Wayland, but cannot take dropped files there.
        // SAFETY: no other thread has been started yet.
        unsafe { std::env::remove_var("WAYLAND_DISPLAY") };
    } else if HAS_X11_OR_WAYLAND && !is_set("WAYLAND_DISPLAY") {
        return Err(Error::Request(NO_DISPLAY.into()));
    }
    let backend = adapter()?.get_info().backend;
    // A Wayland desktop stops pacing a window that it does not show. Waiting for it would hold up the autosave too.
    let present_mode = if is_set("WAYLAND_DISPLAY") { PresentMode::Mailbox } else { PresentMode::Fifo };
    let window = Window {
        title: "Plenum".into(),
        name: Some("plenum".into()),
        resolution: (width, height).into(),
        present_mode,
        ..Default::default()
    };
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), close_when_requested: false, ..Default::default() })
        .set(bevy::log::LogPlugin {
            level: bevy::log::Level::ERROR,
            filter: "rfd=off,sctk_adwaita=off".into(),
            ..Default::default()
        })
        .add_before::<RenderPlugin>(Graphics(backend))
        .disable::<RenderPlugin>()
        // The picture is drawn in the same frame as the panels that lie over it.
        .disable::<bevy::render::pipelined_rendering::PipelinedRenderingPlugin>();

    // The windowing library panics when it cannot reach the display or load its own libraries.
    let mut app = App::new();
    let usual_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    let connected = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| _ = app.add_plugins(plugins)));
    std::panic::set_hook(usual_hook);
    connected.map(|()| app).map_err(|panic| Error::Request(why_no_window(&*panic)))
}

fn why_no_window(panic: &dyn Any) -> String {
    if HAS_X11_OR_WAYLAND {
        return NO_DISPLAY.into();
    }
    let cause = panic.downcast_ref::<String>().map_or("the graphics driver failed", String::as_str);
    format!("the window could not be opened, though `plenum check` needs none: {cause}")
}
