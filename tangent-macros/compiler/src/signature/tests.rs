use super::*;
use crate::ir::FloatKind;
use syn::parse_quote;

fn modes(sig: syn::Signature, selection: &Selection) -> Vec<Mode> {
    Signature::new(&sig, &Scope::default(), selection).parameters.into_iter().map(|it| it.mode).collect()
}

#[test]
fn a_parameters_type_decides_its_form() {
    let sig = parse_quote!(fn f(a: &f64, b: &Vec<f64>, c: &mut Vec<f64>, d: &[usize], #[constant] e: f64));
    let [local, slice, reference] = [Form::Local, Form::Slice, Form::Reference].map(Mode::Varying);
    assert_eq!(modes(sig, &Selection::default()), [local, slice, reference, Mode::Constant, Mode::Constant]);
}

#[test]
fn closures_and_iterators_are_followed_unless_left_out() {
    let sig: syn::Signature = parse_quote! {
        fn f<T, F>(a: &F, b: &mut impl Iterator<Item = T>, c: impl Iterator<Item = u8>) where T: Float, F: Fn(T)
    };
    let float = Ty::Float(FloatKind::Generic("T".to_owned()));
    let closure = Mode::Closure { inputs: vec![float.clone()], output: Ty::Discrete };
    let iterator = Mode::Iterator { item: float };
    assert_eq!(modes(sig.clone(), &Selection::default()), [closure, iterator.clone(), Mode::Constant]);
    let only_b = Selection { wrt: Some(vec![parse_quote!(b)]), out: Vec::new() };
    assert_eq!(modes(sig, &only_b), [Mode::Constant, iterator, Mode::Constant]);
}

#[test]
fn only_a_range_of_integers_is_discrete() {
    assert_eq!(Types::default().of(&parse_quote!(Range<usize>)), Ty::Discrete);
    assert_eq!(Types::default().of(&parse_quote!(Range<f64>)), Ty::Unknown);
}

#[test]
fn a_borrow_of_a_borrow_is_not_handed_over_again() {
    let scope = Scope { this: Some(parse_quote!(View<'a>)), place: Place::Inherent, ..Scope::default() };
    let sig = parse_quote!(fn f(&self, a: &[f64], b: &[&f64], c: &mut f64));
    let signature = Signature::new(&sig, &scope, &Selection::default());
    let reread: Vec<bool> = signature.parameters.iter().map(|parameter| parameter.reread).collect();
    assert_eq!(reread, [false, true, false, false]);
}
