//! Surviving the loss of the graphics device, as when a driver is reset or a remote desktop reconnects.
//!
//! Everything on the old device is gone, egui's fonts included. So the work is saved, and the program
//! starts afresh with it and says why.

use crate::error::{Error, InFile, Result};
use crate::viewer::action::Action;
use crate::viewer::dialog::Next;
use crate::viewer::document::{DocumentAction, autosave};
use crate::viewer::drag::DragAction;
use crate::viewer::notice::Notice;
use crate::viewer::render::GraphicsFault;
use crate::viewer::settings::SettingsAction;
use bevy::app::{App, AppExit, Last};
use bevy::ecs::prelude::*;
use bevy::ecs::schedule::ScheduleLabel;
use bevy::render::RenderApp;
use bevy::render::error_handler::{ErrorType, RenderErrorHandler, RenderErrorPolicy};
use bevy::render::renderer::RenderDevice;
use bevy::winit::{EventLoopProxyWrapper, WinitUserEvent};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// Names the autosave that a fresh start takes up.
const RESUME: &str = "PLENUM_RESUME";
/// Set for a fresh start after this fault. Smoothing takes most of the memory, and would only cause it again.
const SPARING: &str = "PLENUM_RESUME_SPARING";
const OUT_OF_MEMORY: &str = "the graphics device ran out of memory";
/// A fresh start that loses its device sooner than this would only do so again.
const SHORTEST_RUN: Duration = Duration::from_secs(30);

struct Rescued {
    fault: String,
    autosave: Result<PathBuf>,
}

/// It outlives the app.
#[derive(Resource, Clone)]
pub struct Rescue {
    started: Instant,
    rescued: Arc<OnceLock<Rescued>>,
}

/// Bevy's own rendering, under the guard.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Guarded;

pub fn plugin(app: &mut App) {
    app.insert_resource(Rescue { started: Instant::now(), rescued: Arc::default() });
    app.insert_resource(RenderErrorHandler(|error, world, _| {
        world.resource::<GraphicsFault>().report(match error.ty {
            ErrorType::OutOfMemory => OUT_OF_MEMORY,
            _ => "the graphics device stopped working",
        });
        RenderErrorPolicy::StopRendering
    }));
    app.add_systems(Last, (poll_device, rescue_work).chain());

    let fault = app.world().resource::<GraphicsFault>().clone();
    let proxy = (**app.world().resource::<EventLoopProxyWrapper>()).clone();
    let render_app = app.sub_app_mut(RenderApp);
    let rendering = render_app.update_schedule.replace(Guarded.intern()).expect("Bevy's renderer has a schedule");
    render_app.add_systems(Guarded, move |world: &mut World| {
        fault.guard(|| world.run_schedule(rendering));
        // The rescue needs one more frame, which an idle window would not draw.
        if fault.get().is_some() {
            proxy.send_event(WinitUserEvent::WakeUp).ok();
        }
    });
}

/// wgpu reports some losses only when it is polled, and a frame that cannot be shown never polls it.
fn poll_device(device: Res<RenderDevice>, fault: Res<GraphicsFault>) {
    fault.guard(|| _ = device.poll(wgpu::PollType::Poll));
}

fn rescue_work(world: &mut World) {
    let Some(fault) = world.resource::<GraphicsFault>().get().map(String::from) else { return };
    world.trigger(DragAction::Cancel);
    world.flush();
    world.resource::<Rescue>().clone().rescued.get_or_init(|| Rescued { fault, autosave: autosave::write_now(world) });
    world.write_message(AppExit::Success);
}

impl Rescue {
    /// Call it once the window has closed. If the device was lost, it runs the program again.
    pub fn carry_on(self) -> Result<()> {
        let Some(Rescued { fault, autosave }) = self.rescued.get() else { return Ok(()) };
        let autosave = autosave
            .as_ref()
            .map_err(|error| Error::Request(format!("{fault}, and the work could not be kept: {error}")))?;
        let gave_up = Error::Request(format!("{fault}; the work is kept, and is offered at the next start"));
        if std::env::var_os(RESUME).is_some() && self.started.elapsed() < SHORTEST_RUN {
            return Err(gave_up);
        }
        let program = std::env::current_exe().in_file(autosave)?;
        let mut again = std::process::Command::new(&program);
        again.env(RESUME, autosave);
        if fault == OUT_OF_MEMORY {
            again.env(SPARING, "1");
        }
        let status = again.status().in_file(&program)?;
        if status.success() { Ok(()) } else { Err(gave_up) }
    }
}

/// The first actions of a fresh start, if this is one.
pub fn resumption() -> Option<Vec<Action>> {
    let autosave = PathBuf::from(std::env::var_os(RESUME)?);
    let mut actions = vec![DocumentAction::GoTo(Next::Recover(autosave)).into()];
    let what_happened = if std::env::var_os(SPARING).is_some() {
        actions.push(SettingsAction::Smooth(false).into());
        "The graphics device ran out of memory, so Plenum started again with Smooth and shade off."
    } else {
        "The graphics device stopped working, so Plenum started again."
    };
    actions.push(
        Notice::Error(format!("{what_happened} Your work is kept, but its earlier steps can no longer be undone."))
            .into(),
    );
    Some(actions)
}
