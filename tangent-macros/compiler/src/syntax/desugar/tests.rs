use super::*;
use proc_macro2::{Delimiter, Group, TokenStream};
use quote::{ToTokens, quote};

/// Runs one pass. In `expected`, `x__3` stands for the renamed local, and `X__p3` for a pinned one.
#[track_caller]
fn check(pass: &str, input: TokenStream, expected: TokenStream) {
    let mut function: syn::ItemFn = syn::parse2(input).unwrap();
    (PASSES.iter().find(|found| found.name == pass).unwrap().run)(&mut function.sig, &mut function.block);
    let text = |tokens: TokenStream| tokens.to_string().replace("__tg", "__").replace(' ', "");
    assert_eq!(text(function.into_token_stream()), text(expected));
}

#[track_caller]
fn check_body(pass: &str, input: TokenStream, expected: TokenStream) {
    check(pass, quote!(fn f() { #input }), quote!(fn f() { #expected }));
}

#[test]
fn invisible_groups_become_parentheses() {
    let [sum, text, ty] =
        [quote!(a + b), quote!("{}"), quote!(f64)].map(|inner| Group::new(Delimiter::None, inner));
    check_body(
        "groups",
        quote!(let y: #ty = #sum * 2.0; println!(#text, -#sum);),
        quote!(let y: f64 = (a + b) * 2.0; println!("{}", -(a + b));),
    );
}

#[test]
fn parameters_become_names() {
    check(
        "parameters",
        quote!(
            fn f((a, ref mut b): P, _: u8, mut arg2: f64) {}
        ),
        quote!(
            fn f(mut arg1: P, arg3: u8, mut arg2: f64) {
                let (a, ref mut b) = arg1;
            }
        ),
    );
}

#[test]
fn if_let_and_while_let_become_matches() {
    check_body(
        "if_let",
        quote! { if c { 0 } else if let A(x) = a { x } else { 1 } },
        quote! { if c { 0 } else { match a { A(x) => { x }, _ => { 1 }, } } },
    );
    check_body(
        "if_let",
        quote! { #[checkpoint] 'l: while let A(x) = a && x > 0 { continue; } },
        quote! { #[checkpoint] 'l: loop { match a { A(x) => if x > 0 { continue; } else { break }, _ => break, } } },
    );
}

#[test]
fn a_chain_keeps_its_jumps_and_one_else() {
    check_body(
        "if_let",
        quote! { loop { if c && let A(x) = a { loop { break; } } else { continue; } break; } },
        quote! {
            'exit1: loop {
                'exit2: {
                    if c { match a { A(x) => break 'exit2 { loop { break; } }, _ => {}, } }
                    { continue 'exit1; }
                }
                break;
            }
        },
    );
}

#[test]
fn destructuring_assigns_from_a_let() {
    check_body(
        "destructuring",
        quote!((a[i], _, S { x, .. }, [.., *p]) = v;),
        quote!({ let (part1, _, S { x: part2, .. }, [.., part3]) = v; a[i] = part1; x = part2; *p = part3; };),
    );
}

#[test]
fn each_binding_gets_its_own_name() {
    check(
        "unique_names",
        quote!(
            fn f(&self, x: f64) {
                let x = |x| S { x };
                for S { ref x } in x {
                    match x {
                        A(y) | B(y) if y => y.x,
                    }
                }
                {
                    x();
                    fn x() {
                        x
                    }
                }
            }
        ),
        quote!(
            fn f(&self, x__0: f64) {
                let x__2 = |x__1| S { x: x__1 };
                for S { x: ref x__3 } in x__2 {
                    match x__3 {
                        A(y__4) | B(y__4) if y__4 => y__4.x,
                    }
                }
                {
                    x();
                    fn x() {
                        x
                    }
                }
            }
        ),
    );
}

#[test]
fn capitalised_names_bind_only_where_they_may() {
    check_body(
        "unique_names",
        quote!(let (N, Unit) = v; match N { None => None, Less => 0, K => K, } let Some(MAX) = v else { return };),
        quote!(let (N__0, Unit) = v; match N__0 { None => None, Less => 0, K__p3 => K__p3, } let Some(MAX) = v else { return };),
    );
}

#[test]
fn macro_arguments_are_renamed() {
    check_body(
        "unique_names",
        quote! {
            let (x, w, r#type);
            vec![x; w];
            matches!(x, Some(x) if x > w);
            println!("{x:0w$} {{w}} {type} {C}", x = x,);
            assert_eq!(x, "{x}");
            other!(x => a.x, 0..x, m::x, S { x, w: w }, if C { x });
            macro_rules! m { ($x:expr, x) => { print!("{x}", $x) } }
        },
        quote! {
            let (x__0, w__1, type__2);
            vec![x__0; w__1];
            matches!(x__0, Some(x__3) if x__3 > w__1);
            println!("{x:0w$} {{w}} {type} {C}", x = x__0, w = w__1, r#type = type__2);
            assert_eq!(x__0, "{x}");
            other!(x__0 => a.x, 0..x__0, m::x, S { x: x__0, w: w__1 }, if C { x__0 });
            macro_rules! m { ($x:expr, x) => { print!("{x}", $x, x = x__0) } }
        },
    );
}

#[test]
fn renamed_locals_give_back_their_names() {
    let name = |text| local_name(&syn::parse_str(text).unwrap());
    assert_eq!(name("a__b__tg3"), Some(("a__b".to_owned(), false)));
    assert_eq!(name("K__tgp0"), Some(("K".to_owned(), true)));
    assert_eq!(name("x__3"), None);
}
