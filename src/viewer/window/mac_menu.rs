//! The Quit item of the menu that macOS is given, which also takes Cmd+Q.
//!
//! As it comes, it ends the process at once. Here it closes the window instead, which asks about unsaved work.

use objc2::runtime::{AnyObject, Sel};
use objc2::{class, msg_send, sel};

/// Call it on the main thread, once the menu has been made.
pub fn close_instead_of_quitting() {
    let no_target: *mut AnyObject = std::ptr::null_mut();
    // SAFETY: these are AppKit's own selectors with their own types, and no message is sent to a null pointer.
    unsafe {
        let app: *mut AnyObject = msg_send![class!(NSApplication), sharedApplication];
        let bar: *mut AnyObject = msg_send![app, mainMenu];
        if bar.is_null() {
            return;
        }
        let first: *mut AnyObject = msg_send![bar, itemAtIndex: 0isize];
        let menu: *mut AnyObject = msg_send![first, submenu];
        if menu.is_null() {
            return;
        }
        let place: isize = msg_send![menu, indexOfItemWithTarget: no_target, andAction: sel!(terminate:)];
        if place >= 0 {
            let quit: *mut AnyObject = msg_send![menu, itemAtIndex: place];
            let close: Sel = sel!(performClose:);
            let () = msg_send![quit, setAction: close];
        }
    }
}
