//! How `SOURCE` spells a call inside `rt::call!`. The pass that writes it and the macro that reads it agree through this.

const OPERATORS: [(&str, &str); 10] = [
    ("add", "+"),
    ("sub", "-"),
    ("mul", "*"),
    ("div", "/"),
    ("rem", "%"),
    ("add_assign", "+="),
    ("sub_assign", "-="),
    ("mul_assign", "*="),
    ("div_assign", "/="),
    ("rem_assign", "%="),
];

/// `+` for `add`.
pub fn symbol(method: &str) -> Option<&'static str> {
    OPERATORS.iter().find(|it| it.0 == method).map(|it| it.1)
}

/// `add` for `+`.
pub fn method(symbol: &str) -> Option<&'static str> {
    OPERATORS.iter().find(|it| it.1 == symbol).map(|it| it.0)
}

/// Whether a path looks like that of a type's function, whose derivatives are siblings and not in a companion.
pub fn is_associated(function: &syn::ExprPath) -> bool {
    let owner = function.path.segments.iter().nth_back(1).map(|it| it.ident.to_string());
    function.qself.is_some()
        || owner.is_some_and(|it| it.starts_with(char::is_uppercase) || it == "f64" || it == "f32")
}
