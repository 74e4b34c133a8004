//! What the states that a file writes stand for, under the rule that its cells will run by.

use crate::rule::Rule;

#[derive(Clone, Copy)]
pub struct States {
    rule: Rule,
    meaning: Meaning,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    AsWritten,
    /// History and Super rules mark live cells with odd states and dead ones with even states.
    OddIsAlive,
    /// MCell saves the colour of each live cell of a two-state rule.
    AnyIsAlive,
}

impl States {
    /// Only a two-state rule takes states in another meaning than the written one.
    pub fn new(rule: Rule, meaning: Meaning) -> Self {
        Self { rule, meaning: if rule.states() == 2 { meaning } else { Meaning::AsWritten } }
    }

    /// For a format that names no rule.
    pub fn as_written(chosen_rule: Option<Rule>) -> Self {
        Self::new(chosen_rule.unwrap_or(Rule::LIFE), Meaning::AsWritten)
    }

    pub fn are_two(self) -> bool {
        self.rule.states() == 2 && self.meaning == Meaning::AsWritten
    }

    /// The state of a cell that is written as `state`, unless the rule lacks it.
    pub fn get(self, state: u32) -> Option<u8> {
        let written = u8::try_from(state).ok()?;
        match self.meaning {
            Meaning::AsWritten => (state < self.rule.states()).then_some(written),
            Meaning::OddIsAlive => Some(written % 2),
            Meaning::AnyIsAlive => Some(written.min(1)),
        }
    }

    /// The same for a number from an array, or what is wrong with it.
    pub fn of_number(self, number: f64) -> Result<u8, String> {
        if f64::from(number as u32) != number {
            return Err(format!(
                "{number:?} is not a state, which is a whole number from 0 to 255"
            ));
        }
        self.get(number as u32).ok_or_else(|| self.lacking(&number.to_string()))
    }

    /// What is wrong with a state that is written as `text` and that the rule does not have.
    pub fn lacking(self, text: &str) -> String {
        let (rule, last) = (self.rule, self.rule.states() - 1);
        format!("'{text}' stands for a state that the rule lacks; {rule} has only 0 to {last}")
    }
}
