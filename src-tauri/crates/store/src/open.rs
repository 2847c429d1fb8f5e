//! Opening a store: its folder, its format version, and which chain it writes.

use crate::{Result, StoreError};
use countersign_model::OriginId;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OptionalExtension};
use rusqlite_migration::{M, Migrations};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

const DATABASE: &str = "store.sqlite";
/// A released migration is never edited: a change is a new file.
const MIGRATIONS: &[M<'_>] = &[M::up(include_str!("../migrations/001_first.sql"))];
const FORMAT_VERSION: u32 = MIGRATIONS.len() as u32;
const LOCK_PATIENCE: Duration = Duration::from_secs(120);

pub struct Store {
    connection: Mutex<Connection>,
    pub(crate) dir: PathBuf,
    /// Tells this database file from a copy of it, which must not continue the same chain.
    pub(crate) home: String,
}

impl Store {
    /// Opens the store in `dir`, creating or migrating it if need be.
    pub fn open(dir: &Path) -> Result<Self> {
        create_private_dir(dir)?;
        let path = dir.join(DATABASE);
        if !path.exists() {
            create_private_file(&path)?;
        }
        let mut connection = Connection::open(&path)?;
        connection.busy_timeout(LOCK_PATIENCE)?;
        // Otherwise a statement with `LIMIT ?` is compiled again each time that it runs.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
        connection.set_prepared_statement_cache_capacity(64);
        connection.pragma_update(None, "synchronous", "NORMAL")?;
        if format_version(&connection, dir)? < FORMAT_VERSION {
            migrate(&mut connection, dir)?;
        }
        Ok(Self { connection: Mutex::new(connection), dir: dir.to_owned(), home: identity(&path)? })
    }

    pub fn exists(dir: &Path) -> bool {
        dir.join(DATABASE).exists()
    }

    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// A number that changes whenever anyone, this connection included, has written.
    pub fn revision(&self) -> Result<u64> {
        let connection = self.connection();
        let by_others: u32 =
            connection.prepare_cached("PRAGMA data_version")?.query_one([], |row| row.get(0))?;
        Ok(u64::from(by_others) + connection.total_changes())
    }

    pub(crate) fn connection(&self) -> MutexGuard<'_, Connection> {
        // A panic rolls its transaction back, which leaves the connection sound.
        self.connection.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The origin of the records written here, begun with the first of them.
    pub(crate) fn own_origin(&self, connection: &Connection) -> Result<OriginId> {
        let mut find = connection.prepare_cached("SELECT id FROM origins WHERE home = ?")?;
        if let Some(id) = find.query_one([&self.home], |row| row.get::<_, String>(0)).optional()? {
            return Ok(id.into());
        }
        let id = OriginId::random();
        connection.execute(
            "INSERT INTO origins (id, sequence, home) VALUES (?, 0, ?)",
            [id.as_str(), &self.home],
        )?;
        Ok(id)
    }
}

fn format_version(connection: &Connection, dir: &Path) -> Result<u32> {
    let query = "SELECT user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_user_version";
    let (found, tables): (u32, u32) =
        connection.query_one(query, [], |row| Ok((row.get(0)?, row.get(1)?)))?;
    if found > FORMAT_VERSION {
        return Err(StoreError::Newer { dir: dir.to_owned(), found, known: FORMAT_VERSION });
    }
    if found == 0 && tables > 0 {
        return Err(StoreError::Damaged(format!(
            "{} is another program's database",
            dir.join(DATABASE).display()
        )));
    }
    Ok(found)
}

fn migrate(connection: &mut Connection, dir: &Path) -> Result<()> {
    // Neither the switch to WAL nor a migration waits for another process that is doing the same.
    let path = dir.join("migration.lock");
    let lock = create_private_file(&path)?;
    lock.lock().map_err(StoreError::file(&path))?;
    while let Err(error) = connection.pragma_update(None, "journal_mode", "WAL") {
        match StoreError::from(error) {
            StoreError::Busy => std::thread::sleep(Duration::from_millis(5)),
            other => return Err(other),
        }
    }
    Migrations::from_slice(MIGRATIONS).to_latest(connection).map_err(|error| match error {
        rusqlite_migration::Error::RusqliteError { err, .. } => err.into(),
        other => StoreError::Damaged(other.to_string()),
    })
}

fn identity(path: &Path) -> Result<String> {
    let real = fs::canonicalize(path).map_err(StoreError::file(path))?;
    let metadata = fs::metadata(path).map_err(StoreError::file(path))?;
    let born = metadata.created().ok().and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok());
    Ok(format!("{} {}", real.display(), born.unwrap_or_default().as_nanos()))
}

pub(crate) fn create_private_dir(dir: &Path) -> Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(dir).map_err(StoreError::file(dir))
}

/// Opens `path` for writing without emptying it. Only its owner can read it.
pub(crate) fn create_private_file(path: &Path) -> Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).write(true).open(path).map_err(StoreError::file(path))
}
