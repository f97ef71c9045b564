//! One entry of a `#[rules]` table.

use crate::signature::is_constant_mark;
use crate::syntax::written_types::{bare, peeled, result_of};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{Error, Expr, FnArg, GenericParam, ImplItemFn, Result, Stmt, Type, parse_quote};

pub enum Kind {
    Method,
    /// By the name of its trait. Its sweeps take no flags, and nothing again.
    Operator(Ident),
}

pub struct Argument {
    pub name: TokenStream,
    pub declaration: TokenStream,
    /// `None` for a constant or a closure.
    pub ty: Option<Type>,
    /// The types that it takes, if it is a closure.
    pub inputs: Option<Vec<Type>>,
    /// What its slots lend.
    pub lent: TokenStream,
}

impl Argument {
    /// A reference to the operand.
    pub fn operand(&self) -> TokenStream {
        let name = &self.name;
        match self.ty.as_ref().map(bare) {
            None => quote!(&()),
            Some(Type::Reference(_)) => quote!(&*#name),
            Some(_) => quote!(&#name),
        }
    }

    fn new(name: TokenStream, declaration: TokenStream, ty: Option<Type>, inputs: Option<Vec<Type>>) -> Self {
        let lent = through(quote!(LentOf), quote!([T]), ty.as_ref());
        Argument { name, declaration, ty, inputs, lent }
    }
}

pub struct Entry {
    pub kind: Kind,
    pub sig: syn::Signature,
    pub arguments: Vec<Argument>,
    /// The receiver is overwritten, and takes the place of the result.
    pub is_written: bool,
    pub result: Type,
    pub seed: TokenStream,
    call: TokenStream,
    statements: Vec<Stmt>,
    map: Expr,
}

struct SpellOut<'a>(&'a Type);

impl VisitMut for SpellOut<'_> {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        visit_mut::visit_type_mut(self, ty);
        if matches!(ty, Type::Path(path) if path.path.is_ident("Self")) {
            *ty = self.0.clone();
        }
    }
}

struct Immortal;

impl VisitMut for Immortal {
    fn visit_lifetime_mut(&mut self, lifetime: &mut syn::Lifetime) {
        *lifetime = parse_quote!('static);
    }
}

const ARRAYS: [&str; 5] = ["Array", "ArrayBase", "ArrayRef", "ArrayView", "ArrayView1"];

pub fn is_named(ty: &Type, name: &str) -> bool {
    matches!(bare(ty), Type::Path(path) if path.path.segments[0].ident == name)
}

/// `LentOf` or `SeedOf` a type, neither of which depends on its lifetimes.
fn through(alias: TokenStream, of_array: TokenStream, ty: Option<&Type>) -> TokenStream {
    match ty.map(peeled).cloned() {
        None => quote!(rt::Constant),
        Some(Type::Tuple(unit)) if unit.elems.is_empty() => quote!(rt::Inert),
        Some(Type::Path(float)) if float.path.is_ident("T") => quote!(T),
        // Spelled out, since rustc would work out the same projection thousands of times.
        Some(ty) if is_named(&ty, "Complex") => quote!(rt::libraries::Fixed<T, 2, 1>),
        Some(ty) if ARRAYS.iter().any(|name| is_named(&ty, name)) => of_array,
        Some(mut ty) => {
            Immortal.visit_type_mut(&mut ty);
            quote!(rt::libraries::#alias<T, #ty>)
        }
    }
}

impl Entry {
    pub fn new(function: &ImplItemFn, this: &Type, kind: Kind) -> Result<Entry> {
        let mut sig = function.sig.clone();
        let is_written = sig.receiver().is_some_and(|it| it.reference.is_some() && it.mutability.is_some());
        if sig.receiver().is_some_and(|it| it.reference.is_none()) && matches!(kind, Kind::Method) {
            sig.generics.make_where_clause().predicates.push(parse_quote!(Self: Sized));
        }
        let arguments: Vec<Argument> = sig.inputs.iter().map(|input| argument(input, this)).collect();
        let mut result = result_of(&sig.output);
        SpellOut(this).visit_type_mut(&mut result);

        let mut statements = function.block.stmts.clone();
        let Some(Stmt::Expr(map, None)) = statements.pop() else {
            return Err(Error::new_spanned(&sig.ident, "end the body in the function's derivative"));
        };
        let (name, names) = (&sig.ident, arguments.iter().map(|argument| &argument.name));
        let constants = sig.generics.params.iter().filter_map(|param| match param {
            GenericParam::Const(param) => Some(&param.ident),
            _ => None,
        });
        let constants: Vec<&Ident> = constants.collect();
        let turbofish = (!constants.is_empty()).then(|| quote!(::<#(#constants),*>));
        let call = match (function.attrs.iter().find(|it| it.path().is_ident("value")), &kind) {
            (Some(value), _) => value.meta.require_list()?.tokens.clone(),
            (None, Kind::Operator(operator)) => quote!(#operator::#name(#(#names),*)),
            (None, Kind::Method) => quote!(<#this>::#name #turbofish(#(#names),*)),
        };
        let seed = through(quote!(SeedOf), quote!(rt::Seq<T>), Some(&result));
        Ok(Entry { kind, sig, arguments, is_written, result, seed, call, statements, map })
    }

    /// Those of an operator's trait of rules.
    pub fn associated_types(&self) -> TokenStream {
        let (sides, lent) =
            ([quote!(Left), quote!(Right)], self.arguments.iter().map(|argument| &argument.lent));
        let sides = sides.into_iter().zip(lent).map(|(side, lent)| quote!(type #side = #lent;));
        let seed = (!self.is_written).then_some(&self.seed).map(|seed| quote!(type Seed = #seed;));
        quote!(#(#sides)* #seed)
    }

    /// Statements that define `map` and `value`. `before_call` may use the former, unless it needs the result.
    pub fn steps(&self, before_call: TokenStream) -> TokenStream {
        let Entry { call, statements, map, .. } = self;
        match map {
            Expr::Closure(syn::ExprClosure { inputs, body, .. }) => {
                quote!(#(#statements)* let value = #call; let map = { let #inputs = &value; #body };)
            }
            _ => quote!(#(#statements)* let map = #map; #before_call let value = #call;),
        }
    }

    /// A reference to what the function produced, once it has run.
    pub fn produced(&self) -> TokenStream {
        match &self.result {
            _ if self.is_written => self.arguments[0].operand(),
            Type::Reference(_) => quote!(value),
            _ => quote!(&value),
        }
    }
}

fn argument(input: &FnArg, this: &Type) -> Argument {
    match input {
        FnArg::Receiver(receiver) => {
            let ty = if receiver.reference.is_some() { parse_quote!(&#this) } else { this.clone() };
            Argument::new(receiver.self_token.to_token_stream(), receiver.to_token_stream(), Some(ty), None)
        }
        FnArg::Typed(typed) => {
            let (name, mut ty) = (typed.pat.to_token_stream(), (*typed.ty).clone());
            SpellOut(this).visit_type_mut(&mut ty);
            let inputs = match &ty {
                Type::BareFn(closure) => Some(closure.inputs.iter().map(|input| input.ty.clone()).collect()),
                _ => None,
            };
            let is_operand = inputs.is_none() && !typed.attrs.iter().any(is_constant_mark);
            Argument::new(name.clone(), quote!(#name: #ty), is_operand.then_some(ty), inputs)
        }
    }
}
