//! Prints a rule's logic in the names of `shaders/shared/rule.wgsl`.

use crate::device::Shader;
use crate::rule::{
    Circuit, Formula, Gate, Input, Neighbourhood, Operator, Rule, Signal, Wire, three_input_gates,
};

/// What the logic is made as cheap as possible in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gates {
    /// What a processor's vector unit has.
    TwoInputs,
    ThreeInputs,
}

/// Life in four gates after the first adder, one fewer than from the partial count. A SAT solver
/// found it. Of the few such circuits, this one also takes the fewest of AMD's instructions, and
/// NVIDIA's compiler leaves its gates whole.
const LIFE_GATES: [&str; 4] = [
    "a.twos | c.twos | ~alive",
    "partial.ones ^ c.ones ^ (partial.ones | c.ones | ~alive)",
    "partial.twos ^ ((partial.twos & a.twos) | (a.twos ^ c.twos))",
    "gate1 ^ ((gate0 & gate1) | gate2)",
];

/// An expression for each gate, and one for whether a cell lives.
pub struct Printed {
    pub gates: Vec<String>,
    pub formula: String,
}

/// Gives `shader` the options that `shared/rule.wgsl` needs.
pub fn with_table(shader: Shader, rule: Rule, gates: Gates) -> Shader {
    let is_life = rule.with_states(2) == Rule::LIFE;
    let three_inputs = || (gates == Gates::ThreeInputs).then(|| three_input_lines(rule)).flatten();
    let alone = |formula| Printed { gates: Vec::new(), formula };
    let printed = if !rule.is_totalistic() {
        circuit_lines(rule)
    } else if let Some(gates) = three_inputs() {
        Printed { formula: format!("gate{}", gates.len() - 1), gates }
    } else if is_life {
        alone("two_or_three & (count[0] | alive)".to_owned())
    } else {
        let names = ["count[0]", "count[1]", "count[2]", "count[3]", "alive"].map(str::to_owned);
        alone(formula(&Formula::of(rule), &names))
    };
    shader
        .with("totalistic", rule.is_totalistic())
        .with("gates", printed.gates)
        .with("formula", printed.formula)
}

/// A two-state rule of any neighbourhood, in the names of
/// `general/circuit.wgsl`, which counts all eight neighbours.
pub fn any_table(rule: Rule) -> Printed {
    let rule = Rule::from_map(Neighbourhood::Moore, rule.table().map());
    if !rule.is_totalistic() {
        return circuit_lines(rule);
    }
    let names = ["count[0]", "count[1]", "count[2]", "count[3]", "own.centre"].map(str::to_owned);
    Printed { gates: Vec::new(), formula: format!("vec4({})", formula(&Formula::of(rule), &names)) }
}

fn circuit_lines(rule: Rule) -> Printed {
    let circuit = Circuit::of(rule.table().map());
    let negation = if circuit.is_negated { "~" } else { "" };
    Printed {
        gates: circuit.gates.iter().map(gate).collect(),
        formula: format!("{negation}{}", wire(circuit.output)),
    }
}

fn three_input_lines(rule: Rule) -> Option<Vec<String>> {
    if rule.with_states(2) == Rule::LIFE {
        return Some(LIFE_GATES.map(str::to_owned).to_vec());
    }
    let name = |signal| match signal {
        Signal::FirstOne => "partial.ones".to_owned(),
        Signal::SecondOne => "c.ones".to_owned(),
        Signal::Two => "twos.ones".to_owned(),
        Signal::Four => "twos.twos".to_owned(),
        Signal::Alive => "alive".to_owned(),
        Signal::Gate(gate) => format!("gate{gate}"),
    };
    let gates = three_input_gates(rule)?;
    Some(gates.iter().map(|gate| formula(&gate.formula, &gate.operands.map(name))).collect())
}

pub fn formula(part: &Formula, names: &[String]) -> String {
    let both = |a, operator, b| format!("({} {operator} {})", formula(a, names), formula(b, names));
    match part {
        Formula::Constant(value) => if *value { "0xffffffffu" } else { "0u" }.to_owned(),
        Formula::Input(Input(index)) => names[*index].clone(),
        Formula::Not(a) => format!("~{}", formula(a, names)),
        Formula::And(a, b) => both(a, '&', b),
        Formula::Or(a, b) => both(a, '|', b),
        Formula::Xor(a, b) => both(a, '^', b),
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
