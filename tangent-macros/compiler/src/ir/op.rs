//! The IR's operations, and the one table of their spellings, costs, effects and types.
//!
//! A float's method needs a row only if a pass treats it specially, or if it costs less than a call. Any other is an
//! [`Op::Primitive`], and its template is all that the compiler knows of it.

use proc_macro2::{Span, TokenStream};
use quote::quote_spanned;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Cost {
    /// No machine code is left of it.
    Free,
    /// A few instructions, which is less than a push and a pop.
    Cheap,
    /// One long instruction, such as a division. Vector registers have it too.
    Slow,
    /// A call of the maths library.
    Call,
    /// It is no arithmetic: it makes, moves or lends data.
    Data,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Effect {
    Pure,
    /// Pure, unless it panics.
    Panics,
    /// It must run, and in its place. It overwrites only what its operands borrow mutably.
    Ordered,
    /// Like `Ordered`, and it also changes its first operand.
    Updates,
    /// Like `Ordered`, and it runs the user's code, which may have or see any effect.
    Unknown,
}

/// The type of an operation's value.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Gives {
    /// A number of its first operand's type.
    Number,
    Int,
    Bool,
    Other,
}

#[derive(Clone, Copy)]
pub enum Spelling {
    /// `first.name(rest..)`.
    Method(&'static str),
    /// `rt::path(operands..)`.
    Runtime(&'static str),
    /// `rt::leaning_name(operands..)`.
    Leaning(&'static str),
    /// `(operands..)`, or one operand alone.
    Tuple,
    /// `last(others..)`.
    Call,
    /// `rt::back!(last(last_but_one, others..))`.
    Back,
    /// Any other Rust, in which `__N` stands for an operand. An operand may be a place there, and not a value.
    Text(fn(Span) -> TokenStream),
}

struct Row {
    spelling: Spelling,
    cost: Cost,
    effect: Effect,
    gives: Gives,
}

macro_rules! spelling {
    (method($name:ident)) => {
        Spelling::Method(stringify!($name))
    };
    (rt($first:ident $(::$rest:ident)*)) => {
        Spelling::Runtime(concat!(stringify!($first) $(, "::", stringify!($rest))*))
    };
    (tuple()) => {
        Spelling::Tuple
    };
    (call()) => {
        Spelling::Call
    };
    (back()) => {
        Spelling::Back
    };
    (text($($text:tt)*)) => {
        Spelling::Text(|span| quote_spanned!(span=> $($text)*))
    };
}

macro_rules! operations {
    ($($(#[$doc:meta])* $name:ident = $form:ident $spelling:tt, $cost:ident, $effect:ident, $gives:ident;)*) => {
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
        pub enum Op {
            /// A method of floats that has a template and no row.
            Primitive(&'static str),
            /// A method with a kink, and one more operand for each kink that says which side to take.
            Leaning(&'static str),
            $($(#[$doc])* $name,)*
        }

        impl Op {
            const ROWS: &[Op] = &[$(Op::$name),*];

            fn row(self) -> Row {
                let pure = |spelling, cost| Row { spelling, cost, effect: Effect::Pure, gives: Gives::Number };
                match self {
                    Op::Primitive(name) => pure(Spelling::Method(name), Cost::Call),
                    Op::Leaning(name) => Row { spelling: Spelling::Leaning(name), ..Op::float_method(name).row() },
                    $(Op::$name => Row {
                        spelling: spelling!($form $spelling),
                        cost: Cost::$cost,
                        effect: Effect::$effect,
                        gives: Gives::$gives,
                    },)*
                }
            }
        }
    };
}

operations! {
    // Methods of floats.
    Abs = method(abs), Cheap, Pure, Number;
    Max = method(max), Cheap, Pure, Number;
    Min = method(min), Cheap, Pure, Number;
    Clamp = method(clamp), Cheap, Panics, Number;
    /// Its cost depends on the exponent. See [`super::Expr::cost`].
    Powi = method(powi), Call, Pure, Number;
    Powf = method(powf), Call, Pure, Number;
    Recip = method(recip), Slow, Pure, Number;
    Sqrt = method(sqrt), Slow, Pure, Number;
    Cbrt = method(cbrt), Call, Pure, Number;
    Exp = method(exp), Call, Pure, Number;
    Exp2 = method(exp2), Call, Pure, Number;
    Ln = method(ln), Call, Pure, Number;
    Log = method(log), Call, Pure, Number;
    Log2 = method(log2), Call, Pure, Number;
    Log10 = method(log10), Call, Pure, Number;
    Sin = method(sin), Call, Pure, Number;
    Cos = method(cos), Call, Pure, Number;
    Tan = method(tan), Call, Pure, Number;
    Tanh = method(tanh), Call, Pure, Number;
    IsNan = method(is_nan), Cheap, Pure, Bool;
    IsFinite = method(is_finite), Cheap, Pure, Bool;
    IsInfinite = method(is_infinite), Cheap, Pure, Bool;
    IsNormal = method(is_normal), Cheap, Pure, Bool;
    IsSignPositive = method(is_sign_positive), Cheap, Pure, Bool;
    IsSignNegative = method(is_sign_negative), Cheap, Pure, Bool;

    // Conversions, which also make rustc confirm a type that the compiler inferred.
    /// A float from itself, or from a reference to one.
    AsFloat = method(as_float_), Free, Pure, Number;
    AsInteger = method(as_integer_), Free, Pure, Int;
    /// The second operand, an integer, in the type of the first.
    FloatLike = rt(float_like), Cheap, Pure, Number;

    // Parts of derivatives' formulas.
    /// Stands for `d[y]` while a template is spliced, or for the seed in a weight. It is never emitted.
    Seed = text(d[y]), Free, Pure, Other;
    SechSquared = rt(sech_squared), Cheap, Pure, Number;
    /// Marks the slope by its operand as unknown.
    Doubt = method(doubt_), Cheap, Pure, Number;

    // The careful arithmetic of reverse mode. See [`Op::is_careful`].
    Times = rt(times), Cheap, Pure, Number;
    /// Selects where `Times` branches, as a vector loop needs.
    TimesInLanes = rt(times_in_lanes), Cheap, Pure, Number;
    /// `Times` for an adjoint that does not change in the loop.
    TimesSteady = rt(times_steady), Cheap, Pure, Number;
    Over = rt(over), Slow, Pure, Number;
    OverInLanes = rt(over_in_lanes), Slow, Pure, Number;
    Opposite = rt(opposite), Cheap, Pure, Number;
    AtPole = rt(at_pole), Cheap, Pure, Number;
    UnlessUnderflow = rt(unless_underflow), Cheap, Pure, Number;
    IfMoved = rt(if_moved), Cheap, Pure, Number;
    IsReached = rt(is_reached), Cheap, Pure, Bool;
    /// The first operand if it is finite and not zero, and otherwise the second.
    OrdinaryOr = text(match __0 { plain if rt::is_ordinary(plain) => plain, _ => __1, }), Data, Pure, Other;

    // The edge rules of forward mode.
    IsUsable = rt(is_usable), Cheap, Pure, Bool;
    Along = rt(along), Cheap, Pure, Number;
    AlongPole = rt(along_pole), Cheap, Pure, Number;
    AlongDirections = text(rt::Directions::along(__0, __1, __2, __3)), Cheap, Pure, Other;
    AlongPoleDirections = text(rt::Directions::along_pole(__0, __1, __2, __3, __4)), Cheap, Pure, Other;
    GuardedTerm = rt(guarded_term), Cheap, Pure, Number;
    OntoPole = rt(onto_pole), Cheap, Pure, Number;
    Unsmooth = rt(unsmooth), Cheap, Pure, Number;

    // The positions and lengths of counted loops.
    RangeStart = rt(range_start), Cheap, Pure, Int;
    RangeLen = rt(range_len), Cheap, Pure, Int;
    RangeAt = rt(range_at), Cheap, Pure, Int;
    InclusiveLen = rt(inclusive_len), Cheap, Pure, Int;
    /// One more, for the end of an inclusive range.
    Past = rt(past), Cheap, Panics, Int;
    Endless = rt(endless), Free, Pure, Int;
    CycleLen = rt(cycle_len), Cheap, Pure, Int;
    Shorter = rt(min), Cheap, Pure, Int;
    Longer = rt(max), Cheap, Pure, Int;
    SaturatingSub = rt(saturating_sub), Cheap, Pure, Int;
    SaturatingAdd = rt(saturating_add), Cheap, Pure, Int;
    /// The second operand if the first holds, and otherwise `Endless`.
    Limit = rt(limit), Cheap, Pure, Int;
    ChunkLen = rt(chunk_len), Cheap, Pure, Int;
    /// This and the next four panic if their last operand is 0.
    Step = rt(step), Cheap, Panics, Int;
    StepCount = rt(step_count), Cheap, Panics, Int;
    ChunkCount = rt(chunk_count), Cheap, Panics, Int;
    ExactChunkCount = rt(exact_chunk_count), Cheap, Panics, Int;
    WindowCount = rt(window_count), Cheap, Panics, Int;
    /// The length of a sequence whose type only rustc knows.
    SequenceLen = rt(sequence_len), Cheap, Panics, Int;
    /// These two are there only to panic with std's message, before the slicing that follows would.
    CheckSplit = rt(check_split), Cheap, Panics, Int;
    CheckInclusive = rt(check_inclusive), Cheap, Panics, Int;
    /// Where its second slice starts in its first. A copy of either would not do, so it is never computed again.
    Offset = rt(offset_in), Slow, Panics, Int;
    BatchEnd = rt(batch_end), Cheap, Pure, Int;

    // Std's tuples, options and sequences.
    Tuple = tuple(), Data, Pure, Other;
    Some = text(Some(__0)), Data, Pure, Other;
    None = text(None), Data, Pure, Other;
    Unwrap = method(unwrap), Data, Panics, Other;
    /// Leaves `None`.
    TakeOption = method(take), Data, Ordered, Other;
    Copied = method(copied), Data, Pure, Other;
    Clone = method(clone), Data, Pure, Other;
    IsEmpty = method(is_empty), Cheap, Pure, Bool;
    First = method(first), Data, Pure, Other;
    Last = method(last), Data, Pure, Other;
    Get = method(get), Data, Pure, Other;
    ToVec = method(to_vec), Data, Pure, Other;
    NewVec = rt(Vec::new), Data, Ordered, Other;
    NewPooled = rt(Pooled::new), Data, Ordered, Other;
    RepeatedVec = text(rt::vec![__0; __1]), Data, Pure, Other;
    /// Adds an element at the end of a `Vec`.
    Append = method(push), Data, Updates, Other;
    /// The same for any sequence.
    Extend = text(__0.extend([__1])), Data, Updates, Other;
    /// These two get a `Vec` ready for so many more elements. The second fills their places with its last operand.
    MakeRoom = rt(make_room), Data, Ordered, Other;
    Lengthen = rt(lengthen), Data, Ordered, Other;
    Next = text(Iterator::next(__0)), Data, Unknown, Other;
    /// Whether `Next` gave no item, and the item that it gave.
    IsExhausted = method(is_none), Data, Ordered, Bool;
    Item = method(unwrap), Data, Ordered, Other;
    /// The least number of items that an iterator has left.
    SizeHint = text(Iterator::size_hint(__0).0), Data, Pure, Int;

    // Stacks, which hold what the forward sweep records.
    NewStack = rt(Stack::empty), Data, Ordered, Other;
    /// A stack that is reserved before its first push.
    NewReservedStack = rt(Stack::reserved), Data, Ordered, Other;
    /// A stack for at most one record.
    NewOnce = rt(Once::empty), Data, Ordered, Other;
    /// A stack of flags, of which only the last can be `false`.
    NewLatch = rt(Latch::empty), Data, Ordered, Other;
    NewBatch = rt(Batch::empty), Data, Ordered, Other;
    Push = method(push), Data, Updates, Other;
    Pop = method(pop), Data, Updates, Other;
    /// A `Pop` that may be dropped if nothing reads it, together with its push.
    TentativePop = method(pop), Data, Pure, Other;
    Top = method(top), Data, Updates, Other;
    Clear = method(clear), Data, Updates, Other;
    /// Keeps a stack out of registers.
    Pin = method(pin), Data, Updates, Other;
    RecordCount = method(len), Data, Ordered, Int;
    /// The last so many records, as a slice.
    LastRecords = method(last), Data, Ordered, Other;
    DiscardRecords = method(discard), Data, Updates, Other;
    ReserveFor = text(__0.reserve_for(__1..__2)), Data, Updates, Other;
    /// The second operand, an iterator, after making room for its items.
    Reserving = method(reserving), Data, Updates, Other;
    KeepPace = method(keep_pace), Data, Updates, Other;
    /// Stands for the replay of a checkpointed loop. Its first operand is the stack, and the rest is what it touches.
    Replay = text(rt::replay!()), Data, Ordered, Other;

    // Witnesses, which tell rustc the type of a derivative.
    NewWitness = rt(witness), Data, Pure, Other;
    /// Ties a witness to the type of a value's adjoint.
    TieWitness = text(rt::witness!(__0, __1)), Data, Ordered, Other;
    /// Ties a witness to the type of what the second operand borrows.
    HasType = rt(has_type), Data, Ordered, Other;
    TypeOf = rt(type_of), Data, Ordered, Other;
    TangentType = text(rt::tangent_type!(__0)), Data, Ordered, Other;
    ErrorType = text(rt::error_type!(tie_error, __0)), Data, Ordered, Other;
    SameWitness = rt(same_witness), Data, Ordered, Other;
    Typed = method(typed), Data, Ordered, Other;
    /// The zero of a witness's type.
    Zero = method(zero), Data, Pure, Other;
    /// The zero of any type.
    Nothing = rt(nothing), Data, Pure, Other;

    // Adjoints, and their loans to callees.
    AddCast = rt(add_cast), Data, Ordered, Other;
    AccumulateEach = rt(accumulate_each), Data, Ordered, Other;
    Scale = rt(scale), Data, Ordered, Other;
    /// Drops what has been added to an adjoint.
    Discard = rt(discard), Data, Ordered, Other;
    /// Leaves a joint function. Unlike a `break`, it skips the backward sweep.
    Return = text(return __0), Data, Unknown, Other;
    /// The key of an element, in a type that only rustc knows. An integer's key is made from the type's route.
    Locate = text(rt::Locate::locate(__0, &__1)), Data, Unknown, Other;
    Route = text(rt::route(rt::Locate::<usize>::locate(__0, &__1))), Data, Unknown, Other;
    /// The part of an adjoint that a key leads to.
    Follow = rt(follow), Data, Pure, Other;
    /// The same for a mutable view, whose part is a copy that goes back at the end of the statement.
    Open = rt(open_window), Data, Pure, Other;
    /// The two sides of the adjoint of a `Result`, and its error where the type of that is known.
    Payload = rt(payload), Data, Pure, Other;
    Failure = rt(failure), Data, Pure, Other;
    TypedError = rt(typed_error), Data, Pure, Other;
    /// A library's pullback as a function. Any other is one already.
    Callable = method(callable_), Data, Ordered, Other;
    /// The same for an operator with two operands.
    Binary = method(binary_), Data, Ordered, Other;
    /// Calls its last operand, a pullback.
    PullBack = call(), Data, Unknown, Other;
    /// The same as `SOURCE` has it, without the arguments that a pullback takes again.
    ShownPullBack = back(), Data, Unknown, Other;
    Lend = rt(lend), Data, Ordered, Other;
    /// The same for a tangent that is not read again.
    Give = rt(give), Data, Ordered, Other;
    Absent = rt(absent), Data, Pure, Other;
    /// The same, where the callee can write nothing.
    Unlent = rt(unlent), Data, Pure, Other;
    Fresh = rt(fresh), Data, Ordered, Other;
    Flush = rt(flush), Data, Ordered, Other;
    Keep = rt(keep), Data, Ordered, Other;
    KeepSlice = rt(keep_slice), Data, Ordered, Other;
    KeepPart = rt(KeptPart::new), Data, Ordered, Other;
    StartOfPart = rt(KeptPart::start), Data, Pure, Int;
    RecallPart = text(rt::KeptPart::recall(__1, __0)), Data, Ordered, Other;
    ReachOf = rt(Reach::of), Cheap, Pure, Other;
    ReachOver = rt(Reach::over), Cheap, Pure, Other;
    ReachSum = rt(Reach::sum), Cheap, Pure, Other;
    ReachDifference = rt(Reach::difference), Cheap, Pure, Other;
    ReachProduct = rt(Reach::product), Cheap, Pure, Other;
    ReachLesser = rt(Reach::lesser), Cheap, Pure, Other;
    ReachUnion = rt(Reach::union), Cheap, Pure, Other;
    Recall = rt(recall), Data, Ordered, Other;
    NewLongSum = rt(LongSum::of), Data, Ordered, Other;
    StepLongSum = method(step), Data, Updates, Other;
    FinishLongSum = method(finish), Data, Updates, Other;

    // Tangents.
    /// An element of a slice that may be absent.
    At = rt(at), Cheap, Panics, Other;
    /// An element of a sequence that may be too short.
    Entry = rt(entry), Cheap, Panics, Other;
    Window = rt(window), Data, Ordered, Other;
    /// A `&mut` to a temporary.
    BorrowTemporary = text(&mut __0), Data, Ordered, Other;
    /// A `&mut` to a copy of a place.
    BorrowCopy = text(&mut { __0 }), Data, Ordered, Other;
    Dereference = text(*__0), Data, Ordered, Other;
    CopyTangent = rt(copy), Data, Ordered, Other;
    MoveTangent = rt(moved), Data, Ordered, Other;
    TakeTangent = rt(take), Data, Ordered, Other;
    Duplicate = rt(duplicate), Data, Ordered, Other;
    Put = rt(put), Data, Ordered, Other;
    Repeated = rt(repeated), Data, Ordered, Other;
    Castable = rt(castable), Data, Ordered, Other;
    /// One value for all directions.
    Splat = rt(splat), Cheap, Pure, Other;
    Roomy = rt(roomy), Cheap, Pure, Other;
    /// Evaluates its second operand for each direction. The first is the variable for the direction.
    PerDirection = text(rt::per_direction(#[inline(always)] |__0| __1)), Data, Ordered, Other;
    Widened = rt(widened), Data, Ordered, Other;

    // What runs ahead of a loop nest. The extents tell whether it is large enough.
    NewProductExtents = rt(Extents::of_product), Data, Ordered, Other;
    NewColumnExtents = rt(Extents::of_columns), Data, Ordered, Other;
    NoteExtent = method(note), Data, Updates, Int;
    ExtentIfLarge = rt(Extents::if_large), Data, Ordered, Int;
    RepeatedPooled = rt(Pooled::repeated), Data, Ordered, Other;
    NewContraction = rt(Contraction::new), Data, Pure, Other;

    // What reshaped loops call.
    SumInLanes = rt(sum_in_lanes), Call, Panics, Other;
    SumInOrder = rt(sum_in_order), Call, Panics, Other;
    SumBeside = rt(sum_beside), Data, Updates, Other;
    AreDisjoint = rt(are_disjoint), Data, Ordered, Bool;
    AreTwoRows = text(rt::are_two_rows(__0, (__1, __2), (__3, __4), __5)), Data, Ordered, Bool;
    NewJammedSums = rt(JammedSums::empty), Data, Ordered, Other;
    FillJammedSums = method(fill), Data, Updates, Other;
    TakeJammedSum = method(take), Data, Updates, Other;
    /// Calls a closure for each lane.
    EachLane = rt(each_lane), Data, Ordered, Other;
    /// These three evaluate their second operand in each lane. The first is the variable for the lane.
    InEachLane = text(rt::each_lane(|__0| __1)), Data, Ordered, Other;
    SumLanes = text(rt::sum_lanes(|__0| __1)), Data, Ordered, Other;
    SameLength = text(rt::same_length(|__0| __1)), Data, Ordered, Other;
    Interleaved = rt(interleaved), Data, Ordered, Other;
    ZeroLanes = rt(zero_lanes), Data, Ordered, Other;
    AddLanes = rt(add_lanes), Data, Ordered, Other;
    AddSums = rt(add_sums), Data, Ordered, Other;
    KeepLastLane = rt(keep_last_lane), Data, Ordered, Other;
    /// An array with a float for each iteration of a batch.
    NewColumn = rt(column), Data, Ordered, Other;
    ColumnLen = rt(column_len), Cheap, Pure, Int;
    MapColumn = rt(map_column), Data, Ordered, Other;
    MapColumnExactly = rt(map_column_exactly), Data, Ordered, Other;
    SumColumn = rt(sum_column), Data, Pure, Other;
    /// Keeps its operands alive until the optimiser is done. It is never emitted.
    Outputs = text(), Data, Ordered, Other;
}

impl Op {
    /// The method of floats that has this name, given that there is one.
    pub fn float_method(name: &'static str) -> Op {
        Op::find(name, Gives::Number).unwrap_or(Op::Primitive(name))
    }

    /// A method such as `is_nan`.
    pub fn float_test(name: &str) -> Option<Op> {
        Op::find(name, Gives::Bool).filter(|&op| op != Op::IsEmpty)
    }

    fn find(name: &str, gives: Gives) -> Option<Op> {
        let is_it =
            |row: Row| row.gives == gives && matches!(row.spelling, Spelling::Method(it) if it == name);
        Op::ROWS.iter().copied().find(|op| is_it(op.row()))
    }

    pub fn spelling(self) -> Spelling {
        self.row().spelling
    }

    pub fn cost(self) -> Cost {
        self.row().cost
    }

    pub fn effect(self) -> Effect {
        self.row().effect
    }

    pub fn gives(self) -> Gives {
        self.row().gives
    }

    /// The name of its template, if it has one. It also suits a variable that holds its value.
    pub fn name(self) -> &'static str {
        match self.spelling() {
            Spelling::Method(name) | Spelling::Runtime(name) | Spelling::Leaning(name) => name,
            Spelling::Tuple | Spelling::Call | Spelling::Back | Spelling::Text(_) => "value",
        }
    }

    pub fn is_method(self) -> bool {
        matches!(self.spelling(), Spelling::Method(_))
    }

    /// Whether it computes with numbers, and leaves all data where it is.
    pub fn is_arithmetic(self) -> bool {
        self.cost() < Cost::Data
    }

    /// Whether it takes an adjoint first, and gives that back if it is unreached.
    pub fn is_careful(self) -> bool {
        (Op::Times..=Op::IfMoved).contains(&self)
    }

    /// Whether it makes a stack that keeps its records on the heap.
    pub fn is_new_stack(self) -> bool {
        matches!(self, Op::NewStack | Op::NewReservedStack)
    }

    /// The form that selects where this one branches, as a vector loop needs.
    pub fn in_lanes(self) -> Op {
        match self {
            Op::Times => Op::TimesInLanes,
            Op::Over => Op::OverInLanes,
            other => other,
        }
    }
}
