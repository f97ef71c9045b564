//! The macros that turn a row of a table into a `Rule` and a test.

/// Each row is `name(arguments) { body } at points;`. It becomes a function `name` that returns the
/// `Rule`, and a test against finite differences at the points and over its domain. After the body, `or { .. } { .. }` gives
/// a second spelling, for `f64` and for `f32`.
macro_rules! rules {
    ($($name:ident $arguments:tt { $($body:tt)* } $(or $double:tt $single:tt)? at $($point:expr),+;)*) => {
        $(pub fn $name() -> crate::rule::Rule {
            crate::rule::Rule {
                double: forms!(f64, Double, $arguments { $($body)* } $($double)?),
                single: forms!(f32, Single, $arguments { $($body)* } $($single)?),
            }
        })*

        mod matches_differences {
            $(#[test]
            fn $name() {
                $(super::$name().check_against_differences(&$point);)+
                super::$name().check_domain(module_path!(), stringify!($name), [$($point),+][0].len());
            })*
        }
    };
}

/// Each row is `method(receiver, arguments) at points;`, for the method form and the path form.
macro_rules! methods {
    ($($name:ident($receiver:ident $(, $argument:ident)*) at $($point:expr),+;)*) => {
        rules! {$(
            $name($receiver $(, $argument)*) { $receiver.$name($($argument),*) }
            or { f64::$name($receiver $(, $argument)*) } { f32::$name($receiver $(, $argument)*) }
            at $($point),+;
        )*}
    };
}

macro_rules! forms {
    ($float:ident, $hidden:ident, ($($x:ident),+) { $($body:tt)* } $($path:tt)?) => {{
        use crate::rule::{Form, Number, $hidden};
        use tangent::grad;

        #[grad]
        fn direct($($x: $float),+) -> $float { $($body)* }

        #[grad(optimize = false)]
        fn unoptimized($($x: $float),+) -> $float { $($body)* }

        #[grad]
        fn through_field($($x: $hidden),+) -> $float {
            $(let $x = $x.value;)+
            $($body)*
        }

        let mut forms = Vec::new();
        forms.extend([
            form!(direct, $float, $float, $($x),+),
            form!(unoptimized, $float, $float, $($x),+),
            form!(through_field, $float, $hidden, $($x),+),
        ]);
        forms.extend(path_form!($float, ($($x),+) $($path)?));
        forms
    }};
}

macro_rules! path_form {
    ($float:ident, $arguments:tt) => {
        None
    };
    ($float:ident, ($($x:ident),+) $body:tt) => {{
        #[grad]
        fn by_path($($x: $float),+) -> $float $body

        Some(form!(by_path, $float, $float, $($x),+))
    }};
}

macro_rules! form {
    ($function:ident, $float:ident, $parameter:ident, $($x:ident),+) => {
        Form {
            name: concat!("`", stringify!($function), "` in ", stringify!($float)),
            plain: |point| {
                let [$($x),+] = point.try_into().expect("one number for each argument");
                $function($($parameter::narrow($x)),+).widen()
            },
            jvp: |point, direction| {
                let [$($x),+] = point.try_into().expect("one number for each argument");
                let mut direction = direction.iter().map(|&d| $parameter::narrow(d));
                let mut next = |_| direction.next().expect("one number for each argument");
                let (value, tangent) = $function::jvp($($parameter::narrow($x)),+, $(next($x)),+);
                (value.widen(), tangent.widen())
            },
            vjp: |point, seed| {
                let [$($x),+] = point.try_into().expect("one number for each argument");
                #[allow(unused_parens, reason = "one argument's gradient is no tuple")]
                let (value, ($($x),+)) = $function::vjp($($parameter::narrow($x)),+, $float::narrow(seed));
                (value.widen(), vec![$($x.widen()),+])
            },
        }
    };
}
