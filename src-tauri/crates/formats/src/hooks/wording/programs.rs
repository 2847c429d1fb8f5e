//! Whether a shell could run a script at all. A sentence with no telltale word shows itself only here.

use crate::hooks::IsCommand;
use crate::outline::is_one_of;
use crate::script::command_lines;

/// Bash's own words, which need no program.
const BUILT_IN: &str = "alias bg bind break builtin caller case cd command compgen complete compopt continue coproc \
    declare dirs disown echo enable eval exec exit export false fc fg for function getopts hash help history if \
    jobs kill let local logout mapfile popd printf pushd pwd read readarray readonly return select set shift \
    shopt source suspend test time times trap true type typeset ulimit umask unalias unset until wait while";
/// After these, the next line still runs, and finds the same programs.
const HARMLESS: &str = "cd echo printf set";

/// The word that opens one of the lines of `script` and names nothing that a shell could run.
///
/// The search ends at the first line that may skip a later one, excuse its failure or provide its program.
pub fn missing_program<'a>(script: &'a str, is_command: IsCommand) -> Option<&'a str> {
    let programs = command_lines(script).into_iter().map_while(plain_opening);
    programs
        .filter(|word| !is_one_of(word, HARMLESS))
        .take_while(|word| !is_one_of(word, BUILT_IN))
        .find(|word| !is_command(word))
}

/// The first word of a line that could as well be a sentence.
fn plain_opening(line: &str) -> Option<&str> {
    let line = line.strip_prefix('(').unwrap_or(line);
    let word = line.split([' ', '\t', ';', ')']).next()?;
    let is_name = word.starts_with(char::is_alphanumeric)
        && word.chars().all(|c| c.is_alphanumeric() || "-_.,:!?'’".contains(c));
    (is_name && !["|", "&&", "()"].iter().any(|operator| line.contains(operator))).then_some(word)
}
