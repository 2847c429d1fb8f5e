//! Keeping track of each check's latest attempts.

use crate::order::place;
use crate::{Reader, Result, Writer};
use countersign_model::{AttemptSummary, CheckKey, Contender, Recency, recencies};
use rusqlite::{Row, params};

/// A row of `attempts` that was not repeated.
struct Contending {
    position: i64,
    was: Recency,
    contender: Contender,
}

impl TryFrom<&Row<'_>> for Contending {
    type Error = rusqlite::Error;

    fn try_from(row: &Row) -> rusqlite::Result<Self> {
        let (position, is_latest, origin, sequence, round, environment, folder, is_retried) =
            row.try_into()?;
        let contender = Contender { place: place(origin, sequence), round, environment, folder, is_retried };
        Ok(Self { position, was: if is_latest { Recency::Latest } else { Recency::Replaced }, contender })
    }
}

impl Reader<'_> {
    /// The check's attempts that no later one has taken the place of.
    pub fn latest_attempts(&self, key: &CheckKey) -> Result<Vec<AttemptSummary>> {
        let query = "SELECT summary FROM attempts INDEXED BY latest_attempts
                     WHERE key = ? AND latest AND summary IS NOT NULL";
        self.json_rows(query, [key.as_str()])
    }
}

impl Writer<'_> {
    /// Works out `latest` again for the checks that have got an attempt or a link.
    pub(crate) fn settle_latest(&mut self) -> Result<()> {
        std::mem::take(&mut self.unsettled).iter().try_for_each(|key| self.settle(key))
    }

    fn settle(&self, key: &CheckKey) -> Result<()> {
        let query = "SELECT position, latest, origin, sequence, round, environment, folder,
                            EXISTS (SELECT true FROM attempts retry WHERE retry.retries = attempts.id)
                     FROM attempts INDEXED BY contenders WHERE key = ? AND NOT repeated";
        let rows = self.rows::<Contending>(query, [key.as_str()])?.into_iter();
        let (stored, contenders): (Vec<_>, Vec<_>) =
            rows.map(|it| ((it.position, it.was), it.contender)).unzip();
        for ((position, was), is) in stored.into_iter().zip(recencies(&contenders, &self.precedence(key)?)) {
            if is != was {
                let values = params![is == Recency::Latest, is == Recency::Repeated, position];
                self.execute("UPDATE attempts SET latest = ?, repeated = ? WHERE position = ?", values)?;
            }
        }
        Ok(())
    }
}
