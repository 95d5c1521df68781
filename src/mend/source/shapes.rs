//! What each kind of node in the grammars means. Most grammars use the same names for the same things.

use std::sync::OnceLock;

use super::language::Language;
use super::tree::Kind;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    /// It is of this kind, and its children stay as they are.
    Plain(Kind),
    /// Its children take its place.
    Wrapper,
    /// Its first child takes its place.
    First,
    /// Its last child takes its place.
    Last,
    /// It says nothing of values, as a type or a comment.
    Nothing,
    Text,
    Name,
    Symbol,
    /// `@name` of Ruby.
    Field,
    /// `{ name }`
    Shorthand,
    Member,
    Index,
    Call,
    /// A key and a value, or an argument that may have a name.
    Pair,
    Binary,
    /// A condition and its branches.
    Choice,
    Binding(Kind),
    /// `name as alias` in an import.
    Alias,
    Import,
    Function,
    Parameters,
    Class,
    /// The arguments of a macro of Rust.
    Tokens,
}

/// The shape of each kind of node in a language's grammar, by its number. To compare names for each node is slow.
pub(super) fn shapes(language: Language) -> &'static [Shape] {
    static TABLES: [OnceLock<Vec<Shape>>; Language::COUNT] = [const { OnceLock::new() }; Language::COUNT];
    TABLES[language as usize].get_or_init(|| {
        let Some(grammar) = language.grammar() else { return Vec::new() };
        let kinds = (0..=u16::MAX).take(grammar.node_kind_count()).map(|id| grammar.node_kind_for_id(id));
        kinds.map(|kind| shape(kind.unwrap_or_default(), language)).collect()
    })
}

#[rustfmt::skip]
fn shape(kind: &str, language: Language) -> Shape {
    match (language, kind) {
        (Language::Python, "attribute") => Shape::Member,
        (Language::Python | Language::Ruby, "assignment") => Shape::Binding(Kind::Declare),
        (Language::Ruby, "block" | "do_block") => Shape::Function,
        (Language::Ruby, "module") => Shape::Class,
        (Language::Kotlin, "variable_declaration" | "user_type") => Shape::First,
        (Language::Kotlin, "annotation") => Shape::Wrapper,
        (Language::Properties, "file") => Shape::Plain(Kind::List),
        (Language::Properties, "key" | "value") => Shape::Text,
        (Language::Properties, "property") => Shape::Pair,
        (_, "string" | "string_literal" | "raw_string_literal" | "template_string" | "multiline_string_literal"
            | "verbatim_string_literal" | "interpolated_string_expression" | "double_quote_scalar"
            | "single_quote_scalar" | "string_scalar") => Shape::Text,
        (_, "identifier" | "constant" | "type_identifier" | "property_identifier" | "field_identifier" | "self"
            | "private_property_identifier" | "this" | "this_expression" | "hash_key_symbol" | "predefined_type"
            | "implicit_parameter" | "quoted_identifier") => Shape::Name,
        (_, "simple_symbol" | "integer" | "number" | "integer_literal" | "decimal_integer_literal"
            | "number_literal") => Shape::Symbol,
        (_, "instance_variable" | "class_variable") => Shape::Field,
        (_, "shorthand_property_identifier" | "shorthand_property_identifier_pattern") => Shape::Shorthand,
        (_, "member_expression" | "field_access" | "field_expression" | "scoped_identifier" | "scope_resolution"
            | "member_access_expression" | "navigation_expression" | "safe_navigation_expression") => Shape::Member,
        (_, "subscript" | "subscript_expression" | "array_access" | "element_access_expression"
            | "element_reference" | "index_expression") => Shape::Index,
        (_, "call" | "call_expression" | "invocation_expression" | "method_invocation" | "new_expression"
            | "object_creation_expression" | "constructor_invocation" | "annotation" | "attribute" | "enum_constant"
            | "macro_invocation" | "command_chain") => Shape::Call,
        (_, "pair" | "keyword_argument" | "element_value_pair" | "named_argument" | "map_entry" | "pair_pattern"
            | "field_initializer" | "block_mapping_pair" | "flow_pair" | "argument" | "value_argument"
            | "attribute_argument" | "infix_expression") => Shape::Pair,
        (_, "binary_operator" | "binary_expression" | "binary" | "boolean_operator") => Shape::Binary,
        (_, "conditional_expression" | "ternary_expression" | "conditional" | "if_expression" | "if"
            | "match_expression") => Shape::Choice,
        (_, "variable_declarator" | "const_item" | "static_item" | "let_declaration" | "public_field_definition"
            | "property_declaration" | "named_expression") => Shape::Binding(Kind::Declare),
        (_, "assignment" | "assignment_expression" | "augmented_assignment" | "operator_assignment"
            | "augmented_assignment_expression") => Shape::Binding(Kind::Assign),
        (_, "for_statement" | "for_in_clause" | "for_in_statement" | "for_expression" | "for"
            | "enhanced_for_statement" | "foreach_statement") => Shape::Binding(Kind::Each),
        (_, "aliased_import" | "import_specifier" | "use_as_clause") => Shape::Alias,
        (_, "import_statement" | "import_from_statement" | "import_declaration" | "import" | "use_declaration"
            | "using_directive" | "export_clause") => Shape::Import,
        (_, "function_definition" | "function_item" | "function_declaration" | "function_expression" | "method"
            | "method_declaration" | "method_definition" | "singleton_method" | "constructor_declaration" | "lambda"
            | "local_function_statement" | "arrow_function" | "lambda_expression" | "lambda_literal" | "closure"
            | "closure_expression" | "anonymous_function") => Shape::Function,
        (_, "parameters" | "formal_parameters" | "parameter_list" | "method_parameters" | "lambda_parameters"
            | "function_value_parameters" | "closure_parameters" | "block_parameters"
            | "inferred_parameters") => Shape::Parameters,
        (_, "class_definition" | "class_declaration" | "abstract_class_declaration" | "class" | "impl_item"
            | "object_declaration" | "enum_declaration" | "interface_declaration") => Shape::Class,
        (_, "token_tree") => Shape::Tokens,
        (_, "tuple" | "list" | "set" | "dictionary" | "expression_list" | "pattern_list" | "tuple_pattern" | "array"
            | "list_pattern" | "object" | "hash" | "array_initializer" | "initializer_expression" | "list_literal"
            | "array_expression" | "tuple_expression" | "map_literal" | "field_initializer_list" | "object_pattern"
            | "array_pattern" | "left_assignment_list" | "right_assignment_list" | "multi_variable_declaration"
            | "block_mapping" | "flow_mapping" | "block_sequence" | "flow_sequence"
            | "collection_expression") => Shape::Plain(Kind::List),
        (_, "list_splat" | "spread_element" | "splat_argument" | "spread_expression") => Shape::Plain(Kind::Spread),
        (_, "concatenated_string" | "chained_string") => Shape::Plain(Kind::Join),
        (_, "elvis_expression") => Shape::Plain(Kind::Either),
        (_, "comparison_operator") => Shape::Plain(Kind::Compare),
        (_, "return_statement" | "return_expression" | "return" | "yield") => Shape::Plain(Kind::Return),
        (_, "block" | "statement_block" | "body_statement" | "block_body" | "constructor_body" | "then" | "else"
            | "class_body" | "declaration_list" | "enum_body") => Shape::Plain(Kind::Block),
        (_, "expression_statement" | "parenthesized_expression" | "parenthesized_statements" | "await" | "in"
            | "await_expression" | "try_expression" | "reference_expression" | "non_null_expression" | "arguments"
            | "argument_list" | "annotation_argument_list" | "attribute_argument_list" | "value_arguments" | "getter"
            | "bracketed_argument_list" | "lexical_declaration" | "variable_declaration" | "field_declaration"
            | "local_variable_declaration" | "local_declaration_statement" | "export_statement" | "flow_node"
            | "block_node" | "plain_scalar" | "block_sequence_item" | "function_body" | "arrow_expression_clause"
            | "else_clause" | "match_block" | "annotated_lambda" | "interpolation" | "template_substitution"
            | "gstring_brace_interpolation" | "superclass" | "base_list" | "class_heritage" | "extends_clause"
            | "delegation_specifiers" | "delegation_specifier" | "element_binding_expression" | "decorator"
            | "expression_element" | "collection_element" | "accessor_list" | "accessor_declaration") => Shape::Wrapper,
        (_, "as_expression" | "satisfies_expression" | "generic_function" | "generic_name"
            | "generic_type") => Shape::First,
        (_, "cast_expression" | "parenthesized_type_cast" | "type_assertion" | "match_arm" | "struct_expression"
            | "array_creation_expression" | "implicit_array_creation_expression" | "qualified_name" | "dotted_name"
            | "implicit_object_creation_expression" | "scoped_type_identifier") => Shape::Last,
        (_, "comment" | "line_comment" | "block_comment" | "type" | "type_annotation" | "type_arguments" | "anchor"
            | "type_parameters" | "mutable_specifier" | "interpolation_brace" | "type_conversion" | "tag"
            | "format_specifier" | "line_continuation" | "self_parameter" | "keyword_separator"
            | "positional_separator") => Shape::Nothing,
        _ => Shape::Plain(Kind::Other),
    }
}
