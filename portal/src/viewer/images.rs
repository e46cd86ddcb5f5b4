//! Lets the browser decode and shrink a texture.

use js_sys::{Array, JSON, Uint8Array};
use leptos::prelude::window;
use wasm_bindgen::JsCast;
use web_sys::{Blob, ImageBitmap, OffscreenCanvas, OffscreenCanvasRenderingContext2d};

use crate::models::{Outcome, describe, settled};

/// All of a scene's textures together stay within this many pixels, so that a phone can hold them.
const PIXEL_BUDGET: f64 = 48e6;
const LONGEST_SIDE: f64 = 2048.0;

pub struct Pixels {
    pub width: u32,
    pub height: u32,
    pub rgba: Vec<[u8; 4]>,
}

/// `among` is the number of textures in the scene.
pub async fn decode_image(file: &Uint8Array, among: usize) -> Outcome<Pixels> {
    let blob = Blob::new_with_u8_array_sequence(&Array::of1(file)).map_err(describe)?;
    let bitmap: ImageBitmap = settled(window().create_image_bitmap_with_blob(&blob).map_err(describe)?).await?;
    let longest = (PIXEL_BUDGET / among as f64).sqrt().min(LONGEST_SIDE).floor().max(1.0);
    let [width, height] = [bitmap.width(), bitmap.height()].map(|side| f64::from(side).min(longest));

    let canvas = OffscreenCanvas::new(width as u32, height as u32).map_err(describe)?;
    // Keeps the canvas off the graphics card, from which reading it back would stall the page.
    let options = JSON::parse(r#"{"willReadFrequently": true}"#).map_err(describe)?;
    let context = canvas.get_context_with_context_options("2d", &options).map_err(describe)?.ok_or("no 2D canvas")?;
    let context: OffscreenCanvasRenderingContext2d = context.unchecked_into();
    context.draw_image_with_image_bitmap_and_dw_and_dh(&bitmap, 0.0, 0.0, width, height).map_err(describe)?;
    bitmap.close();
    let data = context.get_image_data(0.0, 0.0, width, height).map_err(describe)?.data();
    Ok(Pixels { width: width as u32, height: height as u32, rgba: data.as_chunks().0.to_vec() })
}
