//! The tokens that iOS predicates and UiAutomator selectors are both made of.

use crate::locator::DEEPEST;

#[derive(Clone, Debug, PartialEq)]
enum Token {
    /// A name or a number.
    Word(String),
    /// A string, without its quotes and escapes.
    Quoted(String),
    Sign(char),
}

/// A reader of tokens.
pub(super) struct Tokens {
    /// What is left, the next one last.
    left: Vec<Token>,
}

impl Tokens {
    /// None where a string does not end, or brackets nest too deeply to follow.
    pub fn new(text: &str) -> Option<Self> {
        let is_word = |letter: &char| letter.is_alphanumeric() || *letter == '_';
        let (mut letters, mut left, mut depth) = (text.chars().peekable(), Vec::new(), 0_usize);
        while let Some(letter) = letters.next() {
            match letter {
                '"' | '\'' => left.push(Token::Quoted(quoted(&mut letters, letter)?)),
                _ if letter.is_whitespace() => {}
                _ if is_word(&letter) => {
                    let rest = std::iter::from_fn(|| letters.next_if(is_word));
                    left.push(Token::Word(std::iter::once(letter).chain(rest).collect()));
                }
                _ => {
                    depth = (depth + usize::from(letter == '(')).saturating_sub(usize::from(letter == ')'));
                    left.push((depth <= DEEPEST).then_some(Token::Sign(letter))?);
                }
            }
        }
        left.reverse();
        Some(Self { left })
    }

    pub fn is_done(&self) -> bool {
        self.left.is_empty()
    }

    /// Takes a keyword, in any letter case, or a run of signs, if it comes next.
    pub fn take(&mut self, wanted: &str) -> bool {
        if wanted.starts_with(char::is_alphabetic) {
            let is_it =
                |token: &mut Token| matches!(token, Token::Word(word) if word.eq_ignore_ascii_case(wanted));
            return self.left.pop_if(is_it).is_some();
        }
        let signs: Vec<Token> = wanted.chars().rev().map(Token::Sign).collect();
        let found = self.left.ends_with(&signs);
        self.left.truncate(self.left.len() - if found { signs.len() } else { 0 });
        found
    }

    pub fn expect(&mut self, wanted: &str) -> Option<()> {
        self.take(wanted).then_some(())
    }

    pub fn word(&mut self) -> Option<String> {
        match self.left.pop_if(|token| matches!(token, Token::Word(_)))? {
            Token::Word(word) => Some(word),
            _ => None,
        }
    }

    pub fn string(&mut self) -> Option<String> {
        match self.left.pop_if(|token| matches!(token, Token::Quoted(_)))? {
            Token::Quoted(text) => Some(text),
            _ => None,
        }
    }
}

fn quoted(letters: &mut impl Iterator<Item = char>, quote: char) -> Option<String> {
    let mut text = String::new();
    loop {
        match letters.next()? {
            '\\' => match letters.next()? {
                'n' => text.push('\n'),
                't' => text.push('\t'),
                escaped @ ('\\' | '"' | '\'') => text.push(escaped),
                other => text.extend(['\\', other]),
            },
            letter if letter == quote => return Some(text),
            letter => text.push(letter),
        }
    }
}
