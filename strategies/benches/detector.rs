//! What it costs to find the controls on a screen of 1280 by 800, and to name its icons.

use locum_strategies::vision::{self, Detector};

fn main() {
    divan::main();
}

#[divan::bench(sample_count = 20)]
fn detect(bencher: divan::Bencher<'_, '_>) {
    let png = include_bytes!("../../fixtures/canvas/controls.png");
    let screen = vision::flatten(&vision::decode(png).expect("the screenshot is a PNG"));
    let detector = Detector::built_in().expect("the built-in model loads");
    detector.detect(&screen, 1.0, 0.5).expect("the built-in model runs");
    bencher.bench_local(|| detector.detect(&screen, 1.0, 0.5));
}
