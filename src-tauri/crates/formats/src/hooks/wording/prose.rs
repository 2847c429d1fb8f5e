//! Tells a sentence from a shell command by how each of its commands opens.
//!
//! An unknown program alone proves nothing: playbooks test that `terraform destroy` is blocked where it is not installed.

use crate::hooks::IsCommand;
use crate::outline::is_one_of;
use crate::script::command_lines;
use countersign_model::hook::Tool;
use regex::Regex;
use std::sync::LazyLock;

/// The punctuation that a command may open with. A backtick there is Markdown.
const SHELL_MARKS: &str = "./~$_({[!:\\\"'<>";
/// What may stand around a sentence's first word as well as around a program's name.
const WRAPPERS: [char; 5] = ['"', '\'', '[', ']', '_'];
const OPENING_WORDS: &str =
    "ask attempt check do don't ensure execute invoke manually n/a please run then try use using verify";
/// Right after a program, as in `kill the server`, these make a verb of it.
const DETERMINERS: &str = "an sure that the whether your";
const JOINING_WORDS: &str = "and into is it of should then this to with";
/// Commands whose arguments may be any words.
const TAKING_WORDS: &str = "case echo for grep printf rg";

/// After a script's first line, these carry on what an earlier one began.
const GOING_ON: &str = "do done elif else fi then";

/// `1.`, `a)`, `(2)` or a quotation's `>`, and then a word.
static MARKER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:\d+[.):]|\(?[a-z\d]\)\s+\pL|>\s+\pL+\s+[\pL`])").expect("the pattern is valid")
});

pub(super) fn is_prose(text: &str, is_command: IsCommand) -> bool {
    let lines = command_lines(text);
    let Some((first, later)) = lines.split_first() else { return false };
    // The patterns of a `case` look like a list, and a function may have any name.
    let has_own_words =
        lines.iter().any(|it| it.starts_with("case ") || it.starts_with("function ") || it.contains("()"));
    let mut others = later.iter().copied().chain(lines.iter().flat_map(|line| chained(line)));
    is_a_sentence(first, is_command)
        || (!has_own_words && others.any(|other| !goes_on(other) && is_a_sentence(other, is_command)))
}

/// What follows each `;` or `&&` in `line`, as far as no quote or bracket can have changed their meaning.
fn chained(line: &str) -> impl Iterator<Item = &str> {
    let bare = line.split(|c| "\"'`#([\\".contains(c)).next().unwrap_or_default();
    bare.split([';', '&']).skip(1).map(str::trim).filter(|it| it.starts_with(char::is_alphabetic))
}

fn goes_on(line: &str) -> bool {
    line.starts_with(['}', ']', '|', '&'])
        || line.split([' ', '\t', ';']).next().is_some_and(|it| is_one_of(it, GOING_ON))
}

fn is_a_sentence(line: &str, is_command: IsCommand) -> bool {
    if MARKER.is_match(line) || !line.starts_with(|c: char| c.is_alphanumeric() || SHELL_MARKS.contains(c)) {
        return true;
    }
    let opening = line.trim_start_matches(|c: char| c.is_whitespace() || c == '(');
    let (first, rest) = opening.split_once(|c: char| c.is_whitespace() || c == '(').unwrap_or((opening, ""));
    let first = first.trim_matches(WRAPPERS);
    // Where file names ignore case, `Write` and `Read` are found as programs.
    if Tool::named(first).is_some() {
        return true;
    }
    if is_one_of(&first.trim_end_matches([',', ':']).to_lowercase(), OPENING_WORDS) && !is_command(first) {
        return true;
    }
    let is_name = first.starts_with(char::is_alphabetic) && !first.contains(['=', '/']);
    if !is_name || is_one_of(first, TAKING_WORDS) {
        return false;
    }
    let is_foreign_or_capitalised = !first.starts_with(|c: char| c.is_ascii_lowercase());
    let words = bare_words(rest);
    let has_an_object =
        matches!(words[..], [next, noun, ..] if is_one_of(next, DETERMINERS) && is_word(noun));
    // The `PATH` is searched last, since most commands raise no doubt.
    has_an_object
        || is_a_clause(&words)
        || ((is_foreign_or_capitalised || reads_as_a_sentence(&words, rest)) && !is_command(first))
}

/// Whether `words` open with three plain ones or more, joined as in `find old logs and delete them`.
fn is_a_clause(words: &[&str]) -> bool {
    let plain = words.iter().take_while(|word| is_word(word) || **word == "a").count();
    plain >= 3 && reads_as_a_sentence(&words[..plain - 1], "")
}

/// The arguments before the first option, quote or operator.
fn bare_words(arguments: &str) -> Vec<&str> {
    let bare = arguments.split(|c| "\"'`;|&<>#$".contains(c)).next().unwrap_or_default();
    bare.split_whitespace()
        .take_while(|word| !word.starts_with('-') && !is_one_of(word, TAKING_WORDS))
        .collect()
}

/// Whether `rest`, which opens with `words`, has a sentence's small words or leads up to quoted code.
fn reads_as_a_sentence(words: &[&str], rest: &str) -> bool {
    words.iter().any(|word| is_one_of(word, DETERMINERS) || is_one_of(word, JOINING_WORDS))
        || matches!(words, ["a", noun, ..] if is_word(noun))
        || rest.split_once('`').is_some_and(|(before, _)| before.split_whitespace().eq(words.iter().copied()))
}

fn is_word(text: &str) -> bool {
    let letters = text.trim_end_matches([',', '.', ':']);
    letters.len() > 1 && letters.chars().all(char::is_alphabetic)
}
