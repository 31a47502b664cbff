// Package ipynb reads Jupyter's notebook files, and says how cogpad's results are recorded in them.
package ipynb

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// A Record is what cogpad's kernel adds to an output's metadata, under the key "cogpad".
type Record struct {
	Canonical string `json:"canonical,omitempty"` // the value, in the layout that saved files record
	Files     string `json:"files,omitempty"`     // what the cell read and wrote, as a saved file lists it
	Seed      *int   `json:"seed,omitempty"`      // the session's, unless it is the usual one
}

// A Cell is a cell of code, with what came of it when it last ran.
type Cell struct {
	Number int // among the cells of code, from 1
	Source string
	Count  int    // its place in the order of running, or 0 if it has not run
	Output string // all that it printed on standard output and showed
	Error  string // the message with which it failed, or ""
	Files  string
	Seed   *int
}

// text is a string, which Jupyter may store as a list of lines.
type text string

func (t *text) UnmarshalJSON(data []byte) error {
	var lines []string
	if json.Unmarshal(data, &lines) != nil {
		return json.Unmarshal(data, (*string)(t))
	}
	*t = text(strings.Join(lines, ""))
	return nil
}

type file struct {
	Format   int `json:"nbformat"`
	Metadata struct {
		Kernel struct{ Name, Language string } `json:"kernelspec"`
	}
	Cells []struct {
		Type    string `json:"cell_type"`
		Source  text
		Count   int `json:"execution_count"`
		Outputs []output
	}
}

type output struct {
	Type  string `json:"output_type"`
	Name  string
	Text  text
	Error string `json:"evalue"`
	Data  struct {
		Plain text `json:"text/plain"`
	}
	Metadata struct{ Cogpad *Record }
}

// Parse returns a notebook's cells of code.
func Parse(source []byte) ([]Cell, error) {
	var f file
	if err := json.Unmarshal(source, &f); err != nil {
		return nil, fmt.Errorf("it is not a notebook, or is damaged: %w", err)
	}
	if f.Format != 4 {
		return nil, errors.New("it is not a notebook of Jupyter's format 4; open it in Jupyter, and save it again")
	}
	if k := f.Metadata.Kernel; k.Name != "" && k.Name != "cogpad" && !strings.EqualFold(k.Language, "go") {
		return nil, fmt.Errorf("it is a notebook for the kernel %q; expected cogpad", k.Name)
	}
	var cells []Cell
	for _, c := range f.Cells {
		if c.Type != "code" {
			continue
		}
		cell := Cell{Number: len(cells) + 1, Source: string(c.Source), Count: c.Count}
		var shown strings.Builder
		for _, o := range c.Outputs {
			switch record := o.Metadata.Cogpad; {
			case o.Type == "stream" && o.Name == "stdout":
				shown.WriteString(string(o.Text))
			case o.Type == "error":
				cell.Error = o.Error
			case record == nil: // another tool has dropped the record, so what can be seen must do
				shown.WriteString(string(o.Data.Plain))
			default:
				shown.WriteString(record.Canonical)
				if cell.Files += record.Files; record.Seed != nil {
					cell.Seed = record.Seed
				}
			}
		}
		cell.Output = shown.String()
		cells = append(cells, cell)
	}
	return cells, nil
}
