//! `locum detect`, on a screenshot of the canvas form, and with models that are no use.

use image::imageops::FilterType;
use serde_json::Value;

use crate::harness::Project;

const SCREEN: &[u8] = include_bytes!("../../fixtures/canvas/controls.png");
const CONTROLS: &[u8] = include_bytes!("../../strategies/models/controls.onnx");
const ICONS: &[u8] = include_bytes!("../../strategies/models/icons.onnx");

/// What `fixtures/canvas/form.js` draws, in reading order, with the middle of each.
const DRAWN: [(&str, f64, f64); 10] = [
    ("search", 612.0, 28.0),
    ("delete", 662.0, 28.0),
    ("close", 712.0, 28.0),
    ("field", 190.0, 128.0),
    ("field", 550.0, 128.0),
    ("field", 190.0, 208.0),
    ("checkbox", 49.0, 265.0),
    ("checkbox", 209.0, 265.0),
    ("button", 95.0, 329.0),
    ("button", 221.0, 329.0),
];

fn project() -> Project {
    let project = Project::new();
    project.write("screen.png", SCREEN);
    project
}

#[test]
fn controls_come_with_their_boxes_in_the_images_pixels_at_any_ratio() {
    let project = project();
    let dense = image::load_from_memory(SCREEN).unwrap().resize(2560, 1600, FilterType::Triangle);
    dense.save(project.path().join("dense.png")).unwrap();
    for (file, ratio) in [("screen.png", 1.0), ("dense.png", 2.0)] {
        let printed = project.locum(&["detect", file, "--format", "json"]).success();
        let found: Value = serde_json::from_str(&printed).unwrap();
        let controls = found["controls"].as_array().unwrap();
        assert_eq!(controls.len(), DRAWN.len(), "{printed}");
        for (control, (kind, middle_x, middle_y)) in controls.iter().zip(DRAWN) {
            let [x, y, width, height] =
                ["x", "y", "width", "height"].map(|key| control[key].as_f64().unwrap() / ratio);
            assert_eq!(control.get("name").unwrap_or(&control["class"]), kind, "{printed}");
            assert!((x + width / 2.0 - middle_x).hypot(y + height / 2.0 - middle_y) < 6.0, "{control}");
        }
    }
}

#[test]
fn they_are_listed_as_text_and_marked() {
    let project = project();
    let printed = project.locum(&["detect", "screen.png", "--highlight", "out.png"]).success();
    assert!(printed.lines().next().unwrap().ends_with("\ticon search"), "{printed}");
    let (plain, marked) = (image::load_from_memory(SCREEN), image::open(project.path().join("out.png")));
    assert_ne!(plain.unwrap().into_rgb8(), marked.unwrap().into_rgb8());
    image::RgbImage::new(1, 1).save(project.path().join("dot.png")).unwrap();
    assert_eq!(project.locum(&["detect", "dot.png"]).success(), "");
}

#[test]
fn a_model_is_named_from_the_settings_file_and_a_bad_one_gets_its_cause_and_remedy() {
    let project = project();
    project.write("locum.toml", "detector.model = 'models/ours.onnx'");
    let failure = || project.locum(&["detect", "screen.png"]).failure(2);
    assert!(failure().contains("ours.onnx: No such file"), "{}", failure());
    for bytes in [&[][..], SCREEN, &CONTROLS[..CONTROLS.len() / 2], ICONS] {
        project.write("models/ours.onnx", bytes);
        let message = failure();
        assert!(message.contains("ours.onnx: ") && message.contains("training/run tune"), "{message}");
    }
    project.write("models/ours.onnx", CONTROLS);
    assert!(project.locum(&["detect", "screen.png"]).success().contains("checkbox"));
}
