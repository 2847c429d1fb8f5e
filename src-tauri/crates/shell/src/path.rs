//! Recognises a script that is nothing but the path of a program.

use crate::{ParseError, limits};
use brush_parser::word::{self, Parameter, ParameterExpr, WordPiece, WordPieceWithSource};

/// The path that any shell would start for `script`, with no arguments, if that is certain.
///
/// It may use the variables for which `value_of` has a value.
pub fn only_path(script: &str, value_of: impl Fn(&str) -> Option<String>) -> Option<String> {
    let pieces = |text: &str| {
        limits::check_word(text)?;
        word::parse(text, &limits::options()).map_err(ParseError::syntax)
    };
    join(&limits::within_limits(script, pieces).ok()?, false, &value_of).filter(|path| path.contains('/'))
}

fn join(
    pieces: &[WordPieceWithSource],
    is_quoted: bool,
    value_of: &impl Fn(&str) -> Option<String>,
) -> Option<String> {
    // Outside quotes, no other character is sure to neither end the word nor be expanded.
    let is_plain =
        |text: &String| is_quoted || text.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c));
    let texts = pieces.iter().map(|it| match &it.piece {
        WordPiece::Text(text) => {
            Some(text.clone()).filter(|it| is_plain(it) && !it.contains(['$', '`', '\\']))
        }
        WordPiece::SingleQuotedText(text) => Some(text.clone()),
        WordPiece::DoubleQuotedSequence(inner) => join(inner, true, value_of),
        WordPiece::ParameterExpansion(ParameterExpr::Parameter {
            parameter: Parameter::Named(name),
            indirect: false,
        }) => value_of(name).filter(is_plain),
        _ => None,
    });
    texts.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn path_of(script: &str) -> Option<String> {
        let variables = [("APP", "/app"), ("SPACED", "/my app"), ("GLOB", "/a*")];
        only_path(script, |name| variables.iter().find(|it| it.0 == name).map(|it| it.1.to_owned()))
    }

    #[test]
    fn quotes_and_known_variables_are_resolved() {
        for (script, path) in [
            ("./guard.sh", "./guard.sh"),
            ("$APP/guard", "/app/guard"),
            ("${APP}/guard", "/app/guard"),
            ("\"$SPACED\"/guard", "/my app/guard"),
            ("\"${GLOB}/a b\"", "/a*/a b"),
            ("'./$APP'", "./$APP"),
        ] {
            assert_eq!(path_of(script).as_deref(), Some(path), "{script}");
        }
    }

    #[test]
    fn anything_more_is_left_to_a_shell() {
        let words = "guard $SPACED/a $GLOB/a $OTHER/a ${APP:-x}/a ~/a ./a* ./{a,b} A=b/c #./a ./a;./b ./a& ./a>b \
                     ./a\\b $(pwd)/a `pwd`/a \"./$(pwd)\" \"./a $'./a' $1/a";
        for script in words.split(' ').chain(["", "./a b", "./a\n./b"]) {
            assert_eq!(path_of(script), None, "{script}");
        }
    }
}
