//! rustc --edition 2021 scores.rs $(pkg-config --libs-only-L n4m-stats) && ./scores 1 2 4 8  1.5 2 3 9
//! The first half of the arguments is the truth, and the second the prediction.
use std::ffi::{c_char, c_int, c_void, CStr};

#[link(name = "n4m_stats")]
extern "C" {
    fn n4m_context_create(out: *mut *mut c_void) -> c_int;
    fn n4m_context_destroy(ctx: *mut c_void);
    fn n4m_context_last_error(ctx: *const c_void) -> *const c_char;
    fn n4m_stats_regression_scores(
        ctx: *mut c_void,
        y_true: *const f64,
        y_pred: *const f64,
        n: i64,
        out: *mut f64,
    ) -> c_int;
}

/// RMSE, MAE, and the significand and exponent of R².
fn regression_scores(y: &[f64], pred: &[f64]) -> Result<[f64; 4], String> {
    if y.len() != pred.len() {
        return Err("y and pred must have the same length".into());
    }
    let (mut ctx, mut out, n) = (std::ptr::null_mut(), [0.0; 4], y.len() as i64);
    // SAFETY: both slices hold n doubles, and the message is copied before its context is freed.
    unsafe {
        if n4m_context_create(&mut ctx) != 0 {
            return Err("out of memory".into());
        }
        let status = n4m_stats_regression_scores(ctx, y.as_ptr(), pred.as_ptr(), n, out.as_mut_ptr());
        let message = CStr::from_ptr(n4m_context_last_error(ctx)).to_string_lossy().into_owned();
        n4m_context_destroy(ctx);
        if status == 0 {
            Ok(out)
        } else {
            Err(message)
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let numbers: Vec<f64> = std::env::args().skip(1).map(|word| word.parse()).collect::<Result<_, _>>()?;
    let (y, pred) = numbers.split_at(numbers.len() / 2);
    let [rmse, mae, r2, r2_exponent] = regression_scores(y, pred)?;
    println!("{rmse:?} {mae:?} {r2:?} {r2_exponent}");
    Ok(())
}
