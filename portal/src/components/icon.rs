//! Line icons on a 16-unit grid.

use leptos::prelude::*;

pub const LOGO: &str = "M2 14h12M4.5 2.5h7v6h-7zM8 10.5v1.5";
pub const OPEN: &str = "M2 12.5v-9h4l1.5 2H14v7z";
pub const DOWNLOAD: &str = "M8 2.5v8M4.5 7.5 8 11l3.5-3.5M3 13.5h10";
pub const FRAME: &str = "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10";
pub const WALLS: &str = "M8 2v7M8 2 2.5 4.5v7L8 14l5.5-2.5v-7zM2.5 11.5 8 9l5.5 2.5";
pub const TICK: &str = "m3.5 8.5 3 3 6-7";
pub const ALERT: &str = "M8 3.5v5.5M8 12.2v.1";
pub const CROSS: &str = "m4 4 8 8M12 4l-8 8";
pub const BACK: &str = "m10 3.5-4.5 4.5 4.5 4.5";
pub const ONWARD: &str = "m6 3.5 4.5 4.5L6 12.5";
pub const LOCK: &str = "M3.5 7h9v6.5h-9zM5.5 7V5a2.5 2.5 0 0 1 5 0v2";

pub fn icon(path: &'static str) -> impl IntoView {
    view! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=path /></svg> }
}
