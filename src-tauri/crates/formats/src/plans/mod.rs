//! Reads ordinary test plans: Markdown sections, tables and checklists, and CSV or TSV sheets.

/// Whether a scan of the project should offer the file at `path` as a plan.
pub fn is_suggested(path: &str) -> bool {
    let path = path.to_lowercase();
    [".md", ".markdown", ".csv", ".tsv"].iter().any(|extension| path.ends_with(extension))
        && ["manual", "test", "qa", "uat", "verification", "checklist"].iter().any(|word| path.contains(word))
}
