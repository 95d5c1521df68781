//! One spelling for text that reads the same.

use unicode_normalization::UnicodeNormalization;

/// Collapses each run of white space into one space, and trims the ends.
pub fn squash(text: &str) -> String {
    let mut squashed = String::with_capacity(text.len());
    for piece in text.split_whitespace() {
        if !squashed.is_empty() {
            squashed.push(' ');
        }
        squashed.push_str(piece);
    }
    squashed
}

/// Folds away what does not change a label: letter case, Unicode form, line breaks, the shape of
/// quotes and dashes, invisible characters, and spaces beside punctuation.
pub fn normalise(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    let mut after_space = false;
    // On their own, guillemets are arrows that point opposite ways.
    let quoted = text.contains('«') && text.contains('»');
    let plain = |letter| if quoted && matches!(letter, '«' | '»') { Some('"') } else { plain(letter) };
    // Some typographic marks decompose into a space and an accent, so they are folded first.
    for letter in text.chars().filter_map(plain).nfkc().flat_map(char::to_lowercase) {
        if letter.is_whitespace() {
            after_space = true;
            continue;
        }
        if after_space && letter.is_alphanumeric() && folded.ends_with(char::is_alphanumeric) {
            folded.push(' ');
        }
        after_space = false;
        folded.push(letter);
    }
    folded
}

/// The normalised words of `text`. An apostrophe inside a word stays in it.
pub fn words(text: &str) -> Vec<String> {
    normalise(text)
        .split(|letter: char| !letter.is_alphanumeric() && letter != '\'')
        .map(|word| word.trim_matches('\''))
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

fn plain(letter: char) -> Option<char> {
    Some(match letter {
        '‘' | '’' | '‚' | '‛' | 'ʼ' | '′' | '`' | '´' => '\'',
        '“' | '”' | '„' | '‟' | '″' => '"',
        '‐' | '‑' | '‒' | '–' | '—' | '−' => '-',
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe0f}' | '\u{feff}' => return None,
        other => other,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_that_read_the_same_are_equal() {
        for (one, other) in [
            ("That's it", "That’s it"),
            ("Sign in", "SIGN\n  IN"),
            ("Bienvenue à bord!", "Bienvenue a\u{300} bord\u{a0}!"),
            ("Wait...", "Wait…"),
            ("Check-out", "Check\u{2011}\u{200b}out"),
        ] {
            assert_eq!(normalise(one), normalise(other));
        }
    }

    #[test]
    fn accents_digits_and_word_breaks_still_count() {
        for (one, other) in [("côte", "cote"), ("1 2", "12"), ("now here", "nowhere"), ("«", "»")] {
            assert_ne!(normalise(one), normalise(other));
        }
    }

    #[test]
    fn words_keep_contractions_whole() {
        assert_eq!(words("Don’t save, 'ever'!"), ["don't", "save", "ever"]);
    }
}
