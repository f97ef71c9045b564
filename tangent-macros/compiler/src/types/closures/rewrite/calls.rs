//! Writes the call of a family's closure as a choice among the bodies that it may have.

use super::{Rewriter, runtime, unnameable};
use crate::index::{Head, Type};
use crate::types::closures::families::MAX_CLOSURES;
use crate::types::closures::family::spelled;
use crate::types::closures::flows::local;
use crate::types::closures::members::{Fault, references};
use crate::types::closures::relocation;
use crate::types::kept::{Family, Member};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, parse_quote_spanned};

struct Call<'a> {
    family: &'a Family,
    callee: Ident,
    inputs: Vec<Ident>,
    span: Span,
}

impl Rewriter<'_> {
    /// Where nothing varies, lowering keeps the plain call.
    pub(super) fn dispatch(&mut self, at: usize, family: &Family, written: &syn::ExprCall) -> Expr {
        let (span, function, arguments) = (written.func.span(), &written.func, written.args.iter());
        let inputs: Vec<Ident> = written.args.iter().map(|_| self.name("input", span)).collect();
        let types = family.inputs().iter().map(|it| spelled(self.site, it).map(|ty| quote!(: #ty)));
        let (types, rt, ty) = (types.collect::<Vec<_>>(), runtime(span), self.scope.type_of(function));
        let call = Call { family, callee: self.name("closure", span), inputs, span };
        let depth = ty.as_ref().map_or(0, references);
        let (stars, mutability) = ((0..depth).map(|_| quote!(*)), family.is_mutable.then(|| quote!(mut)));
        self.replaced.extend(local(function).filter(|_| family.is_mutable && depth == 0).cloned());
        let chosen = match &family.unlisted {
            None => self.among_listed(at, &call),
            Some(_) if family.is_mutable && ty.is_some_and(|it| matches!(it.peeled().head, Head::Parameter(_) | Head::Object)) => Err((
                "the derivatives of an `FnMut` replace it at each call, which they can do only to a `Box`".to_owned(),
                "keep it, and call it, as a `Box<dyn FnMut(..)>`".to_owned(),
            )),
            Some(reason) => self.among_sealed(at, reason, &call),
        };
        let (chosen, Call { callee, inputs, .. }) = (
            chosen.unwrap_or_else(
                |(problem, rewrite)| parse_quote_spanned!(span=> #rt::refused(#problem, #rewrite)),
            ),
            &call,
        );
        parse_quote_spanned!(span=> ({
            let #callee = &#mutability #(#stars)* #function;
            #(let #inputs #types = #arguments;)*
            if #rt::is_plain() { #callee(#(#inputs),*) } else { #chosen }
        }))
    }

    fn body(
        &mut self,
        member: &Member,
        places: &[TokenStream],
        call: &Call,
        inputs: &[Ident],
    ) -> Result<Expr, Fault> {
        let closure = member.closure(places, self.number(), call.span).ok_or_else(|| unnameable(member))?;
        let closure = relocation::moved(self.site, call.family, member, closure)?;
        let (rt, whereabouts) = (runtime(call.span), &member.whereabouts);
        Ok(parse_quote_spanned!(call.span=> #rt::written(#whereabouts, (#closure)(#(#inputs),*))))
    }

    fn among_listed(&mut self, at: usize, call: &Call) -> Result<Expr, Fault> {
        let Call { family, callee, inputs, span } = call;
        let members: Vec<&Member> = self.site.families().listed.iter().filter(|it| it.family == at).collect();
        let Some((last, others)) = members.split_last() else { return Ok(Expr::PLACEHOLDER) };
        let (mut chosen, which) = (self.body(last, &[], call, inputs)?, self.name("which", *span));
        if others.is_empty() {
            return Ok(chosen);
        }
        for (at, member) in others.iter().enumerate().rev() {
            let body = self.body(member, &[], call, inputs)?;
            chosen = parse_quote_spanned!(*span=> if #which == #at { #body } else { #chosen });
        }
        let (rt, tangent, point) =
            (runtime(*span), crate::syntax::crate_name::ident(*span), self.name("point", *span));
        let (mut floats, mut moved, mut tried) = (Vec::new(), TokenStream::new(), inputs.clone());
        for (input, ty) in tried.iter_mut().zip(family.inputs()).filter(|it| it.1.is_float()) {
            let (at, ty, name) = (floats.len(), self.site.as_syntax(ty), self.name("moved", *span));
            moved.extend(quote!(let #name = #point[#at] as #ty;));
            floats.push(std::mem::replace(input, name));
        }
        let bodies =
            members.iter().map(|it| self.body(it, &[], call, &tried)).collect::<Result<Vec<_>, _>>()?;
        Ok(parse_quote_spanned!(*span=> {
            let #which: usize = ::#tangent::constant(#rt::which([#(#floats as f64),*], |#point| {
                #moved
                (#callee(#(#tried),*) as f64, [#((#bodies) as f64),*])
            }));
            #chosen
        }))
    }

    /// An input for the call that only asks.
    fn copy(&self, input: &Ident, ty: &Type) -> Result<TokenStream, Fault> {
        let tangent = crate::syntax::crate_name::ident(input.span());
        match ty.head {
            _ if self.site.is_copy(ty) => Ok(quote!(#input)),
            _ if !self.site.is_clone(ty) => Err((
                "the derivatives of this call copy its arguments, and one is not `Clone`".to_owned(),
                "derive `Clone` for it, or pass it by `&`".to_owned(),
            )),
            Head::Reference { .. } => Ok(quote!(&mut ::#tangent::__private::ToOwned::to_owned(&*#input))),
            _ => Ok(quote!(::core::clone::Clone::clone(&#input))),
        }
    }

    fn among_sealed(&mut self, at: usize, reason: &str, call: &Call) -> Result<Expr, Fault> {
        let Call { family, callee, inputs, span } = call;
        let members: Vec<&Member> =
            self.site.plan.closures.members.values().filter(|it| it.family == at).collect();
        let problem = format!(
            "a varying value is passed to a closure that plain code made, whose body Tangent cannot tell: {reason}"
        );
        let rewrite = "make the closure inside the differentiated code, from its numbers; \
                       or keep those in a struct, and make the closure a method of a `#[grad]` trait";
        if members.is_empty() && !self.site.plan.closures.faulty.contains(&at) {
            return Err((problem, rewrite.to_owned()));
        }
        if members.len() > MAX_CLOSURES {
            return Err((
                format!("this may call any of {} closures", members.len()),
                "make them impls of a `#[grad]` trait".to_owned(),
            ));
        }
        let (rt, answer) = (runtime(*span), self.name("answer", *span));
        let mut chosen: Expr = parse_quote_spanned!(*span=> ::core::panic!("{}", #rt::UNSEALED));
        for member in members {
            let (id, opened) = (member.fingerprint, self.opened(member, &answer, call)?);
            chosen = parse_quote_spanned!(*span=> if #answer.is_from(#id) { #opened } else { #chosen });
        }
        let copies = inputs
            .iter()
            .zip(family.inputs())
            .map(|(input, ty)| self.copy(input, ty))
            .collect::<Result<Vec<_>, _>>()?;
        Ok(parse_quote_spanned!(*span=> {
            let #answer = #rt::ask(#problem, #rewrite, || { #callee(#(#copies),*); });
            #chosen
        }))
    }

    /// Runs a member's body on the captures that `answer` shows.
    fn opened(&mut self, member: &Member, answer: &Ident, call: &Call) -> Result<TokenStream, Fault> {
        let Call { family, callee, inputs, span } = call;
        let [varying, constant] = self.tuples(member).ok_or_else(|| unnameable(member))?;
        let (rt, first, second) =
            (runtime(*span), self.name("captures", *span), self.name("constants", *span));
        let (halves, shown) =
            (self.halves(member), quote_spanned!(*span=> #answer.captures::<#varying, #constant>()));
        let mut code = TokenStream::new();
        code.extend(
            (!halves[0].is_empty())
                .then(|| quote_spanned!(*span=> let #first: &#varying = #rt::opened(&*#callee, &#shown.0);)),
        );
        code.extend(
            (!halves[1].is_empty()).then(|| quote_spanned!(*span=> let #second: &#constant = &#shown.1;)),
        );
        let (mut places, mut values) = (Vec::new(), Vec::new());
        for (place, ty) in
            self.places(member, [quote!(#first), quote!(#second)]).into_iter().zip(&member.captures)
        {
            let (name, is_copy, written) =
                (self.name("captured", *span), self.site.is_copy(ty), self.site.as_syntax(ty));
            code.extend(match (family.is_mutable, is_copy) {
                (true, true) => quote_spanned!(*span=> let mut #name: #written = #place;),
                (true, false) => quote_spanned!(*span=> let mut #name: #written = #place.clone();),
                (false, true) => quote_spanned!(*span=> let #name: #written = #place;),
                (false, false) => quote_spanned!(*span=> let #name: &#written = &#place;),
            });
            places.push(if family.is_mutable || is_copy {
                quote!(#name)
            } else {
                quote_spanned!(*span=> (*#name))
            });
            values.push(syn::parse_quote!(#name));
        }
        let body = self.body(member, &places, call, inputs)?;
        if !family.is_mutable || values.is_empty() {
            return Ok(quote!(#code #body));
        }
        let (value, next) = (self.name("value", *span), self.sealed(family, member, values, *span)?);
        Ok(quote_spanned!(*span=> #code let #value = #body; *#callee = #next; #value))
    }
}
