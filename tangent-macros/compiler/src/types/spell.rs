//! Writes the index's types and places for generated code and for messages.

use super::site::Site;
use crate::index::{Definition, Head, ModuleId, Namespace, Position, Type, std_module};

impl Site {
    /// A path by which code here can name an item of `module`.
    pub fn path_to(&self, definition: &Definition, name: &str, module: ModuleId) -> Option<String> {
        let found = self.index().resolve(self.module(), &[name.to_owned()], Namespace::Types);
        match found.is_some_and(|it| it.definition == *definition) {
            true => Some(name.to_owned()),
            false => Some(format!("{}::{name}", self.index().path_to(module, self.module())?)),
        }
    }

    /// The same for a free function, which its derivatives share.
    pub fn path_to_function(&self, called: super::Called) -> Option<String> {
        let found =
            self.index().resolve(self.module(), std::slice::from_ref(&called.name), Namespace::Values);
        let name = crate::syntax::identifier(&called.name, proc_macro2::Span::call_site());
        match found.is_some_and(|it| it.definition == Definition::Function(called.id)) {
            true => Some(name.to_string()),
            false => Some(format!("{}::{name}", self.index().path_to(called.module, self.module())?)),
        }
    }

    /// `None` for a type that is not known throughout, or has no name here.
    pub fn spelled(&self, ty: &Type) -> Option<String> {
        let (index, parts) =
            (self.index(), ty.arguments.iter().map(|it| self.spelled(it)).collect::<Option<Vec<_>>>()?);
        let applied = |path: String, lifetimes: usize| match [vec!["'_".to_owned(); lifetimes], parts.clone()]
            .concat()
        {
            arguments if arguments.is_empty() => path,
            arguments => format!("{path}<{}>", arguments.join(", ")),
        };
        Some(match &ty.head {
            Head::Primitive("{float}") => "f64".to_owned(),
            Head::Primitive("{integer}") => "i32".to_owned(),
            Head::Primitive(name) => (*name).to_owned(),
            Head::Reference { mutable } => format!("&{}{}", if *mutable { "mut " } else { "" }, parts[0]),
            Head::Slice => format!("[{}]", parts[0]),
            Head::Array => format!("[{}; {}]", parts[0], parts[1]),
            Head::Tuple => format!("({})", parts.iter().map(|part| format!("{part},")).collect::<String>()),
            Head::Named(_) if let Some(name) = index.std_name(ty) => applied(std_path(name)?, 0),
            Head::Named(id) => applied(
                self.path_to(&Definition::Type(*id), &index[*id].name, index[*id].module)?,
                index[*id].lifetimes,
            ),
            Head::Trait(id) => {
                applied(self.path_to(&Definition::Trait(*id), &index[*id].name, index[*id].module)?, 0)
            }
            Head::Foreign(_) if ty.foreign_name() == Some("Fn") => {
                let name = [Type::MUTABLE, Type::ONCE].into_iter().find(|it| ty.binding(it).is_some());
                format!("{}{} -> {}", name.unwrap_or("Fn"), parts[0], self.spelled(ty.binding("Output")?)?)
            }
            Head::Foreign(path) => applied(
                path.strip_prefix("std::").filter(|it| !it.contains("::")).unwrap_or(path).to_owned(),
                0,
            ),
            Head::Parameter(text) | Head::Constant(text) => text.clone(),
            Head::Binding(name) => format!("{name} = {}", parts[0]),
            Head::Object => format!("(dyn {})", parts.join(" + ")),
            _ => return None,
        })
    }

    pub fn as_syntax(&self, ty: &Type) -> Option<syn::Type> {
        syn::parse_str(&self.spelled(ty)?).ok()
    }

    /// As rustc writes one: `src/lib.rs:3:5`.
    pub fn place(&self, position: Position) -> String {
        let Some(path) = position.file.map(|file| &self.index()[file].path) else {
            return format!("line {}", position.line);
        };
        let directories =
            [std::env::current_dir().ok(), std::env::var_os("CARGO_MANIFEST_DIR").map(Into::into)];
        let near =
            directories.into_iter().flatten().find_map(|it| path.strip_prefix(it.canonicalize().ok()?).ok());
        format!("{}:{}:{}", near.unwrap_or(path).display(), position.line, position.column + 1)
    }
}

fn std_path(name: &str) -> Option<String> {
    let root = |module| if ["cell", "cmp", "result"].contains(&module) { "core" } else { "std" };
    match name {
        "Box" | "Option" | "String" | "Vec" => Some(name.to_owned()),
        _ => std_module(name).map(|module| format!("::{}::{module}::{name}", root(module))),
    }
}
