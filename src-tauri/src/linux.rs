//! What GTK and WebKit need on Linux.

use crate::main_window::WINDOW_MANAGER_TIMEOUT;
use gtk::ApplicationWindow;
use gtk::glib::Propagation;
use gtk::prelude::{BinExt, GtkWindowExt, ObjectExt, WidgetExt, WidgetExtManual};
use std::env;
use std::path::Path;
use std::sync::mpsc;
use tauri::{AppHandle, LogicalPosition, PhysicalPosition, WebviewWindow};
use tauri_plugin_notification::NotificationExt;

const NO_DMABUF: &str = "WEBKIT_DISABLE_DMABUF_RENDERER";

#[derive(Debug, thiserror::Error)]
#[error(
    "error: there is no display to open the window on\n  \
     help: start it from a desktop session, or use `countersign review` in this terminal"
)]
pub(crate) struct NoDisplay;

/// Call it before any thread is started.
pub(crate) fn prepare_display() -> Result<(), NoDisplay> {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    if !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") {
        return Err(NoDisplay);
    }
    // `WEBKIT_WEB_RENDER_DEVICE_FILE` would spare WebKit its search for a GPU, but it then ignores the desktop's theme.
    if !suits_gpu_renderer() && env::var_os(NO_DMABUF).is_none() {
        // SAFETY: there is no other thread yet to read the environment meanwhile.
        #[allow(unsafe_code)]
        unsafe {
            env::set_var(NO_DMABUF, "1");
        }
    }
    Ok(())
}

/// Asks the display. Tauri remembers what it read at the last event, which is 0, 0 if the window was being framed then.
pub(crate) fn position(window: &WebviewWindow) -> tauri::Result<PhysicalPosition<i32>> {
    let (sender, answer) = mpsc::channel();
    with_gtk(window, move |window| _ = sender.send(window.position()))?;
    let (x, y) = answer.recv().map_err(|_| tauri::Error::WindowNotFound)?;
    Ok(LogicalPosition::new(x, y).to_physical(window.scale_factor()?))
}

/// Returns once the window manager has framed and placed it.
pub(crate) fn show_and_wait(window: &WebviewWindow) -> tauri::Result<()> {
    if window.is_visible()? {
        return Ok(());
    }
    let (mapped, is_mapped) = mpsc::channel();
    let (connected, handler) = mpsc::channel();
    with_gtk(window, move |window| {
        _ = connected.send(window.connect_map_event(move |_, _| {
            _ = mapped.send(());
            Propagation::Proceed
        }));
    })?;
    window.show()?;
    _ = is_mapped.recv_timeout(WINDOW_MANAGER_TIMEOUT);
    with_gtk(window, move |window| handler.try_iter().for_each(|it| window.disconnect(it)))
}

/// Gives the page its size, which GTK would otherwise do only on showing the window.
pub(crate) fn lay_out_hidden(window: &WebviewWindow) -> tauri::Result<()> {
    with_gtk(window, |window| {
        window.child().inspect(|content| content.show_all());
        window.realize();
    })
}

/// Shows `window` beneath the others, which keep the keyboard. Tauri's own `show` raises and activates it.
pub(crate) fn show_behind(window: &WebviewWindow) -> tauri::Result<()> {
    with_gtk(window, |window| {
        window.set_focus_on_map(false);
        window.show_all();
        window.set_focus_on_map(true);
        window.window().inspect(|surface| surface.lower());
    })
}

/// GTK makes a window that cannot be resized at least 200 pixels high, unless it asks for a size.
pub(crate) fn request_size(window: &WebviewWindow, width: f64, height: f64) -> tauri::Result<()> {
    with_gtk(window, move |window| window.set_size_request(width as i32, height as i32))
}

pub(crate) fn notify(app: &AppHandle, title: &str, body: &str) {
    let _ = app.notification().builder().title(title).body(body).show();
}

fn with_gtk(
    window: &WebviewWindow,
    act: impl FnOnce(ApplicationWindow) + Send + 'static,
) -> tauri::Result<()> {
    let target = window.clone();
    window.run_on_main_thread(move || _ = target.gtk_window().map(act))
}

/// With NVIDIA's driver, WebKit's usual renderer leaves the window blank. With no GPU, as in a virtual machine,
/// it emulates one, which takes several times the work and 100 MB more than drawing directly.
fn suits_gpu_renderer() -> bool {
    let mut devices = Path::new("/dev/dri").read_dir().into_iter().flatten().flatten();
    let has_gpu = devices.any(|device| device.file_name().to_string_lossy().starts_with("renderD"));
    has_gpu && !Path::new("/sys/module/nvidia").exists()
}
