//! Every field of the JSON that 0.1.0 printed, with its type.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::frozen;
use crate::harness::fixture;

/// Adds `PATH TYPE` for this value and for all that it holds.
fn collect(path: &str, value: &Value, fields: &mut BTreeSet<String>) {
    let kind = match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(items) => {
            items.iter().for_each(|item| collect(&format!("{path}[]"), item, fields));
            "array"
        }
        Value::Object(members) => {
            members.iter().for_each(|(name, member)| collect(&format!("{path}.{name}"), member, fields));
            "object"
        }
    };
    fields.insert(format!("{path} {kind}"));
}

#[test]
fn every_field_is_printed_with_its_type() {
    let project = frozen::project();
    project.write("screen.png", std::fs::read(fixture("canvas/screen.png")).unwrap());
    project.write("locum.toml", project.read("locum.toml") + "[profiles.ci]\nmode = 'strict'\n");
    // Some fields are printed only where a setting would bring a heal about, so one case gets a bar that is too high.
    let case = ".locum/runs/upgraded-5f631cf5/cases/e5370ccdb688-efc61edb.json";
    let raised = project.read(case).replace(r#""gate":{"confidence":0.6"#, r#""gate":{"confidence":1.9"#);
    assert_ne!(raised, project.read(case));
    project.write(case, raised);
    for section in include_str!("json_fields.txt").replace('\r', "").split("\n\n") {
        let (lines, fields): (Vec<_>, Vec<_>) = frozen::entries(section).partition(|it| !it.starts_with('.'));
        let mut printed = BTreeSet::new();
        for line in &lines {
            collect("", &frozen::json(&project, line), &mut printed);
        }
        let missing: Vec<_> = fields.iter().filter(|&&field| !printed.contains(field)).collect();
        assert!(missing.is_empty(), "{lines:?} no longer print {missing:#?}");
    }
}
