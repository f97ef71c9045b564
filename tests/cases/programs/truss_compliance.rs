//! kind: finite-element compliance of a plane truss, by Gaussian elimination with row pivoting
//! x: 1.2, 0.8, 1.5, 0.6, 0.9, 1.1, 0.7, 0.85, 1.1
//! value: 4.756484361128509
//! gradient: -0.158469769545072, -0.184263009424479, 0.0112659525398557, -0.256375510391481, -0.561959630664694, -0.211326042252263, -1.44715269339192, -2.70520013910345, -1.96111254886091

use tangent::grad;

const BARS: [(usize, usize); 7] = [(0, 1), (1, 2), (0, 3), (1, 3), (1, 4), (2, 4), (3, 4)];
const FIXED: [usize; 3] = [0, 1, 5];
const YOUNG: f64 = 210.0;

/// Length and direction cosines.
#[grad]
fn geometry(a: [f64; 2], b: [f64; 2]) -> (f64, f64, f64) {
    let (dx, dy) = (b[0] - a[0], b[1] - a[1]);
    let length = dx.hypot(dy);
    (length, dx / length, dy / length)
}

#[grad]
fn gauss_solve(mut a: Vec<Vec<f64>>, mut b: Vec<f64>) -> Vec<f64> {
    let n = b.len();
    for col in 0..n {
        let mut pivot = col;
        for row in col + 1..n {
            if a[row][col].abs() > a[pivot][col].abs() {
                pivot = row;
            }
        }
        a.swap(col, pivot);
        b.swap(col, pivot);
        for row in col + 1..n {
            let factor = a[row][col] / a[col][col];
            for k in col..n {
                a[row][k] -= factor * a[col][k];
            }
            b[row] -= factor * b[col];
        }
    }
    let mut u = vec![0.0; n];
    for step in 0..n {
        let row = n - 1 - step;
        let mut rest = b[row];
        for k in row + 1..n {
            rest -= a[row][k] * u[k];
        }
        u[row] = rest / a[row][row];
    }
    u
}

/// Seven cross-sections, then the heights of the two top joints.
#[grad]
pub fn truss_compliance(x: &[f64]) -> f64 {
    let nodes = [[0.0, 0.0], [2.0, 0.0], [4.0, 0.0], [1.0, x[7]], [3.0, x[8]]];
    let dofs = 2 * nodes.len();
    let mut stiffness = vec![vec![0.0; dofs]; dofs];
    let mut load = vec![0.0; dofs];
    load[3] = -10.0;
    load[8] = 2.5;

    let mut volume = 0.0;
    for e in 0..BARS.len() {
        let (i, j) = BARS[e];
        let (length, c, s) = geometry(nodes[i], nodes[j]);
        let index = [2 * i, 2 * i + 1, 2 * j, 2 * j + 1];
        let direction = [-c, -s, c, s];
        for p in 0..4 {
            for q in 0..4 {
                stiffness[index[p]][index[q]] += YOUNG * x[e] / length * direction[p] * direction[q];
            }
        }
        // Half of the bar's own weight hangs from each end.
        load[2 * i + 1] -= 0.04 * x[e] * length;
        load[2 * j + 1] -= 0.04 * x[e] * length;
        volume += x[e] * length;
    }
    for dof in FIXED {
        for k in 0..dofs {
            stiffness[dof][k] = 0.0;
            stiffness[k][dof] = 0.0;
        }
        stiffness[dof][dof] = 1.0;
        load[dof] = 0.0;
    }

    let u = gauss_solve(stiffness, load.clone());
    let mut compliance = 0.0;
    for k in 0..dofs {
        compliance += load[k] * u[k];
    }
    compliance + 0.1 * volume
}
