//! A method that memoises a function of `self` in a cell. Its derivatives compute the value again, and confirm that the
//! cell has the same. So it does not matter who filled the cell, or when.
//!
//! Anything else that passes a varying value through a cell is left as it is, and lowering refuses it.

use super::dependence::Dependence;
use super::site::Site;
use crate::index::{Head, Type, TypeId};
use crate::syntax::written_types::{mentions, result_of};
use crate::syntax::{bare, crate_name};
use proc_macro2::{Ident, Span};
use quote::ToTokens;
use std::collections::{BTreeMap, BTreeSet};
use syn::spanned::Spanned;
use syn::visit::Visit;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Pat, Stmt, parse_quote_spanned};

impl Site {
    pub(super) fn see_through_caches(&self, sig: &syn::Signature, body: &mut syn::Block) {
        let (index, Some(this), Some(_)) = (self.index(), &self.context.this, sig.receiver()) else { return };
        let (fields, Head::Named(owner)) = (index.fields_of(this, 0), &this.head) else { return };
        let cells =
            || fields.iter().filter(|(_, ty)| index.is_cell(ty) && index.may_hold_floats(&self.context, ty));
        let marked = cells().filter(|it| it.0.is_marked_constant).map(|it| it.0.name.clone()).collect();
        let cells: BTreeMap<_, _> =
            cells().map(|(field, ty)| (field.name.clone(), self.cached_type(ty))).collect();
        let constant_fields =
            fields.iter().filter(|it| index.is_constant_field(*owner, it.0)).map(|it| it.0.name.clone());
        // Without its cache, a recursion could take exponential time.
        if cells.is_empty()
            || self.function.is_some_and(|it| self.called(it).holds(0))
            || is_recursive(sig, body)
        {
            return;
        }
        let mut caches = Caches {
            cells,
            marked,
            dependence: Dependence::new(sig, body, constant_fields.collect()),
            guards: BTreeMap::new(),
            is_mutable: sig.receiver().is_some_and(|it| it.mutability.is_some()),
        };
        let mut rewritten = body.clone();
        caches.find_guards(&mut rewritten);
        caches.fill_and_read(&mut rewritten);
        caches.lookup_and_store(sig, &mut rewritten);
        caches.visit_block_mut(&mut rewritten);
        let mut reads = GuardReads { guards: &caches.guards, found: false };
        reads.visit_block(&rewritten);
        if !reads.found {
            *body = rewritten;
        }
    }

    /// Whether the derivatives of some method take a field for its cache.
    pub(super) fn is_cache(&self, owner: TypeId, field: &str) -> bool {
        let index = self.index();
        let methods =
            index.impls.iter().filter(|it| it.this.head == Head::Named(owner)).flat_map(|it| &it.functions);
        methods.map(|&id| self.called(id)).filter(|it| it.may_have_derivative()).any(|method| {
            let text = method.source.as_ref().map(|it| &it.text).filter(|it| it.contains(field));
            let Some(Ok(syn::ItemFn { sig, mut block, .. })) = text.map(|it| syn::parse_str(it)) else {
                return false;
            };
            method.site().see_through_caches(&sig, &mut block);
            mentions(&block, field) && (mentions(&block, "confirm_cache") || mentions(&block, "cached"))
        })
    }

    /// What a cell that is filled once holds, or the values of the map in another.
    fn cached_type(&self, ty: &Type) -> Option<syn::Type> {
        match self.index().std_name(ty)? {
            "OnceCell" | "OnceLock" | "Option" => self.as_syntax(&ty.argument(0)),
            "BTreeMap" | "HashMap" => self.as_syntax(&ty.argument(1)),
            _ => self.cached_type(&ty.argument(0)),
        }
    }
}

fn is_recursive(sig: &syn::Signature, body: &syn::Block) -> bool {
    struct Search<'a>(&'a Ident, bool);

    impl Visit<'_> for Search<'_> {
        fn visit_expr_method_call(&mut self, call: &syn::ExprMethodCall) {
            self.1 |= call.method == *self.0
                && matches!(bare(&call.receiver), Expr::Path(it) if it.path.is_ident("self"));
            syn::visit::visit_expr_method_call(self, call);
        }
    }

    let mut search = Search(&sig.ident, false);
    search.visit_block(body);
    search.1
}

struct Caches {
    /// With the type of what each remembers, where that can be written.
    cells: BTreeMap<String, Option<syn::Type>>,
    /// Those with `#[constant]`.
    marked: BTreeSet<String>,
    dependence: Dependence,
    /// The variables that hold a cell open, with the cell.
    guards: BTreeMap<String, String>,
    /// The method takes `&mut self`.
    is_mutable: bool,
}

fn own_name(name: &str, span: Span) -> Ident {
    Ident::new(name, Span::mixed_site().located_at(span))
}

impl Caches {
    /// The cell at which a chain of calls and dereferences starts.
    fn cell_of(&self, expr: &Expr) -> Option<String> {
        match bare(expr) {
            Expr::Field(it) if matches!(bare(&it.base), Expr::Path(base) if base.path.is_ident("self")) => {
                Some(it.member.to_token_stream().to_string()).filter(|name| self.cells.contains_key(name))
            }
            Expr::Path(it) => self.guards.get(&it.path.get_ident()?.to_string()).cloned(),
            Expr::Assign(syn::ExprAssign { left: inner, .. })
            | Expr::MethodCall(syn::ExprMethodCall { receiver: inner, .. })
            | Expr::Reference(syn::ExprReference { expr: inner, .. })
            | Expr::Unary(syn::ExprUnary { expr: inner, .. }) => self.cell_of(inner),
            _ => None,
        }
    }

    /// Whether a value is to be computed again for the entry that `lookup` finds. A constant table stays where it is.
    fn is_cached(&self, value: &Expr, lookup: &Expr) -> bool {
        let is_marked = self.cell_of(lookup).is_some_and(|it| self.marked.contains(&it));
        self.dependence.is_within(value, lookup) && (!is_marked || self.dependence.is_on_receiver(value))
    }

    /// Makes `let mut guard = self.cell.borrow_mut();` constant.
    fn find_guards(&mut self, body: &mut syn::Block) {
        for stmt in &mut body.stmts {
            let Stmt::Local(syn::Local {
                pat: Pat::Ident(binding),
                init: Some(syn::LocalInit { expr, .. }),
                ..
            }) = stmt
            else {
                continue;
            };
            let Expr::MethodCall(call) = &**expr else { continue };
            let opening = match &*call.receiver {
                Expr::MethodCall(inner) if call.method == "unwrap" || call.method == "expect" => inner,
                _ => call,
            };
            let opens = ["borrow_mut", "lock", "write"].iter().any(|name| opening.method == name);
            let Some(cell) = self.cell_of(expr).filter(|_| opens) else { continue };
            self.guards.insert(binding.ident.to_string(), cell);
            self.dependence.forget(&binding.ident);
            let tangent = crate_name::ident(expr.span());
            **expr = parse_quote_spanned!(expr.span()=> ::#tangent::constant(#expr));
        }
    }

    /// A statement that empties a cell, as one that needs no derivative.
    fn emptied(&self, stmt: &Expr) -> Option<Expr> {
        let (span, tangent) = (stmt.span(), crate_name::ident(stmt.span()));
        let is_nothing = |value: &Expr| value.to_token_stream().to_string() == "None";
        self.cell_of(stmt)?;
        let constant = match stmt {
            Expr::MethodCall(it)
                if it.method == "take" && matches!(*it.receiver, Expr::Field(_)) && self.is_mutable =>
            {
                let cell = &it.receiver;
                return Some(parse_quote_spanned!(span=> #cell = Default::default()));
            }
            Expr::MethodCall(it) if mentions(it, "get_mut") => return None,
            Expr::MethodCall(it) if it.method == "clear" || it.method == "take" => stmt.clone(),
            Expr::MethodCall(it) if it.args.first().is_some_and(is_nothing) => stmt.clone(),
            Expr::Assign(it)
                if let (Expr::Unary(guard), true) =
                    (&*it.left, is_nothing(&it.right) && !mentions(it, "get_mut")) =>
            {
                let guard = &guard.expr;
                parse_quote_spanned!(span=> ::#tangent::__private::fill_cache(#guard, None))
            }
            _ => return None,
        };
        Some(parse_quote_spanned!(span=> ::#tangent::constant({ let _ = #constant; })))
    }

    /// `if CELL.is_none() { ..; *CELL = VALUE; }`, after which the cell is only read.
    fn fill_and_read(&self, body: &mut syn::Block) -> Option<()> {
        let (at, (test, fill)) = body.stmts.iter().enumerate().find_map(|(at, stmt)| match stmt {
            Stmt::Expr(Expr::If(it), _)
                if it.else_branch.is_none()
                    && matches!(&*it.cond, Expr::MethodCall(call) if call.method == "is_none") =>
            {
                self.cell_of(&it.cond).map(|_| (at, (&it.cond, &it.then_branch)))
            }
            _ => None,
        })?;
        let (cell, span) = (self.cell_of(test)?, test.span());
        let (Stmt::Expr(store, _), before) = fill.stmts.split_last()? else { return None };
        let (tangent, fresh) = (crate_name::ident(span), own_name("fresh", span));
        let copy = parse_quote_spanned!(span=> Clone::clone(&#fresh));
        let mut store = Some(store.clone()).filter(|it| self.cell_of(it).as_ref() == Some(&cell))?;
        let value = match &mut store {
            Expr::Assign(it) => std::mem::replace(&mut *it.right, copy),
            Expr::MethodCall(it) if it.method == "set" || it.method == "replace" => {
                std::mem::replace(it.args.first_mut()?, copy)
            }
            _ => return None,
        };
        let value: Expr = parse_quote_spanned!(span=> { #(#before)* #value });
        self.is_cached(&value, test).then_some(())?;
        let Expr::MethodCall(syn::ExprMethodCall { receiver: read, .. }) = &**test else { return None };
        let mut store = Stmt::Expr(store, Some(Default::default()));
        Stores { caches: self, cell, count: 0 }.visit_stmt_mut(&mut store);
        let block: syn::Block = parse_quote_spanned!(span=> {
            let #fresh = #value;
            if ::#tangent::constant(#test) { #store }
            ::#tangent::constant(::#tangent::__private::confirm_cache(#read.as_ref(), #fresh.as_ref().unwrap()));
        });
        let mut reads = Reads { read: (**read).clone(), fresh };
        body.stmts[at + 1..].iter_mut().for_each(|stmt| reads.visit_stmt_mut(stmt));
        body.stmts.splice(at..=at, block.stmts);
        Some(())
    }

    /// `if let Some(v) = LOOKUP { return v; } MISS`, and the same with `else` or `match`, where `MISS` fills the cell.
    fn lookup_and_store(&self, sig: &syn::Signature, body: &mut syn::Block) -> Option<()> {
        let (at, (pattern, lookup, hit, miss)) = body.stmts.iter().enumerate().find_map(|(at, stmt)| {
            Some((at, as_lookup(stmt, &body.stmts[at + 1..]).filter(|it| self.cell_of(it.1).is_some())?))
        })?;
        let (mut miss, span) = (miss, lookup.span());
        let mut stores = Stores { caches: self, cell: self.cell_of(lookup)?, count: 0 };
        stores.visit_expr_mut(&mut miss);
        (stores.count > 0 && self.is_cached(&miss, lookup)).then_some(())?;
        let (tangent, result) = (crate_name::ident(span), result_of(&sig.output));
        let (stored, fresh) = (own_name("stored", span), own_name("fresh", span));
        let recomputed: syn::Block = parse_quote_spanned!(span=> {
            let #stored: Option<#result> = ::#tangent::constant((|| { if let #pattern = #lookup { return Some(#hit); } None })());
            let #fresh: #result = (|| -> #result { #miss })();
            ::#tangent::constant(::#tangent::__private::confirm_cache(#stored.as_ref(), &#fresh));
            #fresh
        });
        body.stmts.truncate(at);
        body.stmts.extend(recomputed.stmts);
        Some(())
    }

    /// The closure of a call that fills a cell if it must, unless that depends on more than `self` and the key.
    fn maker<'e>(&self, filling: &'e mut Expr) -> Option<&'e mut Expr> {
        let Expr::MethodCall(call) = filling else { return None };
        let fills =
            ["get_or_init", "get_or_insert_with", "or_insert_with"].iter().any(|it| call.method == it);
        self.cell_of(&call.receiver).filter(|_| fills)?;
        call.args
            .first_mut()
            .filter(|it| matches!(it, Expr::Closure(_)) && self.is_cached(it, &call.receiver))
    }
}

/// The pattern, the lookup, the value if it finds one, and the code that runs otherwise.
fn as_lookup<'s>(stmt: &'s Stmt, rest: &[Stmt]) -> Option<(&'s Pat, &'s Expr, Expr, Expr)> {
    let Stmt::Expr(expr, _) = stmt else { return None };
    let value_of = |branch: &Expr| -> Option<(Expr, bool)> {
        let value = match branch {
            Expr::Block(it) if let [Stmt::Expr(only, _)] = &it.block.stmts[..] => only,
            other => other,
        };
        if let Expr::Return(it) = value {
            Some(((**it.expr.as_ref()?).clone(), true))
        } else {
            Some((value.clone(), false))
        }
    };
    let (pattern, lookup, hit, otherwise) = match expr {
        Expr::If(it) if let Expr::Let(test) = &*it.cond => {
            let hit = syn::ExprBlock { attrs: Vec::new(), label: None, block: it.then_branch.clone() }.into();
            (&*test.pat, &*test.expr, value_of(&hit)?, it.else_branch.as_ref().map(|it| &*it.1))
        }
        Expr::Match(it) if let [first, second] = &it.arms[..] => {
            let (hit, miss) =
                if let Pat::TupleStruct(_) = first.pat { (first, second) } else { (second, first) };
            (&hit.pat, &*it.expr, value_of(&hit.body).filter(|_| hit.guard.is_none())?, Some(&*miss.body))
        }
        _ => return None,
    };
    let miss = match (otherwise, hit.1) {
        (Some(otherwise), _) if rest.is_empty() => otherwise.clone(),
        (None, true) => syn::parse_quote!({ #(#rest)* }),
        _ => return None,
    };
    matches!(pattern, Pat::TupleStruct(it) if it.path.is_ident("Some"))
        .then_some((pattern, lookup, hit.0, miss))
}

/// Looks for a use of a guard that the rewriting has left to be differentiated. It would pass for a constant.
struct GuardReads<'a> {
    guards: &'a BTreeMap<String, String>,
    found: bool,
}

impl Visit<'_> for GuardReads<'_> {
    fn visit_expr_call(&mut self, call: &syn::ExprCall) {
        if !mentions(&call.func, "constant") && !mentions(&call.func, "cached") {
            syn::visit::visit_expr_call(self, call);
        }
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.found |= self.guards.keys().any(|name| mentions(&call.tokens, name));
    }

    fn visit_expr_path(&mut self, it: &syn::ExprPath) {
        self.found |= self.guards.keys().any(|name| it.path.is_ident(name));
    }
}

/// Reads the value that has just been computed, in place of the cell.
struct Reads {
    read: Expr,
    fresh: Ident,
}

impl VisitMut for Reads {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let fresh = &self.fresh;
        match &*expr {
            Expr::MethodCall(call) if *expr == self.read && call.method == "get" => {
                *expr = parse_quote_spanned!(expr.span()=> #fresh)
            }
            _ if *expr == self.read => *expr = parse_quote_spanned!(expr.span()=> (&#fresh)),
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }
}

/// Makes the statements that fill one cell constant.
struct Stores<'a> {
    caches: &'a Caches,
    cell: String,
    count: usize,
}

impl VisitMut for Stores<'_> {
    fn visit_stmt_mut(&mut self, stmt: &mut Stmt) {
        let store = match stmt {
            Stmt::Expr(store, Some(_)) => store,
            Stmt::Local(syn::Local { pat: Pat::Wild(_), init: Some(init), .. }) => &mut *init.expr,
            _ => return visit_mut::visit_stmt_mut(self, stmt),
        };
        if self.caches.cell_of(store).as_ref() != Some(&self.cell) {
            return visit_mut::visit_stmt_mut(self, stmt);
        }
        let (span, tangent) = (store.span(), crate_name::ident(store.span()));
        if let Expr::Assign(it) = store
            && let Expr::Unary(syn::ExprUnary { expr: guard, .. }) = &*it.left
        {
            let value = &it.right;
            *store = parse_quote_spanned!(span=> ::#tangent::__private::fill_cache(#guard, #value));
        }
        *store = parse_quote_spanned!(span=> ::#tangent::constant({ let _ = #store; }));
        self.count += 1;
    }
}

impl VisitMut for Caches {
    fn visit_item_mut(&mut self, _: &mut syn::Item) {}

    fn visit_stmt_mut(&mut self, stmt: &mut Stmt) {
        match stmt {
            Stmt::Expr(expr, Some(_)) if let Some(emptied) = self.emptied(expr) => *expr = emptied,
            _ => visit_mut::visit_stmt_mut(self, stmt),
        }
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let span = expr.span();
        let (tangent, fresh) = (crate_name::ident(span), own_name("fresh", span));
        let ty = self.cell_of(expr).and_then(|it| self.cells[&it].as_ref()).map(|ty| quote::quote!(: #ty));
        // A guard ends with its statement, so a value is taken before that where the code does so.
        let is_clone = matches!(expr, Expr::MethodCall(call) if call.method == "clone");
        let (filling, is_borrow) = match (&mut *expr, is_clone) {
            (Expr::Unary(syn::ExprUnary { op: syn::UnOp::Deref(_), expr: inner, .. }), _) => {
                (&mut **inner, false)
            }
            (Expr::MethodCall(call), true) => (&mut *call.receiver, false),
            (other, _) => (other, true),
        };
        let Some(maker) = self.maker(filling) else { return visit_mut::visit_expr_mut(self, expr) };
        let maker = std::mem::replace(maker, parse_quote_spanned!(span=> || Clone::clone(&#fresh)));
        let rt = quote::quote_spanned!(span=> ::#tangent::__private);
        *expr = match is_borrow {
            true => {
                parse_quote_spanned!(span=> ({ let #fresh #ty = (#maker)(); #rt::cached(&*#expr, &#fresh) }))
            }
            false => parse_quote_spanned!(span=> ({
                let #fresh #ty = (#maker)();
                ::#tangent::constant(#rt::confirm_cache(Some(&#expr), &#fresh));
                #fresh
            })),
        };
    }
}
