//! Maps the state numbers in a file to the states of the rule that will be run.

use crate::rule::Rule;

#[derive(Clone, Copy)]
pub(crate) struct States {
    rule: Rule,
    meaning: StateMapping,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum StateMapping {
    AsWritten,
    /// History and Super rules mark live cells with odd states and dead ones with even states.
    OddIsAlive,
    /// MCell saves the colour of each live cell of a two-state rule.
    AnyIsAlive,
    /// The extended HistoricalLife of MCell numbers three of the states differently from LifeHistory.
    ExtendedHistoricalLife,
}

impl States {
    /// A `meaning` that merges states is ignored unless the rule has two states.
    pub(crate) fn new(rule: Rule, meaning: StateMapping) -> Self {
        let meaning = match (meaning, rule.states()) {
            (StateMapping::ExtendedHistoricalLife, 2) => StateMapping::OddIsAlive,
            (StateMapping::ExtendedHistoricalLife, _) | (_, 2) => meaning,
            _ => StateMapping::AsWritten,
        };
        Self { rule, meaning }
    }

    pub(crate) fn are_two(self) -> bool {
        self.rule.states() == 2 && self.meaning == StateMapping::AsWritten
    }

    /// The state of a cell that is written as `state`, unless the rule lacks it.
    pub(crate) fn get(self, state: u32) -> Option<u8> {
        let written = u8::try_from(state).ok()?;
        match self.meaning {
            StateMapping::AsWritten => (state < self.rule.states()).then_some(written),
            StateMapping::OddIsAlive => Some(written % 2),
            StateMapping::AnyIsAlive => Some(written.min(1)),
            StateMapping::ExtendedHistoricalLife => {
                Self { meaning: StateMapping::AsWritten, ..self }.get(match state {
                    3 => 5,
                    5 => 3,
                    8 => 4,
                    same => same,
                })
            }
        }
    }

    /// The error message for a state, written as `text`, that the rule lacks.
    pub(crate) fn lacking(self, text: &str) -> String {
        let (rule, last) = (self.rule, self.rule.states() - 1);
        format!("'{text}' is not a state of this rule; {rule} has only states 0 to {last}")
    }
}

/// Converts the numbers of an array or a board to states. Under a two-state rule a live cell may be
/// 255, as in an image, provided that no cell is 1.
#[derive(Clone, Copy)]
pub(crate) struct NumberStates {
    states: States,
    /// The number that the first live cell had.
    live: Option<u32>,
}

impl NumberStates {
    pub(crate) fn new(chosen_rule: Option<Rule>) -> Self {
        let states = States::new(chosen_rule.unwrap_or(Rule::LIFE), StateMapping::AsWritten);
        Self { states, live: None }
    }

    /// The error is a message for the user.
    pub(crate) fn get(&mut self, number: f64) -> Result<u8, String> {
        match number as u32 {
            whole if f64::from(whole) != number => {
                Err(format!("{number:?} is not a state, which is a whole number from 0 to 255"))
            }
            0 => Ok(0),
            whole @ (1 | 255) if self.states.are_two() => match *self.live.get_or_insert(whole) {
                live if live == whole => Ok(1),
                live => Err(format!("this cell is {whole}, but the earlier live cells are {live}")),
            },
            whole => self.states.get(whole).ok_or_else(|| self.states.lacking(&whole.to_string())),
        }
    }
}
