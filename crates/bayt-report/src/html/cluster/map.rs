//! The texts on a plane.

use maud::html;

use super::{Key, WIDTH};
use crate::cluster::{SHOWN_TEXTS, abridged};
use crate::html::chart::{Chart, Line, room_for, round};
use crate::{ClusterReport, sanitize};

const LEFT: f64 = 30.0;
const MAX_HEIGHT: f64 = 600.0;
/// The room around the points.
const PADDING: f64 = 28.0;
/// With more texts than this, even the names that fit would hide the picture.
const NAMED: usize = 100;
const NAME_LENGTH: usize = 24;

/// A rectangle's left, top, right and bottom.
type Area = [f64; 4];

pub fn map(report: &ClusterReport, key: &Key) -> Option<Chart> {
    let (map, members) = (&report.found.details.as_ref()?.map, &report.found.members);
    let [(left, right), (low, high)] = [0, 1].map(|axis| {
        let values = map.iter().map(|point| point[axis]);
        values.fold((0.0, 0.0), |(least, most), value| (value.min(least), value.max(most)))
    });
    // Both axes have one scale, or distances would mislead.
    let room = [WIDTH - LEFT - 2.0 * PADDING, MAX_HEIGHT - 2.0 * PADDING];
    let scale = (room[0] / (right - left)).min(room[1] / (high - low)).min(1e9);
    let (legend, top) = key.legend();
    let bottom = (top + (scale * (high - low) + 2.0 * PADDING).max(MAX_HEIGHT / 3.0)).ceil();
    let frame = [LEFT, top, WIDTH - 1.0, bottom];
    let place = |[x, y]: [f64; 2]| {
        let (x, y) = (scale * (x - (left + right) / 2.0), scale * (y - (low + high) / 2.0));
        ((LEFT + WIDTH) / 2.0 + x, (top + bottom) / 2.0 - y)
    };
    let order = report.found.tree.texts(report.found.tree.root());
    let points = Vec::from_iter(order.iter().map(|&at| (&*members[at].id, place(map[at]))));
    let origin = place([0.0; 2]);
    let marks = html! {
        (legend)
        rect x=(LEFT) y=(top) width=(frame[2] - LEFT) height=(bottom - top) fill="none"
            stroke="currentColor" stroke-opacity="0.3" {}
        (Line::Grid.through([(LEFT, origin.1), (frame[2], origin.1)]))
        (Line::Grid.through([(origin.0, top), (origin.0, bottom)]))
        g fill-opacity=(if points.len() > SHOWN_TEXTS { 0.6 } else { 0.9 }) {
            @for (&member, &(id, point)) in order.iter().zip(&points) {
                g { title { (sanitize(id)) } (key.mark(member, point)) }
            }
        }
        g font-size="11" opacity="0.8" text-anchor="middle" {
            @for (name, [left, _, right, bottom]) in names(&points, frame) {
                text x=(round((left + right) / 2.0)) y=(round(bottom - 3.0)) { (name) }
            }
        }
        g text-anchor="middle" opacity="0.7" {
            text x=((LEFT + WIDTH) / 2.0) y=(bottom + 20.0) { "First axis" }
            text x=(-(top + bottom) / 2.0) y="18" transform="rotate(-90)" { "Second axis" }
        }
    };
    Some(Chart { title: "The texts on a plane".to_owned(), size: (WIDTH, bottom + 28.0), marks })
}

/// A place beside its point for each name that can have one without covering anything.
fn names(points: &[(&str, (f64, f64))], frame: Area) -> Vec<(String, Area)> {
    if points.len() > NAMED {
        return Vec::new();
    }
    let overlap = |a: &Area, b: &Area| a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];
    let inside =
        |a: &Area| frame[0] < a[0] && frame[1] < a[1] && a[2] < frame[2] && a[3] < frame[3];
    let dot = |&(_, (x, y)): &(_, (f64, f64))| [x - 4.0, y - 4.0, x + 4.0, y + 4.0];
    let mut taken = Vec::from_iter(points.iter().map(dot));
    let named = points.iter().filter_map(|&(id, (x, y))| {
        let name = sanitize(&abridged(id, NAME_LENGTH));
        // The names are set smaller than the size that `room_for` allows for.
        let width = 0.85 * room_for(&name);
        let corners =
            [(5.0, -6.5), (-5.0 - width, -6.5), (-width / 2.0, -19.0), (-width / 2.0, 6.0)];
        let areas = corners.map(|(dx, dy)| [x + dx, y + dy, x + dx + width, y + dy + 13.0]);
        let is_free = |area: &Area| inside(area) && !taken.iter().any(|own| overlap(own, area));
        let area = areas.into_iter().find(is_free)?;
        taken.push(area);
        Some((name, area))
    });
    named.collect()
}
