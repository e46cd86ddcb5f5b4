//! Changes that go to the server one after the other, also if the page is left meanwhile.

use std::cell::Cell;

use super::http::Answer;
use super::{address, notices, pause};

thread_local! {
    /// How many have been posted, and how many of those are over.
    static TURNS: Cell<(u32, u32)> = const { Cell::new((0, 0)) };
}

/// `sending` may touch nothing of the page. `then` is called only if the page is still open. A failure is told anywhere.
pub fn post<T: 'static>(sending: impl Future<Output = Answer<T>> + 'static, then: impl FnOnce(Option<T>) + 'static) {
    let ((turn, over), page) = (TURNS.get(), address::page());
    TURNS.set((turn + 1, over));
    leptos::task::spawn_local(async move {
        while TURNS.get().1 != turn {
            pause(10).await;
        }
        let answer = sending.await.inspect_err(|failure| notices::fail(&failure.message));
        if address::page() == page {
            then(answer.ok());
        }
        TURNS.set((TURNS.get().0, turn + 1));
    });
}
