//! A bar of a round length, which shows how large things are.

#[derive(Clone, Debug, PartialEq)]
pub struct ScaleBar {
    /// On the screen.
    pub length: f32,
    /// What it stands for, such as "500 m".
    pub caption: String,
}

impl ScaleBar {
    /// The greatest of 1, 2 and 5 times a power of ten metres that is at most `longest` on the screen.
    pub fn fitting(metres_per_pixel: f32, longest: f32) -> Self {
        let most = f64::from(metres_per_pixel * longest).max(0.01);
        let power = 10_f64.powf(most.log10().floor());
        let metres = [5.0 * power, 2.0 * power].into_iter().find(|&it| it <= most).unwrap_or(power);
        let caption = match metres {
            ..1000.0 => format!("{} m", (metres * 100.0).round() / 100.0),
            _ => format!("{:.0} km", metres / 1000.0),
        };
        Self { length: (metres as f32 / metres_per_pixel).min(longest), caption }
    }
}
