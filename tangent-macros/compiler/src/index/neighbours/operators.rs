//! The impls of arithmetic operators, as helpers that a tuned function can inline.

use crate::ir::Ty;
use crate::syntax::written_types::{as_ident, last_segment};
use quote::quote;

const INLINED: [&str; 5] = ["Add", "Div", "Mul", "Neg", "Sub"];

/// An impl of an operator on operands that are taken by value, and spelled with one name each.
pub struct Operator {
    pub operands: Vec<syn::Ident>,
    /// The signature with `Self::Output` spelled out.
    pub sig: syn::Signature,
}

impl Operator {
    pub fn of(block: &syn::ItemImpl, method: &syn::ImplItemFn) -> Option<Operator> {
        let (name, arguments) = last_segment(&block.trait_.as_ref()?.1);
        let left = as_ident(&block.self_ty)
            .filter(|_| INLINED.contains(&&*name) && block.generics.params.is_empty())?;
        let right = match arguments.first() {
            Some(right) => Some(as_ident(right).map(|right| if right == "Self" { left } else { right })?),
            None => (name != "Neg").then_some(left),
        };
        let output = block.items.iter().find_map(|item| match item {
            syn::ImplItem::Type(alias) if alias.ident == "Output" => Some(&alias.ty),
            _ => None,
        })?;
        let body = &method.block;
        let sig = syn::Signature { output: syn::parse2(quote!(-> #output)).ok()?, ..method.sig.clone() };
        let operands = [left].into_iter().chain(right).cloned().collect();
        (!crate::syntax::written_types::mentions(body, "Output")).then_some(Operator { operands, sig })
    }

    /// As in `mul(Vec3, float)`. Lowering cannot tell `f32` from `f64`.
    pub fn key(&self) -> String {
        let name =
            |ty: &syn::Ident| if ty == "f32" || ty == "f64" { "float".to_owned() } else { ty.to_string() };
        key(&self.sig.ident.to_string(), self.operands.iter().map(name).collect())
    }
}

fn key(method: &str, operands: Vec<String>) -> String {
    format!("{method}({})", operands.join(", "))
}

/// The key of the impl that an operation calls, if its operands' types are known.
pub fn operator_key(method: &str, operands: &[Ty]) -> Option<String> {
    let name = |ty: &Ty| match ty {
        Ty::Float(crate::ir::FloatKind::Concrete) => Some("float".to_owned()),
        Ty::Named(Some(record)) => Some(record.name.clone()),
        _ => None,
    };
    Some(key(method, operands.iter().map(name).collect::<Option<_>>()?))
}
