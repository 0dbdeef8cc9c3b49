//! Times as people type and read them.

use tenure::estimate::parse_log10_steps;
use tenure::estimate::text::{Rounding, describe_elapsed_time, describe_time_at_rate, format_bound};

#[test]
fn durations_are_parsed_at_a_rate() {
    let cases = [
        ("2 Days", "1,000", 8.2375),
        ("3 centuries", "1", 9.9762),
        ("10^400 steps", "5", 400.0),
        ("1e15", "1", 15.0),
    ];
    for (duration, rate, expected) in cases {
        assert!((parse_log10_steps(duration, rate).unwrap() - expected).abs() < 1e-3, "{duration}");
    }
}

#[test]
fn invalid_durations_and_rates_are_refused() {
    for duration in ["", "soon", "-3 days", "0 years", "5 s"] {
        assert!(parse_log10_steps(duration, "1e6").is_err(), "{duration}");
    }
    assert!(parse_log10_steps("a day", "fast").is_err());
}

#[test]
fn durations_are_formatted_in_the_largest_unit() {
    assert_eq!(describe_time_at_rate(7.5, 6.0), "32 seconds at 10⁶ steps/s");
    assert_eq!(describe_time_at_rate(3.0, 50f64.log10()), "20 seconds at 50 steps/s");
    assert_eq!(describe_elapsed_time(7.5), "32 seconds");
    assert_eq!(describe_elapsed_time(178.3), "10¹⁵⁵ times the age of the universe");
}

#[test]
fn bounds_are_rounded_outwards() {
    assert_eq!(format_bound(2046f64.log10(), Rounding::Down), "2,000");
    assert_eq!(format_bound(2046f64.log10(), Rounding::Up), "2,100");
    assert_eq!(format_bound(106.8, Rounding::Down), "10¹⁰⁶");
    let small_bounds =
        [1.0, 4.17, 41.7, 0.00417].map(|value: f64| format_bound(value.log10(), Rounding::Down));
    assert_eq!(small_bounds, ["1", "4.1", "41", "0.0041"]);
}
