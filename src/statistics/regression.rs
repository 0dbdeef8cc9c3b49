//! Simple linear regression by least squares.

/// The line y = `intercept` + `slope` · x that is closest to some points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LinearFit {
    pub slope: f64,
    pub intercept: f64,
    /// The fraction of the variance of y that the line explains. It is 1 if y is constant.
    pub r_squared: f64,
}

impl LinearFit {
    /// Fits the line to `points`, each (x, y). Returns `None` unless they determine a finite slope.
    pub(crate) fn from_points(points: &[[f64; 2]]) -> Option<Self> {
        let count = points.len() as f64;
        let mean_x = points.iter().map(|[x, _]| x).sum::<f64>() / count;
        let mean_y = points.iter().map(|[_, y]| y).sum::<f64>() / count;
        let deviations = points.iter().map(|[x, y]| [x - mean_x, y - mean_y]);
        let sum_xx: f64 = deviations.clone().map(|[x, _]| x * x).sum();
        let sum_xy: f64 = deviations.clone().map(|[x, y]| x * y).sum();
        let sum_yy: f64 = deviations.map(|[_, y]| y * y).sum();
        let slope = sum_xy / sum_xx;
        let r_squared = if sum_yy > 0.0 { slope * sum_xy / sum_yy } else { 1.0 };
        slope.is_finite().then_some(Self { slope, intercept: mean_y - slope * mean_x, r_squared })
    }
}
