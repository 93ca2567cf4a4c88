//! The attributes of an edge as a Python dictionary: `{'weight': 4, 'name': 'High St, north'}`.

/// Returns each key and value, without quotes.
pub(super) fn entries(dictionary: &str) -> impl Iterator<Item = (&str, &str)> {
    let inside = dictionary.trim_start_matches('{').strip_suffix('}').unwrap_or_default();
    let mut depth = 0i64;
    let mut quote = None;
    let mut is_escaped = false;
    let ends_entry = move |character: char| {
        match (quote, character) {
            _ if is_escaped => is_escaped = false,
            (Some(_), '\\') => is_escaped = true,
            (Some(open), _) if character == open => quote = None,
            (None, '\'' | '"') => quote = Some(character),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth -= 1,
            (None, ',') => return depth == 0,
            _ => {}
        }
        false
    };
    inside.split_terminator(ends_entry).filter_map(|entry| {
        let (key, value) = entry.split_once("':").or(entry.split_once("\":"))?;
        Some((unquoted(key), unquoted(without_type(value.trim()))))
    })
}

fn unquoted(text: &str) -> &str {
    text.trim().trim_matches(['\'', '"'])
}

/// NumPy writes a number as `np.float64(4.0)`.
fn without_type(value: &str) -> &str {
    match value.strip_suffix(')').and_then(|call| call.split_once('(')) {
        Some((name, number)) if !name.is_empty() => number,
        _ => value,
    }
}
