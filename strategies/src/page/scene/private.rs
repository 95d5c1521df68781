//! What looks private though nobody named it: mail addresses, card and account numbers, keys and tokens.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

/// No word is as long.
const LONGER_THAN_WORDS: usize = 32;

const SHAPES: [&str; 8] = [
    r"[\w.+%-]+(?:@|%40)[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}",
    r"(?<card>(?-u:\b)[2-6](?:[ \u{a0}-]?[0-9]){12,18}(?-u:\b))",
    r"(?-u:\b)[A-Z]{2}[0-9]{2}(?: ?[A-Z0-9]{4}){3,7}(?: ?[A-Z0-9]{1,3})?(?-u:\b)",
    // The credentials in an address, whatever its scheme.
    r"://(?<credentials>[^\s/:@]*:[^\s@]+)@",
    // Keys that say what they are.
    r"(?-u:\b)(?:[a-z]{2}_(?:live|test)_|sk-|gh[a-z]_|github_pat_|gl[a-z]{2,4}-|xox[a-z]-|AKIA|ASIA|AIza|npm_|eyJ|Bearer )[A-Za-z0-9_.=-]{8,}",
    r"(?i:password|passwd|secret|token|_key|apikey)=(?<assigned>[^\s&;]{4,})",
    r"(?<base64>[A-Za-z0-9+/]{32,}={0,2})",
    r"(?<run>[A-Za-z0-9]{16,})",
];

static ANY_SHAPE: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(&SHAPES.join("|")).ok());

/// Where a text holds something of a private shape.
pub(super) fn places(text: &str) -> Vec<Range<usize>> {
    let Some(shapes) = ANY_SHAPE.as_ref().filter(|shapes| shapes.is_match(text)) else { return Vec::new() };
    let mut places = Vec::new();
    for found in shapes.captures_iter(text) {
        let (whole, is) = (found.get_match(), |kind| found.name(kind).is_some());
        if is("base64") && !is_base64(whole.as_str()) {
            // A path, of which only some segments may be tokens.
            let mut start = whole.start();
            for run in whole.as_str().split(['/', '+', '=']) {
                places.extend((run.len() >= 16 && is_random(run)).then(|| start..start + run.len()));
                start += run.len() + 1;
            }
        } else if (!is("card") || has_check_digit(whole.as_str()))
            && (!is("run") || is_random(whole.as_str()))
        {
            places.push(found.name("credentials").or(found.name("assigned")).unwrap_or(whole).range());
        }
    }
    places
}

/// Random bytes in Base64 have about as many capitals as small letters, and a path has few.
fn is_base64(run: &str) -> bool {
    4 * run.bytes().filter(u8::is_ascii_uppercase).count() >= run.len()
}

/// Luhn's test, which every card number passes.
fn has_check_digit(number: &str) -> bool {
    let digits = number.chars().rev().filter_map(|digit| digit.to_digit(10)).enumerate();
    let weighted =
        digits.map(|(place, digit)| if place % 2 == 1 { 2 * digit % 10 + digit / 5 } else { digit });
    weighted.sum::<u32>() % 10 == 0
}

/// Whether a run of letters and digits changes its kind too often to be words.
fn is_random(run: &str) -> bool {
    let count =
        |parts: fn(u8, u8) -> bool| run.as_bytes().windows(2).filter(|pair| parts(pair[0], pair[1])).count();
    let at_digits = count(|one, next| one.is_ascii_digit() != next.is_ascii_digit());
    let at_capitals = count(|one, next| one.is_ascii_lowercase() && next.is_ascii_uppercase());
    run.len() >= LONGER_THAN_WORDS || at_digits >= 3 || 4 * (at_digits + at_capitals) >= run.len()
}
