//! What becomes of a varying value in each kind of expression, statement and pattern that syn has.
//!
//! syn's enums are open, so no `match` on them is exhaustive. Lowering refuses a kind that it does not name, and
//! these tables hold a row for each one in syn 2.

use crate::pipeline::{self, Effort};
use crate::signature::{Scope, Selection, Signature};
use Fate::{Constant, Followed, Refused};
use syn::visit::{self, Visit};

#[derive(Debug, PartialEq)]
enum Fate {
    /// The result depends on `x`.
    Followed,
    /// The construct cannot hold a varying value.
    Constant,
    Refused,
}

/// The kinds of node in a body, as in `Expr::Array`.
#[derive(Default)]
struct Kinds(Vec<String>);

impl Kinds {
    fn add(&mut self, node: &dyn std::fmt::Debug) {
        self.0.extend(format!("{node:?}").split([' ', '(']).next().map(str::to_owned));
    }
}

impl Visit<'_> for Kinds {
    fn visit_expr(&mut self, expr: &syn::Expr) {
        self.add(expr);
        visit::visit_expr(self, expr);
    }

    fn visit_pat(&mut self, pattern: &syn::Pat) {
        self.add(pattern);
        visit::visit_pat(self, pattern);
    }

    fn visit_stmt(&mut self, stmt: &syn::Stmt) {
        self.add(stmt);
        visit::visit_stmt(self, stmt);
    }
}

fn fate(kind: &str, body: proc_macro2::TokenStream) -> Fate {
    let item: syn::ItemFn = syn::parse_quote!(fn f(x: f64, n: usize) -> f64 { #body });
    let mut kinds = Kinds::default();
    kinds.visit_block(&item.block);
    assert!(kinds.0.iter().any(|found| found == kind), "no `{kind}` in `{body}`");
    let signature = Signature::new(&item.sig, &Scope::default(), &Selection::default());
    match pipeline::function(&item.sig, &item.block, &signature, &Effort::None, None) {
        Ok(compiled) if compiled.reaching_parameters()[0] => Followed,
        Ok(_) => Constant,
        Err(_) => Refused,
    }
}

#[track_caller]
fn check(family: &str, rows: &[(&str, Fate, &str)]) {
    for (kind, expected, body) in rows {
        assert_eq!(fate(&format!("{family}::{kind}"), body.parse().unwrap()), *expected, "{kind}: {body}");
    }
}

#[test]
fn expressions() {
    check(
        "Expr",
        &[
            ("Array", Followed, "[x, 1.0][n]"),
            ("Assign", Followed, "let mut y = 0.0; y = x; y"),
            ("Async", Refused, "run(async { x })"),
            ("Await", Refused, "x.await"),
            ("Binary", Followed, "x * x"),
            ("Block", Followed, "{ x }"),
            ("Break", Followed, "loop { break x; }"),
            ("Call", Followed, "g(x)"),
            ("Cast", Followed, "x as f32 as f64"),
            ("Closure", Followed, "let g = || x; g()"),
            ("Const", Constant, "const { 1.0 }"),
            ("Continue", Followed, "let mut y = 0.0; for i in 0..n { if i == 1 { continue; } y += x; } y"),
            ("Field", Followed, "let pair = (x, 1.0); pair.0"),
            ("ForLoop", Followed, "let mut y = 0.0; for _ in 0..n { y += x; } y"),
            ("If", Followed, "if n > 0 { x } else { 0.0 }"),
            ("Index", Followed, "let v = [x; 2]; v[n]"),
            ("Index", Refused, "TABLE[x]"),
            ("Infer", Followed, "let y; (y, _) = (x, x); y"),
            ("Let", Followed, "if let Some(y) = Some(x) { y } else { 0.0 }"),
            ("Let", Refused, "match n { _ if let Some(y) = Some(x) => y, _ => 0.0 }"),
            ("Lit", Constant, "1.0"),
            ("Loop", Followed, "loop { return x; }"),
            ("Macro", Followed, "let v = vec![x]; v[0]"),
            ("Macro", Refused, "let y = square!(x); y"),
            ("Match", Followed, "match n { 0 => x, _ => 0.0 }"),
            ("MethodCall", Followed, "x.sin()"),
            ("Paren", Followed, "(x)"),
            ("Path", Followed, "x"),
            ("Range", Followed, "let v = [x; 2]; v[1..][0]"),
            ("Range", Refused, "let mut y = x; let range = 0..{ y *= x; n }; y"),
            ("RawAddr", Refused, "read(&raw const x)"),
            ("Reference", Followed, "let y = &x; *y"),
            ("Repeat", Followed, "[x; 2][n]"),
            ("Return", Followed, "return x;"),
            ("Struct", Followed, "let point = Point { x }; point.x"),
            ("Try", Followed, "let g = || Some(Some(x)?); g().unwrap()"),
            ("TryBlock", Refused, "let y = try { x }; y.unwrap()"),
            ("Tuple", Followed, "(x, n).0"),
            ("Unary", Followed, "-x"),
            ("Unsafe", Refused, "unsafe { x }"),
            ("Verbatim", Refused, "become g(x)"),
            ("Verbatim", Refused, "builtin # first(x)"),
            ("While", Followed, "let mut y = x; while y < 1.0 { y *= 2.0; } y"),
            ("Yield", Refused, "yield x"),
        ],
    );
    // Only a `macro_rules!` can write one.
    let group = proc_macro2::Group::new(proc_macro2::Delimiter::None, quote::quote!(x + 1.0));
    assert_eq!(fate("Expr::Group", quote::quote!(2.0 * #group)), Followed);
}

#[test]
fn statements() {
    check(
        "Stmt",
        &[
            ("Expr", Followed, "let mut y = 0.0; y += x; y"),
            ("Item", Followed, "fn g(x: f64) -> f64 { x } g(x)"),
            ("Item", Followed, "macro_rules! m { () => { x } } m!()"),
            ("Item", Refused, "static S: f64 = 1.0; x * S"),
            ("Local", Followed, "let y = x; y"),
            ("Macro", Followed, "assert!(x > 0.0); x"),
            ("Macro", Refused, "let mut y = 0.0; add!(y, x); y"),
        ],
    );
}

#[test]
fn patterns() {
    check(
        "Pat",
        &[
            ("Const", Followed, "match (n, x) { (const { 1 }, y) => y, _ => 0.0 }"),
            ("Ident", Followed, "let ref y @ _ = x; *y"),
            ("Lit", Followed, "match (n, x) { (0, y) => y, _ => 0.0 }"),
            ("Macro", Refused, "let first!(y) = (x, n); y"),
            ("Or", Followed, "match (x, n) { (y, 0) | (y, 1) => y, _ => 0.0 }"),
            ("Or", Refused, "match ((x, 1.0), n) { ((y, 0.0) | (0.0, y), _) => y, _ => 0.0 }"),
            ("Paren", Followed, "let (y) = x; y"),
            ("Path", Followed, "match (n, x) { (usize::MAX, y) => y, _ => 0.0 }"),
            ("Range", Followed, "match (n, x) { (0..3, y) => y, _ => 0.0 }"),
            ("Reference", Followed, "let &y = &x; y"),
            ("Rest", Followed, "let [.., y] = [1.0, x]; y"),
            ("Rest", Refused, "let Pair(.., y) = Pair(1.0, x); y"),
            ("Slice", Followed, "let [y, _] = [x, 1.0]; y"),
            ("Struct", Followed, "let Point { y } = Point { y: x }; y"),
            ("Tuple", Followed, "let (y, _) = (x, n); y"),
            ("TupleStruct", Followed, "let Pair(y, _) = Pair(x, 1.0); y"),
            ("Type", Followed, "let y: f64 = x; y"),
            ("Verbatim", Refused, "let box y = Box::new(x); y"),
            ("Wild", Constant, "let _ = x; 0.0"),
        ],
    );
}
