//! Calls: the callee's sweep on the way there, its pullback on the way back.

use super::Reverse;
use super::reread::Access;
use crate::ir::{Argument, Block, Call, Callee, Code, Expr, Kind, Op, Place, Role, Step, Ty, Var};
use crate::syntax::marks;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

pub fn plain(expr: Expr) -> Argument {
    Argument { expr, place: None, written: false, shared: false, closure: None }
}

/// The rules of operators and conversions take nothing again.
fn takes_reread(callee: &Callee) -> bool {
    match callee {
        Callee::Operator(_) | Callee::Closure(_) => false,
        Callee::Associated(path) => {
            path.path.segments.last().is_none_or(|last| marks::unmarked(&last.ident) != "from")
        }
        Callee::Function(_) | Callee::Method(..) | Callee::Runtime(_) | Callee::Spelled { .. } => true,
    }
}

impl Reverse<'_> {
    /// Turns a call into that of its sweep.
    pub(super) fn call(&mut self, call: &mut Call, backward: &mut Block) {
        let (span, operands) =
            (self.span, call.arguments.iter().map(|argument| argument.place.clone()).collect());
        match call.callee {
            Callee::Closure(function) => self.closure_call(function, call, backward),
            _ => self.sweep_call(call, backward),
        }
        self.span = span;
        self.check_finite(call.result, operands, backward);
    }

    fn sweep_call(&mut self, call: &mut Call, backward: &mut Block) {
        let name = match &call.callee {
            Callee::Function(path) | Callee::Associated(path) => {
                path.path.segments.last().map(|last| last.ident.to_string())
            }
            Callee::Method(name, _) => Some(name.to_string()),
            Callee::Operator(name) => Some((*name).to_owned()),
            Callee::Runtime(rule) => Some(rule.name().to_owned()),
            Callee::Closure(_) | Callee::Spelled { .. } => None,
        };
        let name = name.unwrap_or_default();
        // As a temporary it is recorded like any other value.
        let pullback = self.vars.add(
            format!("{}_back", marks::written(&name).trim_start_matches("r#")),
            Role::Temporary,
            Ty::Unknown,
            self.span,
        );
        let count = if takes_reread(&call.callee) { call.arguments.len() } else { 0 };
        let (flags, reread): (Vec<Expr>, Vec<Expr>) =
            (0..count).map(|at| self.hand_again(call, at, &name)).unzip();

        let mut after = Block::new();
        let mut arguments: Vec<Argument> = reread.into_iter().map(plain).collect();
        arguments.extend(self.slots(&mut call.arguments, backward, &mut after));
        arguments.push(plain(self.seed(call.result)));
        let function = match call.callee {
            _ if self.level.0 > 0 || matches!(call.target.function, Some((_, true))) => pullback.into(),
            Callee::Associated(_) | Callee::Method(..) => Expr::op(Op::Callable, [pullback.into()]),
            Callee::Operator(_) => Expr::op(Op::Binary, [pullback.into()]),
            _ => pullback.into(),
        };
        backward.push(self.invoke(function, arguments));
        backward.extend(after);

        let text = self.sweep_text(call, flags.len());
        if call.may_be_plain
            && matches!(call.callee, Callee::Method(..))
            && let Some(receiver) = call.arguments[0].place.clone()
        {
            let is_reference = self.vars.type_of(&receiver).is_ref();
            call.arguments[0].expr = Expr::borrow(
                call.arguments[0].written,
                if is_reference { receiver.then(Step::Deref) } else { receiver },
            );
        }
        call.arguments.extend(flags.into_iter().map(plain));
        call.spell(text);
        call.pullback = Some(pullback);
    }

    /// The call of the sweep. The flags' holes follow those of the arguments.
    pub(super) fn sweep_text(&self, call: &Call, flags: usize) -> TokenStream {
        let span = proc_macro2::Span::mixed_site().located_at(self.span);
        let arguments: Vec<Ident> = (0..call.arguments.len()).map(Code::hole).collect();
        let flags = (arguments.len()..arguments.len() + flags).map(Code::hole);
        let (flags, role) = (quote!([#(#flags),*]), self.level.sweep());
        let sibling = |name: &Ident| format_ident!("{}_{role}", name, span = name.span());
        let level = (self.level.0 > 0).then(|| proc_macro2::Literal::usize_unsuffixed(self.level.0));
        let (rules, level) =
            (if level.is_some() { "Tangent" } else { "Rule" }, level.map(|level| quote!(#level;)));
        let (first, rest) = (&arguments[..arguments.len().min(1)], &arguments[arguments.len().min(1)..]);
        match &call.callee {
            _ if let Some(sweep) = call.in_companion(&role) => {
                quote_spanned!(span=> #sweep(#flags #(, #arguments)*))
            }
            Callee::Function(path) if call.may_be_plain => {
                quote_spanned!(span=> rt::sweep!(#path, #level #flags #(, #arguments)*))
            }
            Callee::Function(path) => {
                quote_spanned!(span=> rt::sweep_only!(#path, #level #flags #(, #arguments)*))
            }
            Callee::Associated(path) => {
                let mut path = path.clone();
                path.path.segments.last_mut().into_iter().for_each(|last| last.ident = sibling(&last.ident));
                // The path may name a method, whose flags follow its receiver.
                if takes_reread(&call.callee) {
                    quote_spanned!(span=> #path(#(#first,)* #flags #(, #rest)*))
                } else {
                    quote_spanned!(span=> #path(#(#arguments),*))
                }
            }
            Callee::Method(name, generics) => {
                let sweep = sibling(name);
                match call.may_be_plain {
                    true => quote_spanned!(span=> rt::method!(__0, #name, #sweep, #level #flags #(, #rest)*)),
                    false => quote_spanned!(span=> __0.#sweep #generics(#flags #(, #rest)*)),
                }
            }
            Callee::Operator(name) => {
                let rule = format_ident!("{}{rules}", crate::ir::operator_trait(name), span = span);
                let sweep = format_ident!("{name}_{role}", span = span);
                let call = quote_spanned!(span=> rt::#rule::#sweep(#(#arguments),*));
                let may_be_generic =
                    level.is_none() && arguments.len() == 2 && self.signature.types.has_parameters();
                if may_be_generic { quote_spanned!(span=> rt::callable(#call)) } else { call }
            }
            Callee::Runtime(rule) => {
                let sweep = format_ident!("{}_{role}", rule.name(), span = span);
                quote_spanned!(span=> rt::#sweep(#flags #(, #arguments)*))
            }
            Callee::Closure(_) | Callee::Spelled { .. } => TokenStream::new(),
        }
    }

    /// Whether an argument will be handed to the pullback again, and the `Option` that is.
    fn hand_again(&mut self, call: &Call, at: usize, name: &str) -> (Expr, Expr) {
        let code = |text| Expr::pure(text, Vec::new(), self.span);
        let (argument, is_method) = (&call.arguments[at], matches!(call.callee, Callee::Method(..)));
        let is_receiver = is_method && at == 0;
        let is_std = is_method
            && (call.may_be_plain
                || crate::primitives::std_methods::rereads_nothing(name)
                || call.arguments[0]
                    .place
                    .as_ref()
                    .is_some_and(|receiver| self.vars.type_of(receiver).is_seq()));
        let place = argument.place.clone().filter(|place| {
            let ty = self.vars.type_of(place);
            // A trait object cannot be coerced again.
            let is_object = ty == Ty::reference(false, Ty::Unknown);
            let stays_out = is_std || is_receiver && (is_object || crate::primitives::lookup(name).is_some());
            argument.shared && !argument.written && !stays_out && !ty.peeled().is_scalar()
        });
        let is_reference = !is_receiver && matches!(argument.expr, Expr::Read(_));
        let place = place.map(|place| if is_reference { place.then(Step::Deref) } else { place });
        match place.and_then(|place| self.handed.access(&self.vars, &place, call.result)) {
            Some(Access::Direct(place)) => {
                (code(quote!(true)), Expr::op(Op::Some, [Expr::borrow(false, place)]))
            }
            Some(Access::IfHanded(parameter, place)) => {
                let root = Expr::Read(Place { root: place.root.clone(), path: Vec::new() });
                // A borrow of the variable itself would not outlive the arm.
                let handed = if place.path.is_empty() { root.clone() } else { Expr::borrow(false, place) };
                let holes = vec![self.handed.reread[parameter].into(), root, handed];
                (
                    self.handed.flag(parameter),
                    Expr::pure(
                        quote!(match __0 {
                            Some(__1) => Some(__2),
                            None => None,
                        }),
                        holes,
                        self.span,
                    ),
                )
            }
            None => (code(quote!(false)), code(quote!(None))),
        }
    }

    fn seed(&mut self, result: Var) -> Expr {
        match self.adjoints.get(&result) {
            Some(&adjoint) if self.vars[adjoint].ty.is_float() => adjoint.into(),
            Some(&adjoint) => Expr::Take(adjoint.into()),
            None => Expr::op(Op::Nothing, []),
        }
    }

    fn invoke(&mut self, function: Expr, mut arguments: Vec<Argument>) -> crate::ir::Stmt {
        let holes = (0..arguments.len()).map(Code::hole);
        let callee = Code::hole(arguments.len());
        arguments.push(plain(function));
        if arguments.iter().all(|argument| argument.closure.is_none()) {
            return self.at(Kind::Do(Expr::Op(
                Op::PullBack,
                arguments.into_iter().map(|argument| argument.expr).collect(),
            )));
        }
        let text = quote_spanned!(self.span=> #callee(#(#holes),*));
        let result = self.support("_done", false);
        self.at(Kind::Call(Call {
            result,
            pullback: None,
            callee: Callee::Spelled { text, is_operator: false },
            arguments,
            may_be_plain: false,
            target: Default::default(),
        }))
    }

    /// A call of a closure parameter, which records for itself.
    fn closure_call(&mut self, function: Var, call: &Call, backward: &mut Block) {
        let Some(&popping) = self.adjoints.get(&function) else { return };
        let (mut arguments, mut after) = (Vec::new(), Block::new());
        for argument in &call.arguments {
            let var = self.support("d_input", true);
            backward.push(self.at(Kind::define(var, Expr::op(Op::Nothing, []))));
            arguments.push(plain(Expr::borrow(true, var)));
            let place = argument.place.as_ref().filter(|place| !self.vars.type_of(place).is_discrete());
            let Some(d_place) = place.and_then(|place| self.adjoint_of(place)) else { continue };
            if argument.written {
                backward.push(self.at(Kind::Accumulate(var.into(), Expr::Take(d_place.place.clone()))));
            }
            self.add(d_place, var.into(), &Ty::Unknown, &mut after);
        }
        arguments.push(plain(self.seed(call.result)));
        backward.push(self.invoke(popping.into(), arguments));
        backward.extend(after);
    }
}
