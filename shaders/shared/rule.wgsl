// Counting and the rule, on 32 cells at once: each binary digit of a number is a word.

// A number from 0 to 3 for each cell.
struct Sum {
    ones: u32,
    twos: u32,
}

fn sum_of_two(a: u32, b: u32) -> Sum {
    return Sum(a ^ b, a & b);
}

fn sum_of_three(a: u32, b: u32, c: u32) -> Sum {
    let pair = sum_of_two(a, b);
    return Sum(pair.ones ^ c, pair.twos | (pair.ones & c));
}

// The next state of cells whose live neighbours number `a + b + c`.
fn next_state(alive: u32, a: Sum, b: Sum, c: Sum) -> u32 {
    let ones = sum_of_three(a.ones, b.ones, c.ones);
    let twos = sum_of_three(a.twos, b.twos, c.twos);
    let carried = sum_of_two(ones.twos, twos.ones);
    let count0 = ones.ones;
    let count1 = carried.ones;
    let count2 = twos.twos ^ carried.twos;
    let count3 = twos.twos & carried.twos;
    // Two or three is exactly one of the four twos, which Life can use without adding them up.
    let is_odd = a.twos ^ b.twos ^ c.twos ^ ones.twos;
    let two_or_three = is_odd & ((a.twos | b.twos) ^ (c.twos | ones.twos));
    return {{ formula }};
}
