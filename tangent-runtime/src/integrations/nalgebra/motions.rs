//! Translations, rotations, isometries and similarities, as they compose and move points and vectors.

use super::nalgebra::{
    AbstractRotation, Const, Isometry, Isometry2, Isometry3, IsometryMatrix2, IsometryMatrix3, Matrix, Point,
    RawStorage, RealField, Rotation, SMatrix, SVector, Similarity, Similarity2, Similarity3, Translation,
    Unit, UnitComplex, UnitQuaternion, Vector2, Vector3,
};
use super::types::Size;
use crate::integrations::geometry::{
    Ends, dot, from_scaled_axis, lerp, matrix, nearer, plane_rotation, rotate, slerp,
};
use crate::integrations::motion::*;
use crate::integrations::rigid::Composition;
use crate::interface::forms::Form;
use crate::interface::maps::{Moves, Picks};
use crate::interface::{Dual, Operand, Traced, rules};
use crate::{Differentiable, Scalar};
use core::marker::PhantomData;

mod kinds {
    use super::*;

    pub trait Geometric<T>: Operand<T> {
        type Kind: Kind;
    }

    pub trait Turning<T: Scalar, const D: usize>:
        Geometric<T> + AbstractRotation<T, D> + Differentiable
    {
    }

    impl<T: Scalar + RealField> Turning<T, 2> for UnitComplex<T> {}
    impl<T: Scalar + RealField> Turning<T, 3> for UnitQuaternion<T> {}
    impl<T: Scalar + RealField, const D: usize> Turning<T, D> for Rotation<T, D> {}
}
use kinds::{Geometric, Turning};

type KindOf<X, T> = <X as Geometric<T>>::Kind;
type Kinds<A, B, T> = PhantomData<(KindOf<A, T>, KindOf<B, T>)>;

fn composed<A, B, const LEFT: bool, const RIGHT: bool>(
    kinds: PhantomData<(A, B)>,
) -> Composition<A, B, LEFT, RIGHT> {
    Composition(kinds)
}

macro_rules! geometric {
    ($([$($generics:tt)*] $Type:ty => $Kind:ty;)*) => {$(
        impl<T: Scalar + RealField, $($generics)*> Geometric<T> for $Type { type Kind = $Kind; }
        impl<T: Scalar + RealField, $($generics)*> Geometric<T> for &$Type { type Kind = $Kind; }

        impl<T: Scalar + RealField, $($generics)*> Operand<T> for &$Type {
            type Form = <$Type as Operand<T>>::Form;

            #[inline(always)]
            fn form(&self) -> Self::Form {
                Operand::<T>::form(*self)
            }

            #[inline]
            fn scalars(&self) -> <Self::Form as Form<T>>::Scalars {
                Operand::<T>::scalars(*self)
            }
        }
    )*};
}

/// Each of these moves any geometric value that the library multiplies it by.
macro_rules! motions {
    ($([$($generics:tt)*] $Type:ty => $Kind:ty, $D:tt $(, $Op:ident $op:ident [$($this:tt)*] $inverts:literal)*;)*) => {$(
        geometric!([$($generics)*] $Type => $Kind;);
        motions!(@operators [$($generics)*] $Type, [Mul mul [self] false] $([$Op $op [$($this)*] $inverts])*);

        #[rules]
        impl<T: Scalar + RealField, $($generics)*> $Type {
            #[map(Composition<$Kind, Rest, true, false>)]
            fn inverse(&self) -> Self {
                composed::<$Kind, Rest, true, false>(PhantomData)
            }
            #[map(Composition<$Kind, Position<$D>, false, false>)]
            fn transform_point(&self, point: &Point<T, $D>) -> Point<T, $D> {
                composed::<$Kind, Position<$D>, false, false>(PhantomData)
            }
            #[map(Composition<$Kind, Position<$D>, true, false>)]
            fn inverse_transform_point(&self, point: &Point<T, $D>) -> Point<T, $D> {
                composed::<$Kind, Position<$D>, true, false>(PhantomData)
            }
        }
    )*};
    (@operators $generics:tt $Type:ty, $($operator:tt)*) => {$(motions!(@operator $generics $Type, $operator);)*};
    (@operator [$($generics:tt)*] $Type:ty, [$Op:ident $op:ident [$($this:tt)*] $inverts:literal]) => {
        #[rules]
        impl<T: Scalar + RealField, X: Geometric<T>, $($generics)*> $Op for $Type {
            #[map(Composition<KindOf<$Type, T>, X::Kind, false, $inverts>)]
            fn $op($($this)*, rhs: X) {
                composed::<_, _, false, $inverts>(Kinds::<$Type, X, T>::default())
            }
        }
    };
}

/// Those that turn vectors too.
macro_rules! turning {
    ($([$($generics:tt)*] $Type:ty => $Kind:ty, $D:tt;)*) => {$(
        motions!([$($generics)*] $Type => $Kind, $D, Div div [self] true, MulAssign mul_assign [&mut self] false;);

        #[rules]
        impl<T: Scalar + RealField, $($generics)*> $Type {
            #[map(Composition<$Kind, Columns, false, false>)]
            fn transform_vector(&self, vector: &SVector<T, $D>) -> SVector<T, $D> {
                composed::<$Kind, Columns, false, false>(PhantomData)
            }
            #[map(Composition<$Kind, Columns, true, false>)]
            fn inverse_transform_vector(&self, vector: &SVector<T, $D>) -> SVector<T, $D> {
                composed::<$Kind, Columns, true, false>(PhantomData)
            }
        }
    )*};
}

geometric! {
    [const D: usize] Point<T, D> => Position<D>;
    [R: Size, C: Size, S: RawStorage<T, R, C>] Matrix<T, R, C, S> => Columns;
    [const D: usize, S: RawStorage<T, Const<D>>] Unit<Matrix<T, Const<D>, Const<1>, S>> => Columns;
}

motions!([const D: usize] Translation<T, D> => Shift<D>, D;);

turning! {
    [] UnitComplex<T> => ByComplex, 2;
    [] UnitQuaternion<T> => ByQuaternion, 3;
    [const D: usize] Rotation<T, D> => ByMatrix<D>, D;
    [R: Turning<T, D>, const D: usize] Isometry<T, R, D> => Rigid<R::Kind, D>, D;
    [R: Turning<T, D>, const D: usize] Similarity<T, R, D> => Similar<R::Kind, D>, D;
}

#[rules]
impl<T: Scalar + RealField, R: Turning<T, D>, const D: usize> Isometry<T, R, D> {
    #[map(Ends<1>)]
    fn from_parts(translation: Translation<T, D>, rotation: R) -> Self {
        Ends::<1>
    }
    #[map(Composition<Rigid<R::Kind, D>, Rigid<R::Kind, D>, true, false>)]
    fn inv_mul(&self, other: &Self) -> Self {
        composed::<_, _, true, false>(Kinds::<Self, Self, T>::default())
    }
}

#[rules]
impl<T: Scalar + RealField, R: Turning<T, D>, const D: usize> Similarity<T, R, D> {
    fn from_parts(translation: Translation<T, D>, rotation: R, scale: T) -> Self {
        let len = Form::len(&rotation.form());
        Moves(move |part, i| Some([len, 0, len + D][part] + i))
    }
    fn from_isometry(isometry: Isometry<T, R, D>, scale: T) -> Self {
        let len = Form::len(&Operand::<T>::form(&isometry));
        Moves(move |part, i| Some(part * len + i))
    }
    fn scaling(&self) -> T {
        let len = Form::len(&Operand::<T>::form(&self.isometry));
        Picks(move |_| len)
    }
}

/// Each row has the type, the order of its matrix, and how its rotation is made.
macro_rules! poses {
    ($($Type:ident $H:literal $Shift:ident [$($x:ident)*] [$($scale:ident)?] |$angle:ident: $Angle:ty| $turn:expr, $len:literal;)*) => {$(
        #[rules]
        impl<T: Scalar + RealField> $Type<T> {
            #[formula]
            fn new(shift: $Shift<T>, $angle: $Angle $(, $scale: T)?) -> Self { ($turn, shift.to_vec() $(, $scale)?) }
            fn to_homogeneous(&self) -> SMatrix<T, $H, $H> {
                Traced(AsMatrix(PhantomData::<<$Type<T> as Geometric<T>>::Kind>))
            }
        }
        poses!(@rigid $Type [$($x)*] [$($scale)?] |$angle: $Angle| $turn, $len, $H);
    )*};
    (@rigid $Type:ident $x:tt [$scale:ident] $($rest:tt)*) => {};
    (@rigid $Type:ident [$($x:ident)*] [] |$angle:ident: $Angle:ty| $turn:expr, $len:literal, $H:literal) => {
        #[rules]
        impl<T: Scalar + RealField> $Type<T> {
            fn translation($($x: T),*) -> Self { Moves(|at, _| Some($len + at)) }
            #[formula]
            fn rotation($angle: $Angle) -> Self { ($turn, [Dual::of(0.0); $H - 1]) }
            fn to_matrix(&self) -> SMatrix<T, $H, $H> {
                Traced(AsMatrix(PhantomData::<<$Type<T> as Geometric<T>>::Kind>))
            }
        }
    };
}

poses! {
    Isometry2 3 Vector2 [x y] [] |angle: T| [angle.cos(), angle.sin()], 2;
    Isometry3 4 Vector3 [x y z] [] |axis: Vector3<T>| from_scaled_axis(axis), 4;
    IsometryMatrix2 3 Vector2 [x y] [] |angle: T| plane_rotation(angle), 4;
    IsometryMatrix3 4 Vector3 [x y z] [] |axis: Vector3<T>| matrix(|v| rotate(&from_scaled_axis(axis), v)), 9;
    Similarity2 3 Vector2 [] [scale] |angle: T| [angle.cos(), angle.sin()], 2;
    Similarity3 4 Vector3 [] [scale] |axis: Vector3<T>| from_scaled_axis(axis), 4;
}

#[rules]
impl<T: Scalar + RealField> Isometry3<T> {
    #[formula]
    fn lerp_slerp(&self, other: &Self, t: T) -> Self {
        let (from, to) = (&self[..4], &other[..4]);
        (slerp(from, &nearer(to, dot(from, to)), t), lerp(&self[4..], &other[4..], t))
    }
}
