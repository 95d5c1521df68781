//! Seeded tests of reading and writing. `tests/command/fix_forms.rs` has the exact diff of each form.

use std::collections::BTreeSet;

use locum_strategies::locator::Locator;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::language::Language;
use super::parse::{ParseError, parse};
use super::tree::Kind;
use super::*;

fn files(name: &str, code: &str) -> TestFiles {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().canonicalize().unwrap().join(name);
    std::fs::write(&path, code).unwrap();
    files::read(&[path], BTreeSet::new()).unwrap()
}

/// The grammar's own tree, without what is inside strings.
fn syntax(name: &str, code: &str) -> Vec<String> {
    let Some(grammar) = Language::of(name.as_ref()).unwrap().grammar() else { return Vec::new() };
    let mut parser = tree_sitter::Parser::new();
    parser.set_language(&grammar).unwrap();
    let tree = parser.parse(code, None).unwrap();
    assert!(!tree.root_node().has_error(), "{name}: {code}");
    let (mut open, mut kinds) = (vec![tree.root_node()], Vec::new());
    while let Some(node) = open.pop() {
        let is_string =
            ["string", "scalar"].iter().any(|word| node.kind().contains(word)) || node.kind() == "value";
        kinds.push(if is_string { "string" } else { node.kind() }.to_owned());
        open.extend(node.children(&mut node.walk()).filter(|_| !is_string));
    }
    kinds
}

/// Each node of our tree, with its name or its value.
fn outline(files: &TestFiles) -> Vec<(Kind, String)> {
    files.sources[0].nodes().map(|node| (node.kind(), node.name().to_owned())).collect()
}

const OLD: &str = ".old";

#[rustfmt::skip]
const FILES: [(&str, &str); 24] = [
    ("a.py", "A = (By.CSS_SELECTOR, '.old')\nB = 'b'\n"),
    ("a.py", "A = (By.CSS_SELECTOR, f\".old\")\nB = 'b'\n"),
    ("a.py", "A = (By.CSS_SELECTOR, r'.old')\nB = 'b'\n"),
    ("a.py", "A = (By.CSS_SELECTOR, '''.old''')\nB = 'b'\n"),
    ("a.rs", "fn f() { By::Css(\".old\"); g(\"b\"); }"),
    ("a.rs", "fn f() { By::Css(r#\".old\"#); g(\"b\"); }"),
    ("a.js", "By.css('.old'); g('b');"),
    ("a.ts", "By.css(`.old`); g(`b`);"),
    ("A.java", "class A { By a = By.cssSelector(\".old\"); String b = \"b\"; }"),
    ("A.kt", "val a = By.cssSelector(\".old\")\nval b = \"b\"\n"),
    ("A.kt", "val a = By.cssSelector(\"\"\".old\"\"\")\nval b = \"b\"\n"),
    ("A.groovy", "def a = By.cssSelector(\".old\")\ndef b = 'b'\n"),
    ("A.groovy", "def a = By.cssSelector('.old')\ndef b = 'b'\n"),
    ("A.cs", "class A { By a = By.CssSelector(\".old\"); string b = \"b\"; }"),
    ("A.cs", "class A { By a = By.CssSelector(@\".old\"); string b = \"b\"; }"),
    ("A.cs", "class A { By a = By.CssSelector($\".old\"); string b = \"b\"; }"),
    ("a.rb", "find_element(css: \".old\")\ng('b')\n"),
    ("a.rb", "find_element(css: '.old')\ng('b')\n"),
    ("a.robot", "*** Test Cases ***\nT\n    Input Text    css:.old    b\n"),
    ("a.json", "{\"a\": \".old\", \"b\": \"b\"}"),
    ("a.yaml", "a: .old\nb: b\n"),
    ("a.yaml", "a: '.old'\nb: b\n"),
    ("a.yaml", "{a: \".old\", b: b}\n"),
    ("a.properties", "a=.old\nb=b\n"),
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(30), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_file_parses_as_before_with_only_that_string_changed(tail in "[\"'`#$@%&|:=, \\\\{}u\n\r\t\u{1b}\u{202e}é😀a]{0,10}") {
        let new = Locator::css(format!(".new{tail}"));
        for (name, code) in FILES {
            let before = files(name, code);
            let sources = Sources::new(&before);
            let sites = sources.of(&Locator::css(OLD));
            let rewrite = match sources.rewrites(&sites[0], &new, KindChange::InPlace) {
                Ok(mut all) => all.remove(0),
                Err(unfit) => {
                    let has_no_escapes = ["r'", "r#", "\"\"\"", "@\"", ": '."].iter().any(|mark| code.contains(mark));
                    prop_assert!(unfit == Unfit::CannotSpell && has_no_escapes, "{name}: {code}: {unfit}");
                    continue;
                }
            };
            let sent = rewrite.applied(&sites[0]).unwrap();
            prop_assert!(successors(&new).contains(&sent), "{name}: {sent}");
            let mut changed = code.to_owned();
            rewrite.edits.iter().rev().for_each(|(_, (span, text))| changed.replace_range(span.clone(), text));
            prop_assert_eq!(syntax(name, &changed), syntax(name, code), "{}", changed);
            let expected: Vec<_> = outline(&before).into_iter().map(|(kind, text)| (kind, text.replace(OLD, &sent.value))).collect();
            prop_assert_eq!(outline(&files(name, &changed)), expected, "{}", changed);
        }
    }

    #[test]
    fn no_code_is_too_broken_to_search(
        code in "(By\\.ID,|By::Id\\(|By\\.id\\(|format|def f|class |\\*\\*\\* Keywords|  |!|\\.|self|A|[\"'`#\\\\/*(){}\\[\\]=,:|+%$@rufxé\n]){0,40}",
    ) {
        for name in FILES.iter().map(|(name, _)| name).collect::<BTreeSet<_>>() {
            let files = files(name, &code);
            prop_assert!(Sources::new(&files).of(&Locator::xpath("~")).is_empty());
        }
    }
}

#[test]
fn code_that_nests_too_deep_is_refused() {
    let brackets = format!("{}1{}", "[".repeat(5000), "]".repeat(5000));
    let read = |code: String, language| {
        std::thread::Builder::new()
            .stack_size(32 << 20)
            .spawn(move || parse(&code, language).err())
            .unwrap()
            .join()
            .unwrap()
    };
    for language in [Language::Python, Language::JavaScript, Language::Json, Language::Yaml, Language::Ruby] {
        assert_eq!(read(brackets.clone(), language), Some(ParseError::TooDeep), "{language:?}");
    }
    assert_eq!(read("- ".repeat(5000) + "a", Language::Yaml), Some(ParseError::TooDeep));
}

#[test]
fn values_that_multiply_or_go_round_in_circles_are_given_up() {
    let doubling: String =
        (1..60).map(|at| format!("a{at} = a{0} + a{0} if x else a{0}\n", at - 1)).collect();
    let code = format!(
        "a0 = 'a'\n{doubling}find(By.ID, a59)\ndef f(x):\n  return f(x + 'b')\nfind(By.ID, f('c'))\n\
         class A(B): pass\nclass B(A): pass\nfind(By.ID, A.x)\nfind(By.ID, 'save')\n"
    );
    let files = files("a.py", &code);
    let sites = Sources::new(&files).of(&Locator::css("[id=\"save\"]"));
    assert_eq!((sites[0].certainty, sites[0].places()[0].line), (Certainty::Sure, code.lines().count()));
}
