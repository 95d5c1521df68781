//! A test's name, as locum stores and prints it. Every name that a client or a runner gives comes in through here.
//!
//! A runner spells a test's parameters into its name, and one may be a password. The name is needed before that is
//! typed, so no parameter is kept.

use locum_strategies::page::scene::REDACTED;

/// A longer number may be a code.
const LONGEST_INDEX: usize = 3;

/// The name without the values in `test_login[ann-hunter2]` or `Login("ann", "hunter2")`.
///
/// The number of a case stays, as in the pytest plugin's `test_login[case 2]`. So does a remark after a space.
pub(crate) fn without_parameters(name: &str) -> String {
    let opens =
        |&(at, _): &(usize, &str)| name[..at].ends_with(|last: char| last.is_alphanumeric() || last == '_');
    // A path may hold brackets too, and a parameter may hold anything.
    let in_path =
        name.split_once("::").filter(|(path, _)| path.ends_with(".py")).map_or(0, |(path, _)| path.len());
    let Some((at, _)) = name.match_indices(['[', '(']).filter(|&(at, _)| at >= in_path).find(opens) else {
        return name.to_owned();
    };
    let (function, parameters) = name.split_at(at);
    let is_number = |part: &str| {
        let digits = part.strip_prefix("case ");
        digits.unwrap_or(part).bytes().all(|digit| digit.is_ascii_digit())
            && (digits.is_some() || part.len() <= LONGEST_INDEX)
    };
    if parameters.split(['[', ']', '(', ')']).all(is_number) {
        name.to_owned()
    } else {
        format!("{function}{REDACTED}")
    }
}

/// Whether a name has lost its parameters, and so may be that of several tests.
pub(crate) fn is_shared(name: &str) -> bool {
    name.ends_with(REDACTED)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parameters_go_and_all_else_stays() {
        for (name, stored) in [
            ("test_a.py::test_login[ann-hunter2]", "test_a.py::test_login[redacted]"),
            ("Shop.Login(\"ann\", \"a::b]\")", "Shop.Login[redacted]"),
            ("enters_code[492817]", "enters_code[redacted]"),
            ("login[ann, hunter2](0)", "login[redacted]"),
        ] {
            assert_eq!(without_parameters(name), stored);
            assert_eq!(without_parameters(stored), stored);
        }
        for kept in
            ["v(old)/test_a.py::test_login[case 1204]", "pays()[2]", "pays (as a guest)", "cart::pays", "é"]
        {
            assert_eq!(without_parameters(kept), kept);
        }
    }
}
