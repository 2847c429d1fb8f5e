//! Rewriting records and blobs so that texts and images are gone from them.

use crate::records::{RECORD_COLUMNS, StoredRecord, Walk};
use crate::{Result, StoreError, Writer};
use countersign_files::packed::{self, Search};
use countersign_model::*;
use rusqlite::params;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::collections::{BTreeSet, HashMap, HashSet};

/// What a purge changed.
#[derive(Default)]
pub struct Scrubbed {
    pub attempts: BTreeSet<AttemptId>,
    pub(crate) rewrites: Vec<(Digest, Digest)>,
    /// Those of earlier purges too.
    vouched_for: HashSet<(Digest, Digest)>,
    /// How many records hold the text in an id, a path or a name, which cannot be rewritten.
    pub kept_in_names: usize,
    /// Something was rewritten that many attempts show.
    reaches_all_views: bool,
}

impl Scrubbed {
    pub fn records(&self) -> usize {
        self.rewrites.len()
    }
}

/// What one pass over the records removes.
pub(crate) struct PurgeTargets {
    pub(crate) texts: TextDigests,
    /// Each with its replacement.
    pub(crate) images: HashMap<Digest, Digest>,
}

impl PurgeTargets {
    pub(crate) fn of<'a>(subjects: impl IntoIterator<Item = &'a PurgeSubject>) -> Self {
        let (mut texts, mut images) = (Vec::new(), HashMap::new());
        for subject in subjects {
            match subject {
                PurgeSubject::Text(print) => texts.push(print.clone()),
                PurgeSubject::Image { image, replacement } => {
                    _ = images.insert(image.clone(), replacement.clone())
                }
                PurgeSubject::Earlier => {}
            }
        }
        Self { texts: texts.into_iter().collect(), images }
    }
}

/// A blob as it is after a purge.
#[derive(Clone)]
struct Cleaned {
    digest: Digest,
    size: u64,
    still_holds_text: bool,
}

impl Writer<'_> {
    /// In the records after position `after`.
    pub(crate) fn scrub(
        &mut self,
        PurgeTargets { texts, images }: &PurgeTargets,
        after: i64,
    ) -> Result<Scrubbed> {
        let mut scrubbed = Scrubbed { vouched_for: self.rewrites()?, ..Scrubbed::default() };
        if !texts.is_empty() {
            self.scrub_consoles(texts, after, &mut scrubbed)?;
            self.scrub_texts(texts, after, &mut scrubbed)?;
            self.edit_unsent_notes(|notes| _ = mask_all(texts, notes))?;
            if scrubbed.records() > 0 {
                self.clear_search_index()?;
            }
        }
        if !images.is_empty() {
            self.scrub_images(images, after, &mut scrubbed)?;
        }
        if scrubbed.reaches_all_views {
            self.rebuild_views()?;
        }
        Ok(scrubbed)
    }

    /// Masks a secret in the attempt's copy of its check, which was stored before that was known to be one. Other
    /// attempts may share that copy. Follow it with [`crate::Store::wipe`].
    pub fn mask_check_of(&mut self, attempt: &AttemptId, masked: &Check, reviewer: &str) -> Result<()> {
        let copy = "body ->> '$.attempt[1].queued.check'";
        let query =
            format!("SELECT {copy} FROM records JOIN attempts USING (position) WHERE attempts.id = ?");
        let Some(earlier) = self.value::<String>(&query, [attempt.as_str()])? else { return Ok(()) };
        let digest = self.put_blob(serde_json::to_vec(masked)?)?;
        if digest.as_str() == earlier {
            return Ok(());
        }
        let written = self.check(&earlier.clone().into())?;
        if (&written.id, &written.title, &written.covers) != (&masked.id, &masked.title, &masked.covers) {
            self.clear_search_index()?;
        }
        let query = format!(
            "SELECT {RECORD_COLUMNS} FROM records
             WHERE position IN (SELECT position FROM attempts WHERE key = ?) AND {copy} = ?"
        );
        let mut scrubbed = Scrubbed { vouched_for: self.rewrites()?, ..Scrubbed::default() };
        for record in self.rows::<StoredRecord>(&query, [masked.key.as_str(), earlier.as_str()])? {
            let mut entry = self.entry_at(record.position)?;
            if let Entry::Attempt(_, Event::Queued(queued)) = &mut entry {
                queued.check = digest.clone();
                self.rewrite(&record, &entry, &mut scrubbed)?;
            }
        }
        self.drop_unneeded_blobs()?;
        let (reviewer, rewrites) = (reviewer.to_owned(), scrubbed.rewrites);
        self.append(&Entry::Purged(Purge { reviewer, subject: PurgeSubject::Earlier, rewrites }))
    }

    fn scrub_consoles(&mut self, prints: &TextDigests, after: i64, scrubbed: &mut Scrubbed) -> Result<()> {
        let attempts = "SELECT DISTINCT attempt FROM chunks WHERE record > ?";
        let chunks = format!(
            "SELECT {RECORD_COLUMNS} FROM records WHERE position IN (SELECT record FROM chunks WHERE attempt = ?)
             ORDER BY rank, origin"
        );
        for (attempt,) in self.rows::<(String,)>(attempts, [after])? {
            let records: Vec<StoredRecord> = self.rows(&chunks, [&attempt])?;
            self.scrub_console(&attempt.into(), &records, prints, scrubbed)?;
        }
        Ok(())
    }

    /// All its `chunks` are searched before any is rewritten, since the text may run from one into the next.
    fn scrub_console(
        &mut self,
        attempt: &AttemptId,
        chunks: &[StoredRecord],
        prints: &TextDigests,
        scrubbed: &mut Scrubbed,
    ) -> Result<()> {
        let mut search = prints.search();
        for (piece, record) in chunks.iter().enumerate() {
            let (chunk, text) = self.chunk_at(record.position)?;
            let (mut streams, mut offset) = (chunk.spans_by_line().map(|span| span.stream), 0);
            for line in text.split_inclusive(|&byte| byte == b'\n') {
                search.read(BytePosition { piece, offset }, streams.next().unwrap_or(Stream::Stdout), line);
                offset += line.len();
            }
        }
        for (piece, find) in search.matches() {
            let record = &chunks[piece];
            let (chunk, text) = self.chunk_at(record.position)?;
            let text = find.mask(&text);
            let chunk = ConsoleChunk { size: text.len() as u64, blob: self.put_blob(text)?, ..chunk };
            self.execute(
                "UPDATE chunks SET size = ? WHERE record = ?",
                [chunk.size as i64, record.position],
            )?;
            self.rewrite(record, &Entry::Attempt(attempt.clone(), Event::Console(chunk)), scrubbed)?;
        }
        Ok(())
    }

    fn scrub_texts(&mut self, prints: &TextDigests, after: i64, scrubbed: &mut Scrubbed) -> Result<()> {
        let (mut walk, mut cleaned_blobs) = (Walk::after(after), HashMap::new());
        while let Some((record, mut entry)) = walk.next(self)? {
            let mut is_changed = mask_all(prints, &mut entry);
            let cleaned = self.clean_blob_of(&entry, prints, &mut cleaned_blobs)?;
            match (&mut entry, cleaned.clone()) {
                (Entry::Attempt(_, Event::Queued(queued)), Some(new)) if new.digest != queued.check => {
                    (queued.check, is_changed) = (new.digest, true);
                }
                (
                    Entry::Attempt(_, Event::Attached(evidence))
                    | Entry::Defect(_, DefectEvent::Attached(evidence)),
                    Some(new),
                ) if new.digest != evidence.blob => {
                    (evidence.blob, evidence.size, is_changed) = (new.digest, new.size, true);
                }
                _ => {}
            }
            if is_changed {
                self.rewrite(&record, &entry, scrubbed)?;
            }
            let is_kept = cleaned.is_some_and(|blob| blob.still_holds_text)
                || prints.masked(&serde_json::to_vec(&entry)?).is_some()
                || self.lists_a_file_named(&entry, prints)?;
            scrubbed.kept_in_names += usize::from(is_kept);
        }
        Ok(())
    }

    fn lists_a_file_named(&self, entry: &Entry, prints: &TextDigests) -> Result<bool> {
        let Entry::Listed(listed) = entry else { return Ok(false) };
        let holds_text = |chunk| Ok(prints.masked(&self.required_blob(chunk)?).is_some());
        listed.chunks.iter().try_fold(false, |found, chunk| if found { Ok(true) } else { holds_text(chunk) })
    }

    /// The check, text or detail that `entry` names, without the text. None if it names none, or it was pruned.
    fn clean_blob_of(
        &self,
        entry: &Entry,
        prints: &TextDigests,
        known: &mut HashMap<Digest, Cleaned>,
    ) -> Result<Option<Cleaned>> {
        type Clean = fn(&TextDigests, &[u8]) -> Result<Option<Vec<u8>>>;
        let (digest, clean): (_, Clean) = match entry {
            Entry::Attempt(_, Event::Queued(queued)) => (&queued.check, masked_json::<Check>),
            Entry::Attempt(_, Event::Attached(it)) | Entry::Defect(_, DefectEvent::Attached(it)) => {
                match it.kind {
                    EvidenceKind::Detail => (&it.blob, masked_json::<serde_json::Value>),
                    EvidenceKind::Text | EvidenceKind::Binary => (&it.blob, masked_file),
                    EvidenceKind::Image { .. } => return Ok(None),
                }
            }
            _ => return Ok(None),
        };
        if !known.contains_key(digest)
            && let Some(bytes) = self.blob(digest)?
        {
            let masked = clean(prints, &bytes)?;
            let kept = masked.as_ref().unwrap_or(&bytes);
            let (size, still_holds_text) = (kept.len() as u64, prints.masked(kept).is_some());
            let new = masked.map_or_else(|| Ok(digest.clone()), |masked| self.put_blob(masked))?;
            known.insert(digest.clone(), Cleaned { digest: new, size, still_holds_text });
        }
        Ok(known.get(digest).cloned())
    }

    fn scrub_images(
        &mut self,
        images: &HashMap<Digest, Digest>,
        after: i64,
        scrubbed: &mut Scrubbed,
    ) -> Result<()> {
        let query = format!(
            "SELECT {RECORD_COLUMNS} FROM records
             WHERE position > ? AND (kind IN ('marked_up', 'compared', 'defect')
                                     OR kind = 'attached' AND body ->> '$.attempt[1].attached.kind.type' = 'image')
               AND body IS NOT NULL"
        );
        for record in self.rows::<StoredRecord>(&query, [after])? {
            let before = self.entry_at(record.position)?;
            let mut entry = before.clone();
            match &mut entry {
                Entry::Attempt(_, Event::Attached(evidence))
                | Entry::Defect(_, DefectEvent::Attached(evidence)) => {
                    let Evidence { blob, size, kind, .. } = evidence;
                    let (Some(replacement), EvidenceKind::Image { width, height, .. }) =
                        (images.get(blob), kind)
                    else {
                        continue;
                    };
                    ((*width, *height), *size) = self.measure_png(replacement)?;
                    *blob = replacement.clone();
                }
                Entry::Attempt(_, Event::Compared(compared)) => {
                    for ChangedImage { before, before_size, .. } in &mut compared.changed {
                        let Some(replacement) = images.get(before) else { continue };
                        (*before, *before_size) = (replacement.clone(), self.measure_png(replacement)?.0);
                    }
                }
                Entry::Attempt(_, Event::MarkedUp(markup))
                | Entry::Defect(_, DefectEvent::MarkedUp(markup)) => {
                    let Some(replacement) = images.get(&markup.image) else { continue };
                    (markup.image, markup.rendered) = (replacement.clone(), replacement.clone());
                }
                _ => {}
            }
            if entry != before {
                self.rewrite(&record, &entry, scrubbed)?;
            }
        }
        Ok(())
    }

    /// Its width and height, and how many bytes it has.
    fn measure_png(&self, image: &Digest) -> Result<((u32, u32), u64)> {
        let png = self.required_blob(image)?;
        let size =
            png_size(&png).ok_or_else(|| StoreError::Damaged(format!("blob {image} should be a PNG")))?;
        Ok((size, png.len() as u64))
    }

    fn rewrite(&mut self, record: &StoredRecord, entry: &Entry, scrubbed: &mut Scrubbed) -> Result<()> {
        // Vouching for the rewrite of a body that had been tampered with would make the tampering verify.
        let so_far = record.header.rewrite_to(record.body.as_deref().unwrap_or_default());
        if so_far.is_some_and(|rewrite| !scrubbed.vouched_for.contains(&rewrite)) {
            return Err(StoreError::Damaged(format!("record {} has been changed", record.header.id)));
        }
        let body = serde_json::to_string(entry)?;
        self.execute("UPDATE records SET body = ? WHERE position = ?", params![body, record.position])?;
        let rewrite = (record.header.body.clone(), Digest::of(body.as_bytes()));
        scrubbed.vouched_for.insert(rewrite.clone());
        scrubbed.rewrites.push(rewrite);
        scrubbed.attempts.extend(record.attempt.clone());
        scrubbed.reaches_all_views |= matches!(entry, Entry::RunStarted(_));
        self.touched.extend(record.attempt.clone());
        Ok(())
    }
}

fn mask_all(prints: &TextDigests, content: &mut impl FreeText) -> bool {
    let mut is_changed = false;
    content.edit_text(&mut |text| is_changed |= prints.mask_in(text));
    is_changed
}

/// Nothing can be masked inside a compressed file, so all of that goes.
fn masked_file(prints: &TextDigests, bytes: &[u8]) -> Result<Option<Vec<u8>>> {
    Ok(match packed::search(bytes, &|part| prints.masked(part).is_some()) {
        Search::Found(_) => Some(b"[purged]".to_vec()),
        Search::NotFound | Search::Unsearchable(_) => prints.masked(bytes),
    })
}

fn masked_json<T: FreeText + Serialize + DeserializeOwned>(
    prints: &TextDigests,
    json: &[u8],
) -> Result<Option<Vec<u8>>> {
    let mut content: T = serde_json::from_slice(json)?;
    Ok(mask_all(prints, &mut content).then(|| serde_json::to_vec(&content)).transpose()?)
}
