//! Go's build constraints: the tags that a file names, and whether it is compiled with some of them.

use super::{captured, pattern};
use regex::Regex;
use std::env::consts::{ARCH, OS};
use std::sync::LazyLock;

static LINE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^//go:build (.*)$"));
static OLD_LINE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^//\s?\+build (.*)$"));
static TAG: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:^|[\s(|&])(\w+)"));

/// An expression of tags, `!`, `&&`, `||` and brackets.
pub(super) struct Constraint(String);

impl Constraint {
    pub(super) fn within(source: &str) -> Self {
        let head = source.split("\npackage ").next().filter(|_| !source.starts_with("package "));
        let head = head.unwrap_or_default();
        let modern = |line: &String| format!("({})", line.trim().replace(',', "&&").replace(' ', "||"));
        let old = || captured(&OLD_LINE, head).iter().map(modern).collect::<Vec<_>>().join("&&");
        Self(captured(&LINE, head).pop().unwrap_or_else(old))
    }

    pub(super) fn tags(&self) -> Vec<String> {
        captured(&TAG, &self.0)
    }

    /// On this machine, with `tags` given.
    pub(super) fn holds(&self, tags: &[&str]) -> bool {
        let is_set = |tag: &str| ["", "true"].contains(&tag) || tags.contains(&tag) || is_built_in(tag);
        let term =
            |term: &str| term.trim().strip_prefix('!').map_or(is_set(term.trim()), |it| !is_set(it.trim()));
        let flat = |expression: &str| expression.split("||").any(|all| all.split("&&").all(term));
        let mut expression = self.0.clone();
        while let Some((before, rest)) = expression.rsplit_once('(') {
            let (inner, after) = rest.split_once(')').unwrap_or((rest, ""));
            expression = format!("{before}{}{after}", flat(inner));
        }
        flat(&expression)
    }
}

fn is_built_in(tag: &str) -> bool {
    let in_rusts_words = match tag {
        "darwin" => "macos",
        "amd64" => "x86_64",
        "arm64" => "aarch64",
        other => other,
    };
    [OS, ARCH, std::env::consts::FAMILY, "gc", "cgo"].contains(&in_rusts_words) || tag.starts_with("go1.")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_constraint_holds_as_go_would_judge_it() {
        let cases = [
            ("", true),
            ("//go:build integration && postgres", false),
            ("//go:build db || integration && go1.18", true),
            ("//go:build !(db || (integration && !race))", false),
            ("//go:build !plan9", true),
            ("// +build db integration,!race", true),
            ("// +build integration\n// +build db", false),
        ];
        for (head, holds) in cases {
            let constraint = Constraint::within(&format!("{head}\n\npackage cart\n//go:build ignore\n"));
            assert_eq!(constraint.holds(&["integration"]), holds, "{head}");
        }
    }
}
