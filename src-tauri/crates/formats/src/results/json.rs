//! Reports that are one JSON document. Their long arrays are counted as they pass, and never held.

use super::ctrf::CtrfResults;
use super::jest::JestFile;
use super::stream::TextStream;
use super::{Dialect, Flaw, Report, ReportFormat};
use countersign_model::suite::TestResults;
use serde::de::{self, Deserialize, Deserializer, SeqAccess, Visitor};
use std::fmt;
use std::marker::PhantomData;

#[derive(serde::Deserialize)]
#[serde(rename_all = "camelCase")]
struct Document {
    results: Option<CtrfResults>,
    test_results: Option<Counted<JestFile>>,
    success: Option<bool>,
}

pub(super) fn read(stream: &mut TextStream, _: Dialect) -> Result<Report, Flaw> {
    // Whatever follows the document, such as a table of coverage, is not read.
    let document = Document::deserialize(&mut serde_json::Deserializer::from_reader(stream)).map_err(flaw)?;
    match (document.results, document.test_results) {
        (Some(ctrf), _) => Ok(Report::of_tests(ReportFormat::Ctrf, ctrf.tests.results)),
        (None, Some(Counted { mut results, .. })) => {
            if document.success == Some(false) && results.counts.failures() == 0 && results.counts.ran() > 0 {
                results.alarms.push("Jest says that the run failed, though no test did".to_owned());
            }
            Ok(Report::of_tests(ReportFormat::Jest, results))
        }
        (None, None) => Err(Flaw::Unknown),
    }
}

fn flaw(error: serde_json::Error) -> Flaw {
    match error.classify() {
        serde_json::error::Category::Io => Flaw::Io(error.into()),
        serde_json::error::Category::Eof => Flaw::CutOff("its JSON stops half-way".to_owned()),
        _ => Flaw::Damaged(error.to_string()),
    }
}

/// An entry of an array of results.
pub(super) trait Countable {
    fn count(self, results: &mut TestResults);
}

/// What an array of `T` adds up to.
pub(super) struct Counted<T> {
    pub(super) results: TestResults,
    entries: PhantomData<T>,
}

impl<'de, T: Countable + Deserialize<'de>> Deserialize<'de> for Counted<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self { results: TestResults::default(), entries: PhantomData })
    }
}

impl<'de, T: Countable + Deserialize<'de>> Visitor<'de> for Counted<T> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array of test results")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        while let Some(entry) = entries.next_element::<T>()? {
            entry.count(&mut self.results);
        }
        Ok(self)
    }
}

/// A string that may hold half of a surrogate pair, as JavaScript's do when they are cut short.
#[derive(Default)]
pub(super) struct LossyText(pub(super) String);

impl<'de> Deserialize<'de> for LossyText {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_option(Self::default())
    }
}

impl<'de> Visitor<'de> for LossyText {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_none<E: de::Error>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_bytes(self)
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<Self, E> {
        Ok(Self(String::from_utf8_lossy(bytes).into_owned()))
    }

    /// Some producers give a list of lines, or of names, where others give one string.
    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        let mut lines = Vec::new();
        while let Some(Self(line)) = items.next_element()? {
            lines.push(line);
        }
        Ok(Self(lines.join("\n")))
    }
}
