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

pub const UPLOAD: &str = "M8 11V3M4.5 6 8 2.5 11.5 6M3 13.5h10";
pub const PLUS: &str = "M8 3v10M3 8h10";
pub const LINK: &str = "m6.5 9.5 3-3M7 4.5l1-1a3.2 3.2 0 0 1 4.5 4.5l-1 1M9 11.5l-1 1A3.2 3.2 0 0 1 3.5 8l1-1";
pub const PLAN: &str = "M2.5 2.5h11v11h-11zM2.5 8H6M9 2.5V8h4.5M9 11v2.5";
pub const EYE: &str =
    "M1.5 8S4 3.5 8 3.5 14.5 8 14.5 8 12 12.5 8 12.5 1.5 8 1.5 8zM8 6.2a1.8 1.8 0 1 0 0 3.6 1.8 1.8 0 0 0 0-3.6z";
pub const XRAY: &str = "M2.5 2.5h8v8h-8zM5.5 5.5h8v8h-8z";
pub const ISOLATE: &str = "M6 6h4v4H6zM8 1.5v2M8 12.5v2M1.5 8h2M12.5 8h2";
pub const SECTION: &str = "M3.5 8v5.5h9V8M1.5 8h13M3.5 5.5v-1M3.5 2.5h1.5M7.2 2.5h1.6M11 2.5h1.5M12.5 4.5v1";
pub const RULER: &str = "m1.8 11 9.2-9.2L14.2 5 5 14.2zM5 7.8l1.3 1.3M7.8 5l1.3 1.3";
pub const SLIDERS: &str = "M2 5h6M11 5h3M2 11h3M8 11h6M9.5 3v4M6.5 9v4";
pub const COMMENT: &str = "M2.5 3h11v8H7l-3 2.5V11H2.5z";
pub const GRID: &str = "M2.5 2.5H7V7H2.5zM9 2.5h4.5V7H9zM2.5 9H7v4.5H2.5zM9 9h4.5v4.5H9z";
pub const COMPARE: &str = "M8 1.5v13M5.5 3.5h-3v9h3M10.5 3.5h3v9h-3";
pub const MOON: &str = "M13 9.5A5.5 5.5 0 0 1 6.5 3 5.5 5.5 0 1 0 13 9.5z";
pub const CLOCK: &str = "M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11zM8 5v3l2 1.5";
pub const PENCIL: &str = "m3 13 .7-3L11 2.7 13.3 5 6 12.3z";
pub const PICTURE: &str = "M2.5 3h11v10h-11zM2.5 11l3.5-3.5 3 3 1.5-1.5 3 3M10.5 6v.1";

pub fn icon(path: &'static str) -> AnyView {
    view! {
        <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
            <path d=path />
        </svg>
    }
    .into_any()
}
