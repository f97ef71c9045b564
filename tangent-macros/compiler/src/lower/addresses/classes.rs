//! The classes, as a union-find forest. Joining two classes also joins those of their parts.

use crate::ir::{Place, Selection, SeqKind, Step, Ty, Var, Vars};
use crate::types::Part;
use std::collections::BTreeMap;

pub type Class = usize;

/// How many parts are looked at behind one fence. A class that holds itself has no end of them.
const MAX_PARTS: usize = 256;

/// What located slices are cut from.
#[derive(Clone, PartialEq)]
pub struct Source {
    /// A `Vec`, or a reference to a sequence.
    pub place: Place,
    pub is_reference: bool,
}

#[derive(Default)]
pub struct Facts {
    /// Some member is a `&[T]`.
    pub is_slice: bool,
    /// Some member is not.
    pub is_other: bool,
    /// It and its parts keep their own derivatives.
    pub is_given_up: bool,
    /// Its parts do.
    pub hides_parts: bool,
    pub sources: Vec<Source>,
    parts: BTreeMap<Part, Class>,
}

#[derive(Default)]
pub struct Classes {
    parents: Vec<Class>,
    facts: Vec<Facts>,
    of_variable: BTreeMap<Var, Class>,
    /// Inside each of these classes, only the slices under these paths may be located.
    fences: Vec<(Class, Vec<Vec<Part>>)>,
}

/// `None` for a step that stays in its class.
pub fn part_of(step: &Step) -> Option<Part> {
    match step {
        Step::Field(member) => Some(Part::Field(crate::syntax::marks::field_name(member))),
        Step::Accessor(name) => Some(Part::Field(name.clone())),
        Step::Index(_) | Step::Keyed { .. } => Some(Part::Element),
        Step::Selected(Selection::Failure, _) => Some(Part::Error),
        Step::Variant(_) if *step == Step::err() => Some(Part::Error),
        Step::Range(..) | Step::Deref | Step::Variant(_) | Step::Selected(..) | Step::Chosen(_) => None,
    }
}

/// Whether a step leads to the same data.
pub fn is_idle(step: &Step) -> bool {
    part_of(step).is_none() && !matches!(step, Step::Range(..))
}

/// Whether two resolved places name the same data.
pub fn is_same(a: &Place, b: &Place) -> bool {
    a.root == b.root && a.path.iter().filter(|it| !is_idle(it)).eq(b.path.iter().filter(|it| !is_idle(it)))
}

impl Classes {
    pub fn fresh(&mut self) -> Class {
        self.parents.push(self.facts.len());
        self.facts.push(Facts::default());
        self.facts.len() - 1
    }

    pub fn find(&self, mut class: Class) -> Class {
        while self.parents[class] != class {
            class = self.parents[class];
        }
        class
    }

    pub fn facts(&mut self, class: Class) -> &mut Facts {
        let class = self.find(class);
        &mut self.facts[class]
    }

    pub fn give_up(&mut self, class: Class) {
        self.facts(class).is_given_up = true;
    }

    pub fn fence(&mut self, class: Class, open: Vec<Vec<Part>>) {
        self.fences.push((class, open));
    }

    pub fn add_source(&mut self, class: Class, source: Source) {
        let sources = &mut self.facts(class).sources;
        if !sources.iter().any(|it| is_same(&it.place, &source.place)) {
            sources.push(source);
        }
    }

    pub fn part(&mut self, class: Class, path: impl IntoIterator<Item = Part>) -> Class {
        path.into_iter().fold(class, |class, part| {
            self.facts(class).parts.get(&part).copied().unwrap_or_else(|| {
                let inner = self.fresh();
                self.facts(inner).is_given_up = part == Part::Error;
                self.facts(class).parts.insert(part, inner);
                inner
            })
        })
    }

    pub fn of(&mut self, vars: &Vars, place: &Place) -> Class {
        let resolved = vars.resolve(place);
        let known = resolved.root_var().and_then(|root| self.of_variable.get(&root).copied());
        let root = known.unwrap_or_else(|| {
            let class = self.fresh();
            match resolved.root_var() {
                Some(root) => {
                    self.of_variable.insert(root, class);
                    self.describe(class, &vars.type_of(&root.into()));
                }
                None => self.give_up(class),
            }
            class
        });
        self.part(root, resolved.path.iter().filter_map(part_of))
    }

    /// Notes what the type of a member tells.
    pub fn describe(&mut self, class: Class, ty: &Ty) {
        let parts: Vec<(Part, &Ty)> = match ty {
            _ if super::spellings::is_slice(ty) => return self.facts(class).is_slice = true,
            // Its elements may or may not borrow.
            Ty::Ref { mutable: false, to } if let Ty::Seq(SeqKind::Slice, element) = &**to => {
                let inner = self.part(class, [Part::Element]);
                return self.describe(inner, element);
            }
            Ty::Ref { to: inner, .. } | Ty::Maybe(inner, _) => return self.describe(class, inner),
            Ty::Unknown => return,
            _ if super::spellings::is_data(ty) => Vec::new(),
            Ty::Seq(_, element) => vec![(Part::Element, element)],
            Ty::Tuple(parts) => {
                parts.iter().enumerate().map(|(at, it)| (Part::Field(at.to_string()), it)).collect()
            }
            Ty::Named(Some(record)) => {
                let name = |name: &String| Part::Field(name.trim_start_matches("r#").to_owned());
                record.fields.iter().map(|(field, ty)| (name(field), ty)).collect()
            }
            _ => Vec::new(),
        };
        self.facts(class).is_other = true;
        for (part, ty) in parts {
            let inner = self.part(class, [part]);
            self.describe(inner, ty);
        }
    }

    pub fn join(&mut self, a: Class, b: Class) {
        let mut pending = vec![(a, b)];
        while let Some((a, b)) = pending.pop() {
            let (a, b) = (self.find(a), self.find(b));
            let (kept, gone) = (a.min(b), a.max(b));
            if kept == gone {
                continue;
            }
            let theirs = std::mem::take(&mut self.facts[gone]);
            self.parents[gone] = kept;
            theirs.sources.into_iter().for_each(|it| self.add_source(kept, it));
            let ours = &mut self.facts[kept];
            ours.is_slice |= theirs.is_slice;
            ours.is_other |= theirs.is_other;
            ours.is_given_up |= theirs.is_given_up;
            ours.hides_parts |= theirs.hides_parts;
            for (part, inner) in theirs.parts {
                pending.push((*ours.parts.entry(part).or_insert(inner), inner));
            }
        }
    }

    /// Gives up all that the fences and the other classes rule out.
    pub fn settle(&mut self) {
        for (class, open) in std::mem::take(&mut self.fences) {
            let Some(slices) = self.slices_in(class) else {
                self.give_up(class);
                continue;
            };
            let closed = slices.into_iter().filter(|(path, _)| !open.iter().any(|it| path.starts_with(it)));
            closed.for_each(|(_, slice)| self.give_up(slice));
        }
        for class in 0..self.facts.len() {
            let Facts { is_slice, parts, .. } = &self.facts[class];
            let holds_more = *is_slice
                && (parts.keys().any(|it| matches!(it, Part::Field(_)))
                    || self.slices_in(class).is_none_or(|it| it.len() > 1));
            self.facts[class].is_given_up |= holds_more;
        }
        let hiding = self.facts.iter().filter(|it| it.is_given_up || it.hides_parts);
        let mut pending: Vec<Class> = hiding.flat_map(|it| it.parts.values().copied()).collect();
        while let Some(class) = pending.pop() {
            let facts = self.facts(class);
            if !std::mem::replace(&mut facts.is_given_up, true) {
                pending.extend(facts.parts.values());
            }
        }
    }

    /// `None` if it has too many parts to tell.
    fn slices_in(&self, class: Class) -> Option<Vec<(Vec<Part>, Class)>> {
        let (mut found, mut pending) = (Vec::new(), vec![(Vec::new(), class)]);
        for _ in 0..MAX_PARTS {
            let Some((path, class)) = pending.pop() else { return Some(found) };
            let facts = &self.facts[self.find(class)];
            pending.extend(
                facts.parts.iter().map(|(part, &it)| ([&path[..], std::slice::from_ref(part)].concat(), it)),
            );
            found.extend(facts.is_slice.then_some((path, class)));
        }
        None
    }

    /// That of a located class.
    pub fn source(&self, class: Class) -> Option<&Source> {
        match &self.facts[self.find(class)] {
            Facts { is_slice: true, is_other: false, is_given_up: false, sources, .. }
                if sources.len() == 1 =>
            {
                sources.first()
            }
            _ => None,
        }
    }

    pub fn has_located(&self) -> bool {
        (0..self.facts.len()).any(|class| self.source(class).is_some())
    }

    /// The located slice that a place is or lies in, and how many of the place's own steps lead to it. There are none where its
    /// variable refers into the slice already.
    pub fn located(&self, vars: &Vars, place: &Place) -> Option<(Class, usize)> {
        let target = vars.resolve(&place.root_var()?.into());
        let mut class = *self.of_variable.get(&target.root_var()?)?;
        let mut steps = target.path.iter().chain(&place.path).enumerate();
        loop {
            let next = steps.next();
            if next.is_none_or(|(_, step)| !is_idle(step)) && self.source(class).is_some() {
                let len = next.map_or(place.path.len(), |(at, _)| at.saturating_sub(target.path.len()));
                return Some((class, len));
            }
            if let Some(part) = part_of(next?.1) {
                class = *self.facts[self.find(class)].parts.get(&part)?;
            }
        }
    }
}
