//! Each kind of expression and statement.

use super::Inference;
use crate::index::{Head, Namespace, Type};
use quote::ToTokens;
use syn::{Expr, Stmt};

/// The names that an item brings into its block.
fn declared(item: &syn::Item, names: &mut Vec<String>) {
    fn imported(tree: &syn::UseTree, names: &mut Vec<String>) {
        match tree {
            syn::UseTree::Path(it) => imported(&it.tree, names),
            syn::UseTree::Name(syn::UseName { ident })
            | syn::UseTree::Rename(syn::UseRename { rename: ident, .. }) => {
                names.extend((ident != "self").then(|| ident.to_string()));
            }
            syn::UseTree::Group(it) => it.items.iter().for_each(|tree| imported(tree, names)),
            syn::UseTree::Glob(_) => {}
        }
    }
    match item {
        syn::Item::Const(syn::ItemConst { ident, .. })
        | syn::Item::Enum(syn::ItemEnum { ident, .. })
        | syn::Item::Fn(syn::ItemFn { sig: syn::Signature { ident, .. }, .. })
        | syn::Item::Mod(syn::ItemMod { ident, .. })
        | syn::Item::Struct(syn::ItemStruct { ident, .. })
        | syn::Item::Trait(syn::ItemTrait { ident, .. })
        | syn::Item::Type(syn::ItemType { ident, .. }) => {
            names.extend((ident != "_").then(|| ident.to_string()))
        }
        syn::Item::Use(it) => imported(&it.tree, names),
        _ => {}
    }
}

impl Inference<'_> {
    pub(super) fn block(&mut self, block: &mut syn::Block, expected: &Type) -> Type {
        let (module, hidden) = (self.context.module, self.hidden.len());
        self.enter(block);
        let (mut value, count) = (Type::UNIT, block.stmts.len());
        for (at, stmt) in block.stmts.iter_mut().enumerate() {
            if let Stmt::Macro(syn::StmtMacro { attrs, mac, semi_token }) = stmt
                && self.kind_of_equation(mac).is_some()
            {
                *stmt =
                    Stmt::Expr(syn::ExprMacro { attrs: attrs.clone(), mac: mac.clone() }.into(), *semi_token);
            }
            let (ty, is_tail) = match stmt {
                Stmt::Local(local) => (self.local(local), false),
                Stmt::Item(_) => continue,
                Stmt::Expr(expr, semicolon) => {
                    let is_tail = semicolon.is_none() && at + 1 == count;
                    (self.expr(expr, if is_tail { expected } else { Type::ANY }), is_tail)
                }
                Stmt::Macro(call) => {
                    (self.macro_call(&mut call.mac, expected), call.semi_token.is_none() && at + 1 == count)
                }
            };
            if is_tail || ty.head == Head::Never {
                value = ty;
            }
        }
        self.context.module = module;
        self.hidden.truncate(hidden);
        value
    }

    /// Finds the index's scope for a block that declares items.
    fn enter(&mut self, block: &syn::Block) {
        let (mut names, mut has_items) = (Vec::new(), false);
        for stmt in &block.stmts {
            if let Stmt::Item(item) = stmt {
                declared(item, &mut names);
                has_items = true;
            }
        }
        let (index, outer) = (self.index, self.context.module);
        let scopes =
            self.site.function.filter(|_| has_items).into_iter().flat_map(|it| &index[it].blocks).copied();
        let is_it = |&it: &crate::index::ModuleId| {
            it != outer
                && index.ancestors(it).any(|it| it == outer)
                && names.iter().all(|name| index[it].names.contains_key(name))
        };
        match scopes.filter(is_it).collect::<Vec<_>>()[..] {
            [scope] => self.context.module = scope,
            _ => self.hidden.extend(names),
        }
    }

    fn local(&mut self, local: &mut syn::Local) -> Type {
        self.note_held_closure(local);
        self.open_private_pattern(local);
        let written = if let syn::Pat::Type(it) = &local.pat { Some(self.written(&it.ty)) } else { None };
        let ty = match (&mut local.init, written) {
            (Some(init), written) => {
                let value = self.expr(&mut init.expr, written.as_ref().unwrap_or(&Type::UNKNOWN));
                init.diverge.iter_mut().for_each(|(_, otherwise)| _ = self.expr(otherwise, &Type::UNKNOWN));
                written.iter().for_each(|written| self.coerce(&value, written));
                written.unwrap_or(value)
            }
            (None, _) => self.fresh(),
        };
        self.pattern(&mut local.pat, &ty, None);
        Type::UNIT
    }

    /// `expected` is a hint, which a coercion may belie.
    pub(super) fn expr(&mut self, expr: &mut Expr, expected: &Type) -> Type {
        let ty = self.type_of(expr, expected);
        self.note_risk(expr, &ty);
        self.note_purity(expr, &ty);
        self.note_result(expr, &ty);
        ty
    }

    fn note_result(&mut self, expr: &Expr, ty: &Type) {
        let is_own = |name: &syn::Ident| {
            self.site.callee(name).is_some_and(|it| it.is_certain)
                || self.site.behind_entry_point(name).is_some()
        };
        let is_sure = match expr {
            Expr::Call(syn::ExprCall { func, .. }) if let Expr::Path(function) = &**func => {
                let is_constructor = || self.site.own_type(&function.path).is_some();
                function.path.segments.last().is_some_and(|it| is_own(&it.ident)) || is_constructor()
            }
            Expr::MethodCall(call) => is_own(&call.method) || call.method == "into",
            other => matches!(other, Expr::Struct(_)),
        };
        if is_sure {
            self.results_by_text.push((expr.to_token_stream().to_string(), ty.clone()));
        }
    }

    fn type_of(&mut self, expr: &mut Expr, expected: &Type) -> Type {
        match expr {
            Expr::Array(it) => {
                let length = Head::Constant(it.elems.len().to_string()).into();
                Head::Array.of([self.elements(it.elems.iter_mut().collect(), expected), length])
            }
            Expr::Assign(it) => {
                let place = self.expr(&mut it.left, &Type::UNKNOWN);
                let value = self.expr(&mut it.right, &place);
                self.coerce(&value, &place);
                self.note_write(&it.left, &self.resolved(&place));
                Type::UNIT
            }
            Expr::Binary(it) => self.binary(it),
            Expr::Block(it) => {
                Some(self.block(&mut it.block, expected)).filter(|_| it.label.is_none()).unwrap_or_default()
            }
            Expr::Break(syn::ExprBreak { expr: value, .. }) => {
                value.iter_mut().for_each(|value| _ = self.expr(value, &Type::UNKNOWN));
                Head::Never.into()
            }
            Expr::Call(it) if let Some(literal) = self.as_private_literal(it) => {
                *expr = literal;
                self.type_of(expr, expected)
            }
            Expr::Call(it) => {
                let ty = self.call(it, expected);
                if matches!(&*it.func, Expr::Path(name) if name.path.segments.last().is_some_and(|it| it.ident == "from_fn"))
                {
                    self.note_array(it.args.first(), &ty);
                }
                ty
            }
            Expr::Cast(it) => {
                self.expr(&mut it.expr, &Type::UNKNOWN);
                self.written(&it.ty)
            }
            Expr::Closure(it) => self.closure(it, expected),
            Expr::Const(syn::ExprConst { block, .. }) | Expr::Unsafe(syn::ExprUnsafe { block, .. }) => {
                self.block(block, expected)
            }
            Expr::Continue(_) => Head::Never.into(),
            Expr::Field(it) => self.field(it),
            Expr::ForLoop(it) => {
                let items = self.expr(&mut it.expr, &Type::UNKNOWN);
                let items = self.spell_out_into_iter(&mut it.expr, &items).unwrap_or(items);
                self.note_iterated(&it.expr, &items);
                self.pattern(
                    &mut it.pat,
                    &self.index.element_of(&self.context, &self.expanded(&items)),
                    None,
                );
                self.block(&mut it.body, &Type::UNIT);
                Type::UNIT
            }
            Expr::Group(syn::ExprGroup { expr: inner, .. })
            | Expr::Paren(syn::ExprParen { expr: inner, .. }) => self.expr(inner, expected),
            Expr::If(it) => {
                self.expr(&mut it.cond, &Type::BOOL);
                let then = self.block(&mut it.then_branch, expected);
                let otherwise = it.else_branch.as_mut().map_or(Type::UNIT, |(_, it)| self.expr(it, expected));
                self.common(vec![then, otherwise], expected)
            }
            Expr::Index(it) => self.element(it),
            Expr::Let(it) => {
                let value = self.expr(&mut it.expr, &Type::UNKNOWN);
                self.pattern(&mut it.pat, &value, None);
                Type::BOOL
            }
            Expr::Lit(it) => self.literal_type(&it.lit),
            Expr::Loop(it) => {
                self.block(&mut it.body, &Type::UNIT);
                Type::UNKNOWN
            }
            Expr::Macro(it) if let Some(kind) = self.kind_of_equation(&it.mac) => self.equation(expr, kind),
            Expr::Macro(it) => {
                let ty = self.macro_call(&mut it.mac, expected);
                // Each call of one of its methods will have the closure.
                if let Head::Differentiated(_) = ty.head {
                    *expr = syn::parse_quote_spanned!(it.mac.bang_token.span=> ());
                }
                ty
            }
            Expr::Match(it) => {
                let value = self.expr(&mut it.expr, &Type::UNKNOWN);
                let arms = it.arms.iter_mut().map(|arm| self.arm(arm, &value, expected)).collect();
                self.common(arms, expected)
            }
            Expr::MethodCall(_) => {
                let ty = self.method_call(expr, expected);
                if let Expr::MethodCall(call) = expr
                    && call.method == "map"
                {
                    self.note_array(call.args.first(), &ty);
                }
                ty
            }
            Expr::Path(it) => self.path_value(it, expected),
            Expr::Range(it) => {
                let ends: Vec<Type> = it
                    .start
                    .iter_mut()
                    .chain(&mut it.end)
                    .map(|end| self.expr(end, &Type::UNKNOWN))
                    .collect();
                let end = if ends.is_empty() { Type::USIZE } else { self.common(ends, &Type::UNKNOWN) };
                let range = self.index.of_std("Range", [end]);
                self.note_iterated(expr, &range);
                range
            }
            Expr::Reference(it) => {
                let wanted = self.expanded(expected);
                let inner =
                    self.expr(&mut it.expr, &if wanted.is_reference() { wanted.argument(0) } else { wanted });
                Type::reference(it.mutability.is_some(), inner)
            }
            Expr::Repeat(it) => Head::Array.of([
                self.elements(vec![&mut it.expr], expected),
                self.index.constant(&self.context, &it.len),
            ]),
            Expr::Return(it) => {
                let result = self.results.last().cloned().unwrap_or_default();
                let value = it.expr.as_mut().map_or(Type::UNIT, |value| self.expr(value, &result));
                self.coerce(&value, &result);
                Head::Never.into()
            }
            Expr::Struct(it) => self.struct_literal(it, expected),
            Expr::Try(it) => self.question_mark(it, expected),
            Expr::Tuple(it) => {
                let wanted =
                    Some(self.expanded(expected)).filter(|it| it.head == Head::Tuple).unwrap_or_default();
                Head::Tuple.of(it
                    .elems
                    .iter_mut()
                    .enumerate()
                    .map(|(at, part)| self.expr(part, &wanted.argument(at)))
                    .collect::<Vec<_>>())
            }
            Expr::Unary(_) => self.unary(expr, expected),
            Expr::While(it) => {
                self.expr(&mut it.cond, &Type::BOOL);
                self.block(&mut it.body, &Type::UNIT);
                Type::UNIT
            }
            _ => Type::UNKNOWN,
        }
    }

    pub(super) fn arm(&mut self, arm: &mut syn::Arm, value: &Type, expected: &Type) -> Type {
        self.pattern(&mut arm.pat, value, None);
        arm.guard.iter_mut().for_each(|(_, guard)| _ = self.expr(guard, &Type::BOOL));
        self.expr(&mut arm.body, expected)
    }

    /// The type of the elements of a sequence.
    pub(super) fn elements(&mut self, elements: Vec<&mut Expr>, expected: &Type) -> Type {
        let sequence = self.expanded(expected);
        let is_sequence = matches!(sequence.head, Head::Array | Head::Slice)
            || self.index.std_name(&sequence) == Some("Vec");
        let wanted = if is_sequence { sequence.argument(0) } else { Type::UNKNOWN };
        let types: Vec<Type> = elements.into_iter().map(|element| self.expr(element, &wanted)).collect();
        if types.is_empty() { self.fresh() } else { self.common(types, &wanted) }
    }

    fn literal_type(&mut self, literal: &syn::Lit) -> Type {
        let named = |name| Type::primitive(name).unwrap_or_default();
        match literal {
            _ if let Some(ty) = Type::primitive(literal.suffix()) => ty,
            syn::Lit::Float(_) => self.literal("{float}"),
            syn::Lit::Int(_) => self.literal("{integer}"),
            syn::Lit::Bool(_) => Type::BOOL,
            syn::Lit::Char(_) => named("char"),
            syn::Lit::Byte(_) => named("u8"),
            syn::Lit::Str(_) => Type::reference(false, named("str")),
            _ => Type::UNKNOWN,
        }
    }

    pub(super) fn closure(&mut self, closure: &mut syn::ExprClosure, expected: &Type) -> Type {
        let (given, wanted) =
            self.index.signature_of(&self.context, &self.expanded(expected)).unwrap_or_default();
        let mut inputs = Vec::new();
        for (at, pattern) in closure.inputs.iter_mut().enumerate() {
            let ty = match &*pattern {
                syn::Pat::Type(it) => self.written(&it.ty),
                _ => given.get(at).cloned().unwrap_or_else(|| self.fresh()),
            };
            given.get(at).into_iter().for_each(|given| self.unify(given, &ty));
            self.pattern(pattern, &ty, None);
            inputs.push(ty);
        }
        let result = match &closure.output {
            syn::ReturnType::Type(_, ty) => self.written(ty),
            syn::ReturnType::Default if self.resolved(&wanted).any(&mut |it| it.head == Head::Object) => {
                wanted.clone()
            }
            syn::ReturnType::Default => self.fresh(),
        };
        self.results.push(result.clone());
        let value = self.expr(
            &mut closure.body,
            if closure.output == syn::ReturnType::Default { &wanted } else { &result },
        );
        self.coerce(&value, &result);
        self.results.pop();
        Head::Opaque.of([Type::callable(inputs, result)])
    }

    fn struct_literal(&mut self, literal: &mut syn::ExprStruct, expected: &Type) -> Type {
        let (ty, variant) = literal
            .qself
            .is_none()
            .then(|| self.variant(&mut literal.path, Namespace::Types))
            .flatten()
            .unwrap_or_default();
        if self.expanded(expected).head == ty.head {
            self.unify(&ty, expected);
        }
        let fields = self.index.fields_of(&ty, variant);
        for field in &mut literal.fields {
            let name = field.member.to_token_stream().to_string();
            let wanted =
                fields.iter().find(|(it, _)| it.name == name).map(|(_, ty)| ty.clone()).unwrap_or_default();
            let value = self.expr(&mut field.expr, &wanted);
            self.coerce(&value, &wanted);
        }
        literal.rest.iter_mut().for_each(|base| _ = self.expr(base, &ty));
        self.mark_literal(literal, &ty);
        self.note_value(&ty);
        ty
    }

    fn question_mark(&mut self, attempt: &mut syn::ExprTry, expected: &Type) -> Type {
        let ty =
            self.expr(&mut attempt.expr, &self.index.of_std("Result", [expected.clone(), Type::UNKNOWN]));
        let (ty, returned) =
            (self.expanded(&ty), self.resolved(self.results.last().unwrap_or(&Type::UNKNOWN)));
        let is_result = |ty: &Type| self.index.std_name(ty) == Some("Result");
        if is_result(&returned) && self.resolved(&ty).argument(1) != returned.argument(1) {
            let source = if is_result(&ty) { self.resolved(&ty).argument(1) } else { Type::UNKNOWN };
            self.note_unnamed("From", &returned.argument(1), Some(&source));
        }
        self.payload(&ty).unwrap_or_default()
    }

    /// What an `Option` or a `Result` holds. Another crate's `Result` is most likely an alias.
    pub(super) fn payload(&self, ty: &Type) -> Option<Type> {
        let is_fallible = matches!(self.index.std_name(ty), Some("Option" | "Result"))
            || ty.foreign_name() == Some("Result");
        is_fallible.then(|| ty.argument(0))
    }
}
