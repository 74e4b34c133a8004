//! Places labels next to the markers on a map, and omits those that would crowd it.

use egui::{Align2, Pos2, Rect, Vec2, vec2};

/// A marker that is closer than this to a labelled one gets no label, in points.
const MIN_MARKER_DISTANCE: f32 = 36.0;
/// The free space around a label, in points.
const PADDING: f32 = 5.0;

pub(super) struct LabelRequest {
    pub marker: Pos2,
    pub size: Vec2,
    /// Whether the marker is labelled even if a labelled one is near.
    pub is_essential: bool,
}

/// Places the labels in order, so that none covers a marker or another label.
pub(super) fn place_labels(requests: &[LabelRequest], within: Rect) -> Vec<Option<Rect>> {
    let mut labels: Vec<Option<Rect>> = Vec::new();
    for &LabelRequest { marker, size, is_essential } in requests {
        let is_crowded = requests.iter().zip(&labels).any(|(other, label)| {
            label.is_some() && other.marker.distance(marker) < MIN_MARKER_DISTANCE
        });
        let beside =
            [(Align2::LEFT_CENTER, vec2(8.0, 0.0)), (Align2::RIGHT_CENTER, vec2(-8.0, 0.0))]
                .map(|(anchor, offset)| anchor.anchor_size(marker + offset, size));
        let rows = [1.0, -1.0, 2.0, -2.0, 3.0, 4.0].map(|row| {
            let centre = marker + vec2(0.0, row * (size.y + PADDING + 1.0));
            let x = centre
                .x
                .min(within.right() - size.x / 2.0 - 1.0)
                .max(within.left() + size.x / 2.0 + 1.0);
            Rect::from_center_size(Pos2 { x, ..centre }, size)
        });
        let is_free = |label: &Rect| {
            let padded = label.expand(PADDING);
            within.contains_rect(*label)
                && !labels.iter().flatten().any(|other| other.intersects(padded))
                && !requests.iter().any(|other| padded.contains(other.marker))
        };
        // A distant label is hard to match with its marker, so it is a last resort.
        let rows = rows.into_iter().take(if is_essential { usize::MAX } else { 2 });
        let label = beside.into_iter().chain(rows).find(is_free);
        labels.push(label.filter(|_| is_essential || !is_crowded));
    }
    labels
}

#[cfg(test)]
mod tests {
    use egui::pos2;

    use super::*;

    #[test]
    fn a_cluster_has_labels_only_for_its_essential_markers_and_none_covers_a_marker() {
        let request = |(index, x)| LabelRequest {
            marker: pos2(x, 40.0),
            size: vec2(80.0, 16.0),
            is_essential: index < 2,
        };
        let xs = [100.0, 104.0, 90.0, 120.0, 300.0];
        let requests = Vec::from_iter(xs.into_iter().enumerate().map(request));
        let labels = place_labels(&requests, Rect::from_min_size(Pos2::ZERO, Vec2::splat(500.0)));
        let are_placed = Vec::from_iter(labels.iter().map(Option::is_some));
        assert_eq!(are_placed, [true, true, false, false, true]);
        assert!(!labels[0].unwrap().intersects(labels[1].unwrap()));
        assert!(labels.iter().flatten().all(|it| requests.iter().all(|r| !it.contains(r.marker))));
    }
}
