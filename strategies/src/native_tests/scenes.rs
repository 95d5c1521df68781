use super::*;
use crate::page::description::ElementDescription;
use crate::page::geometry::Rect;
use crate::page::native::{SourceError, is_depicted};
use crate::page::scene::{Role, States};

fn description(layout: &Layout, node: usize) -> ElementDescription {
    Describer::new(layout.scene(), &Settings::default()).describe(node)
}

#[test]
fn both_dialects_give_one_box_one_role_and_one_label() {
    let ios = ios(r#"<X.Button name="pay" label="Pay" x="10" y="20" width="100" height="40">
        <X.StaticText name="Pay" label="Pay" value="Pay" visible="false" x="20" y="30" width="40" height="20"/></X.Button>"#);
    let android = android(
        r#"<android.widget.FrameLayout bounds="[0,0][1170,2400]">
        <android.view.ViewGroup resource-id="com.shop:id/pay" clickable="true" bounds="[30,60][330,180]">
        <android.widget.TextView text="Pay"/></android.view.ViewGroup></android.widget.FrameLayout>"#,
    );
    for (layout, node, platform, factor) in
        [(ios, 2, Platform::Ios, 1.0), (android, 2, Platform::Android, 3.0)]
    {
        let (scene, seen, rect) =
            (layout.scene(), description(&layout, node), Rect::new(10.0, 20.0, 100.0, 40.0));
        assert_eq!((scene.platform, scene.screen_width, scene.nodes[node].rect), (platform, 390.0, rect));
        assert_eq!((seen.role, &*seen.label), (Role::Button, "Pay"));
        assert_eq!(seen.attributes.into_iter().collect::<Vec<_>>(), [("id".into(), "pay".into())]);
        assert!(
            layout.is_at(node, rect.scaled(factor))
                && !layout.is_at(node, rect.scaled(factor).shifted(0.0, 3.0))
        );
        assert!(is_depicted(scene, 1170, 2532) && !is_depicted(scene, 2532, 1170));
    }
}

#[test]
fn what_a_field_holds_is_nowhere_in_the_scene() {
    let ios = ios(r#"<X.Other name="Mail ann@shop.test Notes" label="Mail ann@shop.test Notes">
        <X.TextField name="mail" label="Mail" value="ann@shop.test" placeholderValue="Your mail"/>
        <X.SecureTextField name="secret" value="hunter-22"/><X.StaticText name="Is hunter-22" label="Is hunter-22"/>
        <X.TextView value="first line&#10;second line"><X.StaticText name="second line" label="second line"/></X.TextView>
        </X.Other>"#);
    let android = android(
        r#"<android.view.View content-desc="Mail, ann@shop.test">
        <android.widget.EditText text="ann@shop.test" hint="Mail"/>
        <android.view.View password="true" text="hunter-22"/><android.widget.TextView text="Is hunter-22"/></android.view.View>"#,
    );
    for (layout, mail) in [(ios, 3), (android, 2)] {
        let stored = serde_json::to_string(layout.scene()).expect("a scene");
        assert!(!["ann@", "hunter", " line"].iter().any(|typed| stored.contains(typed)), "{stored}");
        assert!(layout.scene().nodes[mail..mail + 3].iter().all(|node| node.is(States::PRIVATE)));
        assert_eq!(description(&layout, mail).label, "Mail");
        assert_eq!(description(&layout, mail + 1).attribute("type"), Some("password"));
        assert_eq!(
            layout.within(mail + 2).private.len(),
            layout.scene().nodes.len() - mail - usize::from(mail == 3)
        );
    }
}

#[test]
fn a_row_that_is_scrolled_away_is_not_hidden_and_a_covered_screen_is() {
    let list = |visible| {
        format!(
            r#"<X.Table visible="{visible}" x="0" y="0" width="390" height="844">
        <X.Cell visible="false" x="0" y="900" width="390" height="44"/></X.Table>"#
        )
    };
    let layout = ios(&(list(true) + &list(false)));
    let hidden: Vec<bool> = layout.scene().nodes[2..].iter().map(|node| node.is(States::HIDDEN)).collect();
    assert_eq!(hidden, [false, false, true, true]);
    assert!(!layout.scene().shows(3));
}

#[test]
fn a_view_that_the_settings_name_is_concealed() {
    for platform in BOTH {
        let (mut layout, meant) =
            basket([holding("group", "account", [text("GB29 NWBK")]).meant()]).layout(platform);
        assert!(
            layout.conceal(&["#account".to_owned(), ".price".to_owned()]).contains(&"GB29 NWBK".to_owned())
        );
        assert!(!serde_json::to_string(layout.scene()).expect("a scene").contains("GB29"));
        assert!(layout.scene().nodes[meant[0]].is(States::PRIVATE));
    }
}

#[test]
fn a_button_in_the_same_box_of_another_row_is_another_view() {
    for platform in BOTH {
        let (then, meant) = people(&["Ann", "Bob"], "remove", "Bob").layout(platform);
        let still_has = |names| then.still_has(&people(names, "remove", "").layout(platform).0, &meant);
        assert!(still_has(&["Ann", "Bob", "Cy"]) && !still_has(&["Ann", "Cy"]) && !still_has(&["Ann"]));
    }
}

#[test]
fn alerts_are_dialogs() {
    let ios = ios(r#"<X.Alert name="Delete?" label="Delete?"><X.Button name="OK" label="OK"/></X.Alert>"#);
    let android = android(
        r#"<android.widget.FrameLayout bounds="[60,900][1110,1400]"><android.widget.Button text="OK"/></android.widget.FrameLayout>"#,
    );
    assert!(description(&ios, 3).dialog && description(&android, 2).dialog);
}

#[test]
fn a_turned_android_screen_is_as_wide_as_its_display() {
    let source = r#"<hierarchy rotation="1" width="2400" height="1170"><android.view.View bounds="[0,0][2400,1170]"/></hierarchy>"#;
    let depicted = |display| is_depicted(Layout::parse(source, display).expect("source").scene(), 2532, 1170);
    assert!(depicted(PHONE) && !depicted(Display::default()));
}

#[test]
fn a_broken_character_spoils_only_its_own_text() {
    let layout = android(
        r#"<android.widget.TextView text="&#55357;&#56832;"/><android.widget.TextView text="A &amp; B"/>"#,
    );
    assert_eq!(description(&layout, 2).label, "A & B");
}

#[test]
fn bad_source_is_refused_with_its_cause() {
    let error = |source: &str| Layout::parse(source, PHONE).expect_err("no scene");
    for source in ["", "no XML", "<hierarchy><a></hierarchy>", "<hierarchy><a/>", "<hierarchy a=b/>"] {
        assert!(matches!(error(source), SourceError::Malformed(_)), "{source}");
    }
    assert_eq!(error("<html><body/></html>"), SourceError::UnknownDialect);
    assert_eq!(error(&format!("<hierarchy>{}", "<a>".repeat(100_000))), SourceError::TooLarge);
    assert_eq!(error(&format!("<hierarchy>{}</hierarchy>", "<a/>".repeat(50_000))), SourceError::TooLarge);
}

#[test]
fn all_around_an_android_dialog_is_blank() {
    let layout = android(
        r#"<android.widget.FrameLayout bounds="[90,900][1080,1500]">
        <android.widget.Button text="OK" bounds="[780,1350][1050,1470]"/></android.widget.FrameLayout>"#,
    );
    let scene = layout.within(0);
    let is_blank = |x, y| scene.private.iter().any(|part| part.contains(Rect::new(x, y, 5.0, 5.0)));
    assert!(
        is_blank(200.0, 100.0) && is_blank(200.0, 600.0) && is_blank(5.0, 400.0) && is_blank(370.0, 400.0)
    );
    assert!(!is_blank(300.0, 460.0));
}
