//! A rule's parts as an editor shows them, and the rules that differ from it in one part.

use super::{Map, Neighbourhood, Neighbours, Rule};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Half {
    Birth,
    Survival,
}

/// Agents.jl's form, without the second number, which has no effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FourNumbers {
    pub fewest_to_survive: u32,
    pub fewest_for_birth: u32,
    pub most: u32,
}

impl FourNumbers {
    pub fn rule(self, neighbourhood: Neighbourhood) -> Rule {
        let up_from = |fewest| (fewest..=self.most.min(neighbourhood.size())).collect();
        let (birth, survival) = (up_from(self.fewest_for_birth), up_from(self.fewest_to_survive));
        Rule::life_like(neighbourhood, birth, survival)
    }
}

impl Rule {
    /// The occupied neighbours at which a seat empties, if this is a seat rule.
    pub fn tolerance(self) -> Option<u32> {
        match self {
            Self::Seats(seats) => Some(seats.tolerance),
            Self::LifeLike(_) => None,
        }
    }

    /// Whether `count` live neighbours give life, or `None` if that depends on where they are.
    pub fn outcome(self, half: Half, count: u32) -> Option<bool> {
        let mut outcomes = Neighbours::all()
            .filter(|around| around.count_in(self.neighbourhood()) == count)
            .map(|around| self.table().lives(half == Half::Survival, around));
        let first = outcomes.next().unwrap_or(false);
        outcomes.all(|outcome| outcome == first).then_some(first)
    }

    /// Turns a count off if it is wholly on, and otherwise on. The result is no seat rule.
    pub fn toggled(self, half: Half, count: u32) -> Self {
        let outcome = self.outcome(half, count) != Some(true);
        let map = Map::from_fn(|alive, around| {
            let is_toggled =
                alive == (half == Half::Survival) && around.count_in(self.neighbourhood()) == count;
            if is_toggled { outcome } else { self.table().lives(alive, around) }
        });
        let neighbourhood = match self.neighbourhood() {
            Neighbourhood::Sight => Neighbourhood::Moore,
            adjacent => adjacent,
        };
        Self::from_map(neighbourhood, map).with_states(self.states())
    }

    /// Keeps the counts that are wholly on and can still occur. Line of sight makes a seat rule.
    pub fn with_neighbourhood(self, neighbourhood: Neighbourhood) -> Self {
        match (neighbourhood, self.tolerance()) {
            _ if neighbourhood == self.neighbourhood() => self,
            (Neighbourhood::Moore | Neighbourhood::Sight, Some(tolerance)) => {
                Self::seats(neighbourhood, tolerance)
            }
            (Neighbourhood::Sight, None) => Self::SEATS_VISIBLE,
            _ => {
                let [birth, survival] = [Half::Birth, Half::Survival].map(|half| {
                    let is_on = |&count: &u32| self.outcome(half, count) == Some(true);
                    (0..=neighbourhood.size()).filter(is_on).collect()
                });
                Self::life_like(neighbourhood, birth, survival).with_states(self.states())
            }
        }
    }

    /// Numbers that spell this rule's table, if any do.
    pub fn four_numbers(self) -> Option<FourNumbers> {
        let counts = || 0..=self.neighbourhood().size();
        let table = self.table().with_states(2);
        let mut candidates = counts().flat_map(|most| {
            counts().flat_map(move |fewest_to_survive| {
                counts().map(move |fewest_for_birth| FourNumbers {
                    fewest_to_survive,
                    fewest_for_birth,
                    most,
                })
            })
        });
        candidates.find(|numbers| numbers.rule(self.neighbourhood()).table() == table)
    }

    /// What sets apart a rule that is one toggle away, in words.
    pub fn change_to(self, other: Self) -> String {
        if let Some(tolerance) = other.tolerance() {
            let kind =
                if other.neighbourhood() == Neighbourhood::Sight { "in sight" } else { "adjacent" };
            return format!("A seat empties with {tolerance} or more {kind}");
        }
        let toggles = [Half::Birth, Half::Survival]
            .into_iter()
            .flat_map(|half| (0..=8).map(move |count| (half, count)));
        let changed = toggles
            .filter(|&(half, count)| self.outcome(half, count) != other.outcome(half, count));
        let words = changed.map(|(half, count)| match (half, other.outcome(half, count)) {
            (Half::Birth, Some(true)) => format!("Also born with {count}"),
            (Half::Birth, _) => format!("Not born with {count}"),
            (Half::Survival, Some(true)) => format!("Also survives with {count}"),
            (Half::Survival, _) => format!("Does not survive with {count}"),
        });
        words.collect::<Vec<_>>().join(", ")
    }

    /// Its title if it has one, and otherwise its spelling.
    pub fn title(self) -> String {
        super::NamedRule::of(self).map_or_else(|| self.to_string(), |named| named.title.to_owned())
    }

    /// For a seat rule these are the other tolerances, and the other kind of neighbour.
    pub fn one_toggle_away(self) -> Vec<Self> {
        let mut rules: Vec<Self> = if self.is_seats() {
            let others = [Neighbourhood::Moore, Neighbourhood::Sight];
            (0..=Self::MAX_TOLERANCE)
                .map(|tolerance| Self::seats(self.neighbourhood(), tolerance))
                .chain(others.map(|neighbourhood| self.with_neighbourhood(neighbourhood)))
                .collect()
        } else {
            let toggles = |half| {
                (0..=self.neighbourhood().size()).map(move |count| self.toggled(half, count))
            };
            toggles(Half::Birth).chain(toggles(Half::Survival)).collect()
        };
        rules.retain(|&rule| rule != self);
        rules
    }
}
