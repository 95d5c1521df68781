//! Results from JUnit XML, which most runners can write.

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use crate::engine::journal::results::TestOutcome;
use crate::engine::test_name::without_parameters;

/// One `<testcase>`.
#[derive(Debug, PartialEq)]
pub(super) struct TestCase {
    pub class: String,
    pub name: String,
    pub outcome: TestOutcome,
}

impl TestCase {
    /// Whether a test that gives itself this name can be this case: it is its name, alone or after its class.
    pub fn is_called(&self, test: &str) -> bool {
        let Some(before) = test.strip_suffix(&self.name) else { return false };
        let class = before.trim_end_matches(['.', ':', '#', ' ']);
        before.is_empty() || (class != before && self.class.ends_with(class))
    }
}

pub(super) fn read(xml: &str) -> Result<Vec<TestCase>, quick_xml::Error> {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    let (mut cases, mut open) = (Vec::new(), None);
    loop {
        match (reader.read_event()?, &mut open) {
            (Event::Start(tag), None) if tag.name().as_ref() == b"testcase" => {
                let (class, name) =
                    (attribute(&tag, "classname")?, without_parameters(&attribute(&tag, "name")?));
                open = Some(TestCase { class, name, outcome: TestOutcome::Passed });
            }
            (Event::Start(tag), Some(case)) => match tag.name().as_ref() {
                b"failure" | b"error" => case.outcome = TestOutcome::Failed,
                b"skipped" => case.outcome = case.outcome.max(TestOutcome::Skipped),
                _ => {}
            },
            (Event::End(tag), _) if tag.name().as_ref() == b"testcase" => cases.extend(open.take()),
            (Event::Eof, _) => return Ok(cases),
            _ => {}
        }
    }
}

fn attribute(tag: &BytesStart<'_>, name: &str) -> Result<String, quick_xml::Error> {
    let value = tag.try_get_attribute(name)?.map(|found| found.unescape_value()).transpose()?;
    Ok(value.unwrap_or_default().into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_case_has_an_outcome_and_goes_by_its_name_with_or_without_its_class() {
        let xml = r#"<testsuite><testcase classname="shop.CartTest" name="pays &amp; leaves"/>
            <testcase name="b"><failure>no</failure></testcase><testcase name="c"><skipped/></testcase>
            <testcase name="cut short">"#;
        let cases = read(xml).expect("cases");
        let outcomes: Vec<_> = cases.iter().map(|case| case.outcome).collect();
        assert_eq!(outcomes, [TestOutcome::Passed, TestOutcome::Failed, TestOutcome::Skipped]);
        for (test, is_it) in [
            ("pays & leaves", true),
            ("CartTest#pays & leaves", true),
            ("shop.CartTest.pays & leaves", true),
            ("OrderTest.pays & leaves", false),
            ("repays & leaves", false),
        ] {
            assert_eq!(cases[0].is_called(test), is_it, "{test}");
        }
    }
}
