//! The words of an instruction that its call does not carry out, such as a second tool or "lines 10-20".
//!
//! Only words that are known to add nothing may go unused, so that a new wording is never lost in silence.

use super::arguments::field_named;
use super::edit::is_replacing;
use super::words::{ANYWHERE, is_filler, looks_like_a_path, next_word};
use crate::outline::is_one_of;
use countersign_model::hook::{Fields, Tool};
use serde_json::Value;
use std::collections::HashSet;

/// They tie a tool to its values.
const LINKS: &str = "a an and at attempt by call called file following for from in inside into invoke it its \
    named on path please this tool try use using via with within";

/// Those of the `written` words that say something which a call of `tool` with `input` does not.
pub(super) fn among<'a>(mut written: Vec<&'a str>, tool: Tool, input: &Fields) -> Vec<&'a str> {
    let spelt = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_ascii_lowercase);
    let values: HashSet<_> = input.values().map(spelt).collect();
    let is_carried_out = |word: &str| {
        values.contains(word)
            || field_named(tool, word).is_some_and(|field| input.contains_key(field))
            || says_what_it_does(word, tool, input)
    };
    let adds_nothing =
        |word: &str| is_filler(word) || is_one_of(word, LINKS) || !word.contains(char::is_alphanumeric);
    written.retain(|word| {
        let word = word.to_ascii_lowercase();
        !is_carried_out(&word) && !adds_nothing(&word)
    });
    written
}

fn says_what_it_does(word: &str, tool: Tool, input: &Fields) -> bool {
    let words = match tool {
        Tool::Bash => "execute run",
        Tool::Write => "create make new put save write",
        Tool::Edit if is_replacing(word) && !word.contains('_') => return true,
        Tool::Edit if input.contains_key("replace_all") => {
            "all becomes each edit every everywhere globally instance instances modify occurrence occurrences throughout"
        }
        Tool::Edit => "becomes edit modify",
        Tool::Read => "content contents open read show view",
        Tool::Grep | Tool::Glob if is_one_of(word, ANYWHERE) => return true,
        Tool::Grep | Tool::Glob => "find list look match matches matching occurrences search under",
        Tool::WebSearch => "look search up web",
        Tool::WebFetch => "fetch get page",
        Tool::Task => "agent ask launch spawn start subagent",
    };
    is_one_of(word, words)
}

/// Whether a remark in brackets may say what to do, and not only why: it has a number, a path or a tool in it.
pub(super) fn is_an_order(remark: &str) -> bool {
    let is_particular = |word: &str| {
        word.contains(|c: char| c.is_ascii_digit()) || looks_like_a_path(word) || Tool::named(word).is_some()
    };
    remark.split_whitespace().any(|word| is_particular(next_word(word).0)) || super::MENTION.is_match(remark)
}
