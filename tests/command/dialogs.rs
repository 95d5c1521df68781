//! Dialogs through the proxy, with a driver on which one opens at a chosen moment.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::harness::Project;
use crate::mock::{Client, Message, Mock, Reply, Stage};
use crate::proxy::proxy;

#[derive(Default)]
struct Page {
    /// The `unhandledPromptBehavior` of the latest session.
    behaviour: Value,
    /// Whether a dialog opens as locum's next script arrives.
    is_due: bool,
    is_open: bool,
    /// Each way in which one was closed.
    closed: Vec<&'static str>,
}

impl Page {
    fn close(&mut self, how: &'static str) -> Reply {
        self.is_open = false;
        self.closed.push(how);
        Reply::value(200, Value::Null)
    }

    fn answer(&mut self, request: &Message) -> Option<Reply> {
        self.is_open |= Stage::errand(request).is_some() && std::mem::take(&mut self.is_due);
        match request.asked().rsplit('/').next()? {
            "session" => {
                self.behaviour =
                    request.json()["capabilities"]["alwaysMatch"]["unhandledPromptBehavior"].clone();
                None
            }
            _ if !self.is_open => None,
            "text" => Some(Reply::value(200, "Sure?".into())),
            "accept" => Some(self.close("accepted")),
            "dismiss" => Some(self.close("dismissed")),
            _ => {
                if self.behaviour != "ignore" {
                    self.close("by the driver");
                }
                Some(Reply::value(500, json!({ "error": "unexpected alert open", "message": "Sure?" })))
            }
        }
    }
}

fn driver() -> (Mock, Arc<Mutex<Page>>) {
    let (stage, page) = (Stage::default(), Arc::<Mutex<Page>>::default());
    let served = Arc::clone(&page);
    let answer = move |request: &Message| {
        let own = served.lock().expect("a sound lock").answer(request);
        own.unwrap_or_else(|| stage.answer(request))
    };
    (Mock::start(answer), page)
}

fn title(client: &mut Client) -> u16 {
    client.send(&format!("GET {}/title", client.session), "").status()
}

#[test]
fn a_dialog_that_meets_locums_script_stays_and_one_that_meets_the_test_is_closed_as_asked() {
    for (asked, status, closed) in [(None, 500, "dismissed"), (Some("accept"), 200, "accepted")] {
        let ((upstream, page), project) = (driver(), Project::new());
        let proxy = proxy(&project, &upstream.url(), &["--max-sessions", "1"]);
        let wanted = json!({ "alwaysMatch": { "unhandledPromptBehavior": asked } });
        let mut client = proxy.client().open_with(wanted.clone());
        page.lock().unwrap().is_due = true;
        assert_eq!(client.find("#btn-export"), "export");
        assert!(page.lock().unwrap().is_open);
        assert_eq!((title(&mut client), title(&mut client)), (status, 200));

        // The same holds once the proxy no longer follows the session.
        proxy.client().open_with(wanted);
        page.lock().unwrap().is_open = true;
        assert_eq!(title(&mut client), status);
        assert_eq!(page.lock().unwrap().closed, [closed; 2]);
    }
}

#[test]
fn with_bidi_a_lost_dialog_is_told_of_and_a_known_find_loses_none_that_the_test_would_not() {
    let ((upstream, page), project) = (driver(), Project::new());
    let with_bidi = json!({ "alwaysMatch": { "webSocketUrl": true } });
    let recording = proxy(&project, &upstream.url(), &[]);
    let mut client = recording.client().open_with(with_bidi.clone());
    assert_eq!(client.find("#btn-export"), "export");
    page.lock().unwrap().is_due = true;
    assert_eq!(client.find("#btn-print"), "print");
    let warnings = recording.stop();
    assert!(matches!(&warnings[..], [one] if one.contains("the driver closed it")), "{warnings:?}");

    let passing = proxy(&project, &upstream.url(), &[]);
    let mut client = passing.client().open_with(with_bidi);
    page.lock().unwrap().is_due = true;
    assert_eq!(client.find("#btn-export"), "export");
    assert!(page.lock().unwrap().is_due, "locum sent a script");
    assert_eq!((title(&mut client), title(&mut client)), (500, 200));
    assert_eq!(passing.stop(), [""; 0]);
}
