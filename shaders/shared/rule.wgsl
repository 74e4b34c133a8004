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

// The binary digits of `a + b + c`, the least significant first.
fn count_of(a: Sum, b: Sum, c: Sum) -> array<u32, 4> {
    let ones = sum_of_three(a.ones, b.ones, c.ones);
    let twos = sum_of_three(a.twos, b.twos, c.twos);
    let carried = sum_of_two(ones.twos, twos.ones);
    return array(ones.ones, carried.ones, twos.twos ^ carried.twos, twos.twos & carried.twos);
}

//# if totalistic
// What the rule needs to know of one row of a neighbourhood.
alias Share = Sum;

// Which cells the rule's table lets live, if their live neighbours number `a + b + c`.
// `b` is the sum of two cells.
fn lives(alive: u32, a: Share, b: Share, c: Share) -> u32 {
//# if gates
    // Each word of these is one gate of three inputs.
    let partial = Sum(a.ones ^ b.ones, (a.ones & b.ones) | b.twos);
    let twos = sum_of_three(a.twos, c.twos, partial.twos);
//# for gate in gates
    let gate{{ loop.index0 }} = {{ gate }};
//# endfor
//# else
    let count = count_of(a, b, c);
    // Two or three is exactly one of the four twos, which Life can use without adding them up.
    let carry = sum_of_three(a.ones, b.ones, c.ones).twos;
    let two_or_three = (a.twos ^ b.twos ^ c.twos ^ carry) & ((a.twos | b.twos) ^ (c.twos | carry));
//# endif
    return {{ formula }};
}
//# else
// What the rule needs to know of one row of a neighbourhood.
struct Share {
    west: u32,
    centre: u32,
    east: u32,
}

// Which cells the rule's table lets live.
fn lives(alive: u32, above: Share, own: Share, below: Share) -> u32 {
    let count = count_of(
        sum_of_three(above.west, above.east, above.centre),
        sum_of_two(own.west, own.east),
        sum_of_three(below.west, below.east, below.centre),
    );
//# for gate in gates
    let gate{{ loop.index0 }} = {{ gate }};
//# endfor
    return {{ formula }};
}
//# endif
