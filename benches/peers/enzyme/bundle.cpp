#include "common.h"

constexpr usize CAMERA = 11;

struct Matrix { double at[3][3]; };
struct Pixel { double u, v; };

static Matrix rodrigues(In w) {
    double angle2 = w[0] * w[0] + w[1] * w[1] + w[2] * w[2];
    double a, b, c;
    if (angle2 > 1e-12) {
        double angle = sqrt(angle2);
        double cosine = cos(angle);
        a = sin(angle) / angle, b = (1.0 - cosine) / angle2, c = cosine;
    } else {
        a = 1.0, b = 0.5, c = 1.0 - 0.5 * angle2;
    }
    return {{
        {b * w[0] * w[0] + c, b * w[0] * w[1] - a * w[2], b * w[0] * w[2] + a * w[1]},
        {b * w[1] * w[0] + a * w[2], b * w[1] * w[1] + c, b * w[1] * w[2] - a * w[0]},
        {b * w[2] * w[0] - a * w[1], b * w[2] * w[1] + a * w[0], b * w[2] * w[2] + c},
    }};
}

static Pixel project(In camera, const Matrix& __restrict rotation, In point) {
    double offset[3] = {point[0] - camera[3], point[1] - camera[4], point[2] - camera[5]};
    double local[3] = {};
    for (usize i = 0; i < 3; i++)
        local[i] = rotation.at[i][0] * offset[0] + rotation.at[i][1] * offset[1] +
                   rotation.at[i][2] * offset[2];
    double u = local[0] / local[2], v = local[1] / local[2];
    double r2 = u * u + v * v;
    double zoom = camera[6] * (1.0 + r2 * (camera[9] + r2 * camera[10]));
    return {zoom * u + camera[7], zoom * v + camera[8]};
}

static double objective(In x, usize, usize camera_count, Indices camera_of, usize count,
                        Indices point_of, usize, In pixels, usize) {
    const double* cameras = x;
    const double* points = x + camera_count * CAMERA;
    Matrix* rotations = (Matrix*)with_capacity(9 * camera_count);
    for (usize c = 0; c < camera_count; c++) rotations[c] = rodrigues(cameras + c * CAMERA);
    double total = 0.0;
    for (usize i = 0; i < count; i++) {
        usize c = camera_of[i], p = point_of[i];
        Pixel seen = project(cameras + c * CAMERA, rotations[c], points + 3 * p);
        total += powi(seen.u - pixels[2 * i], 2) + powi(seen.v - pixels[2 * i + 1], 2);
    }
    drop((double*)rotations);
    return total;
}
