use ndarray::*;
use tangent::{Differentiable, grad};

/// A number that depends differently on every element.
#[grad(order = 2)]
pub fn weigh(elements: ArrayViewD<f64>) -> f64 {
    elements.flatten().iter().enumerate().map(|(i, element)| (element * 0.3 + i as f64).sin()).sum()
}

#[grad(order = 2)]
fn table(x: &[f64], rows: usize, columns: usize) -> Array2<f64> {
    Array2::from_shape_vec((rows, columns), x[..rows * columns].to_vec()).unwrap()
}

#[derive(Differentiable)]
struct Holder {
    offsets: Array1<f64>,
}

crate::differentiated! {
    order = 2;

    fn broadcasting(x: 12) {
        let (a, row, column) = (table(x, 2, 3), Array1::from(x[6..9].to_vec()), table(&x[9..], 2, 1));
        let mut b = (&column * &row - &a) / &column + x[11] / &a - (-&row) * x[0] + (x[1] - &a) / x[2];
        b *= &row;
        b /= &column;
        b += &a;
        b -= &row;
        b *= x[3];
        weigh((b + x[4]).view().into_dyn())
    }

    fn products(x: 56) {
        let (a, v) = (table(x, 7, 8), ArrayView1::from(&x[3..11]));
        let b = a.slice(s![.., 1..7]).mapv(f64::cos);
        weigh(a.t().dot(&b).view().into_dyn()) + 0.01 * a.dot(&v).dot(&b).sum() + v.dot(&v)
    }

    fn reductions(x: 12) {
        let a = ArrayView::from_shape((2, 3, 2).f(), x).unwrap();
        let along = a.sum_axis(Axis(1)) * a.mean_axis(Axis(1)).unwrap() + a.var_axis(Axis(1), 1.0);
        let whole = a.sum() * a.mean().unwrap() + a.var(0.0) * a.std(1.0);
        weigh(along.view().into_dyn()) + weigh(a.std_axis(Axis(2), 0.0).view().into_dyn()) + whole
    }

    fn selections(x: 12) {
        let a = table(x, 3, 4).reversed_axes();
        let turned = a.slice(s![..;-2, NewAxis, 1..a.ncols()]).permuted_axes([2, 0, 1]).remove_axis(Axis(2));
        let lines = a.row(1).dot(&a.diag()) + a.column(2).dot(&a.index_axis(Axis(1), 0)) + a[[3, 1]] * a[(0, 2)];
        let picked = a.select(Axis(1), &[2, 2, 0]) * a.row(0).broadcast((4, 3)).unwrap();
        weigh(turned.into_dyn()) + lines + weigh(picked.to_shape((2, 6)).unwrap().t().into_dyn())
    }

    fn joining(x: 8) {
        let (a, b) = (table(x, 2, 3), array![[x[6]], [x[7] * x[0]]]);
        let wide = concatenate(Axis(1), &[a.view(), b.view(), a.view()]).unwrap();
        let deep = stack![Axis(1), a, Array2::from_elem(a.raw_dim(), x[7])];
        weigh(wide.view().into_dyn()) + weigh(deep.view().into_dyn()) + weigh(Array2::from_diag(&a.row(0)).view().into_dyn())
    }

    fn closures_follow_the_memory_order(x: 6) {
        let mut running = x[0];
        let mut a = table(x, 2, 3).reversed_axes().mapv_into(|element| {
            running = running * 0.5 + element;
            running.sin()
        });
        a.mapv_inplace(|element| element * x[1]);
        let b = a.slice(s![..;-1, ..]).map(|element| {
            running = running * 0.5 + element;
            running
        });
        let c = Array2::from_shape_fn((3, 2), |(i, j)| x[i] * x[3 + j]);
        weigh((b * c).view().into_dyn()) + a.fold(x[2], |sum, &element| sum * 0.5 + element * element)
    }

    fn elementwise(x: 4) {
        let a = Array1::from_vec(x.to_vec()).abs();
        (a.exp() + a.ln() * a.sqrt() + a.sin() * a.cos() + a.tanh() * a.recip() + a.pow2() * a.powi(-3)).sum()
    }

    fn lanes(x: 6) {
        let (a, mut total) = (table(x, 2, 3), 0.0);
        for row in a.rows() {
            total = total * 0.5 + row[0] * row[2];
        }
        for (column, same) in a.columns().into_iter().zip(a.axis_iter(Axis(1)).rev()) {
            total = total * 0.5 + column[0] * same[1];
        }
        total + a.outer_iter().map(|row| row.dot(&row).sin()).sum::<f64>()
    }

    fn writes(x: 9) {
        let (v, mut a) = (ArrayView1::from(&x[..3]), Array2::<f64>::zeros((3, 3)));
        for (i, mut row) in a.outer_iter_mut().enumerate() {
            row.assign(&v);
            row *= x[3 + i];
            row[i] = row.sum() * row[0];
        }
        a.column_mut(1).assign(&v.exp());
        a.slice_mut(s![1.., ..;2]).assign(&array![x[6], x[7]]);
        a[[0, 2]] *= x[8];
        let mut b = a.clone();
        b.fill(x[8]);
        b.row_mut(2).assign(&a.row(0));
        weigh((a * b).view().into_dyn())
    }

    fn floats_added_to_arrays_of_unwritten_type(x: 4) {
        let mut a = table(x, 2, 2);
        a += 1.0;
        a -= x[0];
        let mut holder = Holder { offsets: a.row(1).to_owned() };
        holder.offsets += x[1] * x[2];
        let mut total = holder.offsets.pow2().sum();
        total -= x[3];
        total * weigh(a.view().into_dyn())
    }

    fn operations_on_a_broadcast_view(x: 5) {
        let row = ArrayView1::from(&x[..3]);
        let repeated = row.broadcast((2, 3)).unwrap();
        let gram = repeated.t().dot(&repeated.mapv(|element| element * x[3])) + repeated.slice(s![.., ..;-1]).sum_axis(Axis(0));
        weigh(gram.view().into_dyn()) + repeated.var(1.0) * repeated[[1, 2]] + (arr0(2.0) * x[4]).sum()
    }

    fn a_factor_that_changes_after_its_product(x: 8) {
        let (mut a, b) = (table(x, 2, 2), table(&x[4..], 2, 2));
        let product = a.dot(&b);
        a[[0, 1]] = 0.0;
        weigh((product + b.dot(&a)).view().into_dyn())
    }

    fn a_mapped_array_that_is_read_again(x: 6) {
        let a = table(x, 2, 3).mapv(f64::sin);
        let square = |element: f64| element * element;
        let (all, row) = (a.mapv(square), a.row(1).mapv(|element| element * a[[0, 2]]));
        weigh(all.view().into_dyn()) + row.mapv(f64::exp).sum() * row[0] + a[[0, 1]]
    }

    fn views_of_an_array_that_is_constant_so_far(x: 2) {
        let (mut halves, mut rows) = (Array1::<f64>::zeros(4), Array2::<f64>::zeros((3, 2)));
        let (mut front, mut back) = halves.multi_slice_mut((s![..2], s![2..]));
        front[0] = x[0] * x[1];
        back[1] = x[0].sin();
        for (step, mut row) in rows.outer_iter_mut().enumerate() {
            row.assign(&array![x[0] * step as f64, x[1].exp()]);
        }
        weigh(halves.view().into_dyn()) * weigh(rows.view().into_dyn())
    }

    fn empty_shapes(x: 2) {
        let (wide, tall) = (Array2::from_elem((2, 0), x[0]), Array2::from_elem((0, 3), x[1]));
        let mean = tall.mean().unwrap_or(x[1]);
        (wide.dot(&tall) + x[0]).pow2().sum() + wide.sum_axis(Axis(1)).sum() + tall.t().mapv(f64::exp).sum() + mean
    }
}

#[grad]
fn single_precision(a: &Array1<f32>) -> f32 {
    a.mapv(|x| if x > 0.0 { 2.0 * x } else { 0.0 }).mapv(|x| x.powi(2) + 1.0).mapv(|_| 1.0).sum()
        + a.mapv(|x| x.max(0.0) * x).sum()
}

#[test]
fn closures_take_single_precision_too() {
    assert_eq!(single_precision::grad(&array![-1.0, 3.0]), array![0.0, 6.0]);
}

#[derive(Clone, Debug, Differentiable, PartialEq)]
struct Layer {
    weights: Array2<f32>,
}

#[grad]
fn response(layer: &Layer, input: &ArrayRef1<f32>) -> f32 {
    layer.weights.dot(input)[0]
}

#[test]
fn gradients_are_owned_arrays_whatever_the_layout() {
    let layer = Layer { weights: array![[1.0, 4.0], [2.0, 5.0], [3.0, 6.0]].reversed_axes() };
    let (d_layer, d_input) = response::grad(&layer, &array![-1.0, 0.25, 0.5].slice(s![..;-1]));
    assert_eq!(d_layer, Layer { weights: array![[0.5, 0.25, -1.0], [0.0, 0.0, 0.0]] });
    assert_eq!(d_input, array![1.0, 2.0, 3.0]);
}
