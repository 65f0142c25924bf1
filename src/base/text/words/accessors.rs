//! The names by which code reaches a field.

/// `name` with its first letter in upper case.
pub fn capitalised(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// The methods through which other classes reach a field.
pub fn accessors(field: &str) -> [String; 3] {
    ["set", "get", "is"].map(|verb| format!("{verb}{}", capitalised(field)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn accessors_are_named_for_a_field_in_any_script() {
        assert_eq!(super::accessors("änderung"), ["setÄnderung", "getÄnderung", "isÄnderung"]);
    }
}
