//! In debug builds, `COUNTERSIGN_UI_DIR` serves the UI from a folder, so that a change needs only `npm run build`.

use std::borrow::Cow;
use std::path::{Component, Path, PathBuf};
use tauri::utils::assets::{AssetKey, AssetsIter, CspHash};
use tauri::{Assets, Context, Wry};

struct Folder(PathBuf);

pub(crate) fn serve_if_asked(mut context: Context<Wry>) -> Context<Wry> {
    if let Some(folder) = std::env::var_os("COUNTERSIGN_UI_DIR") {
        context.set_assets(Box::new(Folder(folder.into())));
    }
    context
}

impl Assets<Wry> for Folder {
    fn get(&self, key: &AssetKey) -> Option<Cow<'_, [u8]>> {
        let names = Path::new(key.as_ref()).components().filter(|part| matches!(part, Component::Normal(_)));
        std::fs::read(self.0.join(names.collect::<PathBuf>())).ok().map(Cow::Owned)
    }

    fn iter(&self) -> Box<AssetsIter<'_>> {
        Box::new(std::iter::empty())
    }

    fn csp_hashes(&self, _page: &AssetKey) -> Box<dyn Iterator<Item = CspHash<'_>> + '_> {
        Box::new(std::iter::empty())
    }
}
