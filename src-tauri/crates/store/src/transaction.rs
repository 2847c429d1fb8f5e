//! Reading from one snapshot, and writing all or nothing.

use crate::records::ChainEnd;
use crate::{Result, Store, StoreError};
use countersign_model::{AttemptId, AttemptSummary, CheckKey, Run};
use rusqlite::{Connection, OptionalExtension, Params, Statement, TransactionBehavior};
use serde::de::DeserializeOwned;
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::Deref;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Durability {
    /// Survives a kill. A power cut may lose the last moments, which a new run can repeat.
    Machine,
    /// Survives a power cut, since a person's answer cannot be run again.
    Person,
}

pub struct Reader<'a> {
    pub(crate) connection: &'a Connection,
    pub(crate) store: &'a Store,
}

pub struct Writer<'a> {
    reader: Reader<'a>,
    pub(crate) durability: Durability,
    pub(crate) chain_end: Option<ChainEnd>,
    /// Their rows in `attempts` are brought up to date once, as the transaction ends.
    pub(crate) touched: BTreeSet<AttemptId>,
    /// Of the attempt whose first record is being appended, which so needs no replay.
    pub(crate) being_queued: Option<(Arc<Run>, AttemptSummary)>,
    /// The checks that have got an attempt or a link. Which are their latest is worked out once too.
    pub(crate) unsettled: BTreeSet<CheckKey>,
    /// The blob files that it has written, which go again if it fails.
    pub(crate) new_files: RefCell<Vec<PathBuf>>,
}

impl<'a> Writer<'a> {
    pub(crate) fn new(reader: Reader<'a>, durability: Durability) -> Self {
        let (touched, unsettled, new_files) = Default::default();
        Self { reader, durability, chain_end: None, being_queued: None, touched, unsettled, new_files }
    }
}

impl<'a> Deref for Writer<'a> {
    type Target = Reader<'a>;

    fn deref(&self) -> &Self::Target {
        &self.reader
    }
}

impl Store {
    pub fn read<T, E: From<StoreError>>(&self, query: impl FnOnce(&Reader) -> Result<T, E>) -> Result<T, E> {
        let mut connection = self.connection();
        let snapshot = connection.transaction().map_err(StoreError::from)?;
        query(&Reader { connection: &snapshot, store: self })
    }

    /// Holds the store's write lock throughout, so what `change` reads is still true when it writes.
    pub fn write<T, E: From<StoreError>>(
        &self,
        durability: Durability,
        change: impl FnOnce(&mut Writer) -> Result<T, E>,
    ) -> Result<T, E> {
        let mut connection = self.writable_connection()?;
        let synchronous = if durability == Durability::Person { "FULL" } else { "NORMAL" };
        connection.pragma_update(None, "synchronous", synchronous).map_err(StoreError::from)?;
        let transaction =
            connection.transaction_with_behavior(TransactionBehavior::Immediate).map_err(StoreError::from)?;
        let reader = Reader { connection: &transaction, store: self };
        self.require_as_opened(&reader)?;
        let mut writer = Writer::new(reader, durability);
        let outcome = change(&mut writer).and_then(|outcome| {
            writer.save_chain_end()?;
            writer.sync_evidence()?;
            writer.complete_views()?;
            Ok(outcome)
        });
        let new_files = writer.new_files.take();
        let outcome =
            outcome.inspect_err(|_| new_files.iter().for_each(|file| drop(std::fs::remove_file(file))))?;
        transaction.commit().map_err(StoreError::from)?;
        Ok(outcome)
    }
}

impl Reader<'_> {
    fn with_statement<T>(
        &self,
        sql: &str,
        run: impl FnOnce(&mut Statement) -> rusqlite::Result<T>,
    ) -> Result<T> {
        let mut statement = self.connection.prepare_cached(sql)?;
        let outcome = run(&mut statement);
        #[cfg(test)]
        crate::tests::growth::count_steps(&statement);
        Ok(outcome?)
    }

    pub(crate) fn execute(&self, sql: &str, params: impl Params) -> Result<usize> {
        self.with_statement(sql, |statement| statement.execute(params))
    }

    /// Every row, each as a tuple.
    pub(crate) fn rows<T>(&self, sql: &str, params: impl Params) -> Result<Vec<T>>
    where
        T: for<'r> TryFrom<&'r rusqlite::Row<'r>, Error = rusqlite::Error>,
    {
        self.with_statement(sql, |statement| statement.query_map(params, |row| T::try_from(row))?.collect())
    }

    /// The first column of the first row.
    pub(crate) fn value<T: rusqlite::types::FromSql>(
        &self,
        sql: &str,
        params: impl Params,
    ) -> Result<Option<T>> {
        self.with_statement(sql, |statement| statement.query_row(params, |row| row.get(0)).optional())
    }

    /// The first column of every row, read as JSON.
    pub(crate) fn json_rows<T: DeserializeOwned>(&self, sql: &str, params: impl Params) -> Result<Vec<T>> {
        let rows = self.rows::<(String,)>(sql, params)?;
        rows.iter().map(|(json,)| Ok(serde_json::from_str(json)?)).collect()
    }
}
