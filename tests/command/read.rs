//! `locum read`, on a screenshot of the canvas application and on files that are no use.

use serde_json::Value;

use crate::harness::Project;

const SCREEN: &[u8] = include_bytes!("../../fixtures/canvas/screen.png");

fn project() -> Project {
    let project = Project::new();
    project.write("screen.png", SCREEN);
    project
}

#[test]
fn words_come_with_their_boxes_in_the_images_pixels() {
    let printed = project().locum(&["read", "screen.png", "--format", "json"]).success();
    let read: Value = serde_json::from_str(&printed).unwrap();
    let words = read["words"].as_array().unwrap();
    let edits: Vec<_> = words.iter().filter(|word| word["text"] == "Edit").collect();
    assert_eq!(edits.len(), 4, "{printed}");
    for (row, word) in (0..).zip(edits) {
        let [x, y, width, height] = ["x", "y", "width", "height"].map(|key| word[key].as_i64().unwrap());
        assert!((x - 220).abs() <= 3 && (y + height / 2 - (295 + 30 * row)).abs() <= 3, "{word}");
        assert!((20..28).contains(&width), "{word}");
    }
}

#[test]
fn a_text_is_found_and_marked_and_a_missing_one_names_the_nearest() {
    let project = project();
    let found = project.locum(&["read", "screen.png", "--find", "invoice 1043", "--highlight", "out.png"]);
    assert_eq!(found.success().lines().count(), 1);
    let (plain, marked) = (image::load_from_memory(SCREEN), image::open(project.path().join("out.png")));
    assert_ne!(plain.unwrap().into_rgb8(), marked.unwrap().into_rgb8());

    let missing = project.locum(&["read", "screen.png", "--find", "Invoice 1049"]).failure(1);
    assert!(missing.contains("the nearest text is \"Invoice 104"), "{missing}");
    project.locum(&["read", "screen.png", "--highlight", "./screen.png"]).failure(2);
    assert_eq!(project.files("screen.png").into_values().collect::<Vec<_>>(), [SCREEN]);
}

#[test]
fn an_empty_truncated_or_oversized_image_is_named_with_its_fault() {
    let project = Project::new();
    let mut huge = Vec::new();
    image::RgbImage::new(8, 8)
        .write_to(&mut std::io::Cursor::new(&mut huge), image::ImageFormat::Jpeg)
        .unwrap();
    // A JPEG states its size after this marker, with no checksum.
    let frame = huge.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
    huge[frame + 5..frame + 9].copy_from_slice(&[0x3f, 0xff, 0x3f, 0xff]);
    for (name, bytes, fault) in [
        ("empty.png", &[][..], "empty"),
        ("cut.png", &SCREEN[..SCREEN.len() / 2], "cut short"),
        ("notes.png", b"not a picture", "PNG"),
        ("huge.jpg", &huge, "pixels"),
    ] {
        project.write(name, bytes);
        let message = project.locum(&["read", name]).failure(2);
        assert!(message.contains(name) && message.contains(fault), "{message}");
    }
}

#[test]
fn a_webp_and_a_photograph_that_its_camera_turned_are_read() {
    use image::ImageEncoder;
    let (project, screen) = (Project::new(), image::load_from_memory(SCREEN).unwrap());
    screen.to_rgb8().save(project.path().join("screen.webp")).unwrap();
    let mut jpeg = Vec::new();
    let mut encoder = image::codecs::jpeg::JpegEncoder::new_with_quality(&mut jpeg, 95);
    // One EXIF entry: the orientation, which says to turn it a quarter clockwise.
    let exif = b"MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    encoder.set_exif_metadata(exif.to_vec()).unwrap();
    screen.rotate270().to_rgb8().write_with_encoder(encoder).unwrap();
    project.write("turned.jpg", jpeg);
    for name in ["screen.webp", "turned.jpg"] {
        project.locum(&["read", name, "--find", "Invoice 1043"]).success();
    }
}
