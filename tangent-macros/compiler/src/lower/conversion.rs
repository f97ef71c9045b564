//! The methods that give their receiver in another form, with the same adjoint.

use super::{Lower, Term};
use crate::index::expanded;
use crate::ir::{Callee, Expr, SeqKind, Step, Ty};
use crate::syntax::bare;
use quote::quote;

impl Lower<'_> {
    pub(super) fn conversion(
        &mut self,
        call: &syn::ExprMethodCall,
        receiver: &Term,
        expected: &Ty,
    ) -> Option<Term> {
        let (name, from) = (call.method.to_string(), &receiver.ty);
        let owned = |ty: &Ty| match ty {
            Ty::Seq(SeqKind::Slice, element) => Ty::seq(SeqKind::Vec, (**element).clone()),
            other => other.clone(),
        };
        let borrowed = |mutable: bool| match from.peeled() {
            Ty::Seq(_, element) => Ty::reference(mutable, Ty::seq(SeqKind::Slice, (**element).clone())),
            Ty::Maybe(inner) => Ty::maybe(Ty::reference(mutable, (**inner).clone())),
            _ if name.ends_with("slice") => Ty::reference(mutable, Ty::seq(SeqKind::Slice, Ty::Unknown)),
            _ if mutable => Ty::maybe(Ty::reference(true, Ty::Unknown)),
            _ => Ty::Unknown,
        };
        // A field is more often a `Vec` or an `Option` than a type of the user's.
        let is_field = matches!(bare(&call.receiver), syn::Expr::Field(_));
        let is_users = from.is_opaque() && !is_field && expanded::exists(&name, call.args.len() + 1);
        let ty = match (name.as_str(), call.args.len()) {
            ("clone", 0) if matches!(from.peeled(), Ty::Seq(SeqKind::Slice, _)) => from.clone(),
            ("clone" | "to_owned", 0) => {
                owned(&if from.is_ref() { from.after(&Step::Deref) } else { from.clone() })
            }
            ("to_f64" | "to_f32", 0) if from.float_kind().is_some() && self.varies(receiver) => {
                return Some(self.num_cast(receiver.clone(), &syn::parse_str(&name[3..]).ok()?));
            }
            ("into", 0) => {
                return Some(self.differentiated(
                    Callee::Operator("from"),
                    vec![receiver.clone().into()],
                    expected,
                ));
            }
            _ if is_users => return None,
            ("to_vec" | "into_vec", 0) => Ty::seq(SeqKind::Vec, from.element()),
            ("as_slice" | "as_ref" | "as_deref", 0) => borrowed(false),
            ("as_mut_slice" | "as_mut" | "as_deref_mut", 0) => borrowed(true),
            ("into_boxed_slice", 0) => Ty::Unknown,
            ("try_into", 0) => Ty::maybe(Ty::Unknown),
            ("copied" | "cloned", 0) => Ty::maybe(from.payload().after(&Step::Deref)),
            ("unwrap" | "unwrap_or_default", 0) | ("expect", 1) => from.payload(),
            ("ok", 0) | ("ok_or" | "ok_or_else" | "map_err", 1) => Ty::maybe(from.payload()),
            _ => return None,
        };
        let mut holes = vec![receiver.expr.clone()];
        // A method of the user's with one of these names may compute anything.
        if from.is_opaque()
            && !["clone", "to_", "into_", "try_", "as_"].iter().any(|prefix| name.starts_with(prefix))
        {
            holes[0] = Expr::effect(quote!(rt::fallible(__0)), holes.clone(), self.span);
        }
        for argument in &call.args {
            let (statements, term) = self.nested(|this| this.constant(argument));
            self.block.extend(statements);
            holes.push(term.expr);
        }
        let (method, generics, rest) =
            (&call.method, &call.turbofish, (1..holes.len()).map(crate::ir::Code::hole));
        Some(Term {
            flows: receiver.flows.clone(),
            ..self.code(quote!(__0.#method #generics(#(#rest),*)), holes, ty)
        })
    }
}
