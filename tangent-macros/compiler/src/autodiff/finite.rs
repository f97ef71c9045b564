//! The option `check_finite`. Each varying operation notes its operands in a *site*, and both modes test the
//! derivatives that it gives.

use crate::ir::{
    BinOp, Block, Callee, Code, Expr, Function, Kind, Role, Rule, Stmt, Ty, Value, Var, Vars, each_block,
};
use crate::syntax::marks;
use proc_macro2::{Literal, Span};
use quote::{quote, quote_spanned};

/// `places` has one for each site, or is empty.
pub fn note_sites(function: &mut Function, places: &[String]) {
    let vars = &mut function.vars;
    each_block(&mut function.body, &mut |block| {
        for stmt in std::mem::take(block) {
            note_site(vars, &stmt, places.get(vars.sites.len()), block);
            block.push(stmt);
        }
    });
}

fn note_site(vars: &mut Vars, stmt: &Stmt, place: Option<&String>, block: &mut Block) {
    let (result, name, operands) = match &stmt.kind {
        Kind::Let(result, Some(Value { expr, rule: Rule::Primitive })) => {
            (*result, operation(expr), expr.operands())
        }
        Kind::Call(call) => {
            (call.result, callee(vars, &call.callee), call.arguments.iter().map(|it| &it.expr).collect())
        }
        _ => return,
    };
    let (span, mut holes) = (stmt.span, Vec::new());
    let numbers: Vec<_> = (operands.into_iter())
        .map(|operand| {
            let shown = match operand.place() {
                Some(place) if operand.is_pure() && !matches!(operand, Expr::Len(_)) => {
                    Expr::Read(place.clone())
                }
                _ if operand.as_float().is_some() || matches!(operand, Expr::Lit(_)) => operand.clone(),
                _ => return quote!(::core::option::Option::None),
            };
            let hole = Code::hole(holes.len());
            holes.push(shown);
            quote!((&&&rt::Operand(&#hole)).number_())
        })
        .collect();
    let site = vars.add("site", Role::Temporary, Ty::Discrete, span);
    // With the user's own span, `Location::caller` is the user's line and not the attribute's.
    let place = place.into_iter();
    let text = quote_spanned!(span=> rt::site(#name, [#(#numbers),*]) #(.at(#place))*);
    block.push(Kind::define(site, Expr::effect(text, holes, span)).at(span));
    vars.sites.insert(result, site);
}

fn operation(expr: &Expr) -> String {
    let name = match expr {
        Expr::Binary(BinOp::Add, ..) => "+",
        Expr::Binary(BinOp::Sub, ..) | Expr::Neg(_) => "-",
        Expr::Binary(BinOp::Mul, ..) => "*",
        Expr::Binary(BinOp::Div, ..) => "/",
        Expr::Binary(..) => "%",
        Expr::Op(op, _) => op.name(),
        _ => "as",
    };
    name.to_owned()
}

fn callee(vars: &Vars, callee: &Callee) -> String {
    match callee {
        Callee::Function(path) | Callee::Associated(path) => {
            marks::erased(quote!(#path)).to_string().replace(' ', "")
        }
        Callee::Method(name, _) => marks::written(&name.to_string()),
        Callee::Operator(name) => (*name).to_owned(),
        Callee::Runtime(rule) => rule.name().to_owned(),
        Callee::Closure(var) => vars[*var].name.clone(),
        Callee::Spelled { text, .. } => text.to_string(),
    }
}

/// Tests `derivative`, a reference to the adjoint of operand number `by`, or without one to a tangent.
pub fn check(site: Var, derivative: Expr, by: Option<usize>, span: Span) -> Kind {
    let by = by.map(Literal::usize_unsuffixed);
    let by = by.map_or(quote!(::core::option::Option::None), |at| quote!(::core::option::Option::Some(#at)));
    let text = quote_spanned!(span=> rt::check_finite(__0, __1, #by));
    Kind::Do(Expr::effect(text, vec![derivative, site.into()], span))
}
