// Package latin has the Latin square task of Birney, Halford and Andrews (2006) as trials, and a tensor model of
// limited capacity that does it.
//
// A puzzle is a 4 × 4 grid in which each of A, B, C and D belongs once in every row and column. It is written
// as "..D./D.?B/A.B./..C.", where / ends a row, . is an empty cell and ? is the target, whose symbol is asked for.
// A line is a row or a column.
package latin
