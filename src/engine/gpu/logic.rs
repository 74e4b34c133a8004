//! Prints a rule's logic in the names of `shaders/shared/rule.wgsl`.

use crate::device::Shader;
use crate::rule::{Circuit, Formula, Gate, Input, Operator, Rule, Wire};

/// Gives `shader` the options that `shared/rule.wgsl` needs.
pub fn with_table(shader: Shader, rule: Rule) -> Shader {
    let shader = shader.with("totalistic", rule.is_totalistic());
    if rule.with_states(2) == Rule::LIFE {
        return shader.with("formula", "two_or_three & (count[0] | alive)");
    }
    if rule.is_totalistic() {
        return shader.with("formula", formula(&Formula::of(rule)));
    }
    let circuit = Circuit::of(rule.table().map());
    let negation = if circuit.is_negated { "~" } else { "" };
    shader
        .with("gates", circuit.gates.iter().map(gate).collect::<Vec<_>>())
        .with("formula", format!("{negation}{}", wire(circuit.output)))
}

fn formula(part: &Formula) -> String {
    match part {
        Formula::Constant(value) => if *value { "0xffffffffu" } else { "0u" }.to_owned(),
        Formula::Input(Input::Alive) => "alive".to_owned(),
        Formula::Input(Input::CountDigit(digit)) => format!("count[{digit}]"),
        Formula::Not(a) => format!("~{}", formula(a)),
        Formula::And(a, b) => format!("({} & {})", formula(a), formula(b)),
        Formula::Or(a, b) => format!("({} | {})", formula(a), formula(b)),
        Formula::Xor(a, b) => format!("({} ^ {})", formula(a), formula(b)),
    }
}

fn gate(gate: &Gate) -> String {
    let operator = match gate.operator {
        Operator::And => "& ",
        Operator::Or => "| ",
        Operator::Xor => "^ ",
        Operator::AndNot => "& ~",
    };
    format!("{} {operator}{}", wire(gate.left), wire(gate.right))
}

fn wire(wire: Wire) -> String {
    match wire {
        Wire::Cell(place) => {
            format!(
                "{}.{}",
                ["above", "own", "below"][place / 3],
                ["west", "centre", "east"][place % 3]
            )
        }
        Wire::CountDigit(digit) => format!("count[{digit}]"),
        Wire::Gate(gate) => format!("gate{gate}"),
    }
}
