//! A trial's reads and writes. It checks each index, and logs a write to what it does not own.

use super::{Held, Writer, copy, local, look, number};
use crate::ir::{Expr, Place, Root, SeqKind, Step, Ty, Var};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};

/// As many as a key of the log has.
const MAX_INDICES: usize = 3;

#[derive(Clone)]
enum Part {
    Field(syn::Member),
    Deref,
    /// And whether it is surely a `usize`.
    Index(TokenStream, bool),
    Range(TokenStream, TokenStream),
}

/// A place whose indices have been evaluated and checked.
#[derive(Clone)]
pub struct Path {
    root: Root,
    parts: Vec<Part>,
    /// It stands for a reference to the place, or for a reference to that.
    pub borrows: usize,
}

/// The places that differ only in their indices. The root outlives the statement where the sides meet.
pub struct Shape {
    pub root: Var,
    parts: Vec<Part>,
    /// Something may read it afterwards.
    pub is_live: bool,
}

fn spelled(root: TokenStream, parts: &[Part]) -> TokenStream {
    parts.iter().fold(root, |place, part| match part {
        Part::Field(member) => quote!(#place.#member),
        Part::Deref => quote!((*#place)),
        Part::Index(index, _) => quote!(#place[#index]),
        Part::Range(start, end) => quote!(#place[#start..#end]),
    })
}

/// Its fields, and `None` for each index.
fn fields_only(parts: &[Part]) -> Vec<Option<&syn::Member>> {
    let steps = parts.iter().filter(|part| matches!(part, Part::Field(_) | Part::Index(..)));
    steps.map(|part| if let Part::Field(member) = part { Some(member) } else { None }).collect()
}

impl Shape {
    /// The place at the indices `__at`.
    pub fn spelled(&self, root: Ident) -> TokenStream {
        let mut positions = 0_usize..;
        let at = |part: &Part| match part {
            Part::Index(..) => {
                Part::Index(positions.next().map(|at| quote!(__at[#at])).unwrap_or_default(), true)
            }
            other => other.clone(),
        };
        spelled(root.into_token_stream(), &self.parts.iter().map(at).collect::<Vec<_>>())
    }
}

impl Path {
    fn then(&mut self, part: Part) {
        match part {
            Part::Deref if self.borrows > 0 => self.borrows -= 1,
            part => {
                self.parts.push(part);
                self.borrows = 0;
            }
        }
    }

    /// Without ranges, as in [`Place::folded`].
    fn folded(&self) -> Vec<Part> {
        let (mut parts, mut offset) = (Vec::new(), TokenStream::new());
        for part in &self.parts {
            match part {
                Part::Range(start, _) => offset.extend(quote!(#start +)),
                Part::Index(index, is_position) => {
                    let offset = std::mem::take(&mut offset);
                    parts.push(Part::Index(quote!(#offset #index), *is_position));
                }
                other => parts.push(other.clone()),
            }
        }
        parts
    }
}

fn key(shape: usize, parts: &[Part]) -> Option<TokenStream> {
    let indices = parts
        .iter()
        .filter_map(|part| if let Part::Index(index, _) = part { Some(index.clone()) } else { None });
    let mut indices: Vec<TokenStream> = indices.collect();
    let shape = u8::try_from(shape).ok().filter(|_| indices.len() <= MAX_INDICES)?;
    indices.resize(MAX_INDICES, quote!(0));
    Some(quote!((#shape, [#(#indices),*])))
}

impl Writer<'_> {
    pub(super) fn path(&mut self, place: &Place) -> Option<Path> {
        if self.region.loans.cover(self.reader.vars, place) {
            return None;
        }
        let alias = place.root_var().and_then(|root| self.aliases.get(&root)).cloned();
        let start = alias.unwrap_or(Path { root: place.root.clone(), parts: Vec::new(), borrows: 0 });
        self.follow(start, place, true)
    }

    /// Adds the steps of `place`.
    fn follow(&mut self, mut path: Path, place: &Place, is_checked: bool) -> Option<Path> {
        for (at, step) in place.path.iter().enumerate() {
            let base = Place { root: place.root.clone(), path: place.path[..at].to_vec() };
            let length =
                |this: &mut Self| Some(look(&this.spelled(&path)?)).map(|it| quote!(#it.plain_length_()?));
            let part = match step {
                Step::Field(_) if step.is_private() => return None,
                Step::Field(member) => Part::Field(member.clone()),
                Step::Deref => Part::Deref,
                Step::Index(index) | Step::Keyed { index, .. } => {
                    let is_routed =
                        matches!(step, Step::Keyed { key: Expr::Code(key), .. } if key.holes.len() == 2);
                    let index = self.operand(index)?;
                    if is_checked {
                        let (position, length) = (number(&index), length(self)?);
                        self.check(quote!(#position.position()? < #length));
                    }
                    // Lowering gives a key to any other index into a varying value.
                    let is_element = self.reader.vars.type_of(&base).is_seq()
                        || matches!(step, Step::Index(_)) && self.reader.vars.is_varying(&base);
                    Part::Index(index, is_routed || is_element)
                }
                Step::Range(start, end) => {
                    let (start, end) = (self.operand(start)?, self.operand(end)?);
                    if is_checked {
                        let length = length(self)?;
                        self.check(quote!(#start <= #end && #end <= #length));
                    }
                    Part::Range(start, end)
                }
                Step::Accessor(_) | Step::Variant(_) | Step::Selected(..) | Step::Chosen(_) => return None,
            };
            path.then(part);
        }
        Some(path)
    }

    pub(super) fn check(&mut self, condition: TokenStream) {
        self.checks.extend(quote!((#condition).then_some(())?;));
    }

    fn is_own(&self, var: Var) -> bool {
        self.inner.contains(&var) || self.held.get(&var) == Some(&Held::Copy)
    }

    /// Whether the trial may move from a place, and write to it.
    fn owns(&self, path: &Path) -> bool {
        matches!(path.root, Root::Var(var) if self.is_own(var) && !self.reader.vars[var].ty.is_ref())
            && !path.parts.iter().any(|part| matches!(part, Part::Deref))
    }

    fn spelled(&mut self, path: &Path) -> Option<TokenStream> {
        let root = match &path.root {
            Root::Var(var) if self.is_own(*var) => local(*var).into_token_stream(),
            Root::Var(var) if self.assigned.contains(var) => {
                let name = local(*var);
                quote!((*#name.as_ref()?))
            }
            // In a loop, this read could follow a write.
            Root::Var(var) if self.held.contains_key(var) && self.is_in_loop => return None,
            Root::Var(var) => self.hole(*var),
            Root::Item(item) => item.to_token_stream(),
            Root::Deref(_) => return None,
        };
        Some(spelled(root, &path.parts))
    }

    /// The same place from a root that outlives the statement where the sides meet.
    fn lasting(&mut self, path: &Path) -> Option<(Var, Vec<Part>)> {
        let mut path = path.clone();
        while let Root::Var(root) = path.root
            && let Some(value) = self.region.references.get(&root)
        {
            let (Expr::Borrow { place, .. } | Expr::Read(place)) = value else { return None };
            let borrows = usize::from(matches!(value, Expr::Borrow { .. }));
            let start = Path { root: place.root.clone(), parts: Vec::new(), borrows: 0 };
            let mut outer = Path { borrows, ..self.follow(start, place, false)? };
            path.parts.into_iter().for_each(|part| outer.then(part));
            path = outer;
        }
        let Root::Var(root) = path.root else { return None };
        Some((root, path.folded()))
    }

    /// The key under which the log may have a place. `None` if the log may have only a part of it.
    fn logged(&mut self, path: &Path) -> Option<Option<TokenStream>> {
        let may_change =
            |var| self.region.written.contains_key(var) || self.region.references.contains_key(var);
        if !matches!(&path.root, Root::Var(var) if may_change(var)) {
            return Some(None);
        }
        let (root, parts) = self.lasting(path)?;
        let own = fields_only(&parts);
        match self.shapes.iter().position(|it| it.root == root && fields_only(&it.parts).starts_with(&own)) {
            Some(at) if fields_only(&self.shapes[at].parts) == own => key(at, &parts).map(Some),
            Some(_) => None,
            None => Some(None),
        }
    }

    /// The value in a place. Unless `takes`, the place keeps it.
    pub(super) fn read(&mut self, path: &Path, ty: &Ty, takes: bool) -> Option<TokenStream> {
        let place = self.spelled(path)?;
        // A copy of a reference would not show what the log has.
        if ty.is_ref() && !matches!(self.logged(path), Some(None)) {
            return None;
        }
        if matches!(path.parts.last(), Some(Part::Range(..))) || matches!(ty, Ty::Seq(SeqKind::Slice, _)) {
            return None;
        }
        let is_own = matches!(path.root, Root::Var(var) if self.is_own(var));
        let original =
            if ty.is_scalar() || takes && is_own && self.owns(path) { place.clone() } else { copy(&place) };
        let Some(key) = self.logged(path) else { return self.overlaid(path, original) };
        let Some(key) = key else { return Some(original) };
        let look = look(&place);
        Some(quote!((match __trial.read(#key) {
            ::core::option::Option::Some(__number) => #look.number_like_(__number)?,
            ::core::option::Option::None => #original,
        })))
    }

    /// A copy of a place with what the log has of its fields or elements.
    fn overlaid(&mut self, path: &Path, copy: TokenStream) -> Option<TokenStream> {
        let (root, parts) = self.lasting(path)?;
        let (own, mut changes) = (fields_only(&parts), TokenStream::new());
        let inside = self
            .shapes
            .iter()
            .enumerate()
            .filter(|(_, it)| it.root == root && fields_only(&it.parts).starts_with(&own));
        for (at, shape) in inside {
            let rest: Vec<Part> = fields_only(&shape.parts)[own.len()..]
                .iter()
                .map(|step| step.map_or(Part::Index(quote!(__j), true), |it| Part::Field(it.clone())))
                .collect();
            let key = key(at, &[&parts[..], &rest].concat())?;
            let part = spelled(quote!(__copy), &rest);
            let like = look(&part);
            let change = quote!(if let ::core::option::Option::Some(__number) = __trial.read(#key) {
                #part = #like.number_like_(__number)?;
            });
            let indices: Vec<usize> =
                (0..rest.len()).filter(|&at| matches!(rest[at], Part::Index(..))).collect();
            changes.extend(match indices[..] {
                [] => change,
                [index] => {
                    let (sequence, at) =
                        (look(&spelled(quote!(__copy), &rest[..index])), u8::try_from(at).ok()?);
                    quote! {
                        (__trial.pushed(#at) == 0).then_some(())?;
                        for __j in 0..#sequence.plain_length_()? { #change }
                    }
                }
                _ => return None,
            });
        }
        Some(quote!(({ let mut __copy = #copy; #changes __copy })))
    }

    /// A place that is only looked at, and so may have any type.
    pub(super) fn view(&mut self, path: &Path, ty: &Ty) -> Option<TokenStream> {
        if matches!(self.logged(path), Some(None)) { self.spelled(path) } else { self.read(path, ty, false) }
    }

    /// A place of which the log can have no part.
    pub(super) fn unchanged(&mut self, path: &Path) -> Option<TokenStream> {
        self.logged(path)?.is_none().then(|| self.spelled(path))?
    }

    pub(super) fn length(&mut self, path: &Path) -> Option<TokenStream> {
        let look = look(&self.spelled(path)?);
        let mut element = path.clone();
        element.then(Part::Index(quote!(0), true));
        let is_whole = !matches!(path.parts.last(), Some(Part::Range(..)));
        let key = self.logged(&element).flatten().filter(|_| is_whole).into_iter();
        Some(quote!((#look.plain_length_()? #(+ __trial.pushed(#key.0))*)))
    }

    /// The key of a place that a side writes.
    fn log(&mut self, path: &Path) -> Option<TokenStream> {
        let Root::Var(written) = path.root else { return None };
        let is_live = *self.region.written.get(&written).filter(|_| !self.held.contains_key(&written))?;
        let (root, parts) = self.lasting(path)?;
        let is_gone = self.survey.declaration(root).is_some_and(|at| at >= self.region.start);
        if is_live && is_gone || parts.iter().any(|part| matches!(part, Part::Index(_, false))) {
            return None;
        }
        let known = self
            .shapes
            .iter()
            .position(|it| it.root == root && fields_only(&it.parts) == fields_only(&parts));
        let key = key(known.unwrap_or(self.shapes.len()), &parts);
        self.shapes.extend(known.is_none().then_some(Shape { root, parts, is_live }));
        key
    }

    /// Statements that change a place. `change` gives those that change a variable.
    pub(super) fn change(
        &mut self,
        place: &Place,
        change: impl FnOnce(TokenStream) -> TokenStream,
    ) -> Option<TokenStream> {
        let (path, ty) = (self.path(place)?, self.reader.vars.type_of(place));
        self.change_at(path, ty, change)
    }

    /// A loop that sets each element of a sequence of numbers to `value`, which may mention the position `__i`.
    pub(super) fn fill(&mut self, sequence: &Place, value: TokenStream) -> Option<TokenStream> {
        let (mut path, ty) = (self.path(sequence)?, self.reader.vars.type_of(sequence).element());
        let (length, original) = (self.length(&path)?, self.spelled(&path)?);
        self.check(quote!(#length == #original.len()));
        path.then(Part::Index(quote!(__i), true));
        let change =
            self.change_at(path, Some(ty).filter(Ty::is_scalar)?, |element| quote!(#element = #value;))?;
        Some(quote!(for __i in 0..#length { #change }))
    }

    fn change_at(
        &mut self,
        path: Path,
        ty: Ty,
        change: impl FnOnce(TokenStream) -> TokenStream,
    ) -> Option<TokenStream> {
        if path.borrows > 0 || ty.is_ref() {
            return None;
        }
        let spelled = self.spelled(&path)?;
        if self.owns(&path) {
            return Some(change(spelled));
        }
        let (key, old) = (self.log(&path)?, self.read(&path, &ty, false)?);
        let (change, original, new) = (change(quote!(__new)), number(&spelled), number(&quote!(__new)));
        Some(quote!(let mut __new = #old; #change __trial.write(#key, #original, #new);))
    }

    /// Calls a method on a place that the trial owns.
    pub(super) fn change_own(&mut self, place: &Place, call: TokenStream) -> Option<TokenStream> {
        let path = self.path(place).filter(|path| self.owns(path))?;
        self.spelled(&path).map(|place| quote!(#place #call;))
    }

    pub(super) fn push(&mut self, sequence: &Place, element: TokenStream) -> Option<TokenStream> {
        let mut path = self.path(sequence)?;
        let spelled = self.spelled(&path)?;
        if self.owns(&path) {
            return Some(quote!(#spelled.push(#element);));
        }
        path.then(Part::Index(quote!(0), true));
        let is_flat = fields_only(&self.lasting(&path)?.1).iter().filter(|part| part.is_none()).count() == 1;
        let key = self.log(&path).filter(|_| is_flat)?;
        let element = number(&self.settle(quote!(rt::shortcuts::element_of(&#spelled, #element))));
        Some(quote!(__trial.push(#key.0, #spelled.len(), #element);))
    }
}
