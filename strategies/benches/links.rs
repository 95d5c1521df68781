//! What a decision costs with each link alone, on a saved scene that the link heals.

#[path = "../tests/links/saved.rs"]
mod saved;

use locum_strategies::chain::decide;
use locum_strategies::decision::Strategy;

fn main() {
    divan::main();
}

/// A link, and the scenes before and after.
const HEALS: [[&str; 3]; 4] = [
    ["pixel", "label", "label-renamed"],
    ["template", "icon", "icon-moved"],
    ["ocr", "painted", "painted-restyled"],
    ["lcs", "label", "label-below-the-fold"],
];

#[divan::bench(args = HEALS)]
fn link(bencher: divan::Bencher<'_, '_>, [link, before, after]: [&'static str; 3]) {
    let (case, mut screenshots, _) = saved::case(before, after);
    let settings = saved::only(Strategy(link));
    bencher.bench_local(|| decide(&case, &settings, &mut screenshots));
}
