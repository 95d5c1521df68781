//! Settings that are gone. A file or a variable that names one still serves, and the setting is passed over.

use std::io::Write;
use std::sync::Once;

use super::Source;

/// The full names of settings, and of tables of them.
const RETIRED: [&str; 7] = [
    "gate.reworded",
    "gate.overrule",
    "gate.rivals",
    "strategies.lcs.sole_bearer",
    "strategies.lcs.decay",
    "strategies.lcs.parts",
    "strategies.lcs.attributes",
];

/// Whether the setting with this full name, or its variable, is gone. The first that a process is given gets a warning.
pub(super) fn passes_over(key: &str, source: &Source) -> bool {
    static WARNED: Once = Once::new();
    let spelt = key.to_lowercase().replace('.', "_") + "_";
    let is_retired = RETIRED.iter().any(|gone| spelt.starts_with(&(gone.replace('.', "_") + "_")));
    if is_retired {
        WARNED.call_once(|| {
            let warning =
                format!("{source}: these no longer have any effect, so remove them: {}", RETIRED.join(", "));
            tracing::warn!("{warning}");
            let _ = writeln!(std::io::stderr(), "locum: warning: {warning}");
        });
    }
    is_retired
}
