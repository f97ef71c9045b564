//! Makes a loop that reads only some fields of a constant use a reference to each, as a closure captures them.
//!
//! Its replay then copies no more than those fields, and the struct need not be `Clone`.

use crate::ir::{self, Code, Expr, Kind, Place, Role, Step, Stmt, Ty, Var, Vars};
use proc_macro2::{Delimiter, Group, Spacing, TokenStream, TokenTree};

struct Narrowing<'a> {
    vars: &'a mut Vars,
    root: Var,
    fields: Vec<(Var, Place)>,
}

/// Gives the references, each with the field that it stands for. If the loop uses `root` whole, it stays as it is.
pub fn narrow(vars: &mut Vars, looping: &mut Stmt, root: Var) -> Option<Vec<(Var, Place)>> {
    let (mut narrowed, mut this) = (looping.clone(), Narrowing { vars, root, fields: Vec::new() });
    narrowed.visit_mut(&mut |stmt| {
        if let Kind::Call(call) = &mut stmt.kind {
            call.arguments.iter_mut().flat_map(|it| &mut it.place).for_each(|place| this.place(place));
        }
        for expr in stmt.exprs_mut() {
            expr.rewrite(&mut |part| match part {
                Expr::Code(code) => this.code(code),
                _ => part.place_mut().into_iter().for_each(|place| this.place(place)),
            });
        }
    });
    if this.fields.is_empty() || ir::free_in(std::slice::from_ref(&narrowed)).contains(&root) {
        return None;
    }
    *looping = narrowed;
    Some(this.fields)
}

impl Narrowing<'_> {
    /// The place that stands for a field of the root, or for a field of one.
    fn stand_in(&mut self, path: Vec<Step>) -> Place {
        let field = Place { path, ..self.root.into() };
        let known = self.fields.iter().find(|(_, other)| *other == field).map(|&(var, _)| var);
        let reference = known.unwrap_or_else(|| {
            let name = match field.path.last() {
                Some(Step::Field(syn::Member::Named(name))) => name.to_string(),
                _ => "field".to_owned(),
            };
            let (ty, span) = (Ty::reference(false, self.vars.type_of(&field)), self.vars[self.root].span);
            let reference = self.vars.add(name, Role::Named, ty, span);
            self.fields.push((reference, field));
            reference
        });
        Place::from(reference).then(Step::Deref)
    }

    fn place(&mut self, place: &mut Place) {
        let start = usize::from(place.path.first() == Some(&Step::Deref));
        let end = start + place.path[start..].iter().take_while(|it| matches!(it, Step::Field(_))).count();
        if place.root_var() == Some(self.root) && end > start {
            let stand_in = self.stand_in(place.path[start..end].to_vec());
            *place = place.path[end..].iter().cloned().fold(stand_in, Place::then);
        }
    }

    /// In code that is kept as the user wrote it, the hole is the root and the fields are text.
    fn code(&mut self, code: &mut Code) {
        let holes: Vec<usize> =
            (0..code.holes.len()).filter(|&at| code.holes[at].as_var() == Some(self.root)).collect();
        for at in holes {
            let mut is_used_whole = false;
            code.text = self.text(code.text.clone(), at, &mut code.holes, &mut is_used_whole);
            if !is_used_whole {
                code.holes[at] = Expr::Int(0);
            }
        }
    }

    fn text(&mut self, text: TokenStream, at: usize, holes: &mut Vec<Expr>, whole: &mut bool) -> TokenStream {
        let tokens: Vec<TokenTree> = text.into_iter().collect();
        let (mut rest, mut done) = (&tokens[..], Vec::new());
        while let [token, after @ ..] = rest {
            rest = after;
            done.push(match token {
                TokenTree::Group(group) => {
                    let mut new = Group::new(group.delimiter(), self.text(group.stream(), at, holes, whole));
                    new.set_span(group.span());
                    new.into()
                }
                TokenTree::Ident(hole) if *hole == Code::hole(at) => {
                    let path: Vec<Step> = std::iter::from_fn(|| take_field(&mut rest)).collect();
                    if path.is_empty() {
                        *whole = true;
                        token.clone()
                    } else {
                        holes.push(Expr::Read(self.stand_in(path)));
                        let new = TokenTree::from(Code::hole(holes.len() - 1));
                        Group::new(Delimiter::Parenthesis, new.into()).into()
                    }
                }
                _ => token.clone(),
            });
        }
        done.into_iter().collect()
    }
}

/// Takes `.name` or `.0` off the front, unless it is the start of a method call.
fn take_field(tokens: &mut &[TokenTree]) -> Option<Step> {
    let [TokenTree::Punct(dot), name, rest @ ..] = *tokens else { return None };
    let is_call = match rest.first() {
        Some(TokenTree::Group(group)) => group.delimiter() == Delimiter::Parenthesis,
        Some(TokenTree::Punct(colon)) => colon.as_char() == ':' && colon.spacing() == Spacing::Joint,
        _ => false,
    };
    let member = syn::parse2(name.clone().into()).ok().filter(|_| dot.as_char() == '.' && !is_call)?;
    *tokens = rest;
    Some(Step::Field(member))
}
