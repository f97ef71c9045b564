//! The methods that give their receiver in another form, with the same adjoint.

use super::{Lower, Term};
use crate::ir::{Callee, Expr, Failure, Flow, SeqKind, Step, Ty};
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
            Ty::Maybe(inner, Failure::Error(error)) => Ty::result(
                Ty::reference(mutable, (**inner).clone()),
                Ty::reference(mutable, (**error).clone()),
            ),
            Ty::Maybe(inner, failure) => {
                Ty::fallible(Ty::reference(mutable, (**inner).clone()), failure.clone())
            }
            _ if name.ends_with("slice") => Ty::reference(mutable, Ty::seq(SeqKind::Slice, Ty::Unknown)),
            _ if mutable => Ty::maybe(Ty::reference(true, Ty::Unknown)),
            _ => Ty::Unknown,
        };
        let ty = match (name.as_str(), call.args.len()) {
            ("clone", 0) if matches!(from.peeled(), Ty::Seq(SeqKind::Slice, _)) => from.clone(),
            ("clone" | "to_owned", 0) => {
                owned(&if from.is_ref() { from.after(&Step::Deref) } else { from.clone() })
            }
            ("to_f64" | "to_f32", 0) if from.float_kind().is_some() && self.varies(receiver) => {
                return Some(self.num_cast(receiver.clone(), &syn::parse_str(&name[3..]).ok()?));
            }
            ("into", 0)
                if let Some(term) =
                    self.inlined_conversion(receiver, &self.type_of(&call.clone().into())) =>
            {
                return Some(term);
            }
            ("into", 0) => {
                return Some(self.differentiated(
                    Callee::Operator("from"),
                    vec![receiver.clone().into()],
                    expected,
                ));
            }
            ("to_vec" | "into_vec", 0) => Ty::seq(SeqKind::Vec, from.element()),
            ("as_slice" | "as_ref" | "as_deref", 0) => borrowed(false),
            ("as_mut_slice" | "as_mut" | "as_deref_mut", 0) => borrowed(true),
            ("make_contiguous", 0) => Ty::reference(true, Ty::seq(SeqKind::Slice, Ty::Unknown)),
            ("as_slice_mut", 0) if cfg!(feature = "libraries") => {
                Ty::option(Ty::reference(true, Ty::seq(SeqKind::Slice, Ty::Unknown)))
            }
            ("into_boxed_slice", 0) => Ty::Unknown,
            ("try_into", 0) => Ty::result(Ty::Unknown, Ty::Unknown),
            ("copied" | "cloned", 0) => Ty::fallible(from.payload().after(&Step::Deref), from.failure()),
            ("unwrap" | "unwrap_or_default", 0) | ("expect", 1) => from.payload(),
            ("ok", 0) => Ty::option(from.payload()),
            ("unwrap_err", 0) | ("expect_err", 1) => from.error(),
            ("err", 0) => Ty::option(from.error()),
            _ => return None,
        };
        let (receiver, flows) = match name.as_str() {
            "unwrap" | "unwrap_or_default" | "expect" | "ok" => self.payload_of(receiver.clone()),
            "unwrap_err" | "expect_err" | "err" => self.error_of_result(receiver.clone()),
            "try_into" => (receiver.clone(), self.tried(receiver)),
            _ => (receiver.clone(), receiver.flows.clone()),
        };
        let mut holes = vec![receiver.expr];
        // A method of the user's with one of these names may compute anything.
        if from.is_opaque()
            && name != "make_contiguous"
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
        Some(Term { flows, ..self.code(quote!(__0.#method #generics(#(#rest),*)), holes, ty) })
    }

    /// The flows of `try_into`. A `Vec` of the wrong length comes back in the error.
    fn tried(&mut self, receiver: &Term) -> Vec<Flow> {
        let mut flows: Vec<Flow> = receiver.flows_into(&[Step::ok()]).collect();
        if self.varies(receiver)
            && (matches!(receiver.ty, Ty::Seq(SeqKind::Vec, _) | Ty::Named(_) | Ty::Unknown))
        {
            let error = [Step::err(), self.error_step(quote!(&__0), vec![receiver.expr.clone()])];
            flows.extend(receiver.flows_into(&error));
        }
        flows
    }
}
