//! Maps that use every core natively and one in WASM. Results keep their order, so threads never change a report.

#[cfg(feature = "threads")]
use rayon::prelude::*;

pub fn map<T: Send, R: Send>(items: impl IntoIterator<Item = T>, f: impl Fn(T) -> R + Sync + Send) -> Vec<R> {
    #[cfg(feature = "threads")]
    let items = items.into_iter().collect::<Vec<_>>().into_par_iter();
    #[cfg(not(feature = "threads"))]
    let items = items.into_iter();
    items.map(f).collect()
}

pub fn filter_map<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    f: impl Fn(T) -> Option<R> + Sync + Send,
) -> Vec<R> {
    map(items, f).into_iter().flatten().collect()
}

pub fn join<A: Send, B: Send>(a: impl FnOnce() -> A + Send, b: impl FnOnce() -> B + Send) -> (A, B) {
    #[cfg(feature = "threads")]
    return rayon::join(a, b);
    #[cfg(not(feature = "threads"))]
    (a(), b())
}

/// Runs `work` on one of the pool's threads. From outside the pool, each map would wake one and sleep until it is done.
pub fn within_pool<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    #[cfg(feature = "threads")]
    return rayon::scope(|_| work());
    #[cfg(not(feature = "threads"))]
    work()
}

/// Starts the threads in the background, so that they are ready when a file has been parsed.
pub fn start_threads() {
    #[cfg(feature = "threads")]
    drop(std::thread::Builder::new().spawn(rayon::current_num_threads));
}
