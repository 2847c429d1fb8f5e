//! Telling from its text that JSON is too large to be held as a tree, in which two bytes may take a hundred.

/// In any one tree.
pub const MAX_JSON_VALUES: usize = 250_000;

/// The offset at which `json` goes past `limit` values, if it does. An empty array or object counts twice.
pub fn json_values_past(limit: usize, json: &str) -> Option<usize> {
    let (mut is_in_string, mut is_escaped) = (false, false);
    let mut starts = json.bytes().enumerate().filter(|&(_, byte)| {
        is_in_string ^= byte == b'"' && !is_escaped;
        is_escaped = is_in_string && byte == b'\\' && !is_escaped;
        !is_in_string && matches!(byte, b',' | b'[' | b'{')
    });
    starts.nth(limit).map(|(offset, _)| offset)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_stands_in_a_string_is_not_counted() {
        let json = r#"{"a,\",[": "\\", "b": [1, 2]}"#;
        assert_eq!(json_values_past(3, json), json.rfind(','));
        assert_eq!(json_values_past(4, json), None);
    }
}
