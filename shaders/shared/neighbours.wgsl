// What one row adds to the neighbour counts of the rows around it.

struct RowSums {
    for_row_above: Sum,
    for_itself: Sum,
    for_row_below: Sum,
}

fn row_sums(west: u32, centre: u32, east: u32) -> RowSums {
    let sides = sum_of_two(west, east);
//# if neighbourhood == "von-neumann"
    return RowSums(Sum(centre, 0u), sides, Sum(centre, 0u));
//# elif neighbourhood == "hexagonal"
    return RowSums(sum_of_two(centre, east), sides, sum_of_two(west, centre));
//# else
    let whole = sum_of_three(west, east, centre);
    return RowSums(whole, sides, whole);
//# endif
}
