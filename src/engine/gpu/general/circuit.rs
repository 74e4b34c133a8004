//! Prints a circuit over the layers in the names of `shaders/general/circuit.wgsl`.

use minijinja::{Value, context};

use super::program::Program;
use crate::device::Shader;
use crate::engine::general::{LayerCircuit, Selects, Signal};
use crate::engine::gpu::logic;

pub fn program(shader: Shader, LayerCircuit { tests, next }: &LayerCircuit) -> Program {
    let printed = tests.iter().map(|test| {
        let table = logic::any_table(test.rule);
        context!(alive => print(&test.alive), gates => table.gates, formula => table.formula)
    });
    let shader = shader.with("tests", printed.collect::<Vec<_>>()).with("next", print(next));
    let row_cost = 4 * (next.outputs.len() + tests.len()) as u32;
    Program { shader, data: Vec::new(), first_iterations: 0, row_iterations: 1, row_cost }
}

fn print(Selects { gates, outputs }: &Selects) -> Value {
    let name = |signal: &Signal| match *signal {
        Signal::Constant(value) => format!("vec4({})", if value { "~0u" } else { "0u" }),
        Signal::Input(input) => format!("input{input}"),
        Signal::Gate(gate) => format!("select{gate}"),
    };
    let gates = gates.iter().map(|gate| {
        format!(
            "(input{0} & {1}) | (~input{0} & {2})",
            gate.input,
            name(&gate.set),
            name(&gate.clear)
        )
    });
    context!(gates => gates.collect::<Vec<_>>(), outputs => outputs.iter().map(name).collect::<Vec<_>>())
}
