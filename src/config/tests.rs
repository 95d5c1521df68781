use locum_strategies::settings::DEFAULTS;

use super::environment::Environment;
use super::*;

fn load(folder: &Path, variables: &[(&str, &str)]) -> Result<Config, Error> {
    let environment = Environment::new(variables.iter().map(|&(name, value)| (name.into(), value.into())));
    Config::builder().project_in(folder, &environment).build()
}

fn project(text: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(FILE_NAME), text).unwrap();
    folder
}

const LAYERED: &str = r##"
[[overrides]]
page = "/checkout*"
gate.margin = 0.13
mode = "strict"

[[overrides]]
page = "/checkout*"
locator = ["#pay*", "#buy"]
gate.margin = 0.14

[profiles.ci]
gate.margin = 0.12

[[profiles.ci.overrides]]
locator = "#buy"
gate.margin = 0.15

[gate]
margin = 0.11
"##;

#[test]
fn each_layer_beats_the_one_below() {
    let folder = project(LAYERED);
    let (ci, margin) = (("LOCUM_PROFILE", "ci"), ("LOCUM_GATE_MARGIN", "0.16"));
    for (variables, page, locator, expected) in [
        (&[][..], "/", "#pay", 0.11),
        (&[ci], "/", "#pay", 0.12),
        (&[ci], "/checkout/card", "#name", 0.13),
        (&[ci], "/checkout", "#pay-now", 0.14),
        (&[], "/checkout", "#buy", 0.14),
        (&[ci], "/checkout", "#buy", 0.15),
        (&[ci, margin], "/checkout", "#buy", 0.16),
    ] {
        let settings = load(folder.path(), variables).unwrap().settings_for(page, &Locator::css(locator));
        assert_eq!(settings.gate.margin, expected, "{variables:?} {page} {locator}");
    }
}

#[test]
fn a_run_that_records_or_is_off_does_so_under_any_override() {
    for (run, expected) in [(Mode::Heal, Mode::Strict), (Mode::Record, Mode::Record), (Mode::Off, Mode::Off)]
    {
        let config = Config::builder().mode(run).toml(LAYERED).build().unwrap();
        assert_eq!(config.settings_for("/checkout", &Locator::css("a")).mode, expected);
    }
}

#[test]
fn overridden_settings_are_made_once() {
    let config = Config::builder().toml(LAYERED).build().unwrap();
    let [one, other] = ["a", "b"].map(|selector| config.settings_for("/checkout", &Locator::css(selector)));
    assert!(Arc::ptr_eq(&one, &other));
}

#[test]
fn the_folder_sits_beside_the_file_that_was_found() {
    let folder = project("mode = 'strict'");
    let below = folder.path().join("crates/app");
    let config = load(&below, &[("LOCUM_DIR", ""), ("LOCUM_BIN", "locum")]).unwrap();
    assert_eq!((config.dir(), config.settings().mode), (&*folder.path().join(".locum"), Mode::Strict));
    assert_eq!(load(&below, &[("LOCUM_DIR", below.to_str().unwrap())]).unwrap().dir(), below);
}

#[test]
fn code_gives_what_a_file_gives() {
    let checkout = Override::locator("#pay*").on_page("/checkout").set("gate.margin", 0.3);
    let built = Config::builder().set("attributes.test_ids", vec!["data-e2e"]).with_override(checkout);
    let written = "attributes.test_ids = ['data-e2e']\n\
                   overrides = [{ locator = '#pay*', page = '/checkout', gate.margin = 0.3 }]";
    let [built, written] = [built, Config::builder().toml(written)].map(|one| one.build().unwrap());
    let pay = Locator::css("#pay");
    assert_eq!(built.settings_for("/checkout", &pay).gate.margin, 0.3);
    for page in ["/", "/checkout"] {
        assert_eq!(built.settings_for(page, &pay), written.settings_for(page, &pay));
    }
    assert_eq!(Config::builder().run("nightly").build().unwrap().run(), "nightly");
}

#[test]
fn a_file_as_windows_saves_it_reads_as_a_clean_one() {
    let text = format!("\u{feff}{}", DEFAULTS.replace(".0\n", "\n").replace('\n', "\r\n"));
    assert_eq!(load(project(&text).path(), &[]).unwrap().settings(), &Settings::default());
    let fault = load(project("\u{feff}[gate]\r\n\r\nmargn = 1\r\n").path(), &[]).unwrap_err().to_string();
    assert!(fault.contains("locum.toml:3: `gate.margn`"), "{fault}");
}

#[test]
fn every_setting_has_a_variable_and_a_default_in_range() {
    let folder = project("");
    for (key, default) in schema::defaults() {
        let name = format!("LOCUM_{}", key.replace('.', "_").to_uppercase());
        let config = load(folder.path(), &[(&name, &default.to_string())]).unwrap();
        let given: Vec<_> = config.in_force(None).values().map(|(_, one)| one.pair()).collect();
        assert_eq!(given, [(key.as_str(), default.clone())]);
    }
}

#[test]
fn a_variable_needs_no_quotes_or_brackets() {
    let variables = [
        ("LOCUM_MODE", "strict\r"),
        ("LOCUM_STRATEGIES_OCR_LANGUAGES", "eng, deu"),
        ("LOCUM_GATE_MARGIN", ".5"),
    ];
    let settings = load(project("").path(), &variables).unwrap().settings().clone();
    assert_eq!((settings.mode, settings.gate.margin), (Mode::Strict, 0.5));
    assert_eq!(settings.strategies.ocr.languages, ["eng", "deu"]);
}

#[test]
fn a_bad_file_names_the_line_the_key_and_the_remedy() {
    for (text, expected) in [
        (
            "[gate]\nconfidance = 0.7",
            ":2: `gate.confidance` is not a setting; did you mean `gate.confidence`?",
        ),
        (
            "\n[strategies.pixle]\nweight = 1",
            ":2: `strategies.pixle` is not a setting; did you mean `strategies.pixel`?",
        ),
        ("[strategies.ocr]\nwieght = 1", "did you mean `strategies.ocr.weight`?"),
        ("[runs]\nmode = 'off'", ":2: `runs.mode` is not a setting; did you mean `mode`?"),
        ("[ocr]\nweight = 0", "did you mean `strategies.ocr`?"),
        ("[profile.ci]\nmode = 'off'", "did you mean `profiles`?"),
        ("[profiles.unused]\ngate.margn = 1", ":2: `gate.margn` is not a setting"),
        ("[profiles]\nmode = 'off'", ":2: `mode` must be under a profile's name"),
        ("strategies.ocr = 0", ":1: `strategies.ocr` is a table of settings"),
        (
            "mode = 'Strict'",
            ":1: `mode`: \"Strict\" is not one of heal, strict, record, off; did you mean \"strict\"?",
        ),
        ("suggestions.prefer = ['testid']", "did you mean \"test_id\"?"),
        ("gate.confidence = 60", ":1: `gate.confidence` must be a number from 0 to 2"),
        ("gate.margin = nan", "`gate.margin` must be a number from 0 to 1"),
        ("gate.margin = '0.1'", "`gate.margin` must be a number"),
        ("strategies.lcs.weight = -1", "`strategies.lcs.weight` must be a number from 0 to 100"),
        ("gate.budget_ms = 1.5", "`gate.budget_ms` must be a whole number"),
        ("runs.keep = 0", "`runs.keep` must be a whole number from 1"),
        ("runs.keep = 99999999999999999999", ":1: `runs.keep`"),
        ("strategies.ocr.languages = 'deu'", "must be a list in brackets, such as [\"eng\"]"),
        ("strategies.ocr.languages = []", "one language or more"),
        ("redact.patterns = ['(']", ":1: `redact.patterns`: regex parse error"),
        ("redact.patterns = ['']", "holds an empty text"),
        ("\ngate.margin = 0,1", ":2: not valid TOML"),
        ("[overrides]\npage = '/'", ":1: write each override as `[[overrides]]`"),
        ("\n[[overrides]]\nmode = 'off'", ":2: an override needs a `page` or a `locator`"),
        ("[[overrides]]\nlocators = ['a']", ":2: `locators` is not a setting; did you mean"),
        ("[[overrides]]\npages = ['/']", "did you mean `page`?"),
        ("[[overrides]]\npage = []\nmode = 'off'", ":2: `page` must be a pattern"),
        ("[[overrides]]\nruns.keep = 1\npage = '/'", ":2: `runs.keep` holds for a whole run"),
        ("[[overrides]]\npage = '/'\nmode = 'record'", ":3: `mode` in an override can be"),
    ] {
        let fault = Config::builder().toml(text).build().unwrap_err().to_string();
        assert!(fault.contains(expected), "{text}\n{fault}");
    }
}

#[test]
fn a_file_past_the_limits_is_refused() {
    let deep = format!("mode = {}", "[".repeat(100_000));
    for (text, expected) in [(deep, "not valid TOML"), ("#".repeat(2_000_000), "limit of 1 MB")] {
        let fault = load(project(&text).path(), &[]).unwrap_err().to_string();
        assert!(fault.contains(expected), "{fault}");
    }
}

#[test]
fn a_bad_variable_is_named() {
    let folder = project(LAYERED);
    for (variable, expected) in [
        (("LOCUM_MODE", "strikt"), "LOCUM_MODE: `mode`: \"strikt\" is not one of"),
        (("LOCUM_GATE_MARGN", "1"), "LOCUM_GATE_MARGN is not a setting; did you mean LOCUM_GATE_MARGIN?"),
        (("LOCUM_GATE_MARGIN", "0,1"), "LOCUM_GATE_MARGIN: `gate.margin` must be a number"),
        (("LOCUM_PROFILE", "CI"), "has no profile `CI`; did you mean `ci`?"),
        (("LOCUM_CONFIG", "absent.toml"), "cannot read the settings in absent.toml"),
    ] {
        let fault = load(folder.path(), &[variable]).unwrap_err().to_string();
        assert!(fault.contains(expected), "{fault}");
    }
}
