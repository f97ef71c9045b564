//! Code in which a derivative would be lost from sight.

use tangent::grad;

#[test]
fn async_block() {
    #[grad]
    fn f(x: f64, #[constant] data: f64) -> f64 {
        x * data
    }
    let task = std::pin::pin!(async { f::grad(3.0, async { 2.0 }.await) });
    let mut context = std::task::Context::from_waker(std::task::Waker::noop());
    assert_eq!(task.poll(&mut context), std::task::Poll::Ready(2.0));
}

#[test]
fn to_bits() {
    #[grad]
    fn f(x: f64) -> f64 {
        x * f64::from_bits(tangent::constant(x).to_bits())
    }
    assert_eq!(f::grad(3.0), 3.0);
}

#[test]
fn value_in_cell() {
    #[grad]
    fn f(x: f64) -> f64 {
        let mut total = x;
        total *= x;
        total
    }
    assert_eq!(f::grad(3.0), 6.0);
}

#[test]
fn borrow_hidden_by_a_function() {
    #[grad]
    fn put(slots: &mut [f64], value: f64) -> bool {
        slots[0] = value;
        true
    }

    #[grad]
    fn f(x: f64) -> f64 {
        let mut values = [0.0; 2];
        let _is_stored = put(&mut values[1..], x);
        values[1]
    }
    assert_eq!(f::grad(3.0), 1.0);
}

#[test]
fn write_in_the_closure_of_a_query() {
    #[grad]
    fn f(x: &[f64]) -> f64 {
        let mut total = 0.0;
        for pair in x.windows(2) {
            total += pair[0] * pair[1];
        }
        total
    }
    assert_eq!(f::grad(&[2.0, 3.0]), [3.0, 2.0]);
}

#[test]
fn write_in_macro_argument() {
    #[grad]
    fn f(x: &[f64]) -> f64 {
        let mut rest = x.to_vec();
        let last = rest.pop();
        println!("{last:?}");
        rest[0]
    }
    assert_eq!(f::grad(&[1.0, 2.0]), [1.0, 0.0]);
}

#[test]
fn unknown_macro() {
    macro_rules! square {
        ($x:expr) => {
            $x * $x
        };
    }
    #[grad]
    fn square(x: f64) -> f64 {
        x * x
    }
    #[grad]
    fn f(x: f64) -> f64 {
        square(x) + tangent::constant(square!(x))
    }
    assert_eq!(f::grad(3.0), 6.0);
}

#[test]
fn nested_static() {
    static SCALE: f64 = 2.0;
    #[grad]
    fn f(x: f64) -> f64 {
        SCALE * x
    }
    assert_eq!(f::grad(3.0), 2.0);
}

#[test]
fn raw_pointer() {
    #[grad]
    fn f(x: &[f64]) -> f64 {
        let first = &x[0];
        *first
    }
    assert_eq!(f::grad(&[3.0]), [1.0]);
}

#[test]
fn unsafe_block() {
    #[grad]
    fn f(x: &[f64]) -> f64 {
        2.0 * x[0]
    }
    assert_eq!(f::grad(&[3.0]), [2.0]);
}

#[test]
fn write_in_constant() {
    #[grad]
    fn f(mut x: f64) -> f64 {
        x *= 2.0;
        let scale = tangent::constant(x);
        scale * x
    }
    assert_eq!(f::grad(3.0), 12.0);
}

#[test]
fn write_to_constant_parameter() {
    #[grad(wrt(x), out(log))]
    fn followed(x: f64, log: &mut f64) -> f64 {
        *log = x * x;
        *log
    }
    #[grad(wrt(x))]
    fn dropped(x: f64, log: &mut f64) -> f64 {
        *log = tangent::constant(x * x);
        *log * x
    }
    assert_eq!(followed::vjp(3.0, &mut 0.0, (1.0, 0.0)), (9.0, 6.0));
    assert_eq!(dropped::grad(3.0, &mut 0.0), 9.0);
}

#[test]
fn write_to_static() {
    static LAST: std::sync::Mutex<f64> = std::sync::Mutex::new(0.0);
    #[grad]
    fn f(x: f64) -> f64 {
        *LAST.lock().unwrap() = tangent::constant(x);
        x
    }
    assert_eq!(f::grad(3.0), 1.0);
    assert_eq!(*LAST.lock().unwrap(), 3.0);
}

#[test]
fn write_to_static_without_unsafe() {
    static mut LAST: f64 = 0.0;
    #[grad]
    fn f(x: f64) -> f64 {
        let last = tangent::constant(x);
        unsafe { LAST = last };
        x
    }
    assert_eq!(f::grad(3.0), 1.0);
}

#[test]
#[allow(clippy::unnecessary_literal_unwrap)]
fn unstable_syntax() {
    #[grad]
    fn f(x: f64) -> f64 {
        let square = Some(x * x);
        square.unwrap()
    }
    assert_eq!(f::grad(3.0), 6.0);
}

#[test]
fn several_mistakes() {
    #[grad]
    fn f(x: &[f64]) -> f64 {
        let bits = tangent::constant(x[0]).to_bits();
        x[0] + bits as f64
    }
    assert_eq!(f::grad(&[3.0]), [1.0]);
}

#[test]
fn type_error() {
    #[grad]
    fn f(x: f64, n: usize) -> f64 {
        x * n as f64
    }
    assert_eq!(f::grad(3.0, 2), 2.0);
}

#[test]
fn unknown_name() {
    #[grad]
    fn f(x: f64, #[constant] scale: f64) -> f64 {
        x * scale
    }
    assert_eq!(f::grad(3.0, 2.0), 2.0);
}

#[test]
fn through_text() {
    #[grad]
    fn f(x: f64) -> f64 {
        x * tangent::constant(x.to_string().parse::<f64>().unwrap())
    }
    assert_eq!(f::grad(3.0), 3.0);
}

#[test]
fn nested_too_deeply() {
    #[grad]
    fn f(x: f64) -> f64 {
        let part = -(-(-x));
        -(-part)
    }
    assert_eq!(f::grad(3.0), -1.0);
}

#[test]
fn bits_in_a_variable() {
    #[grad]
    fn f(x: f64) -> f64 {
        let bits: u64 = tangent::constant(x).to_bits();
        x * f64::from_bits(bits)
    }
    assert_eq!(f::grad(3.0), 3.0);
}

#[test]
fn text_in_a_variable() {
    #[grad]
    fn f(x: f64) -> f64 {
        let text = format!("{:.1}", tangent::constant(x));
        x * text.parse::<f64>().unwrap()
    }
    assert_eq!(f::grad(3.01), 3.0);
}

#[test]
fn macro_that_jumps() {
    #[grad]
    fn f(x: f64) -> f64 {
        let mut y = x;
        for i in 0..4 {
            if i % 2 == 0 {
                continue;
            }
            y *= x;
        }
        y
    }
    assert_eq!(f::grad(2.0), 12.0);
}

#[test]
fn macro_named_like_a_logger() {
    #[grad]
    fn f(matrix: [f64; 4]) -> f64 {
        matrix[0] + matrix[3]
    }
    assert_eq!(f::grad([2.0; 4]), [1.0, 0.0, 0.0, 1.0]);
}

#[test]
fn cell_filled_by_a_function() {
    #[grad]
    fn keep(best: &mut f64, value: f64) -> bool {
        std::mem::replace(best, value) < value
    }

    #[grad]
    fn f(x: f64) -> f64 {
        let mut best = 0.0;
        if keep(&mut best, x) { best } else { 0.0 }
    }
    assert_eq!(f::grad(2.0), 1.0);
}

#[test]
fn type_error_in_a_generic_function() {
    #[grad(order = 2)]
    fn f<T: num_traits::Float>(x: &[T], scale: T) -> T {
        x[0] * scale
    }
    assert_eq!(f::grad(&[2.0], 3.0), (vec![3.0], 2.0));
}

#[test]
fn type_error_in_a_method() {
    #[derive(Clone, tangent::Differentiable)]
    struct Spring(f64);

    #[grad(order = 2)]
    impl Spring {
        fn force(&self, count: usize) -> f64 {
            self.0 * count as f64
        }
    }
    assert_eq!(Spring(1.0).force_grad(3).0, 3.0);
}

#[test]
fn use_after_move() {
    #[grad]
    fn f(x: Vec<f64>) -> f64 {
        let y = x.clone();
        x[0] * y[0]
    }
    assert_eq!(f::grad(vec![3.0]), [6.0]);
}

#[test]
fn borrow_in_a_struct() {
    #[grad]
    fn put(total: &mut f64, value: f64) -> bool {
        *total += value;
        true
    }
    #[grad]
    fn f(x: f64) -> f64 {
        let mut total = 0.0;
        if put(&mut total, x) { total } else { 0.0 }
    }
    assert_eq!(f::grad(3.0), 1.0);
}

#[test]
fn borrow_in_an_iterator() {
    #[grad]
    fn fill(slots: &mut [f64], value: f64) -> bool {
        for slot in slots {
            *slot = value;
        }
        true
    }
    #[grad]
    fn f(x: f64) -> f64 {
        let mut values = [0.0; 2];
        if fill(&mut values, x) { values[1] } else { 0.0 }
    }
    assert_eq!(f::grad(3.0), 1.0);
}

#[test]
fn cache_read_elsewhere() {
    #[derive(tangent::Differentiable)]
    struct Decay {
        rate: f64,
        #[constant]
        factor: std::cell::OnceCell<f64>,
    }
    #[grad]
    impl Decay {
        fn factor(&self) -> f64 {
            *self.factor.get_or_init(|| self.rate.exp())
        }
        fn squared(&self) -> f64 {
            self.factor() * self.factor()
        }
    }
    assert_eq!(Decay { rate: 0.0, factor: Default::default() }.squared_grad().rate, 2.0);
}

#[test]
fn cache_keeps_an_argument() {
    #[grad]
    fn at(first: &mut Option<f64>, rate: f64, time: f64) -> f64 {
        *first.get_or_insert_with(|| rate * time)
    }
    #[grad]
    fn f(rate: f64) -> f64 {
        let mut first = None;
        at(&mut first, rate, 2.0) + at(&mut first, rate, 5.0)
    }
    assert_eq!(f::grad(1.0), 4.0);
}
