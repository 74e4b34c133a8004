//! Actions of the Scenes dialog.

use super::Explorer;
use crate::app::controller::{Change, Command};
use crate::app::model::action::Action;
use crate::app::model::gallery::thumbnail;
use crate::app::model::scenes::{DemoScene, SCENES, SceneSource};
use crate::app::model::state::Dialog;
use crate::view::Viewpoint;
use crate::world::Size;

impl Explorer {
    pub(super) fn show_scenes(&mut self) {
        let previews = SCENES
            .iter()
            .map(DemoScene::soup)
            .map(|(rule, density)| thumbnail(rule, density, &self.cpu));
        match previews.collect() {
            Ok(previews) => {
                self.apply(Action::SetDialog(Some(Dialog::Scenes)));
                self.pause_behind_dialog();
                (self.state.scene_previews, self.state.preferences.has_seen_scenes) =
                    (previews, true);
            }
            Err(error) => self.notify_error(error),
        }
    }

    pub(super) fn open_scene(&mut self, scene: &DemoScene) {
        self.first_view = match scene.source {
            SceneSource::Soup { side, zoom } => zoom.map(|zoom| Viewpoint {
                middle: Size::square(side).centre(),
                zoom: (zoom * self.pixels_per_point).round().max(1.0),
            }),
            SceneSource::Pattern(_) => None,
        };
        (self.state.difference, self.state.enlarged) = (None, None);
        self.apply(Action::SetSpeed(scene.speed()));
        self.apply(Action::Change(Change::Load(scene.recipe())));
        self.mailbox.send(Command::Run);
    }
}
