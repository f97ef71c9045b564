//! Notes which of std's types a method is called on, or a loop runs over. See [`crate::types::Findings::receivers`].

use super::Inference;
use crate::index::{Head, Type};
use crate::syntax::bare;
use crate::types::{Access, Receiver};
use quote::ToTokens;

impl Inference<'_> {
    pub(super) fn note_receiver(&mut self, expr: &syn::Expr, ty: &Type) {
        self.receivers.push((bare(expr).to_token_stream().to_string(), ty.clone()));
        if let Some(Receiver::Iterator(next, _)) = self.as_receiver(ty) {
            self.found.calls.push(next);
            self.note_write(expr, &Type::reference(true, self.resolved(ty)));
        }
    }

    /// The same, for what a loop or an adaptor takes its items from. Most of that is a sequence or an iterator of std's.
    pub(super) fn note_iterated(&mut self, expr: &syn::Expr, ty: &Type) {
        if !matches!(self.as_receiver(ty), None | Some(Receiver::Std("Slice" | "Vec" | "VecDeque", _))) {
            self.note_receiver(expr, ty);
        }
    }

    pub(super) fn as_receiver(&self, ty: &Type) -> Option<Receiver> {
        let ty = self.resolved(ty);
        let access = match ty.head {
            Head::Reference { mutable: true } => Access::Mutable,
            Head::Reference { mutable: false } => Access::Shared,
            _ => Access::Owned,
        };
        self.index.dereferences(&self.context, &ty).iter().find_map(|step| {
            let is_text = || {
                step.argument(0).is_reference() && step.argument(0).peeled().head == Head::Primitive("str")
            };
            Some(match (&step.head, self.index.std_name(step)) {
                (Head::Slice, _) => Receiver::Std("Slice", access),
                (_, Some("BTreeMap" | "HashMap")) if is_text() && self.may_hold_floats(&step.argument(1)) => {
                    Receiver::TextMap(access)
                }
                (_, Some("BTreeMap" | "HashMap")) => Receiver::Std("Map", access),
                (_, Some("Range")) if self.index.is_float(&self.context, &step.argument(0)) => {
                    Receiver::FloatRange
                }
                (_, Some(name)) => Receiver::Std(
                    ["Option", "Result", "Vec", "VecDeque"].into_iter().find(|it| *it == name)?,
                    access,
                ),
                (Head::Named(_), None) => {
                    let (block, ..) = self.index.impls_for("Iterator", step).pop()?;
                    Receiver::Iterator(
                        *self.index[block].functions.iter().find(|&&it| self.index[it].name == "next")?,
                        access,
                    )
                }
                _ => return None,
            })
        })
    }
}
