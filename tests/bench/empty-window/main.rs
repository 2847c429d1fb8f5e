//! A Tauri window of the same size as Countersign's, with a line of text in it and nothing else.

fn main() -> tauri::Result<()> {
    tauri::Builder::default().run(tauri::generate_context!("../tests/bench/empty-window/tauri.conf.json"))
}
