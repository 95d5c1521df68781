//! The patterns with which settings name pages and locators.

use std::fmt;

use percent_encoding::percent_decode_str;
use unicode_normalization::UnicodeNormalization;
use wildmatch::WildMatch;

/// Text in which `*` is any text and `?` one character.
#[derive(Clone, Debug)]
pub struct Pattern(WildMatch);

impl Pattern {
    /// The pattern as a setting writes it.
    pub fn new(pattern: &str) -> Self {
        Self(WildMatch::new(&as_read(pattern)))
    }

    /// The same for [a page](as_page).
    pub fn of_page(pattern: &str) -> Self {
        Self::new(&as_page(pattern))
    }

    /// Whether all of `text` matches. Clients send a find by id as `[id="pay"]`, which is also `#pay`.
    pub fn matches(&self, text: &str) -> bool {
        let id =
            text.trim_start_matches('*').strip_prefix("[id=\"").and_then(|rest| rest.strip_suffix("\"]"));
        self.0.matches(&as_read(text)) || id.is_some_and(|id| self.0.matches(&format!("#{}", as_read(id))))
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// A page as reports write it. People also write it as a whole address, with no first slash, or with a last one.
pub fn as_page(text: &str) -> String {
    let is_path = text.starts_with(['/', '*', '?']) || text.starts_with("app:");
    let path = match text.split_once("://") {
        Some((_, rest)) => {
            rest.find('/').map_or(if rest.ends_with('*') { "*" } else { "/" }, |at| &rest[at..])
        }
        None if is_path || ["blank", "data", "srcdoc"].contains(&text) => text,
        None => &format!("/{text}"),
    };
    path.strip_suffix('/').filter(|rest| !rest.is_empty() && !rest.ends_with('#')).unwrap_or(path).to_owned()
}

/// People type `/café` where the browser says `/caf%C3%A9`, and a Mac may save its `é` as two characters.
fn as_read(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().nfc().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_find_by_id_matches_as_people_write_it() {
        for sent in ["#pay-now", r#"[id="pay-now"]"#, r#"*[id="pay-now"]"#] {
            assert!(Pattern::new("#pay*").matches(sent), "{sent}");
        }
        assert!(!Pattern::new("#pay*").matches(r#"[name="pay-now"]"#));
    }

    #[test]
    fn a_page_matches_however_its_address_is_written() {
        for pattern in
            ["/admin/users", "admin/users", "/admin/users/", "https://shop.test:8443/admin/*", "*/users"]
        {
            assert!(Pattern::of_page(pattern).matches("/admin/users"), "{pattern}");
            assert!(!Pattern::of_page(pattern).matches("/cart"), "{pattern}");
        }
        assert!(Pattern::of_page("https://shop.test").matches("/"));
    }

    #[test]
    fn a_page_matches_however_its_letters_are_encoded() {
        for pattern in ["/café/*", "/cafe\u{301}/*", "/caf%C3%A9/*", "/caf?/my menu"] {
            assert!(Pattern::new(pattern).matches("/caf%C3%A9/my%20menu"), "{pattern}");
            assert!(!Pattern::new(pattern).matches("/cafes/my%20menu"), "{pattern}");
        }
    }
}
