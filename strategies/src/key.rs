//! What one baseline and one signal are about: a locator, in a scope, in a frame, on a page.

use crate::digest;
use crate::locator::{Locator, matches};
use crate::page::scene::{Secrets, Tree, Typed};
use crate::settings::Pages;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::locator::{branches, named_texts};
use crate::pattern::Pattern;

/// A locator, and where it is used.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Key {
    /// The [page](page_of) in the window.
    pub page: String,
    /// The page in the frame, if the find was in one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub frame: Option<String>,
    /// The locators that found the parent, outermost first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub scope: Vec<Locator>,
    /// What the test asked for.
    pub locator: Locator,
}

impl Key {
    /// Its page, frame and scope, in words.
    pub fn location(&self) -> String {
        let frame = self.frame.iter().map(|frame| format!(", in frame {frame}"));
        let scope = self.scope.iter().rev().map(|parent| format!(", under {parent}"));
        std::iter::once(self.page.clone()).chain(frame).chain(scope).collect()
    }

    /// The same on every machine and in every run. Signals and baseline files bear it.
    pub fn id(&self) -> String {
        let locators = self.scope.iter().chain([&self.locator]).flat_map(|one| [&*one.using, &*one.value]);
        let place = [&*self.page, self.frame.as_deref().unwrap_or_default()];
        digest(&place.into_iter().chain(locators).collect::<Vec<_>>())
    }

    /// What is masked in its scenes, once a test has typed. A locator that names a part of that must still be able to meet it.
    pub fn secrets(&self, known: Secrets, typed: &Typed) -> Secrets {
        let named = named_texts(&self.locator);
        let unnamed = typed.iter().filter(|typed| !named.iter().any(|text| typed.contains(text.as_str())));
        known
            .with_typed(unnamed)
            .sparing(self.scope.iter().chain([&self.locator]).map(|one| one.value.as_str()))
    }

    /// The elements of a web scene that its locator matches, in document order.
    pub fn matches(&self, tree: &Tree<'_>) -> Vec<usize> {
        matches(&branches(&self.locator), tree)
    }

    /// The same key, on the same document at an address with no hash route.
    pub fn without_route(&self) -> Self {
        let path = self.page.split_once('#').map_or(self.page.as_str(), |(path, _)| path);
        Self { page: path.to_owned(), ..self.clone() }
    }
}

/// An address's path and hash route, without origin, query, record ids or tokens.
pub fn page_of(address: &str, pages: &Pages) -> String {
    let Ok(url) = Url::parse(address) else { return "unknown".to_owned() };
    let mut path = match url.scheme() {
        "about" => url.path().to_owned(),
        "app" => address.to_owned(),
        // The folder differs from one machine to the next.
        "file" => format!("/{}", url.path().rsplit('/').next().unwrap_or_default()),
        scheme if url.cannot_be_a_base() => scheme.to_owned(),
        _ => plain_path(url.path()),
    };
    let fragment = url.fragment().unwrap_or_default().trim_start_matches('!');
    let (route, route_query) = fragment.split_once('?').unwrap_or((fragment, ""));
    // Any other fragment is a place on the same page.
    if route.contains('/') && !route.contains('=') && plain_path(route) != "/" {
        path = format!("{path}#{}", plain_path(route));
    }
    let pattern = pages.patterns.iter().find(|pattern| Pattern::new(pattern).matches(&path));
    let mut page = pattern.cloned().unwrap_or_else(|| without_ids(&path));
    let pairs = url.query_pairs().chain(url::form_urlencoded::parse(route_query.as_bytes()));
    let mut kept: Vec<_> = pairs.filter(|(key, _)| pages.query_keys.iter().any(|kept| kept == key)).collect();
    kept.sort();
    for (index, (key, value)) in kept.iter().enumerate() {
        page += &format!("{}{key}={value}", if index == 0 { '?' } else { '&' });
    }
    page
}

/// Without empty segments, and without parameters such as `;jsessionid=…`.
fn plain_path(path: &str) -> String {
    let segments =
        path.split('/').filter_map(|segment| segment.split(';').next()).filter(|name| !name.is_empty());
    format!("/{}", segments.collect::<Vec<_>>().join("/"))
}

fn without_ids(path: &str) -> String {
    let template = |segment: &str| {
        let (name, route) = segment.strip_suffix('#').map_or((segment, ""), |name| (name, "#"));
        format!("{}{route}", if is_id(name) { "*" } else { name })
    };
    path.split('/').map(template).collect::<Vec<_>>().join("/")
}

/// Whether a segment is a number, holds a long one, or is a token or a mail address.
fn is_id(segment: &str) -> bool {
    if segment.contains('@') || segment.contains("%40") {
        return true;
    }
    // Escaped letters are words, whatever digits spell them.
    let plain: String =
        url::form_urlencoded::parse(segment.as_bytes()).flat_map(|(key, value)| [key, value]).collect();
    let digits = plain.chars().filter(char::is_ascii_digit).count();
    let numbers = plain.split(|letter: char| !letter.is_ascii_digit()).filter(|run| !run.is_empty()).count();
    let capitals = plain.chars().filter(char::is_ascii_uppercase).count();
    let leads_with_number = plain.split('-').next().is_some_and(|head| head.parse::<u64>().is_ok());
    let is_token = plain.len() >= 20 && capitals * 4 >= plain.len() && capitals * 4 <= plain.len() * 3;
    leads_with_number
        || digits >= 4
        || (numbers >= 2 && plain.len() >= 6 && !plain.contains(['-', '.']))
        || is_token
        || plain
            .rsplit_once(['-', '_'])
            .is_some_and(|(_, tail)| tail.len() >= 3 && tail.parse::<u64>().is_ok())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::Settings;

    #[test]
    fn a_page_is_its_path_and_route() {
        let pages = Settings::default().pages;
        for (address, page) in [
            ("https://ann:pw@shop.test:8080/cart/?token=1#total", "/cart"),
            ("http://a.test/orders/17/edit", "/orders/*/edit"),
            ("http://a.test/u/3f2b8c1e-9d4a-4b7e-8f10-2c6d5e4a7b90", "/u/*"),
            ("http://a.test/reset/aZxKqPwLmNbVcXsDfGhJ", "/reset/*"),
            ("http://a.test/invoices/INV-204", "/invoices/*"),
            ("http://a.test/v2/step1/index2.html", "/v2/step1/index2.html"),
            ("http://a.test/caf%C3%A9/%E6%97%A5", "/caf%C3%A9/%E6%97%A5"),
            ("http://a.test/app;jsessionid=X#!/users/9?tab=2", "/app#/users/*"),
            ("http://a.test/#/", "/"),
            ("http://a.test/cb#access_token=a/b", "/cb"),
            ("file:///home/me/site/index.html", "/index.html"),
            ("data:text/html,<p>secret", "data"),
        ] {
            assert_eq!(page_of(address, &pages), page, "{address}");
        }
    }

    #[test]
    fn settings_join_and_part_pages() {
        let mut pages = Settings::default().pages;
        pages.patterns = vec!["/users/*/profile".into()];
        pages.query_keys = vec!["view".into()];
        assert_eq!(
            page_of("http://a.test/users/ann/profile?x=1&view=grid", &pages),
            "/users/*/profile?view=grid"
        );
    }
}
