//! Telling from its text that JSON is too large to be held as a tree, in which two bytes may take a hundred.

/// In any one tree.
pub const MAX_JSON_VALUES: usize = 100_000;

/// For each value inside `json`, the offset of the comma or bracket before it. An empty array or object counts twice.
pub fn json_values(json: &str) -> impl Iterator<Item = usize> {
    let (mut is_in_string, mut is_escaped) = (false, false);
    json.bytes().enumerate().filter_map(move |(offset, byte)| {
        is_in_string ^= byte == b'"' && !is_escaped;
        is_escaped = is_in_string && byte == b'\\' && !is_escaped;
        (!is_in_string && matches!(byte, b',' | b'[' | b'{')).then_some(offset)
    })
}

pub fn fits_a_tree(json: &str) -> bool {
    json_values(json).nth(MAX_JSON_VALUES).is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_stands_in_a_string_is_not_counted() {
        let json = r#"{"a,\",[": "\\", "b": [1, 2]}"#;
        assert_eq!(json_values(json).map(|at| &json[at..=at]).collect::<String>(), "{,[,");
    }
}
