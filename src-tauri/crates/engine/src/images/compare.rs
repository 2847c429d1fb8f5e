//! An attempt's baseline, and how two images differ.

use super::{Images, read_picture, refusal};
use crate::desk::known_attempt;
use crate::history::Archive;
use crate::threads::side_by_side;
use crate::{Error, Result};
use countersign_files::whole_file::{self, Readers};
use countersign_model::*;
use countersign_screen::{Comparison, Diff, Shot};
use countersign_store::Predecessor;
use serde::Serialize;
use std::path::Path;
use ts_rs::TS;

/// The last approved images of a check in one environment, whatever the round.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Baseline {
    pub summary: AttemptSummary,
    pub images: Vec<Evidence>,
    /// Where all of those are cropped, the last approved ones that are not. They show a change outside the crop.
    pub uncropped: Option<Box<Baseline>>,
}

#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct ImageComparison {
    /// None if they cannot be compared, and `left_out` then says why.
    pub difference: Option<ImageDifference>,
    /// A sentence for each part that was not compared.
    pub left_out: Vec<String>,
    /// A crop makes the same pixel of the two show different places.
    pub is_shifted: bool,
}

/// How many approvals back an uncropped image is looked for.
const APPROVALS_SEARCHED: usize = 10;

impl Images<'_> {
    /// As it stood before this attempt.
    pub fn baseline(&self, id: &AttemptId) -> Result<Option<Baseline>> {
        let Some(mut baseline) = self.approved_before(id)? else { return Ok(None) };
        let mut earlier = baseline.clone();
        for _ in 0..APPROVALS_SEARCHED {
            if !self.images_are(&earlier, Shot::is_part_of_a_window)? {
                break;
            }
            let Some(next) = self.approved_before(&earlier.summary.attempt)? else { break };
            earlier = next;
        }
        if earlier.summary.attempt != baseline.summary.attempt
            && !self.images_are(&earlier, |png| !Shot::is_a_whole_window(png))?
        {
            baseline.uncropped = Some(Box::new(earlier));
        }
        Ok(Some(baseline))
    }

    fn approved_before(&self, id: &AttemptId) -> Result<Option<Baseline>> {
        self.desk.store.read(|reader| {
            let Some(approved) = reader.predecessor(Predecessor::Baseline, id)? else { return Ok(None) };
            let approved = known_attempt(reader, &approved)?;
            let images = approved.images().filter(|image| image.frame.is_none()).cloned().collect();
            Ok(Some(Baseline { summary: AttemptSummary::of(&approved), images, uncropped: None }))
        })
    }

    /// Whether all that are still stored are of this kind.
    fn images_are(&self, baseline: &Baseline, is_of_the_kind: fn(&[u8]) -> bool) -> Result<bool> {
        for image in &baseline.images {
            if Archive::of(self.desk).blob(&image.blob)?.is_some_and(|png| !is_of_the_kind(&png)) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn compare_images(&self, before: &Digest, after: &Digest) -> Result<ImageComparison> {
        let (before, after) = (self.shot(before)?, self.shot(after)?);
        let Comparison { diff, left_out, is_shifted } = Comparison::between(&before, &after);
        Ok(match diff {
            Ok(diff) => ImageComparison { difference: Some(diff.summary), left_out, is_shifted },
            Err(reason) => {
                ImageComparison { left_out: vec![reason.to_owned()], ..ImageComparison::default() }
            }
        })
    }

    /// As a PNG.
    pub fn draw_difference(&self, before: &Digest, after: &Digest) -> Result<Vec<u8>> {
        let (before, after) = (self.shot(before)?, self.shot(after)?);
        Comparison::between(&before, &after)
            .diff
            .map_err(Error::NotAsked)?
            .draw()
            .map_err(refusal("the difference"))
    }

    /// Writes a stored image to a file of the reviewer's choice.
    pub fn save_image(&self, image: &Digest, path: &Path) -> Result<()> {
        let png = self.image_png(image)?;
        whole_file::replace(path, Readers::Usual, |out| out.write_all(&png)).map_err(Error::file(path))
    }
}

/// Compares two image files, and draws the difference in `out`.
pub fn diff_files(before: &Path, after: &Path, out: Option<&Path>) -> Result<ImageDifference> {
    // Decoding takes most of the time.
    let (old, new) = side_by_side(|| read_picture(before), || read_picture(after));
    let (old, new) = (old?, new?);
    let diff = Diff::between(&old, &new);
    if let Some(out) = out {
        let name = out.to_string_lossy();
        let is_out =
            |input: &Path| out.canonicalize().is_ok_and(|out| input.canonicalize().is_ok_and(|it| it == out));
        if is_out(before) || is_out(after) {
            let problem = Diagnostic::new(&name, "the difference would overwrite an image that it compares");
            return Err(problem.help("give --out another name").into());
        }
        std::fs::write(out, diff.draw().map_err(refusal(&name))?).map_err(Error::file(out))?;
    }
    Ok(diff.summary)
}
