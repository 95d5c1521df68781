//! What a request's path asks for.

/// A path, after any base such as `/wd/hub`.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Route<'a> {
    /// `/session`.
    Sessions,
    /// `/session/{id}/{command}`. `root` is the whole path up to the end of the id.
    Session {
        root: &'a str,
        id: &'a str,
        command: &'a str,
    },
    /// `/locum/reasons`, which the proxy answers itself.
    Reasons,
    Other,
}

impl<'a> Route<'a> {
    pub fn of(path: &'a str) -> Self {
        let path = path.trim_end_matches('/');
        match path.split_once("/session/") {
            Some((_, rest)) => {
                let (id, command) = rest.split_once('/').unwrap_or((rest, ""));
                Self::Session { root: &path[..path.len() - rest.len() + id.len()], id, command }
            }
            None if path.ends_with("/session") => Self::Sessions,
            None if path == "/locum/reasons" => Self::Reasons,
            None => Self::Other,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_route_follows_any_base() {
        let session = |root, command| Route::Session { root, id: "7", command };
        for (path, route) in [
            ("/session", Route::Sessions),
            ("/wd/hub/session/", Route::Sessions),
            ("/session/7", session("/session/7", "")),
            ("/wd/hub/session/7/element/e/elements", session("/wd/hub/session/7", "element/e/elements")),
            ("/session/7/cookie/session", session("/session/7", "cookie/session")),
            ("/sessions", Route::Other),
            ("/locum/reasons", Route::Reasons),
            ("/status", Route::Other),
        ] {
            assert_eq!(Route::of(path), route, "{path}");
        }
    }
}
