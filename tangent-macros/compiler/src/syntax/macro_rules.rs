//! Matches and transcribes a `macro_rules!`. It keeps no hygiene, so its callers see to that.

use super::tokens::is_punct;
use crate::syntax::tokens::is_among;
use proc_macro2::{Delimiter, Group, Ident, Spacing, TokenStream, TokenTree};
use quote::ToTokens;
use std::collections::{BTreeMap, BTreeSet};
use syn::ext::IdentExt;
use syn::parse::discouraged::{AnyDelimiter, Speculative};
use syn::parse::{ParseStream, Parser};
use syn::visit::{self, Visit};

/// A piece of a rule's matcher or of its transcriber.
enum Piece {
    Token(TokenTree),
    Group(Group, Vec<Piece>),
    /// `$name`, and in a matcher its kind.
    Fragment(Ident, Option<String>),
    /// With its separator, and `*`, `+` or `?`.
    Repeat(Vec<Piece>, Vec<TokenTree>, char),
}

#[derive(Clone)]
enum Capture {
    Tokens(TokenStream),
    Each(Vec<Capture>),
}

type Captures = BTreeMap<String, Capture>;

pub struct MacroRules(Vec<(Vec<Piece>, Vec<Piece>)>);

/// The names that patterns and labels bind.
#[derive(Default)]
pub struct Bound(pub BTreeSet<String>);

impl Visit<'_> for Bound {
    fn visit_pat_ident(&mut self, binding: &syn::PatIdent) {
        self.0.extend(
            Some(binding.ident.unraw().to_string()).filter(|name| !name.starts_with(char::is_uppercase)),
        );
        visit::visit_pat_ident(self, binding);
    }

    fn visit_label(&mut self, label: &syn::Label) {
        self.0.insert(label.name.to_string());
    }
}

/// The identifiers and the labels among some tokens, without a macro's fragments and their kinds.
pub fn words(tokens: TokenStream) -> BTreeSet<String> {
    let (tokens, mut found) = (Vec::from_iter(tokens), BTreeSet::new());
    for (at, token) in tokens.iter().enumerate() {
        let follows =
            |distance: usize, symbol| is_punct(at.checked_sub(distance).map(|at| &tokens[at]), symbol);
        match token {
            TokenTree::Group(group) => found.append(&mut words(group.stream())),
            TokenTree::Ident(name) if follows(1, '\'') => _ = found.insert(format!("'{name}")),
            TokenTree::Ident(name) if !(follows(1, '$') || follows(1, ':') && follows(3, '$')) => {
                found.insert(name.unraw().to_string());
            }
            _ => {}
        }
    }
    found
}

impl MacroRules {
    pub fn new(definition: TokenStream) -> MacroRules {
        let groups: Vec<TokenStream> = (definition.into_iter())
            .filter_map(|token| if let TokenTree::Group(group) = token { Some(group.stream()) } else { None })
            .collect();
        let rules = groups.as_chunks().0.iter();
        MacroRules(rules.map(|[from, to]| (pieces(from.clone(), true), pieces(to.clone(), false))).collect())
    }

    /// `None` if no rule matches.
    pub fn expand(&self, arguments: &TokenStream) -> Option<TokenStream> {
        self.0.iter().find_map(|(matcher, transcriber)| {
            let mut captures = Captures::new();
            (|input: ParseStream| capture(matcher, input, &mut captures)).parse2(arguments.clone()).ok()?;
            Some(transcribe(transcriber, &captures.iter().map(|(name, it)| (name.clone(), it)).collect()))
        })
    }
}

fn pieces(tokens: TokenStream, is_matcher: bool) -> Vec<Piece> {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let (mut found, mut rest) = (Vec::new(), &tokens[..]);
    while let [first, after @ ..] = rest {
        let (piece, length) = match (is_punct(Some(first), '$'), after) {
            (true, [TokenTree::Ident(name), colon, TokenTree::Ident(kind), ..])
                if is_matcher && is_punct(Some(colon), ':') =>
            {
                (Piece::Fragment(name.clone(), Some(kind.to_string())), 4)
            }
            (true, [TokenTree::Ident(name), ..]) => (Piece::Fragment(name.clone(), None), 2),
            (true, [TokenTree::Group(body), after @ ..]) if let Some((at, operator)) = repeater(after) => {
                (Piece::Repeat(pieces(body.stream(), is_matcher), after[..at].to_vec(), operator), at + 3)
            }
            _ if let TokenTree::Group(group) = first => {
                (Piece::Group(group.clone(), pieces(group.stream(), is_matcher)), 1)
            }
            _ => (Piece::Token(first.clone()), 1),
        };
        found.push(piece);
        rest = &rest[length..];
    }
    found
}

/// The position of a repetition's operator. In `$(..)+*` the `+` is the separator.
fn repeater(tokens: &[TokenTree]) -> Option<(usize, char)> {
    let operator = |at: usize| "*+?".chars().find(|&symbol| is_punct(tokens.get(at), symbol));
    let first = (0..4).find(|&at| operator(at).is_some())?;
    let at = if first == 0 && operator(1).is_some() { 1 } else { first };
    Some((at, operator(at)?))
}

fn names(pieces: &[Piece], found: &mut Vec<String>) {
    for piece in pieces {
        match piece {
            Piece::Fragment(name, _) => found.push(name.to_string()),
            Piece::Group(_, inner) | Piece::Repeat(inner, ..) => names(inner, found),
            Piece::Token(_) => {}
        }
    }
}

fn expect(token: &TokenTree, input: ParseStream) -> syn::Result<()> {
    let is_equal = input.parse::<TokenTree>()?.to_string() == token.to_string();
    if is_equal { Ok(()) } else { Err(input.error("another token")) }
}

fn capture(matcher: &[Piece], input: ParseStream, captures: &mut Captures) -> syn::Result<()> {
    for piece in matcher {
        match piece {
            Piece::Token(token) => expect(token, input)?,
            Piece::Group(group, inner) => {
                let (delimiter, _, content) = input.parse_any_delimiter()?;
                capture(inner, &content, captures)?;
                if delimiter != group.delimiter() || !content.is_empty() {
                    return Err(input.error("another group"));
                }
            }
            Piece::Fragment(name, kind) => {
                let tokens = fragment(kind.as_deref().unwrap_or_default(), input)?;
                captures.insert(name.to_string(), Capture::Tokens(tokens));
            }
            Piece::Repeat(inner, separator, operator) => {
                let mut rounds: Vec<Captures> = Vec::new();
                while !input.is_empty() && (*operator != '?' || rounds.is_empty()) {
                    let (ahead, mut round) = (input.fork(), Captures::new());
                    let is_separated =
                        rounds.is_empty() || separator.iter().all(|it| expect(it, &ahead).is_ok());
                    if !is_separated
                        || capture(inner, &ahead, &mut round).is_err()
                        || ahead.cursor() == input.cursor()
                    {
                        break;
                    }
                    input.advance_to(&ahead);
                    rounds.push(round);
                }
                if rounds.is_empty() && *operator == '+' {
                    return Err(input.error("no repetition"));
                }
                let mut repeated = Vec::new();
                names(inner, &mut repeated);
                for name in repeated {
                    let each = rounds.iter_mut().filter_map(|round| round.remove(&name)).collect();
                    captures.insert(name, Capture::Each(each));
                }
            }
        }
    }
    Ok(())
}

fn fragment(kind: &str, input: ParseStream) -> syn::Result<TokenStream> {
    let whole = |tokens| TokenTree::Group(Group::new(Delimiter::None, tokens)).into();
    Ok(match kind {
        "block" => input.parse::<syn::Block>()?.into_token_stream(),
        "expr" | "expr_2021" => whole(input.parse::<syn::Expr>()?.into_token_stream()),
        "ident" => Ident::parse_any(input)?.into_token_stream(),
        "item" => input.parse::<syn::Item>()?.into_token_stream(),
        "lifetime" => input.parse::<syn::Lifetime>()?.into_token_stream(),
        "literal" => input.parse::<syn::Lit>()?.into_token_stream(),
        "meta" => input.parse::<syn::Meta>()?.into_token_stream(),
        "pat" => syn::Pat::parse_multi_with_leading_vert(input)?.into_token_stream(),
        "pat_param" => syn::Pat::parse_single(input)?.into_token_stream(),
        "path" => input.parse::<syn::Path>()?.into_token_stream(),
        "stmt" if input.peek(syn::Token![let]) => {
            let (keyword, pattern): (syn::Token![let], _) = (input.parse()?, syn::Pat::parse_single(input)?);
            let ty = input
                .parse::<Option<syn::Token![:]>>()?
                .map(|_| input.parse::<syn::Type>())
                .transpose()?
                .into_iter();
            let (sign, value): (syn::Token![=], syn::Expr) = (input.parse()?, input.parse()?);
            quote::quote!(#keyword #pattern #(: #ty)* #sign #value)
        }
        "stmt" => input.parse::<syn::Expr>()?.into_token_stream(),
        "tt" => one_token(input)?,
        "ty" => whole(input.parse::<syn::Type>()?.into_token_stream()),
        "vis" => input.parse::<syn::Visibility>()?.into_token_stream(),
        _ => return Err(input.error("another kind of fragment")),
    })
}

/// To rustc a lifetime is one token, and so is an operator of several characters.
fn one_token(input: ParseStream) -> syn::Result<TokenStream> {
    const OPERATORS: &str = ":: -> => == != <= >= && || += -= *= /= %= ^= &= |= << >> .. <<= >>= ..= ...";
    let mut tokens = vec![input.parse::<TokenTree>()?];
    while let Some(TokenTree::Punct(last)) = tokens.last()
        && last.spacing() == Spacing::Joint
        && let Some((next, _)) = input.cursor().token_tree()
    {
        let text: String = tokens.iter().chain([&next]).map(ToString::to_string).collect();
        if last.as_char() != '\'' && !is_among(&text, OPERATORS) {
            break;
        }
        tokens.push(input.parse()?);
    }
    Ok(tokens.into_iter().collect())
}

fn transcribe(transcriber: &[Piece], captures: &BTreeMap<String, &Capture>) -> TokenStream {
    let mut tokens = TokenStream::new();
    for piece in transcriber {
        match piece {
            Piece::Token(token) => tokens.extend([token.clone()]),
            Piece::Group(group, inner) => {
                let mut copy = Group::new(group.delimiter(), transcribe(inner, captures));
                copy.set_span(group.span());
                tokens.extend([TokenTree::Group(copy)]);
            }
            Piece::Fragment(name, _) => match captures.get(&name.to_string()) {
                Some(Capture::Tokens(captured)) => tokens.extend(captured.clone()),
                _ if name == "crate" => name.to_tokens(&mut tokens),
                // It belongs to a macro that this one defines.
                _ => tokens.extend(quote::quote!($#name)),
            },
            Piece::Repeat(inner, separator, _) => {
                let mut repeated = Vec::new();
                names(inner, &mut repeated);
                let lists = repeated.iter().filter_map(|name| match captures.get(name)? {
                    Capture::Each(list) => Some((name, list)),
                    Capture::Tokens(_) => None,
                });
                let lists: Vec<_> = lists.collect();
                for at in 0..lists.iter().map(|(_, list)| list.len()).min().unwrap_or(0) {
                    let mut round = captures.clone();
                    round.extend(lists.iter().map(|&(name, list)| (name.clone(), &list[at])));
                    tokens.extend(separator.iter().filter(|_| at > 0).cloned());
                    tokens.extend(transcribe(inner, &round));
                }
            }
        }
    }
    tokens
}

#[test]
fn the_first_rule_that_matches_is_transcribed() {
    use quote::quote;
    let rules = MacroRules::new(quote! {
        ($last:ident) => { end };
        ($($name:ident($($part:ty),*) $arrow:tt $value:expr);+ $(;)?) => { $($name [$($part)+*] $arrow $value),+ };
    });
    let expand = |tokens| rules.expand(&tokens).map(|it| it.to_string().replace(' ', ""));
    assert_eq!(expand(quote!(a)).as_deref(), Some("end"));
    assert_eq!(
        expand(quote!(a(u8, Vec<T>) => 1 + 2; b() -> 3;)).as_deref(),
        Some("a[u8+Vec<T>]=>1+2,b[]->3")
    );
    assert_eq!(expand(quote!(a b)), None);
}
