//! The languages in which locators are looked for.

use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Language {
    Python,
    Rust,
    /// With or without types, and with JSX.
    JavaScript,
    /// Its casts in angle brackets cannot be told from JSX, so it has a grammar of its own.
    TypeScript,
    Java,
    Kotlin,
    Groovy,
    CSharp,
    Ruby,
    Robot,
    Json,
    Yaml,
    Properties,
}

impl Language {
    pub const COUNT: usize = Self::Properties as usize + 1;
    /// One language for each client library.
    pub const CLIENTS: [Self; 6] =
        [Self::Python, Self::Rust, Self::Java, Self::JavaScript, Self::CSharp, Self::Ruby];

    pub fn of(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_str()? {
            "py" => Self::Python,
            "rs" => Self::Rust,
            "js" | "mjs" | "cjs" | "jsx" | "tsx" => Self::JavaScript,
            "ts" | "mts" | "cts" => Self::TypeScript,
            "java" => Self::Java,
            "kt" | "kts" => Self::Kotlin,
            "groovy" => Self::Groovy,
            "cs" => Self::CSharp,
            "rb" => Self::Ruby,
            "robot" | "resource" => Self::Robot,
            "json" => Self::Json,
            "yaml" | "yml" => Self::Yaml,
            "properties" => Self::Properties,
            _ => return None,
        })
    }

    /// No grammar for Robot Framework is published as a crate.
    pub fn grammar(self) -> Option<tree_sitter::Language> {
        let grammar = match self {
            Self::Python => tree_sitter_python::LANGUAGE,
            Self::Rust => tree_sitter_rust::LANGUAGE,
            Self::JavaScript => tree_sitter_typescript::LANGUAGE_TSX,
            Self::TypeScript => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
            Self::Java => tree_sitter_java::LANGUAGE,
            Self::Kotlin => tree_sitter_kotlin_ng::LANGUAGE,
            Self::Groovy => tree_sitter_groovy::LANGUAGE,
            Self::CSharp => tree_sitter_c_sharp::LANGUAGE,
            Self::Ruby => tree_sitter_ruby::LANGUAGE,
            Self::Json => tree_sitter_json::LANGUAGE,
            Self::Yaml => tree_sitter_yaml::LANGUAGE,
            Self::Properties => tree_sitter_properties::LANGUAGE,
            Self::Robot => return None,
        };
        Some(grammar.into())
    }

    /// The language of its client library. Languages that share one can call each other. Data has none.
    pub fn client(self) -> Option<Self> {
        match self {
            Self::Robot => Some(Self::Python),
            Self::TypeScript => Some(Self::JavaScript),
            Self::Kotlin | Self::Groovy => Some(Self::Java),
            Self::Json | Self::Yaml | Self::Properties => None,
            _ => Some(self),
        }
    }

    pub fn is_script(self) -> bool {
        self.client() == Some(Self::JavaScript)
    }

    /// Whether a block's value is that of its last expression.
    pub fn returns_last(self) -> bool {
        matches!(self, Self::Rust | Self::Ruby | Self::Groovy | Self::Kotlin)
    }

    /// Whether a method can name a member of its class without `self` or `this`.
    pub fn sees_members(self) -> bool {
        matches!(self, Self::Java | Self::Kotlin | Self::Groovy | Self::CSharp | Self::Ruby)
    }
}
