//! Whether what was read is the text that was asked for.

use unicode_normalization::UnicodeNormalization;

use crate::page::text::normalise;

/// Whether OCR that gave `seen` may have been looking at `wanted`.
///
/// Case, spacing, line breaks and the shape of quotes do not count, nor do shapes that fonts draw
/// alike: `I`, `l` and `1`; `O` and `0`; `rn` and `m`. One number never reads as another.
pub fn reads_as(seen: &str, wanted: &str) -> bool {
    // The underline of a link shows between its words.
    has_shapes_of(seen, wanted)
        || (seen.contains('_') && !wanted.contains('_') && has_shapes_of(&seen.replace('_', " "), wanted))
}

fn has_shapes_of(seen: &str, wanted: &str) -> bool {
    let seen: String = seen.nfc().collect();
    let seen = comparable(seen.split_whitespace().flat_map(glyphs));
    let wanted = comparable(normalise(wanted).chars().map(|letter| Glyph { letter, or: "" }));
    seen.len() == wanted.len()
        && seen.iter().zip(&wanted).all(|(seen, wanted)| {
            (seen.letter == wanted.letter || seen.or.contains(wanted.letter))
                && (seen.starts_word == wanted.starts_word || !(seen.inside_number || wanted.inside_number))
        })
}

/// A normalised letter, and the others that its shape could be.
struct Glyph {
    letter: char,
    or: &'static str,
}

/// A glyph in a text without spaces.
struct Placed {
    letter: char,
    or: &'static str,
    starts_word: bool,
    /// A digit after a digit: the one place where a space changes the meaning.
    inside_number: bool,
}

/// The glyphs of one word and a space. The word's other letters rule out most confusions: the `l`
/// of `fall` is no capital `I`, and the `1` of `10` is no letter.
fn glyphs(word: &str) -> Vec<Glyph> {
    let unmistakable = |letter: &char| !matches!(letter, 'I' | 'l');
    let has_letters = word.chars().any(char::is_alphabetic);
    let has_small = word.chars().filter(unmistakable).any(char::is_lowercase);
    let in_capitals = word.chars().skip(1).filter(unmistakable).any(char::is_uppercase) && !has_small;
    let mut glyphs = Vec::new();
    for (index, shape) in word.chars().enumerate() {
        let or = match shape {
            '|' => "il1",
            'l' if index == 0 || !has_small => "i1",
            'I' if !in_capitals => "l1",
            'l' | 'I' => "1",
            'O' | 'o' => "0",
            '1' if has_letters => "il",
            '0' if has_letters => "o",
            _ => "",
        };
        glyphs.extend(normalise(shape.encode_utf8(&mut [0; 4])).chars().map(|letter| Glyph { letter, or }));
    }
    glyphs.push(Glyph { letter: ' ', or: "" });
    glyphs
}

fn comparable(glyphs: impl Iterator<Item = Glyph>) -> Vec<Placed> {
    let mut placed: Vec<Placed> = Vec::new();
    let mut starts_word = false;
    for Glyph { letter, or } in glyphs {
        let letter = if letter == '"' { '\'' } else { letter };
        match (placed.last_mut(), letter) {
            (_, ' ') => {}
            (Some(last), 'n') if last.letter == 'r' => last.letter = 'm',
            (Some(last), '\'') if last.letter == '\'' => {}
            (last, _) => {
                let inside_number = letter.is_numeric() && last.is_some_and(|last| last.letter.is_numeric());
                placed.push(Placed { letter, or, starts_word, inside_number });
            }
        }
        starts_word = letter == ' ';
    }
    placed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_same_text_reads_the_same() {
        for (seen, wanted) in [
            ("SIGN\nIN", "Sign in"),
            ("Signin", "Sign in"),
            ("Sign_in", "Sign in"),
            ("Sign _in", "Sign in"),
            ("Sign ln", "sign in"),
            ("Select AII", "Select all"),
            ("EDlT", "Edit"),
            ("He1p", "Help"),
            ("0K", "OK"),
            ("Page 1O", "Page 10"),
            ("Step l", "Step 1"),
            ("Retum", "Return"),
            ("“Don’t”", "\"Don't\""),
            ("Wait ...", "Wait…"),
            ("a\u{300} bord", "À bord"),
        ] {
            assert!(reads_as(seen, wanted), "{seen} / {wanted}");
        }
    }

    #[test]
    fn other_words_and_other_numbers_do_not() {
        for (seen, wanted) in [
            ("Plan A", "Plan B"),
            ("Save as", "Save"),
            ("my file", "my_file"),
            ("1_2", "12"),
            ("Mall", "Mail"),
            ("FAIL", "fall"),
            ("Row 18", "Row 13"),
            ("1 2", "12"),
            ("12", "1 2"),
            ("1.5", "15"),
            ("-5", "5"),
            ("100", "10"),
            ("10", "IO"),
            ("Size 5", "Size S"),
            ("", "Save"),
        ] {
            assert!(!reads_as(seen, wanted), "{seen} / {wanted}");
        }
    }

    proptest::proptest! {
        #[test]
        fn numbers_read_only_as_themselves(one in 0..2000u32, other in 0..2000u32) {
            assert_eq!(reads_as(&format!("Order {one}"), &format!("Order {other}")), one == other);
        }
    }
}
