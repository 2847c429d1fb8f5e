//! `countersign diff`: compares two images.

use crate::exit::{Exit, Outcome};
use crate::invocation::Invocation;
use crate::output;
use countersign_model::{ImageDifference, Rect};
use serde::Serialize;
use std::path::PathBuf;

const REGIONS_LISTED: usize = 20;

#[derive(clap::Args)]
#[command(
    after_help = "Exit codes:\n  0  No difference\n  1  They differ\n  2  An image could not be read or written"
)]
pub(crate) struct Arguments {
    /// The earlier image: PNG, JPEG, GIF, WebP or BMP
    before: PathBuf,
    /// The later image
    after: PathBuf,
    /// Write a PNG that shows the changes in red
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

#[derive(Serialize)]
struct Document<'a> {
    same: bool,
    #[serde(flatten)]
    difference: &'a ImageDifference,
}

pub(super) fn run(invocation: &Invocation, arguments: &Arguments) -> Outcome {
    let (before, after) = (invocation.path(&arguments.before), invocation.path(&arguments.after));
    let out = arguments.out.as_deref().map(|out| invocation.path(out));
    let difference = countersign_engine::diff_files(&before, &after, out.as_deref())?;
    if invocation.json {
        output::json(&Document { same: difference.is_none(), difference: &difference });
    } else {
        describe(&difference);
    }
    Ok(if difference.is_none() { Exit::Done } else { Exit::Failed })
}

fn describe(difference: &ImageDifference) {
    let ImageDifference { before, after, changed_pixels, smoothed_pixels, regions } = difference;
    if difference.is_none() {
        return output::line(if *smoothed_pixels == 0 {
            "No difference."
        } else {
            "No difference but anti-aliasing."
        });
    }
    if before != after {
        output::line(&format!("The size changed from {}×{} to {}×{}.", before.0, before.1, after.0, after.1));
    }
    output::line(&format!("Changed pixels: {changed_pixels}. Regions: {}.", regions.len()));
    for Rect { x, y, width, height } in regions.iter().take(REGIONS_LISTED) {
        output::line(&format!("  {width}×{height} at {x},{y}"));
    }
    if regions.len() > REGIONS_LISTED {
        output::line("  … --json lists them all");
    }
}
