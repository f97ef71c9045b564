//! Questions about syntax that need no lowering.

use crate::syntax::bare;
use crate::syntax::desugar::local_name;
use crate::syntax::marks;
use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use std::collections::BTreeSet;
use syn::parse::{ParseStream, Parser};
use syn::visit::{self, Visit};

pub fn is_local(ident: &Ident) -> bool {
    ident == "self" || local_name(ident).is_some()
}

pub fn as_local(expr: &syn::Expr) -> Option<&Ident> {
    match bare(expr) {
        syn::Expr::Path(path) if path.qself.is_none() => path.path.get_ident().filter(|name| is_local(name)),
        _ => None,
    }
}

/// The variable that a chain of fields, indices and methods starts from.
pub fn root(expr: &syn::Expr) -> Option<&Ident> {
    match bare(expr) {
        syn::Expr::Field(syn::ExprField { base: inner, .. })
        | syn::Expr::Index(syn::ExprIndex { expr: inner, .. })
        | syn::Expr::Unary(syn::ExprUnary { expr: inner, .. })
        | syn::Expr::Reference(syn::ExprReference { expr: inner, .. })
        | syn::Expr::MethodCall(syn::ExprMethodCall { receiver: inner, .. }) => root(inner),
        other => as_local(other),
    }
}

/// This crate is `$tangent` here, whatever the user calls it.
pub fn segments(path: &syn::Path) -> Vec<String> {
    let mut names: Vec<String> = path
        .segments
        .iter()
        .map(|segment| marks::variant_name(&segment.ident.to_string()).to_owned())
        .collect();
    if let [first, _] = &mut names[..]
        && crate::syntax::crate_name::is(first)
    {
        "$tangent".clone_into(first);
    }
    names
}

/// `tangent::constant(..)`.
pub fn is_constant_call(call: &syn::ExprCall) -> bool {
    matches!(&*call.func, syn::Expr::Path(function) if segments(&function.path) == ["$tangent", "constant"])
}

pub fn is_capitalised(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

pub fn is_cell(name: &Ident) -> bool {
    ["Cell", "RefCell", "Mutex", "RwLock", "OnceCell", "OnceLock", "Sender", "SyncSender"]
        .iter()
        .any(|cell| name == cell)
}

/// Whether a type has one of std's cells around something other than an integer, a `bool` or a string.
pub fn shows_float_cell(ty: &syn::Type) -> bool {
    struct Search(bool);

    impl Visit<'_> for Search {
        fn visit_path_segment(&mut self, segment: &syn::PathSegment) {
            if is_cell(&segment.ident)
                && let syn::PathArguments::AngleBracketed(list) = &segment.arguments
                && let Some(syn::GenericArgument::Type(content)) = list.args.first()
            {
                self.0 |= !crate::signature::Types::default().of(content).is_discrete();
            }
            visit::visit_path_segment(self, segment);
        }
    }

    let mut search = Search(false);
    search.visit_type(ty);
    search.0
}

pub fn each_ident(tokens: TokenStream, visit: &mut impl FnMut(&Ident)) {
    for token in tokens {
        match token {
            TokenTree::Group(group) => each_ident(group.stream(), visit),
            TokenTree::Ident(ident) => visit(&ident),
            TokenTree::Punct(_) | TokenTree::Literal(_) => {}
        }
    }
}

#[derive(Default)]
pub struct Survey {
    /// The locals that it mentions, those that it declares included.
    pub locals: Vec<Ident>,
    /// The positions in `locals` of the mentions that lead only to a field without a derivative.
    pub passed_by: BTreeSet<usize>,
    /// Those that it calls.
    pub called: Vec<Ident>,
    /// The last names of the functions and methods that it calls or passes.
    pub functions: Vec<Ident>,
    /// It makes a sealed closure. See `types/closures/`.
    pub seals: bool,
    /// It may `return`, or jump to a label outside it.
    pub escapes: bool,
    /// It has an assignment or a `&mut`. What that means is for `effects.rs` to say.
    pub has_assignment: bool,
    /// The names of the methods that it calls.
    pub methods: Vec<Ident>,
    labels: Vec<String>,
    loops: usize,
    closures: usize,
}

impl Survey {
    pub fn of(expr: &syn::Expr) -> Survey {
        let mut survey = Survey::default();
        survey.visit_expr(expr);
        survey
    }

    pub fn of_pattern(pattern: &syn::Pat) -> Survey {
        let mut survey = Survey::default();
        survey.visit_pat(pattern);
        survey
    }

    /// Code that does not parse.
    fn tokens(&mut self, tokens: &TokenStream) {
        each_ident(tokens.clone(), &mut |ident| {
            self.locals.extend(is_local(ident).then(|| ident.clone()));
            self.escapes |= ["return", "break", "continue", "become"].iter().any(|jump| ident == jump);
        });
    }

    fn jump(&mut self, label: Option<&syn::Lifetime>) {
        self.escapes |= match label {
            Some(label) => !self.labels.contains(&label.ident.to_string()),
            None => self.loops == 0,
        };
    }
}

pub fn is_assigning(op: &syn::BinOp) -> bool {
    use syn::BinOp::*;
    matches!(
        op,
        AddAssign(_)
            | SubAssign(_)
            | MulAssign(_)
            | DivAssign(_)
            | RemAssign(_)
            | BitXorAssign(_)
            | BitAndAssign(_)
            | BitOrAssign(_)
            | ShlAssign(_)
            | ShrAssign(_)
    )
}

impl Visit<'_> for Survey {
    fn visit_expr(&mut self, expr: &syn::Expr) {
        let (labels, loops, closures) = (self.labels.len(), self.loops, self.closures);
        match expr {
            syn::Expr::ForLoop(_) | syn::Expr::While(_) | syn::Expr::Loop(_) => self.loops += 1,
            syn::Expr::Closure(_) | syn::Expr::Async(_) => self.closures += 1,
            syn::Expr::Break(syn::ExprBreak { label, .. })
            | syn::Expr::Continue(syn::ExprContinue { label, .. }) => {
                self.jump(label.as_ref());
            }
            syn::Expr::Return(_) | syn::Expr::Try(_) => self.escapes |= self.closures == 0,
            syn::Expr::Call(call) => self.called.extend(as_local(&call.func).cloned()),
            syn::Expr::MethodCall(call) => {
                self.functions.push(call.method.clone());
                self.methods.push(call.method.clone());
            }
            syn::Expr::Assign(_) => self.has_assignment = true,
            syn::Expr::Verbatim(tokens) => self.tokens(tokens),
            syn::Expr::Binary(binary) => self.has_assignment |= is_assigning(&binary.op),
            syn::Expr::Reference(reference) => self.has_assignment |= reference.mutability.is_some(),
            _ => {}
        }
        let first = self.locals.len();
        visit::visit_expr(self, expr);
        if let syn::Expr::Field(field) = expr
            && marks::is_constant_field(&field.member)
            && names_a_place(&field.base)
        {
            // The variable that the place starts from. Its indices come later.
            self.passed_by.extend(root(expr).map(|_| first));
        }
        self.labels.truncate(labels);
        (self.loops, self.closures) = (loops, closures);
    }

    fn visit_label(&mut self, label: &syn::Label) {
        self.labels.push(label.name.ident.to_string());
    }

    fn visit_path(&mut self, path: &syn::Path) {
        match path.get_ident().filter(|name| is_local(name)) {
            Some(name) => self.locals.push(name.clone()),
            None => self.functions.extend(path.segments.last().map(|it| it.ident.clone())),
        }
        self.seals |= marks::closure_marker(path).is_some_and(|it| it == "sealed" || it == "unsealable");
    }

    fn visit_pat_ident(&mut self, binding: &syn::PatIdent) {
        self.locals.extend(Some(&binding.ident).filter(|name| is_local(name)).cloned());
        self.has_assignment |= binding.by_ref.is_some() && binding.mutability.is_some();
        visit::visit_pat_ident(self, binding);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        match macro_arguments(call) {
            Some(arguments) => arguments.iter().for_each(|argument| match argument {
                syn::Expr::Assign(named) if as_local(&named.left).is_none() => self.visit_expr(&named.right),
                other => self.visit_expr(other),
            }),
            None => self.tokens(&call.tokens),
        }
    }

    fn visit_item(&mut self, item: &syn::Item) {
        // Only a `macro_rules!` can see the locals around it.
        if let syn::Item::Macro(definition) = item {
            self.visit_macro(&definition.mac);
        }
    }
}

/// The token that best stands for an expression. `Spanned::span` would print all of it first.
pub fn span_of(expr: &syn::Expr) -> Span {
    use syn::spanned::Spanned;
    match expr {
        syn::Expr::Assign(assign) => assign.eq_token.span,
        syn::Expr::Binary(binary) => binary.op.span(),
        syn::Expr::Block(block) => block.block.brace_token.span.open(),
        syn::Expr::Call(call) => match &*call.func {
            syn::Expr::Path(path) => path.path.segments.last().map_or(path.span(), |last| last.ident.span()),
            other => span_of(other),
        },
        syn::Expr::Cast(cast) => cast.as_token.span,
        syn::Expr::Closure(closure) => closure.or1_token.span,
        syn::Expr::Field(field) => field.member.span(),
        syn::Expr::ForLoop(looping) => looping.for_token.span,
        syn::Expr::If(branch) => branch.if_token.span,
        syn::Expr::Index(index) => index.bracket_token.span.join(),
        syn::Expr::Loop(looping) => looping.loop_token.span,
        syn::Expr::Match(branch) => branch.match_token.span,
        syn::Expr::MethodCall(call) => call.method.span(),
        syn::Expr::Paren(paren) => span_of(&paren.expr),
        syn::Expr::Try(attempt) => attempt.question_token.span,
        syn::Expr::While(looping) => looping.while_token.span,
        other => other.span(),
    }
}

pub fn has_call(tokens: TokenStream) -> bool {
    let mut follows_name = false;
    tokens.into_iter().any(|token| {
        let after_name = std::mem::replace(&mut follows_name, !matches!(token, TokenTree::Punct(_)));
        match token {
            TokenTree::Group(group) => {
                after_name && group.delimiter() == Delimiter::Parenthesis || has_call(group.stream())
            }
            TokenTree::Punct(punct) => after_name && "!:".contains(punct.as_char()),
            TokenTree::Ident(_) | TokenTree::Literal(_) => false,
        }
    })
}

/// The arguments, if they are expressions separated by `,` or `;`.
pub fn macro_arguments(call: &syn::Macro) -> Option<Vec<syn::Expr>> {
    let parser = |input: ParseStream| {
        let mut arguments = Vec::new();
        while !input.is_empty() {
            arguments.push(input.parse()?);
            if !input.is_empty() && input.parse::<Option<syn::Token![;]>>()?.is_none() {
                input.parse::<syn::Token![,]>()?;
            }
        }
        Ok(arguments)
    };
    parser.parse2(call.tokens.clone()).ok()
}

/// Whether an expression is a variable, a part of one, or a borrow of either.
pub fn names_a_place(expr: &syn::Expr) -> bool {
    match bare(expr) {
        syn::Expr::Field(syn::ExprField { base: inner, .. })
        | syn::Expr::Index(syn::ExprIndex { expr: inner, .. })
        | syn::Expr::Unary(syn::ExprUnary { expr: inner, .. })
        | syn::Expr::Reference(syn::ExprReference { expr: inner, .. }) => names_a_place(inner),
        other => matches!(other, syn::Expr::Path(_)),
    }
}

/// Whether a call's value can borrow nothing that ends with its statement.
pub fn borrows_no_temporary(call: &syn::Expr) -> bool {
    let is_lasting = |argument: &syn::Expr| {
        names_a_place(argument)
            || matches!(bare(argument), syn::Expr::Lit(_) | syn::Expr::Binary(_) | syn::Expr::Cast(_))
    };
    match bare(call) {
        syn::Expr::Call(call) => call.args.iter().all(is_lasting),
        syn::Expr::MethodCall(call) => names_a_place(&call.receiver) && call.args.iter().all(is_lasting),
        _ => false,
    }
}
