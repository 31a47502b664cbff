// Package table holds rows of data in named columns, and reshapes and
// summarises them.
//
// A table comes from a file (read.Table), from any slice of structs (From) or
// from columns (New), and goes back with Into or Save. Tables never change:
// each operation returns a new one, which shares the cells of the old.
//
// A column holds numbers, text, or true and false. A missing value is NaN as a
// number and "" as text. Summaries count the missing values that they leave out.
//
// A column's name may be given in any letter case, unless two columns differ
// in nothing else. Rows count from 0.
package table
