//! Seeded property tests of keys and of the stored formats.

use std::sync::{Arc, LazyLock};

use image::RgbImage;
use locum_strategies::baseline::{Baseline, MAX_VARIANTS, Variant};
use locum_strategies::decision::{Outcome, Rule};
use locum_strategies::locator::Locator;
use locum_strategies::page::description::ElementDescription;
use locum_strategies::page::geometry::Rect;
use locum_strategies::page::picture::Picture;
use locum_strategies::settings::Settings;
use proptest::collection::{btree_map, vec};
use proptest::option;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::engine::journal::{self, Event, Finding, Journal};
use crate::engine::store::Store;
use locum_strategies::key::{Key, page_of};

static SETTINGS: LazyLock<Settings> = LazyLock::new(Settings::default);

/// Any characters at all.
const TEXT: &str = "(?s).{0,12}";

fn key(text: &'static str) -> impl Strategy<Value = Key> {
    let locator = move || (text, text).prop_map(|(using, value)| Locator::new(using, value));
    // A frame's page is never empty.
    let frame = option::of(text.prop_map(|path| format!("/{path}")));
    (text, frame, vec(locator(), 0..3), locator()).prop_map(|(page, frame, scope, locator)| Key {
        page,
        frame,
        scope,
        locator,
    })
}

fn description() -> impl Strategy<Value = ElementDescription> {
    (TEXT, btree_map(TEXT, TEXT, 0..3), vec(TEXT, 0..3), TEXT, any::<bool>()).prop_map(
        |(label, attributes, owner, hint, hidden)| ElementDescription {
            label,
            attributes,
            owner,
            hint,
            hidden,
            ..ElementDescription::default()
        },
    )
}

fn variant() -> impl Strategy<Value = Variant> {
    let rect = proptest::array::uniform4(-1e6_f32..1e6)
        .prop_map(|[x, y, width, height]| Rect::new(x, y, width, height));
    (description(), rect, option::of(vec(any::<u8>(), 18)), vec(TEXT, 0..3)).prop_map(
        |(element, place, pixels, stood_out)| {
            let image = pixels.and_then(|pixels| RgbImage::from_raw(3, 2, pixels));
            let picture =
                image.map(|image| Picture { element: place, image: Arc::new(image), ..Picture::default() });
            Variant { element, place, picture, stood_out, ..Variant::default() }
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn origin_credentials_query_and_record_ids_make_no_other_page(
        words in vec("[a-z]{1,8}", 1..4),
        host in "[a-z]{1,8}",
        secret in "[A-Za-z0-9]{1,12}",
        id in prop_oneof!["[0-9]{1,12}", "[0-9a-f]{7}[0-9]-[0-9a-f]{3}[0-9]-4[0-9a-f]{3}-8[0-9a-f]{3}-[0-9a-f]{12}"],
    ) {
        let path = words.join("/");
        let address = format!("https://ann:{secret}@{host}.test:81/{path}/{id}/?token={secret}#{secret}");
        prop_assert_eq!(page_of(&address, &SETTINGS.pages), format!("/{path}/*"));
    }

    #[test]
    fn any_address_has_a_page(start in "http://a.test/|file:///|about:|blob:|", rest in "[a1/#!?=;%@é.-]{0,20}") {
        let page = page_of(&format!("{start}{rest}"), &SETTINGS.pages);
        prop_assert!(!page.contains('?') && (start == "about:" || !page.is_empty()), "{page}");
    }

    // Few letters, so that keys often differ only in where one part ends and the next begins.
    #[test]
    fn keys_share_an_id_or_a_file_only_when_equal(keys in vec(key("[aA/]?"), 30)) {
        let store = Store::new("store".as_ref());
        let named: Vec<_> = keys.iter().map(|key| (key, key.id(), store.path(key).to_string_lossy().to_lowercase())).collect();
        for ((one, id, path), (other, other_id, other_path)) in named.iter().flat_map(|one| named.iter().map(move |other| (one, other))) {
            prop_assert_eq!((id == other_id, path == other_path), (one == other, one == other));
        }
    }

    #[test]
    fn a_baseline_reads_back_as_it_was_written(key in key(TEXT), variants in vec(variant(), 1..4), list: bool, test in TEXT) {
        let mut baseline = Baseline { list, matched_in: [test].into(), ..Baseline::default() };
        variants.into_iter().for_each(|variant| baseline.insert(variant, &locum_strategies::settings::Settings::default().attributes));
        let dir = tempfile::tempdir()?;
        let store = Store::new(dir.path());
        store.update(&key, |stored| *stored = baseline.clone())?;
        prop_assert_eq!(store.load(&key)?, Some(baseline));
        prop_assert!(store.path(&key).canonicalize()?.starts_with(dir.path().canonicalize()?));
    }

    #[test]
    fn the_latest_variant_is_never_the_one_that_is_dropped(variants in vec(variant(), 1..20)) {
        let mut baseline = Baseline::default();
        for variant in variants {
            baseline.insert(variant.clone(), &SETTINGS.attributes);
            prop_assert!(baseline.variants.contains(&variant) && baseline.variants.len() <= MAX_VARIANTS);
        }
    }

    #[test]
    fn a_journal_reads_back_as_it_was_written(
        entries in vec((key(TEXT), option::of(TEXT), TEXT, 0.0_f32..1.0), 0..4),
    ) {
        let run = tempfile::tempdir()?;
        let journal = Journal::start(run.path())?;
        let mut written = Vec::new();
        for (key, test, reason, confidence) in entries {
            let (suggestion, changes) = (Some(Locator::css(&reason)), vec![reason.clone()]);
            let (outcome, rule) = (Outcome::Gone, Rule::Rival);
            let finding = Finding { outcome, strategy: None, confidence, likeness: confidence, rule, reason, suggestion, proposal: None, runners_up: Vec::new(), changes, case: None, ordered_by: None, is_strict: false };
            let event = Event::Decided(Box::new(finding));
            journal.write(&key, test.as_deref(), None, event.clone())?;
            written.push((key, test, event));
        }
        let read = journal::read(run.path()).map(|entry| entry.map(|entry| (entry.key, entry.test, entry.event)));
        prop_assert_eq!(read.collect::<Result<Vec<_>, _>>()?, written);
    }
}
