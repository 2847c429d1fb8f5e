//! Finds the values of secrets' names: in headers, JSON, forms, URLs, assignments and options.
//!
//! The search goes from one `:`, `=` or `,` to the next and looks at the name before it, which is much quicker than
//! looking for every name in any letter case.

use super::names::{Secrecy, secrecy_of};
use super::{Found, variables};
use memchr::memmem::Finder;
use std::ops::Range;
use std::sync::LazyLock;

const LONGEST_NAME: usize = 128;
const JUDGED_BYTES: usize = 256;
/// A plain word of this length is no part of a message such as `token: expired`.
const LONGEST_WORD: usize = 15;
/// A shorter number is a count, as in `pass=12`.
const SHORTEST_NUMBER: usize = 4;
/// A shorter word is a status or a type, as in `password: ok` or `password: str`.
const SHORTEST_WORD: usize = 4;

/// A secret's name with its separator, as in `"password": ` or `api_key=`.
struct Field<'a> {
    name: &'a str,
    /// With the `> ` that curl puts before a header.
    start: usize,
    value_start: usize,
    secrecy: Secrecy,
    syntax: Syntax,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Syntax {
    /// `name=value`, in a form, a URL or an environment.
    Assignment,
    /// `"name": value`
    Json,
    /// `X-Name: value`, which goes on to the end of its line.
    Header,
    /// `name: value`, `name = value` or `--name value`, which may as well be a message or source code.
    Loose,
}

pub(super) fn find(text: &[u8], found: &mut Vec<Found>) {
    find_after(memchr::memchr3_iter(b':', b'=', b',', text), text, found);
    find_after(spaces_after_options(text), text, found);
}

/// As in a command line that a script prints.
fn spaces_after_options(text: &[u8]) -> impl Iterator<Item = usize> {
    static DASHES: LazyLock<Finder> = LazyLock::new(|| Finder::new("--"));
    let starts = DASHES.find_iter(text).map(|at| at + 2);
    starts.filter(|&at| text.get(at).is_some_and(u8::is_ascii_alphabetic)).filter_map(|start| {
        let end = start + text[start..].iter().take(LONGEST_NAME).take_while(|it| is_in_a_name(**it)).count();
        (text.get(end) == Some(&b' ') && text.get(end + 1) != Some(&b'-')).then_some(end)
    })
}

fn find_after(separators: impl Iterator<Item = usize>, text: &[u8], found: &mut Vec<Found>) {
    let mut read_up_to = 0;
    for separator in separators {
        let Some(field) = (separator >= read_up_to).then(|| Field::at(text, separator)).flatten() else {
            continue;
        };
        // Judging by the start alone keeps the time linear where one long value has many names in it.
        let in_the_start = field.secrets(&text[..text.len().min(field.value_start + JUDGED_BYTES)]);
        if in_the_start.is_empty() {
            continue;
        }
        let secrets = Some(field.secrets(text)).filter(|all| !all.is_empty()).unwrap_or(in_the_start);
        let Some(end) = secrets.last().map(|last| last.end) else { continue };
        let masked = |secret| Found { context: field.start..end, secret, label: field.name.into() };
        found.extend(secrets.into_iter().map(masked));
        read_up_to = end;
    }
}

/// Where the first secret's name from `from` on starts, if it is in the last line: its value may be yet to come.
pub(super) fn first_open(text: &[u8], from: usize) -> Option<usize> {
    let from = memchr::memrchr(b'\n', &text[from..]).map_or(from, |end| from + end + 1);
    let field = |at| Some(Field::at(text, from + at)?.start);
    let named = memchr::memchr3_iter(b':', b'=', b',', &text[from..]).find_map(field);
    named.into_iter().chain(spaces_after_options(&text[from..]).find_map(field)).min()
}

/// Where the end of `text` starts that may turn out to be a secret's name.
pub(super) fn open_name(text: &[u8]) -> usize {
    let name = name_before(text, text.len());
    let closed = ["%5", "%"].iter().find_map(|half| text.strip_suffix(half.as_bytes())).unwrap_or(text);
    let whole = name_before(text, closed.len());
    let start = match secrecy_of(&text[whole.clone()]) {
        Some(_) => whole.start,
        None if name.end == text.len() => name.start,
        None => text.len(),
    };
    match text[..start] {
        [.., b'(', b'\'' | b'"'] => start - 2,
        [.., b'('] if start == text.len() => start - 1,
        _ => with_curl_prefix(text, start),
    }
}

impl<'a> Field<'a> {
    fn at(text: &'a [u8], separator: usize) -> Option<Self> {
        if text[separator] == b',' && !text[..separator].last().copied().is_some_and(is_quote) {
            return None;
        }
        let place = name_before(text, separator);
        // A comma joins a name to its value only in a pair, as Python prints headers.
        if text[separator] == b',' && !matches!(text[..place.start], [.., b'(', b'\'' | b'"']) {
            return None;
        }
        let secrecy = secrecy_of(&text[place.clone()])?;
        let name = str::from_utf8(&text[place.clone()]).ok()?;
        let name = if text[separator] == b' ' { name.trim_start_matches('-') } else { name };
        let gap = &text[place.end..separator];
        let after = match text[separator..] {
            [b':', b':' | b'/', ..] | [b'=', b'=', ..] => return None,
            [b'=', b'>', ..] | [b':', b'=', ..] => separator + 2,
            _ => separator + 1,
        };
        let start =
            if text[separator] == b',' { place.start - 2 } else { with_curl_prefix(text, place.start) };
        let is_header = || {
            let name = name.to_ascii_lowercase();
            start < place.start || name.starts_with("x-") || name.ends_with("-key") || name == "apikey"
        };
        let syntax = match text[separator] {
            // A form's `user[password]=` has a bracket, and so has the mask in `[redacted: TOKEN]: …`.
            b':' if gap.starts_with(b"]") => return None,
            _ if gap.iter().copied().any(is_quote) => Syntax::Json,
            b':' if is_header() => Syntax::Header,
            b'=' if !gap.ends_with(b" ") && after == separator + 1 => Syntax::Assignment,
            _ => Syntax::Loose,
        };
        let value_start = if syntax == Syntax::Assignment { after } else { skip(text, after, b" \t") };
        Some(Self { name, start, value_start, secrecy, syntax })
    }

    fn secrets(&self, text: &[u8]) -> Vec<Range<usize>> {
        let values = self.values(text).into_iter();
        match self.secrecy {
            Secrecy::Cookies => values.flat_map(|value| self.cookies(text, value)).collect(),
            _ => values.filter(|value| self.is_secret(&text[value.clone()])).collect(),
        }
    }

    /// One, or the strings of a list such as `["a", "b"]`.
    fn values(&self, text: &[u8]) -> Vec<Range<usize>> {
        let rest = &text[self.value_start..];
        let list = ["[]string{", "["].iter().find(|opener| rest.starts_with(opener.as_bytes()));
        if rest.starts_with(b"[redacted") {
            return Vec::new();
        }
        let Some(opener) = list else {
            let value = quoted(text, self.value_start).map(|(value, _)| value);
            // In `"token=" and "b"` the quote is a closing one.
            let is_a_value =
                |it: &Range<usize>| self.syntax == Syntax::Json || text.get(it.start) != Some(&b' ');
            return value
                .or_else(|| self.bare(text, self.value_start))
                .filter(is_a_value)
                .into_iter()
                .collect();
        };
        let (mut items, mut at) = (Vec::new(), self.value_start + opener.len());
        while let Some((item, end)) = quoted(text, skip(text, at, b", ")) {
            items.push(item);
            at = end;
        }
        if items.is_empty() {
            items.extend(self.bare(text, at));
        }
        // A form's errors come as `"password": ["This field is required."]`.
        items.retain(|item| self.secrecy == Secrecy::Cookies || !text[item.clone()].contains(&b' '));
        items
    }

    fn bare(&self, text: &[u8], start: usize) -> Option<Range<usize>> {
        let is_whole_line = self.syntax == Syntax::Header || self.secrecy == Secrecy::Cookies;
        let ends: &[u8] = match self.syntax {
            Syntax::Assignment => b" \t&;|<>()\\\"'`",
            _ if is_whole_line => b"]\\\"'`",
            Syntax::Json => b" \t,;(){}[]\\\"'`",
            _ => b" \t,;(){}[]<>\\\"'`",
        };
        let mut end = start;
        while let Some(&byte) = text.get(end).filter(|byte| !byte.is_ascii_control()) {
            let inner_quotes =
                (is_whole_line && end > start && text[end - 1] == b'=').then(|| quoted(text, end));
            end = match inner_quotes.flatten().filter(|(inner, after)| inner.end < *after && byte == b'"') {
                Some((inner, after)) if !text[inner.clone()].contains(&b' ') => after,
                _ if ends.contains(&byte) => break,
                _ => end + 1,
            };
        }
        let value = text[start..end].trim_ascii_end();
        let is_secret = match self.syntax {
            _ if [&b"true"[..], b"false", b"null", b"none", b"nil", b"undefined"]
                .iter()
                .any(|literal| value.eq_ignore_ascii_case(literal)) =>
            {
                false
            }
            _ if is_whole_line => true,
            _ if value.iter().all(|byte| byte.is_ascii_digit() || *byte == b'.')
                && value.len() < SHORTEST_NUMBER =>
            {
                false
            }
            Syntax::Assignment | Syntax::Header => true,
            // Neither a call, nor a place such as `bin/token:1234`, nor a word of a message.
            Syntax::Json | Syntax::Loose => {
                let is_apart = self.syntax == Syntax::Json || text[start - 1] != b':';
                let is_odd = |byte: &u8| byte.is_ascii_digit() || b"@!#%^*+".contains(byte);
                is_apart
                    && text.get(end) != Some(&b'(')
                    && (value.len() > LONGEST_WORD
                        || value.iter().any(is_odd)
                        || (value.len() >= SHORTEST_WORD && self.is_a_lone_password(text, end)))
            }
        };
        is_secret.then_some(start..start + value.len())
    }

    /// A person may choose a plain word. It is no part of a message if it is all of an option's or a line's value.
    fn is_a_lone_password(&self, text: &[u8], value_end: usize) -> bool {
        let name = self.name.to_ascii_lowercase();
        let is_an_option = text[self.start..].starts_with(b"--");
        let before = text[..self.start].iter().rev().skip_while(|it| is_in_a_name(**it) || **it == b'.');
        let starts_its_line = before.copied().find(|it| !b" \t-".contains(it)).is_none_or(|it| it == b'\n');
        let next = text.get(skip(text, value_end, b" \t"));
        (name.contains("pass") || name.contains("secret"))
            && (is_an_option || starts_its_line)
            && next.is_none_or(|it| it.is_ascii_control() || *it == b'#' || (is_an_option && *it == b'-'))
    }

    fn is_secret(&self, value: &[u8]) -> bool {
        let value = String::from_utf8_lossy(value);
        let is_one = match self.secrecy {
            Secrecy::Always | Secrecy::Cookies => true,
            Secrecy::IfAssigned => matches!(self.syntax, Syntax::Assignment | Syntax::Json),
            Secrecy::InAForm => self.syntax == Syntax::Assignment,
            Secrecy::IfRandom => looks_random(&value),
            Secrecy::AsAVariable => false,
        };
        let is_a_variable = self.syntax == Syntax::Assignment
            && !self.name.contains(char::is_lowercase)
            && variables::is_secret(self.name, &value);
        (is_one || is_a_variable) && !is_placeholder(&value) && !variables::is_a_path(&value)
    }

    /// The values in `a=1; b=2`. What follows the first in a `Set-Cookie` are its attributes, which a tester checks.
    fn cookies(&self, text: &[u8], header: Range<usize>) -> Vec<Range<usize>> {
        if !text[header.clone()].contains(&b'=') {
            let value = String::from_utf8_lossy(&text[header.clone()]);
            let is_one = self.syntax == Syntax::Assignment || looks_random(&value);
            return (is_one && self.is_secret(value.as_bytes())).then_some(header).into_iter().collect();
        }
        let most = if self.name.to_ascii_lowercase().starts_with("set") { 1 } else { usize::MAX };
        let mut start = header.start;
        let values = text[header].split(|&byte| byte == b';').take(most).filter_map(|pair| {
            let (from, end) = (start, start + pair.len());
            start = end + 1;
            Some(from + memchr::memchr(b'=', pair)? + 1..end)
        });
        values.filter(|value| !is_placeholder(&String::from_utf8_lossy(&text[value.clone()]))).collect()
    }
}

/// The name that ends before `separator`, past the spaces and the closing quote or bracket between them.
fn name_before(text: &[u8], separator: usize) -> Range<usize> {
    let from = separator.saturating_sub(LONGEST_NAME);
    let mut before = &text[from..separator];
    while let [rest @ .., b' ' | b'\t' | b'"' | b'\'' | b'\\' | b']'] | [rest @ .., b'%', b'5', b'D' | b'd'] =
        before
    {
        before = rest;
    }
    let name = &before[before.len() - before.iter().rev().take_while(|it| is_in_a_name(**it)).count()..];
    let end = from + before.len();
    end - name.len()..end
}

fn with_curl_prefix(text: &[u8], name_start: usize) -> usize {
    match text[..name_start] {
        [b'<' | b'>', b' '] | [.., b'\n', b'<' | b'>', b' '] => name_start - 2,
        [b'<' | b'>'] | [.., b'\n', b'<' | b'>'] if name_start == text.len() => name_start - 1,
        _ => name_start,
    }
}

/// The content of the string that opens at `start`, and where it ends. One that is not closed ends with its line.
///
/// JSON within JSON has `\"` for its quotes, so a closing quote is one that is escaped as deeply as the opening one.
fn quoted(text: &[u8], start: usize) -> Option<(Range<usize>, usize)> {
    let opener = skip(text, start, b"\\");
    let (depth, quote) = (opener - start, *text.get(opener).filter(|&&byte| is_quote(byte))?);
    let (content, mut backslashes) = (opener + 1, 0);
    for (at, &byte) in text.iter().enumerate().skip(content) {
        match byte {
            b'\r' | b'\n' => return Some((content..at, at)),
            _ if byte == quote && backslashes % (2 * depth + 2) == depth => {
                return Some((content..at - depth, at + 1));
            }
            b'\\' => backslashes += 1,
            _ => backslashes = 0,
        }
    }
    Some((content..text.len(), text.len()))
}

fn skip(text: &[u8], from: usize, skipped: &[u8]) -> usize {
    from + text[from..].iter().take_while(|byte| skipped.contains(byte)).count()
}

fn is_in_a_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')
}

fn is_quote(byte: u8) -> bool {
    matches!(byte, b'"' | b'\'')
}

/// As a hash, a UUID or base64 does, and `user_profile_page_2` does not.
fn looks_random(value: &str) -> bool {
    let is_mixed =
        |run: &str| run.len() >= 8 && run.contains(char::is_numeric) && run.contains(char::is_alphabetic);
    value.len() > LONGEST_WORD
        && value.chars().all(|char| char.is_ascii_alphanumeric() || "+/=_-%".contains(char))
        && value.split(|char: char| !char.is_ascii_alphanumeric()).any(is_mixed)
}

/// Nothing, stars, a mask, or a variable that a shell has yet to fill in.
fn is_placeholder(value: &str) -> bool {
    let is_a_variable = value.strip_prefix('$').is_some_and(|name| {
        let is_named = name.starts_with(|char: char| char.is_ascii_alphabetic() || char == '_');
        let is_a_password = name.contains(char::is_lowercase) && name.contains(char::is_numeric);
        name.starts_with(['{', '(']) || (is_named && !is_a_password)
    });
    is_a_variable || value.starts_with("[redacted") || !value.contains(char::is_alphanumeric)
}
