//! The engine against a page in memory.

mod page;

use std::sync::Arc;

use locum_strategies::baseline::Use;
use locum_strategies::decision::Outcome;
use locum_strategies::locator::Locator;
use locum_strategies::settings::Mode;
use tempfile::TempDir;

use self::page::MemoryPage;
use super::journal::{self, Event as Noted};
use super::{Caller, Element, Event, Fault, FindRequest, Page, Participant, Session, Verdict};
use crate::Config;

const FORM: [(&str, &str, &str); 4] = [
    ("h1", "", "Profile"),
    ("input", "secret", ""),
    ("button", "save", "Save"),
    ("button", "cancel", "Cancel"),
];
const SAVE: usize = 2;

/// One browser of a project.
struct Browser {
    session: Session,
    participant: Arc<Participant>,
    page: MemoryPage,
}

impl Browser {
    fn new(project: &TempDir, mode: Mode) -> Self {
        let config =
            Config::builder().dir(project.path()).run(format!("{mode:?}")).mode(mode).build().unwrap();
        let participant = Participant::join(config);
        Self {
            session: Session::new(&participant, Some("test"), None),
            participant,
            page: MemoryPage::new(&FORM),
        }
    }

    /// A browser that shows the recorded form, with another id on its Save button.
    async fn after_rename(project: &TempDir, mode: Mode) -> Self {
        let recording = Self::new(project, Mode::Record);
        recording.click("#save").await;
        recording.session.close();
        let browser = Self::new(project, mode);
        browser.page.edit(|rows| rows[SAVE].1 = "save-button");
        browser
    }

    async fn ask(&self, caller: Option<&Caller>, selector: &str) -> (Vec<Element>, Result<Verdict, Fault>) {
        let request =
            FindRequest::new(Locator::css(selector), false, None, &self.session.settings().attributes);
        let matches = self.page.find(&request).await.unwrap();
        let verdict = self.session.find(caller, &request, &matches, Some(&self.page)).await;
        (matches, verdict)
    }

    async fn find(&self, selector: &str) -> Verdict {
        self.ask(None, selector).await.1.unwrap()
    }

    async fn click(&self, selector: &str) {
        let (matches, verdict) = self.ask(None, selector).await;
        assert_eq!(verdict.unwrap(), Verdict::Stands);
        self.session.follow(None, &[Event::Operated(matches[0].clone()), Event::Acted], None).await;
    }

    fn noted(&self) -> Vec<Noted> {
        journal::read(&self.participant.shared.run).flatten().map(|entry| entry.event).collect()
    }
}

fn save_button() -> Verdict {
    Verdict::Give(vec![MemoryPage::element(SAVE)])
}

#[tokio::test]
async fn a_renamed_element_is_healed_and_the_heal_is_on_disk_when_the_test_gets_it() {
    let project = TempDir::new().unwrap();
    let browser = Browser::after_rename(&project, Mode::Heal).await;
    assert_eq!(browser.find("#save").await, save_button());
    let [Noted::Decided(finding)] = &browser.noted()[..] else { panic!("{:?}", browser.noted()) };
    assert_eq!(
        (finding.outcome, &finding.suggestion),
        (Outcome::Healed, &Some(Locator::css("#save-button")))
    );
}

#[tokio::test]
async fn strict_mode_and_a_removed_element_are_refused_with_the_reason() {
    let project = TempDir::new().unwrap();
    let strict = Browser::after_rename(&project, Mode::Strict).await;
    assert!(
        matches!(strict.find("#save").await, Verdict::Refuse(reason) if reason.ends_with("use #save-button"))
    );
    let healing = Browser::new(&project, Mode::Heal);
    healing.page.edit(|rows| rows.retain(|row| *row != FORM[SAVE]));
    assert!(matches!(healing.find("#save").await, Verdict::Refuse(reason) if reason.contains("\"Save\"")));
}

#[tokio::test]
async fn a_heal_is_given_again_only_while_its_key_and_its_document_stay() {
    let project = TempDir::new().unwrap();
    let browser = Browser::after_rename(&project, Mode::Heal).await;
    let captures_for_a_heal = async || {
        let before = browser.page.captures();
        assert_eq!(browser.find("#save").await, save_button());
        browser.page.captures() - before
    };
    assert_eq!([captures_for_a_heal().await, captures_for_a_heal().await], [1, 0]);
    browser.page.edit(|rows| rows[SAVE].2 = "Saving");
    assert_eq!(captures_for_a_heal().await, 0);
    browser.page.edit(|rows| rows[SAVE] = ("button", "btn-save", "Save"));
    assert_eq!(captures_for_a_heal().await, 1);
    browser.page.reload();
    assert_eq!(captures_for_a_heal().await, 1);
}

#[tokio::test]
async fn a_heal_is_suspect_once_its_locator_matches_another_element_of_the_same_document() {
    for (is_reloaded, is_another) in [(false, true), (true, true), (false, false)] {
        let project = TempDir::new().unwrap();
        let browser = Browser::after_rename(&project, Mode::Heal).await;
        assert_eq!(browser.find("#save").await, save_button());
        browser.page.edit(|rows| if is_another { rows.push(FORM[SAVE]) } else { rows[SAVE] = FORM[SAVE] });
        if is_reloaded {
            browser.page.reload();
        }
        assert_eq!(browser.find("#save").await, Verdict::Stands);
        assert_eq!(browser.noted().contains(&Noted::Suspect), is_another && !is_reloaded);
    }
}

#[tokio::test]
async fn a_baseline_keeps_the_most_that_the_test_did_with_its_element() {
    let save = || MemoryPage::element(SAVE);
    let read = || Event::Read { elements: vec![save()], answer: "Save".to_owned() };
    for (events, expected) in [
        (vec![Event::Acted], Use::Waited),
        (vec![read()], Use::Read),
        (vec![Event::Operated(save()), read()], Use::Operated),
    ] {
        let project = TempDir::new().unwrap();
        let browser = Browser::new(&project, Mode::Record);
        browser.find("#save").await;
        browser.session.follow(None, &events, None).await;
        browser.session.close();
        let store = &browser.participant.shared.store;
        let baseline = store.load(&store.keys().unwrap()[0].0).unwrap().unwrap();
        assert_eq!(baseline.use_of(&baseline.variants[0]), expected);
    }
}

#[tokio::test]
async fn keys_that_go_to_a_password_field_by_its_focus_become_a_secret() {
    let project = TempDir::new().unwrap();
    let browser = Browser::new(&project, Mode::Heal);
    for (field, text) in [("#secret", "hunter2hunter2"), ("#save", "plain words")] {
        browser.click(field).await;
        browser.session.follow(None, &[Event::Typed { field: None, text: text.to_owned() }], None).await;
    }
    assert_eq!(browser.participant.scrub("hunter2hunter2, plain words"), "[redacted], plain words");
    browser.session.close();
}

#[tokio::test]
async fn a_fault_of_the_page_is_noted_and_so_is_the_miss_on_which_its_test_ends() {
    let project = TempDir::new().unwrap();
    let browser = Browser::after_rename(&project, Mode::Heal).await;
    let caller = |test: &str| Caller { test: test.to_owned(), ..Caller::default() };
    browser.page.break_captures("the page is too large");
    assert!(matches!(browser.ask(Some(&caller("first")), "#save").await.1, Err(Fault::Page(_))));
    browser.session.follow(Some(&caller("second")), &[Event::Navigated], None).await;
    assert_eq!(browser.noted(), [Noted::Undecided("the page is too large".to_owned()), Noted::EndedOnMiss]);
}
