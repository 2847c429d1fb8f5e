//! Tells the UI when the store or the project's files have changed, whoever changed them.

use crate::events::Event;
use crate::notifications::Arrivals;
use crate::session::Session;
use countersign_engine::Desk;
use std::thread::sleep;
use std::time::{Duration, Instant};
use tauri::{AppHandle, Manager};

const STORE_INTERVAL: Duration = Duration::from_millis(100);
const FILES_INTERVAL: Duration = Duration::from_secs(1);
/// A look at a large project's files takes a while, so each is followed by a rest this many times as long.
const REST_FACTOR: u32 = 20;

/// Never returns.
pub(crate) fn watch(app: &AppHandle) {
    std::thread::scope(|scope| {
        scope.spawn(|| poll(app, FILES_INTERVAL, |desk| desk.project().files_revision(), |_| {}));
        let mut arrivals = Arrivals::default();
        poll(app, STORE_INTERVAL, |desk| desk.revision().ok(), |desk| arrivals.announce(app, desk));
    });
}

fn poll<Revision: PartialEq>(
    app: &AppHandle,
    interval: Duration,
    revision: impl Fn(&Desk) -> Revision,
    mut on_change: impl FnMut(&Desk),
) {
    let mut seen = None;
    loop {
        let mut rest = interval;
        if let Ok(desk) = app.state::<Session>().desk() {
            let began = Instant::now();
            let now = Some((desk.project().store_dir().to_owned(), revision(&desk)));
            rest = rest.max(began.elapsed() * REST_FACTOR).min(interval * REST_FACTOR);
            if now != seen {
                Event::Changed.send(app);
                on_change(&desk);
                seen = now;
            }
        }
        sleep(rest);
    }
}
