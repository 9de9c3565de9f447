//! A picture of the sizes and times that a storage tier allows.

use clusterbook_core::job::Verdict;
use clusterbook_core::model::StorageTier;
use clusterbook_core::storage::{Answer, Room};
use clusterbook_core::text::grouped;
use clusterbook_core::units::{Exact, Size};

use crate::Html;

/// The width and height of the drawing, which is stretched to fit. Text is placed by percentage, and keeps its size.
const SIDE: u64 = 1000;
const POINTS: u64 = 100;

/// From zero, in round steps.
struct Axis {
    step: u64,
    steps: u64,
}

impl Axis {
    /// At most five steps, with room to spare above `value`.
    fn holding(value: u64) -> Self {
        let top = value.saturating_add(value / 10).max(1);
        let power = 10u64.pow((top / 5).max(1).ilog10());
        let step = [1, 2, 5].into_iter().map(|times| power * times).find(|step| top.div_ceil(*step) <= 5);
        let step = step.unwrap_or(power * 10);
        Self { step, steps: top.div_ceil(step) }
    }

    fn top(&self) -> u64 {
        self.step.saturating_mul(self.steps)
    }

    fn place(&self, value: u64) -> u64 {
        (Exact::ratio(value, self.top()) * SIDE.into()).floor().min(SIDE)
    }
}

fn percent(place: u64) -> String {
    format!("{}.{}%", place / 10, place % 10)
}

pub fn picture(tier: &StorageTier, room: &Room, answer: &Answer) -> Html {
    let Some((bytes, days)) = answer.bytes.zip(answer.days) else { return Html::default() };
    // The axes hold still for ordinary requests, so that the point is seen to move.
    let unit = tier.budget.map_or(Size::TB, |budget| budget.size_unit());
    let widest = tier.max_size.value().map_or(unit.bytes().saturating_mul(9), Size::bytes);
    let x = Axis::holding(bytes.max(widest));
    let y = Axis::holding(days.max(room.days_for(unit).value().unwrap_or(0)));

    let mut svg = Html::default();
    for step in 0..=y.steps {
        let at = percent(SIDE - SIDE * step / y.steps);
        put!(svg, "<line class=cb-grid x2=100% y1={0} y2={0} />", at);
        put!(svg, "<text x=-8 y={} dy=4 text-anchor=end>{}</text>", at, grouped(y.step.saturating_mul(step)));
    }
    for step in 1..=x.steps {
        let label = Size::from_bytes(x.step.saturating_mul(step));
        put!(svg, "<text x={} y=100% dy=18 text-anchor=middle>{}</text>", percent(SIDE * step / x.steps), label);
    }
    let edge = room.largest().value().map_or(x.top(), |size| size.bytes().min(x.top()));
    let (mut outline, mut bottom) = (Html::default(), SIDE);
    for point in 0..=POINTS {
        let size = (edge / POINTS * point).max(1);
        let most = room.days_for(Size::from_bytes(size)).value().unwrap_or(u64::MAX);
        // A line along the top of the picture would look like a cap.
        if most >= y.top() && point < POINTS {
            outline = Html::default();
        }
        bottom = SIDE - y.place(most);
        put!(outline, "{},{} ", x.place(size), bottom);
    }
    put!(
        svg,
        "<svg viewBox=\"0 0 {0} {0}\" preserveAspectRatio=none><path class=cb-area d=\"M{1}V{0}H0V{6}Z\"/>\
         <path class=cb-line d=\"M{1}V{2}\"/></svg><text x=-8 y=-14 text-anchor=end>days</text>\
         <circle class=\"cb-point {3}\" cx={4} cy={5} r=6 />",
        SIDE,
        outline,
        if edge < x.top() { SIDE } else { bottom },
        if answer.verdict == Verdict::Fits { "cb-ok" } else { "cb-bad" },
        percent(x.place(bytes)),
        percent(SIDE - y.place(days)),
        SIDE - y.place(room.days_for(Size::default()).value().unwrap_or(u64::MAX))
    );
    html!(
        "<figure class=cb-plot><svg class=\"cb-chart cb-series-1\" aria-hidden=true>{}</svg>\
         <figcaption>The shaded area is what you may ask for, and the dot is this request.</figcaption></figure>",
        svg
    )
}
