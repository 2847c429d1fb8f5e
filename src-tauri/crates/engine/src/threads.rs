//! Does two pieces of work at once.

pub(crate) fn side_by_side<A: Send, B>(
    in_a_thread: impl FnOnce() -> A + Send,
    here: impl FnOnce() -> B,
) -> (A, B) {
    std::thread::scope(|scope| {
        let (thread, own) = (scope.spawn(in_a_thread), here());
        (thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), own)
    })
}
