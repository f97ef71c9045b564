//! The attribute neither panics nor breaks the IR, whatever it is put on, and its output grows linearly.
//!
//! The corpus is part of this package's source. `CORPUS=<directory>` names another, such as cargo's copy of a crate.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use std::path::{Path, PathBuf};
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{FnArg, Item, parse_quote};

fn sources(directory: &Path, found: &mut Vec<PathBuf>) {
    for path in std::fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            sources(&path, found);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            found.push(path);
        }
    }
}

/// Each function, alone in its `impl` block if it has one.
#[derive(Default)]
struct Functions(Vec<(syn::Ident, Item)>);

impl Visit<'_> for Functions {
    fn visit_item_fn(&mut self, function: &syn::ItemFn) {
        self.0.push((function.sig.ident.clone(), function.clone().into()));
        visit::visit_item_fn(self, function);
    }

    fn visit_item_impl(&mut self, block: &syn::ItemImpl) {
        let empty = syn::ItemImpl { items: Vec::new(), ..block.clone() };
        for item in &block.items {
            if let syn::ImplItem::Fn(method) = item {
                let alone = syn::ItemImpl { items: vec![item.clone()], ..empty.clone() };
                self.0.push((method.sig.ident.clone(), alone.into()));
            }
        }
    }
}

/// Makes every parameter vary and every result a float, so that no code passes as constant, and swaps
/// statements, so that names are used before they are declared.
struct Mutate;

impl VisitMut for Mutate {
    fn visit_signature_mut(&mut self, sig: &mut syn::Signature) {
        sig.output = parse_quote!(-> f64);
        for (at, input) in sig.inputs.iter_mut().enumerate() {
            if let FnArg::Typed(typed) = input {
                *typed.ty = if at % 2 == 0 { parse_quote!(&mut Vec<f64>) } else { parse_quote!(f64) };
            }
        }
    }

    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        if block.stmts.len() > 3 {
            block.stmts.swap(1, 2);
        }
        visit_mut::visit_block_mut(self, block);
    }
}

#[test]
fn no_function_of_the_corpus_breaks_the_compiler() {
    let own = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/syntax/desugar");
    let (mut paths, mut count, mut failures) = (Vec::new(), 0, Vec::new());
    sources(&std::env::var_os("CORPUS").map_or(own, PathBuf::from), &mut paths);
    for path in paths {
        let Ok(file) = syn::parse_file(&std::fs::read_to_string(&path).unwrap_or_default()) else { continue };
        let mut functions = Functions::default();
        functions.visit_file(&file);
        for (name, item) in functions.0 {
            let mut mutated = item.clone();
            Mutate.visit_item_mut(&mut mutated);
            for (form, item) in [("as written", item), ("mutated", mutated)] {
                let output = super::grad(TokenStream::new(), item.into_token_stream());
                let problem = match output.to_string().split_once("this is a bug in tangent") {
                    Some((_, reason)) => reason.split('"').next().map(str::to_owned),
                    None => syn::parse2::<syn::File>(output)
                        .err()
                        .map(|error| format!(": the output is not Rust: {error}")),
                };
                failures
                    .extend(problem.map(|problem| format!("{} `{name}` {form}{problem}", path.display())));
            }
            count += 1;
        }
    }
    println!("{count} functions");
    assert!(count > 0 && failures.is_empty(), "{}", failures.join("\n"));
}

fn size(tokens: TokenStream) -> usize {
    tokens
        .into_iter()
        .map(|token| if let TokenTree::Group(group) = token { size(group.stream()) } else { 1 })
        .sum()
}

/// Ten times the statements may give a little more than ten times the tokens.
#[track_caller]
fn assert_linear(count: usize, statement: TokenStream) {
    let [small, large] = [count, 10 * count].map(|count| {
        let body = std::iter::repeat_n(&statement, count);
        let function = quote!(fn f(x: &[f64]) -> f64 { let mut y = x[0]; #(#body)* y });
        let output = super::grad(TokenStream::new(), function);
        assert!(!output.to_string().contains("compile_error"));
        size(output)
    });
    assert!(large < 11 * small, "{small} tokens, then {large}");
}

#[test]
fn straight_code_grows_linearly() {
    assert_linear(20, quote!(y = (y * x[1]).sin();));
}

#[test]
fn early_returns_grow_linearly() {
    assert_linear(4, quote!(if y > x[1] { return y; } y *= x[2];));
}

#[test]
fn loops_grow_linearly() {
    assert_linear(
        4,
        quote!(for x in x {
            if y > *x {
                break;
            }
            y += x * y;
        }),
    );
}

#[test]
fn a_function_with_very_many_stacks_keeps_them_in_memory() {
    let is_pinned = |count: usize| {
        let loops = std::iter::repeat_n(
            quote!(for x in x {
                y = (y * x).sin();
            }),
            count,
        );
        let function = quote!(fn f(x: &[f64]) -> f64 { let mut y = x[0]; #(#loops)* y });
        crate::syntax::written_types::mentions(&super::grad(TokenStream::new(), function), "pin")
    };
    assert_eq!([4, 50].map(is_pinned), [false, true]);
}
