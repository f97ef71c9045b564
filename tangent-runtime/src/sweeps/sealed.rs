//! How derivatives learn which closure a field holds, and what it captured.
//!
//! Nothing but a call can be asked of a `dyn Fn`. So a *sealed* closure looks whether its thread has a question open, and answers
//! that in place of running.

use alloc::boxed::Box;
pub use alloc::sync::Arc;
use core::any::Any;
use core::cell::Cell;

pub const UNSEALED: &str = "tangent: a closure that plain code made is called on a varying value; make it inside the differentiated code";

/// A closure's fingerprint and its captures.
#[derive(Default)]
pub struct Answer(Option<(u64, Box<dyn Any>)>);

std::thread_local! {
    static IS_ASKING: Cell<bool> = const { Cell::new(false) };
    static ANSWER: Cell<Answer> = const { Cell::new(Answer(None)) };
}

impl Answer {
    #[inline]
    pub fn is_from(&self, closure: u64) -> bool {
        self.0.as_ref().is_some_and(|it| it.0 == closure)
    }

    /// Those that vary, and the others.
    #[inline]
    pub fn captures<V: 'static, C: 'static>(&self) -> &(V, C) {
        self.0.as_ref().and_then(|it| it.1.downcast_ref::<Arc<(V, C)>>()).expect(UNSEALED)
    }
}

/// `call` calls the closure. Lowering reports the texts if that is a constant.
#[inline]
pub fn ask(_problem: &str, _rewrite: &str, call: impl FnOnce()) -> Answer {
    /// A closure that is not sealed may panic.
    struct Question;

    impl Drop for Question {
        fn drop(&mut self) {
            IS_ASKING.set(false);
        }
    }

    ANSWER.take();
    IS_ASKING.set(true);
    let _question = Question;
    call();
    ANSWER.take()
}

/// Whether a question was open.
#[inline]
pub fn answers<T: 'static>(closure: u64, captures: &Arc<T>) -> bool {
    let is_asked = IS_ASKING.replace(false);
    if is_asked {
        ANSWER.set(Answer(Some((closure, Box::new(captures.clone())))));
    }
    is_asked
}

/// The captures of a function pointer.
pub fn nothing() -> Arc<()> {
    Arc::new(())
}

#[inline]
pub fn sealed<V, C, F>(varying: V, constants: C, make: impl FnOnce(Arc<(V, C)>) -> F) -> F {
    make(Arc::new((varying, constants)))
}

/// A capture that does not vary.
#[inline(always)]
pub fn constant<T>(_closure: u64, _position: usize, capture: T) -> T {
    capture
}

/// The captures, with the closure's derivative.
#[inline(always)]
pub fn opened<'a, F: ?Sized, V>(_: &F, captures: &'a V) -> &'a V {
    captures
}
