//! What it costs to read a screen, to read it again, to read a crop, and to find a picture.

use image::{RgbImage, imageops};
use locum_strategies::vision::{self, Memory};

fn main() {
    divan::main();
}

fn screen() -> RgbImage {
    let png = include_bytes!("../../fixtures/canvas/screen.png");
    vision::flatten(&vision::decode(png).expect("the screenshot is a PNG"))
}

#[divan::bench(sample_count = 10)]
fn read_screen(bencher: divan::Bencher<'_, '_>) {
    let screen = screen();
    bencher.bench_local(|| vision::read_screen(&screen, &[]));
}

#[divan::bench(sample_count = 20)]
fn read_screen_again(bencher: divan::Bencher<'_, '_>) {
    let (screen, memory) = (screen(), Memory::default());
    memory.read_screen(&screen, &[]).expect("Tesseract is installed");
    bencher.bench_local(|| memory.read_screen(&screen, &[]));
}

#[divan::bench]
fn read_crop(bencher: divan::Bencher<'_, '_>) {
    let label = imageops::crop_imm(&screen(), 16, 282, 150, 26).to_image();
    bencher.bench_local(|| vision::read_crop(&label, &[]));
}

#[divan::bench(sample_count = 20)]
fn find_picture(bencher: divan::Bencher<'_, '_>) {
    let screen = screen();
    let icon = vision::decode(include_bytes!("../../fixtures/canvas/bin.png")).expect("the icon is a PNG");
    bencher.bench_local(|| vision::find_picture(&screen, &icon, &[1.0]));
}
