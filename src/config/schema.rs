//! Settings by name, and the values that each can take. The defaults say which there are.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use locum_strategies::settings::Settings;
use toml::{Table, Value};

/// Above any count of milliseconds, megabytes or runs, and safe to multiply by a million.
const MOST: f64 = 1e9;

static DEFAULTS: LazyLock<Vec<(String, Value)>> = LazyLock::new(|| values(&Settings::default()));

/// Every setting's full name, with its default.
pub(crate) fn defaults() -> &'static [(String, Value)] {
    &DEFAULTS
}

/// The default of the setting with this full name, if there is one.
pub(crate) fn default(key: &str) -> Option<&'static Value> {
    defaults().iter().find(|(name, _)| name == key).map(|(_, value)| value)
}

/// Every setting's full name, with its value in `settings`.
pub(crate) fn values(settings: &Settings) -> Vec<(String, Value)> {
    fn flatten(key: String, value: Value) -> Vec<(String, Value)> {
        match value {
            Value::Table(table) => {
                table.into_iter().flat_map(|(name, value)| flatten(join(&key, &name), value)).collect()
            }
            Value::Float(number) => vec![(key, Value::Float(as_written(number)))],
            value => vec![(key, value)],
        }
    }
    Value::try_from(settings).map(|all| flatten(String::new(), all)).unwrap_or_default()
}

/// Settings hold `f32`, in which 0.6 widens to 0.60000002.
fn as_written(number: f64) -> f64 {
    (number as f32).to_string().parse().unwrap_or(number)
}

/// The full name of `name` in the table with the full name `table`.
pub(super) fn join(table: &str, name: &str) -> String {
    if table.is_empty() { name.to_owned() } else { format!("{table}.{name}") }
}

/// The defaults, with these values laid over them in order.
pub(crate) fn apply<'a>(changes: impl IntoIterator<Item = (&'a str, Value)>) -> Result<Settings, String> {
    fn put(table: &mut Table, key: &str, value: Value) {
        let Some((head, rest)) = key.split_once('.') else {
            return drop(table.insert(key.to_owned(), value));
        };
        if let Value::Table(inner) = table.entry(head).or_insert_with(|| Table::new().into()) {
            put(inner, rest, value);
        }
    }
    let mut table = Table::new();
    defaults().iter().for_each(|(key, value)| put(&mut table, key, value.clone()));
    changes.into_iter().for_each(|(key, value)| put(&mut table, key, value));
    table.try_into().map_err(|error: toml::de::Error| error.message().to_owned())
}

/// Whether a setting says how much one piece of evidence counts beside the others.
pub(crate) fn is_weight(key: &str) -> bool {
    key.ends_with(".weight") || key.starts_with("doubts.")
}

/// The values that a numeric setting can take.
pub(crate) fn range(key: &str) -> RangeInclusive<f64> {
    match default(key) {
        Some(Value::Integer(_)) => f64::from(key == "runs.keep")..=MOST,
        // Over 1, nothing heals.
        _ if key == "gate.confidence" => 0.0..=2.0,
        _ if key == "model.dollars_per_million_tokens" => 0.0..=1000.0,
        Some(&Value::Float(default)) if default <= 1.0 && !is_weight(key) => 0.0..=1.0,
        _ => 0.0..=100.0,
    }
}

/// The value in the setting's own type, or what is wrong with it.
pub(super) fn check(key: &str, value: Value) -> Result<Value, String> {
    let default = default(key).ok_or_else(|| unknown(key, &[]))?;
    let must_be = |what: &str| format!("`{key}` must be {what}, such as {}, not {value}", example(default));
    let number = value.as_float().or(value.as_integer().map(|whole| whole as f64));
    let (range, whole) = (range(key), default.is_integer());
    if default.is_float() || whole {
        let (least, most) = (range.start(), range.end());
        return match number.filter(|number| range.contains(number)) {
            Some(number) if !whole => Ok(Value::Float(as_written(number))),
            Some(number) if number.fract() == 0.0 => Ok(Value::Integer(number as i64)),
            _ if whole => Err(must_be(&format!("a whole number from {least} to {most}"))),
            _ => Err(must_be(&format!("a number from {least} to {most}"))),
        };
    }
    match (default, &value) {
        _ if *default == value => Ok(value),
        _ if !default.same_type(&value) => Err(must_be(match default {
            Value::Array(_) => "a list in brackets",
            Value::Boolean(_) => "true or false",
            _ => "text in quotes",
        })),
        (_, Value::Array(items)) if items.iter().any(|item| item.as_str().is_some_and(str::is_empty)) => {
            Err(format!("`{key}` holds an empty text; remove it"))
        }
        (_, Value::Array(items)) if items.is_empty() && key.ends_with(".languages") => {
            Err(must_be("a list of one language or more"))
        }
        _ => match apply([(key, value.clone())]) {
            Ok(_) => Ok(value),
            Err(cause) => Err(format!("`{key}`: {}", with_nearest_choice(&cause))),
        },
    }
}

fn example(default: &Value) -> String {
    match default {
        Value::Array(items) => format!("[{}]", items.first().unwrap_or(&Value::from("text"))),
        _ => default.to_string(),
    }
}

/// serde says "unknown variant `a`, expected one of `b`, `c`".
fn with_nearest_choice(cause: &str) -> String {
    let mut quoted = cause.split('`').skip(1).step_by(2);
    let given = quoted.next().filter(|_| cause.starts_with("unknown variant"));
    let choices: Vec<&str> = quoted.collect();
    match given.and_then(|given| Some((given, nearest(given, choices.iter().copied())?))) {
        Some((given, nearest)) => {
            format!("\"{given}\" is not one of {}; did you mean \"{nearest}\"?", choices.join(", "))
        }
        None => cause.to_owned(),
    }
}

/// Whether this is the full name of a table of settings.
pub(super) fn is_table(key: &str) -> bool {
    defaults().iter().any(|(name, _)| name.strip_prefix(key).is_some_and(|rest| rest.starts_with('.')))
}

/// Says that `key` is no setting, and names the nearest that is, or the nearest of `also`.
pub(super) fn unknown(key: &str, also: &[&str]) -> String {
    let settings = defaults().iter().map(|(name, _)| name.as_str());
    if is_table(key) {
        let inside = settings.clone().find(|name| name.starts_with(&format!("{key}."))).unwrap_or_default();
        return format!("`{key}` is a table of settings; give one of them, such as `{inside}`");
    }
    let tables = settings.clone().flat_map(|name| name.match_indices('.').map(|(dot, _)| &name[..dot]));
    let nearest = nearest(key, settings.chain(tables).chain(also.iter().copied())).unwrap_or_default();
    format!("`{key}` is not a setting; did you mean `{nearest}`?")
}

/// The name that `given` was most likely meant to be: misspelt, or under the wrong table.
pub(super) fn nearest<'a>(given: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let last = |name: &str| name.rsplit('.').next().unwrap_or_default().to_lowercase();
    let closeness = |name: &str| {
        let whole = strsim::normalized_damerau_levenshtein(&given.to_lowercase(), &name.to_lowercase());
        whole + 2.0 * strsim::normalized_damerau_levenshtein(&last(given), &last(name)).powi(2)
    };
    names.min_by(|one, other| closeness(other).total_cmp(&closeness(one)))
}

/// A value as it is typed in a shell: TOML, where text needs no quotes and a list no brackets.
pub(super) fn typed(key: &str, text: &str) -> Value {
    let text = text.trim();
    match (default(key), text.parse::<Value>()) {
        (Some(Value::Array(_)), Ok(list @ Value::Array(_))) => list,
        // A list in brackets that does not parse stays text, and so is refused.
        (Some(Value::Array(_)), _) if !text.starts_with('[') => {
            text.split(',').map(|item| item.trim().trim_matches('"')).collect::<Vec<_>>().into()
        }
        (_, Ok(value)) => value,
        (_, Err(_)) => text.parse::<f64>().map_or_else(|_| text.into(), Value::Float),
    }
}
