//! `#[cfg]` inside a function, which rustc has not yet evaluated when it calls the attribute.
//!
//! The item goes back to rustc in two versions, one for each answer to its first condition. rustc drops one, and calls
//! the attribute again on the other.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Expr, FnArg, Item, Pat, Stmt};

/// `None` if no function of the item has a condition inside.
pub fn split(attribute: &TokenStream, item: &mut Item) -> Option<TokenStream> {
    let mut search = Settle { condition: None, holds: None };
    search.visit_item_mut(item);
    let condition = search.condition?;
    crate::syntax::desugar::show_groups_in_item(item);
    let [kept, dropped] = [true, false].map(|holds| {
        let mut version = item.clone();
        Settle { condition: Some(condition.clone()), holds: Some(holds) }.visit_item_mut(&mut version);
        version
    });
    let predicate = &condition.meta.require_list().ok()?.tokens;
    Some(quote! {
        #[cfg(all(#predicate))]
        #[#attribute]
        #kept

        #[cfg(not(all(#predicate)))]
        #[#attribute]
        #dropped
    })
}

/// Finds the first condition, and with an answer takes it out wherever it stands.
struct Settle {
    condition: Option<Attribute>,
    holds: Option<bool>,
}

impl Settle {
    fn keeps(&mut self, attributes: Option<&mut Vec<Attribute>>) -> bool {
        let Some(attributes) = attributes.filter(|list| !list.is_empty()) else { return true };
        let Some(holds) = self.holds else {
            let first = attributes.iter().find(|it| it.path().is_ident("cfg")).cloned();
            self.condition = self.condition.take().or(first);
            return true;
        };
        let text = self.condition.to_token_stream().to_string();
        attributes.extract_if(.., |it| it.to_token_stream().to_string() == text).count() == 0 || holds
    }

    fn retain<T, P: Default>(
        &mut self,
        list: &mut Punctuated<T, P>,
        attributes: fn(&mut T) -> Option<&mut Vec<Attribute>>,
    ) {
        if self.holds.is_none() {
            return list.iter_mut().for_each(|element| _ = self.keeps(attributes(element)));
        }
        let pairs = std::mem::take(list).into_pairs();
        list.extend(pairs.filter_map(|mut pair| self.keeps(attributes(pair.value_mut())).then_some(pair)));
    }
}

/// The attributes before a node. syn gives those before an operator's left side to that side.
macro_rules! attributes {
    ($name:ident: $type:ident, $($variant:ident)*; $($arms:tt)*) => {
        fn $name(node: &mut $type) -> Option<&mut Vec<Attribute>> {
            match node {
                $($type::$variant(inner) => Some(&mut inner.attrs),)*
                $($arms)*
                _ => None,
            }
        }
    };
}
attributes! {
    of_expr: Expr, Array Async Await Block Break Call Closure Const Continue Field ForLoop Group If Index Infer Let Lit
    Loop Macro Match MethodCall Paren Path Range RawAddr Reference Repeat Return Struct Try TryBlock Tuple Unary Unsafe
    While Yield;
    Expr::Assign(syn::ExprAssign { left, .. })
    | Expr::Binary(syn::ExprBinary { left, .. })
    | Expr::Cast(syn::ExprCast { expr: left, .. }) => of_expr(left),
}
attributes!(of_stmt: Stmt, Local Macro; Stmt::Expr(expr, _) => of_expr(expr),);
attributes!(of_pattern: Pat, Ident Paren Reference Slice Struct Tuple TupleStruct Type Wild;);

impl VisitMut for Settle {
    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        block.stmts.retain_mut(|stmt| self.keeps(of_stmt(stmt)));
        visit_mut::visit_block_mut(self, block);
    }

    fn visit_signature_mut(&mut self, sig: &mut syn::Signature) {
        self.retain(&mut sig.inputs, |input| match input {
            FnArg::Receiver(syn::Receiver { attrs, .. }) | FnArg::Typed(syn::PatType { attrs, .. }) => {
                Some(attrs)
            }
        });
    }

    fn visit_fields_named_mut(&mut self, fields: &mut syn::FieldsNamed) {
        self.retain(&mut fields.named, |field| Some(&mut field.attrs));
    }

    fn visit_fields_unnamed_mut(&mut self, fields: &mut syn::FieldsUnnamed) {
        self.retain(&mut fields.unnamed, |field| Some(&mut field.attrs));
    }

    fn visit_item_enum_mut(&mut self, definition: &mut syn::ItemEnum) {
        self.retain(&mut definition.variants, |variant| Some(&mut variant.attrs));
        visit_mut::visit_item_enum_mut(self, definition);
    }

    /// The types in a module need no derivatives of their own.
    fn visit_item_mod_mut(&mut self, module: &mut syn::ItemMod) {
        let items = module.content.iter_mut().flat_map(|(_, items)| items);
        items
            .filter(|it| !matches!(it, Item::Struct(_) | Item::Enum(_)))
            .for_each(|item| self.visit_item_mut(item));
    }

    fn visit_pat_struct_mut(&mut self, pattern: &mut syn::PatStruct) {
        self.retain(&mut pattern.fields, |field| Some(&mut field.attrs));
        visit_mut::visit_pat_struct_mut(self, pattern);
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Array(syn::ExprArray { elems: list, .. })
            | Expr::Call(syn::ExprCall { args: list, .. })
            | Expr::MethodCall(syn::ExprMethodCall { args: list, .. })
            | Expr::Tuple(syn::ExprTuple { elems: list, .. }) => self.retain(list, of_expr),
            Expr::Closure(closure) => self.retain(&mut closure.inputs, of_pattern),
            Expr::Match(branch) => branch.arms.retain_mut(|arm| self.keeps(Some(&mut arm.attrs))),
            Expr::Struct(literal) => self.retain(&mut literal.fields, |field| Some(&mut field.attrs)),
            _ => {}
        }
        visit_mut::visit_expr_mut(self, expr);
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        if call.path.is_ident("vec")
            && crate::syntax::written_types::mentions(&call.tokens, "cfg")
            && let Ok(mut list) = call.parse_body_with(Punctuated::<Expr, syn::Token![,]>::parse_terminated)
        {
            self.retain(&mut list, of_expr);
            list.iter_mut().for_each(|element| self.visit_expr_mut(element));
            call.tokens = list.into_token_stream();
        }
    }
}
