//! Icons that are drawn as lines and polygons, so that they are sharp at any scale.

use egui::{Color32, Painter, Pos2, Shape, Stroke, vec2};

#[derive(Clone, Copy)]
pub(crate) enum Icon {
    Run,
    Pause,
    Step,
    Back,
    Reset,
    Move,
    Draw,
    Erase,
    Select,
    Fit,
    Enlarge,
    Duplicate,
    Close,
    Dice,
    Collapsed,
    Expanded,
}

/// Vertices, in points relative to the icon's centre.
type Path = &'static [[f32; 2]];

impl Icon {
    #[rustfmt::skip]
    fn lines(self) -> &'static [Path] {
        match self {
            Self::Run | Self::Pause => &[],
            Self::Step => &[&[[-2.5, -5.0], [2.5, 0.0], [-2.5, 5.0]]],
            Self::Back => &[&[[2.5, -5.0], [-2.5, 0.0], [2.5, 5.0]]],
            Self::Reset => &[&[[4.5, -5.0], [-0.5, 0.0], [4.5, 5.0]], &[[-4.0, -5.5], [-4.0, 5.5]]],
            Self::Move => &[
                &[[-7.0, 0.0], [7.0, 0.0]], &[[0.0, -7.0], [0.0, 7.0]],
                &[[-4.7, -2.3], [-7.0, 0.0], [-4.7, 2.3]], &[[4.7, -2.3], [7.0, 0.0], [4.7, 2.3]],
                &[[-2.3, -4.7], [0.0, -7.0], [2.3, -4.7]], &[[-2.3, 4.7], [0.0, 7.0], [2.3, 4.7]],
            ],
            Self::Draw => &[
                &[[-6.0, 6.0], [-5.2, 2.2], [3.5, -6.5], [6.5, -3.5], [-2.2, 5.2], [-6.0, 6.0]],
                &[[1.5, -4.5], [4.5, -1.5]],
            ],
            Self::Erase => &[
                &[[7.0, 6.0], [-3.0, 6.0], [-7.0, 2.0], [1.0, -6.0], [6.5, -0.5], [0.0, 6.0]],
                &[[-3.5, -1.5], [2.0, 4.0]],
            ],
            Self::Select => &[
                &[[-6.0, -3.0], [-6.0, -6.0], [-3.0, -6.0]], &[[3.0, -6.0], [6.0, -6.0], [6.0, -3.0]],
                &[[6.0, 3.0], [6.0, 6.0], [3.0, 6.0]], &[[-3.0, 6.0], [-6.0, 6.0], [-6.0, 3.0]],
                &[[-1.2, -6.0], [1.2, -6.0]], &[[-1.2, 6.0], [1.2, 6.0]],
                &[[-6.0, -1.2], [-6.0, 1.2]], &[[6.0, -1.2], [6.0, 1.2]],
            ],
            Self::Fit => &[
                &[[-5.0, -2.0], [-5.0, -5.0], [-2.0, -5.0]], &[[2.0, -5.0], [5.0, -5.0], [5.0, -2.0]],
                &[[5.0, 2.0], [5.0, 5.0], [2.0, 5.0]], &[[-2.0, 5.0], [-5.0, 5.0], [-5.0, 2.0]],
            ],
            Self::Enlarge => &[
                &[[0.0, -4.5], [4.5, -4.5], [4.5, 0.0]], &[[0.0, 4.5], [-4.5, 4.5], [-4.5, 0.0]],
                &[[-4.5, 4.5], [4.5, -4.5]],
            ],
            Self::Duplicate => &[
                &[[-5.0, -2.0], [2.0, -2.0], [2.0, 5.0], [-5.0, 5.0], [-5.0, -2.0]],
                &[[-2.5, -5.0], [5.0, -5.0], [5.0, 2.5]],
            ],
            Self::Collapsed => &[&[[-1.5, -3.5], [2.0, 0.0], [-1.5, 3.5]]],
            Self::Expanded => &[&[[-3.5, -1.5], [0.0, 2.0], [3.5, -1.5]]],
            Self::Close => &[&[[-4.0, -4.0], [4.0, 4.0]], &[[-4.0, 4.0], [4.0, -4.0]]],
            Self::Dice => &[&[[0.0, -7.0], [7.0, -7.0], [7.0, 7.0], [-7.0, 7.0], [-7.0, -7.0], [0.0, -7.0]]],
        }
    }

    #[rustfmt::skip]
    fn polygons(self) -> &'static [Path] {
        match self {
            Self::Run => &[&[[-4.0, -6.5], [7.0, 0.0], [-4.0, 6.5]]],
            Self::Pause => &[
                &[[-5.0, -6.0], [-1.5, -6.0], [-1.5, 6.0], [-5.0, 6.0]],
                &[[1.5, -6.0], [5.0, -6.0], [5.0, 6.0], [1.5, 6.0]],
            ],
            _ => &[],
        }
    }

    fn dots(self) -> Path {
        match self {
            Self::Dice => &[[-3.2, -3.2], [3.2, -3.2], [0.0, 0.0], [-3.2, 3.2], [3.2, 3.2]],
            _ => &[],
        }
    }

    pub(crate) fn paint(self, painter: &Painter, centre: Pos2, colour: Color32) {
        let translated =
            |path: &Path| Vec::from_iter(path.iter().map(|&[x, y]| centre + vec2(x, y)));
        let lines =
            self.lines().iter().map(|path| Shape::line(translated(path), Stroke::new(1.4, colour)));
        let polygons = self
            .polygons()
            .iter()
            .map(|path| Shape::convex_polygon(translated(path), colour, Stroke::NONE));
        let dots =
            translated(&self.dots()).into_iter().map(|dot| Shape::circle_filled(dot, 1.3, colour));
        painter.extend(lines.chain(polygons).chain(dots));
    }
}
