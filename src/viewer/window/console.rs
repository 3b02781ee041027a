//! The console on Windows.
//!
//! Plenum is a console program, so that a shell waits for it and gets its output and its exit status. Windows gives
//! such a program a console of its own on a double-click. From Windows 11 24H2 on, `assets/plenum.manifest` prevents
//! that. On older versions the console is closed here, a moment after it has opened.

use crate::error::Error;
use crate::words::capitalised;
use rfd::{MessageDialog, MessageLevel};
use std::io::{IsTerminal, stderr, stdin, stdout};
use std::os::windows::io::AsRawHandle;
use windows_sys::Win32::System::Console::{
    FreeConsole, GetConsoleProcessList, STD_ERROR_HANDLE, STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, SetStdHandle,
};

/// Closes the console, unless a shell shares it.
pub fn close_if_own() {
    let mut process = 0;
    // SAFETY: the list has room for the one entry that it is said to have.
    let sharers = unsafe { GetConsoleProcessList(&mut process, 1) };
    if sharers != 1 {
        return;
    }
    let streams = [
        (STD_INPUT_HANDLE, stdin().is_terminal()),
        (STD_OUTPUT_HANDLE, stdout().is_terminal()),
        (STD_ERROR_HANDLE, stderr().is_terminal()),
    ];
    // The numbers of the closed handles could be given to files, so the streams must forget them.
    for (stream, _) in streams.into_iter().filter(|&(_, is_console)| is_console) {
        // SAFETY: the standard library asks for the handle at each use, and takes a null one as no stream.
        unsafe { SetStdHandle(stream, std::ptr::null_mut()) };
    }
    // SAFETY: nothing holds a handle to the console any more.
    unsafe { FreeConsole() };
}

/// With no console, an error that ends the program is shown in a message box.
pub fn show_if_unseen(error: &Error) {
    if stderr().as_raw_handle().is_null() {
        let message = MessageDialog::new().set_level(MessageLevel::Error).set_title("Plenum");
        message.set_description(capitalised(&error.to_string())).show();
    }
}
