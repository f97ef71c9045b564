//! Gives the variables of a pattern their types.

use super::Inference;
use crate::index::{Head, Namespace, Type};
use quote::ToTokens;
use syn::Pat;

impl Inference<'_> {
    /// `by_reference` is Rust's default binding mode, and says whether it is mutable.
    pub(super) fn pattern(&mut self, pattern: &mut Pat, ty: &Type, by_reference: Option<bool>) {
        // Any pattern but a binding and `&` looks through references.
        let (mut inner, mut mode) = (self.expanded(ty), by_reference);
        while let Head::Reference { mutable } = inner.head {
            (inner, mode) = (inner.argument(0), Some(mutable && mode != Some(false)));
        }
        match pattern {
            Pat::Ident(binding) => {
                binding.subpat.iter_mut().for_each(|(_, part)| self.pattern(part, ty, by_reference));
                self.mutable.extend(binding.mutability.map(|_| binding.ident.clone()));
                let mode = match (binding.by_ref, binding.mutability) {
                    (Some(_), mutability) => Some(mutability.is_some()),
                    (None, mutability) => by_reference.filter(|_| mutability.is_none()),
                };
                self.declare(
                    binding.ident.to_string(),
                    mode.map_or(ty.clone(), |mutable| Type::reference(mutable, ty.clone())),
                );
            }
            Pat::Lit(_) => self.found.tests_exactly |= crate::syntax::exact_tests::has_exact_float(pattern),
            Pat::Or(it) => it.cases.iter_mut().for_each(|case| self.pattern(case, ty, by_reference)),
            Pat::Paren(it) => self.pattern(&mut it.pat, ty, by_reference),
            Pat::Reference(it) => {
                let whole = self.expanded(ty);
                self.pattern(
                    &mut it.pat,
                    &if whole.is_reference() { whole.argument(0) } else { Type::UNKNOWN },
                    None,
                );
            }
            Pat::Slice(it) => {
                let element = if let Head::Array | Head::Slice = inner.head {
                    inner.argument(0)
                } else {
                    Type::UNKNOWN
                };
                for part in &mut it.elems {
                    let is_rest = matches!(part, Pat::Ident(it) if it.subpat.as_ref().is_some_and(|it| matches!(*it.1, Pat::Rest(_))));
                    let rest = if inner.head == Head::Slice { inner.clone() } else { Type::UNKNOWN };
                    self.pattern(part, if is_rest { &rest } else { &element }, mode);
                }
            }
            Pat::Struct(it) => {
                let fields = self.variant_pattern(&mut it.path, &inner, Namespace::Types);
                for field in &mut it.fields {
                    let name = field.member.to_token_stream().to_string();
                    let ty = fields.iter().find(|(known, _)| *known == name).map(|(_, ty)| ty.clone());
                    self.pattern(&mut field.pat, &ty.unwrap_or_default(), mode);
                }
            }
            Pat::Tuple(it) => {
                let parts = if inner.head == Head::Tuple { inner.arguments } else { Vec::new() };
                self.in_order(it.elems.iter_mut().collect(), &parts, mode);
            }
            Pat::TupleStruct(it) => {
                let fields = self.variant_pattern(&mut it.path, &inner, Namespace::Values);
                let parts: Vec<Type> = fields.into_iter().map(|(_, ty)| ty).collect();
                self.in_order(it.elems.iter_mut().collect(), &parts, mode);
            }
            Pat::Type(it) => {
                let written = self.written(&it.ty);
                self.coerce(ty, &written);
                self.pattern(&mut it.pat, &written, None);
            }
            _ => {}
        }
    }

    fn in_order(&mut self, patterns: Vec<&mut Pat>, types: &[Type], mode: Option<bool>) {
        let (rest, count) = (patterns.iter().position(|it| matches!(it, Pat::Rest(_))), patterns.len());
        for (at, pattern) in patterns.into_iter().enumerate() {
            let at = if rest.is_some_and(|rest| at > rest) {
                types.len().checked_sub(count - at)
            } else {
                Some(at)
            };
            self.pattern(pattern, at.and_then(|at| types.get(at)).unwrap_or(&Type::UNKNOWN), mode);
        }
    }

    /// The fields of the struct or variant that a pattern names.
    fn variant_pattern(
        &mut self,
        path: &mut syn::Path,
        matched: &Type,
        namespace: Namespace,
    ) -> Vec<(String, Type)> {
        let Some((ty, variant)) = self.variant(path, namespace) else { return Vec::new() };
        if let Head::Named(id) = ty.head {
            self.found.opened.insert(id);
        }
        self.note_whole_struct(&ty);
        // What is matched may be a reference, which the bindings would then be too.
        if matched.is_unknown() {
            return Vec::new();
        }
        self.unify(&ty, matched);
        self.index.fields_of(&ty, variant).into_iter().map(|(field, ty)| (field.name.clone(), ty)).collect()
    }
}
