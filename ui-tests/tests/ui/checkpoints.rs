//! Loops that cannot be replayed.

use tangent::grad;

#[test]
fn prints() {
    #[grad]
    fn f(mut x: f64) -> f64 {
        #[checkpoint]
        for _ in 0..3 {
            x *= x;
        }
        println!("reached {x}");
        x
    }
    assert_eq!(f::grad(1.0), 8.0);
}

#[test]
fn state_without_clone() {
    #[derive(Clone)]
    struct Counter(u32);

    #[grad]
    fn f(mut x: f64) -> f64 {
        let mut counter = Counter(0);
        #[checkpoint]
        for _ in 0..3 {
            counter.0 += 1;
            x *= f64::from(counter.0);
        }
        x
    }
    assert_eq!(f::grad(1.0), 6.0);
}

#[test]
fn parameter_without_clone() {
    struct Settings {
        rate: f64,
    }

    impl Settings {
        fn rate(&self) -> f64 {
            self.rate
        }
    }

    #[grad(wrt(x))]
    fn f(mut x: f64, settings: &Settings) -> f64 {
        let rate = settings.rate();
        #[checkpoint]
        for _ in 0..3 {
            x *= rate;
        }
        x
    }
    assert_eq!(f::grad(1.0, &Settings { rate: 2.0 }), 8.0);
}

#[test]
fn in_passed_closure() {
    #[grad]
    fn apply(function: impl Fn(f64) -> f64, x: f64) -> f64 {
        function(x)
    }

    #[grad]
    fn power(mut y: f64, x: f64) -> f64 {
        #[checkpoint]
        for _ in 0..3 {
            y *= x;
        }
        y
    }

    #[grad]
    fn f(x: f64) -> f64 {
        apply(|y| power(y, x), x)
    }
    assert_eq!(f::grad(2.0), 32.0);
}

#[test]
fn chosen_reference() {
    #[grad]
    fn f(mut x: f64, mut y: f64) -> f64 {
        let larger = if x > y { &mut x } else { &mut y };
        #[checkpoint]
        for _ in 0..3 {
            *larger *= 2.0;
        }
        x + y
    }
    assert_eq!(f::grad(1.0, 2.0), (1.0, 8.0));
}

#[test]
fn not_on_a_loop() {
    #[grad]
    fn f(x: f64) -> f64 {
        let mut y = x;
        #[checkpoint]
        for _ in 0..3 {
            y *= x;
        }
        y
    }
    assert_eq!(f::grad(2.0), 32.0);
}

#[test]
fn bad_option() {
    #[grad]
    fn f(mut x: f64) -> f64 {
        #[checkpoint(snapshots = 2)]
        for _ in 0..3 {
            x *= x;
        }
        x
    }
    assert_eq!(f::grad(1.0), 8.0);
}
