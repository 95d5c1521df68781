//! What a decision costs with each link alone, on a saved scene that the link heals.

#[path = "../tests/links/saved.rs"]
mod saved;

use locum_strategies::chain::decide;
use locum_strategies::model::decision::Strategy;

fn main() {
    divan::main();
}

#[divan::bench(args = Strategy::ALL)]
fn link(bencher: divan::Bencher<'_, '_>, link: Strategy) {
    let (before, after) = match link {
        Strategy::Pixel => ("label", "label-renamed"),
        Strategy::Template => ("icon", "icon-moved"),
        Strategy::Ocr => ("painted", "painted-restyled"),
        Strategy::Lcs => ("label", "label-below-the-fold"),
    };
    let (case, mut screenshots, _) = saved::case(before, after);
    let settings = saved::without(Strategy::ALL.into_iter().filter(|&other| other != link));
    bencher.bench_local(|| decide(&case, &settings, &mut screenshots));
}
