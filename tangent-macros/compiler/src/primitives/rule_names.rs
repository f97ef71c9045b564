//! The names of the methods that the runtime may have rules for. A call of any other is refused in the user's terms,
//! where rustc would report that it finds no sweep.

/// The test below writes it.
const NAMES: &str = include_str!("rule_names.txt");

pub fn may_have_rule(method: &str) -> bool {
    super::lookup(method).is_some() || NAMES.lines().any(|name| name == method)
}

#[cfg(test)]
mod tests {
    use proc_macro2::{TokenStream, TokenTree};
    use std::collections::BTreeSet;
    use std::fs;
    use std::path::Path;

    /// Every function that is declared, and with `are_arguments` every name, since a macro may make a rule of it.
    fn names(tokens: TokenStream, are_arguments: bool, found: &mut BTreeSet<String>) {
        let mut previous = String::new();
        for token in tokens {
            let declares = |group: TokenStream| {
                group.into_iter().any(|it| it.to_string() == "fn" || it.to_string() == "impl")
            };
            match &token {
                TokenTree::Group(group) => {
                    let is_list = previous == "!" && !declares(group.stream());
                    names(group.stream(), are_arguments || is_list, found);
                }
                TokenTree::Ident(name) if are_arguments || previous == "fn" => {
                    let name = name.to_string();
                    let method = name.strip_suffix("_sweep").or(name.strip_suffix("_lens")).unwrap_or(&name);
                    found.extend(
                        syn::parse_str::<syn::Ident>(method)
                            .is_ok()
                            .then(|| method.to_owned())
                            .filter(|it| it.starts_with(char::is_lowercase)),
                    );
                }
                _ => {}
            }
            previous = if let TokenTree::Group(_) = token { String::new() } else { token.to_string() };
        }
    }

    fn read(path: &Path, found: &mut BTreeSet<String>) {
        match fs::read_dir(path) {
            Ok(entries) => entries.for_each(|entry| read(&entry.unwrap().path(), found)),
            Err(_) => names(fs::read_to_string(path).unwrap().parse().unwrap(), false, found),
        }
    }

    #[test]
    fn the_names_are_those_of_the_runtime() {
        let (compiler, mut found) = (Path::new(env!("CARGO_MANIFEST_DIR")), BTreeSet::new());
        let libraries = ["complex", "glam", "nalgebra", "ndarray", "rand_distr.rs", "statrs/mod.rs"]
            .map(|it| format!("integrations/{it}"));
        for part in ["rules", "std_methods"].into_iter().chain(libraries.iter().map(String::as_str)) {
            read(&compiler.join("../../tangent-runtime/src").join(part), &mut found);
        }
        let text: String = found.into_iter().map(|name| name + "\n").collect();
        crate::snapshot::check(&compiler.join("src/primitives/rule_names.txt"), &text);
    }
}
