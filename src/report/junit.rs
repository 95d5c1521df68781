//! The report as JUnit XML, for a CI system's test tab. Each piece of work is a failed case.

use std::io::{self, Write};

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::group::{self, Group};
use super::overview::Overview;
use super::{Report, text};
use crate::text::visible;

type Xml<'a> = Writer<&'a mut dyn Write>;

pub(super) fn write(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    let (groups, overview) = (group::groups(&report.run.signals), Overview::of(report).paragraph());
    let (tests, failures) = (groups.len().max(1).to_string(), groups.len().to_string());
    let totals = [("name", "locum"), ("tests", &tests), ("failures", &failures), ("errors", "0")];
    let cases = |xml: &mut Xml<'_>| {
        xml.create_element("properties").write_inner_content(|xml| {
            let overview = visible(&overview);
            let attributes = [("name", "overview"), ("value", &*overview)];
            xml.create_element("property").with_attributes(attributes).write_empty().map(drop)
        })?;
        // Some CI systems take a file without cases for a fault.
        if groups.is_empty() {
            xml.create_element("testcase")
                .with_attributes([("classname", "locum"), ("name", "no signals")])
                .write_empty()?;
        }
        groups.iter().try_for_each(|group| case(report, group, xml))
    };
    let mut xml = Writer::new_with_indent(out, b' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites").with_attributes(totals).write_inner_content(|xml| {
        xml.create_element("testsuite").with_attributes(totals).write_inner_content(cases).map(drop)
    })?;
    writeln!(xml.get_mut())
}

fn case(report: &Report<'_>, group: &Group<'_>, xml: &mut Xml<'_>) -> io::Result<()> {
    let (first, outcome) = (group.first, group.first.outcome.to_string());
    let mut attributes = vec![("classname", format!("locum.{outcome}")), ("name", group.title())];
    if let Some(place) = first.sources.first() {
        attributes.extend([("file", place.file.clone()), ("line", place.line.to_string())]);
    }
    let attributes =
        attributes.iter().map(|(name, value)| (*name, visible(value).into_owned())).collect::<Vec<_>>();
    let message = group.findings().join("; ");
    let failure = |xml: &mut Xml<'_>| {
        let element = xml
            .create_element("failure")
            .with_attributes([("type", &*outcome), ("message", &visible(&message))]);
        element
            .write_text_content(BytesText::new(&text::entry(group, Some(report), text::Colours::Off)))
            .map(drop)
    };
    let attributes = attributes.iter().map(|(name, value)| (*name, value.as_str()));
    xml.create_element("testcase").with_attributes(attributes).write_inner_content(failure).map(drop)
}
