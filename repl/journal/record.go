package journal

import (
	"slices"
	"time"

	"cogpad/repl"
	"cogpad/repl/script"
	"cogpad/stdlib/disk"
	"cogpad/stdlib/host"
)

// A Record is an entry that compiled, and what came of it.
type Record struct {
	ID       int // counts from 1, in the order entered
	Entry    repl.Entry
	Comments string            `json:",omitempty"` // typed above it
	Folders  int               `json:",omitempty"` // how many allowed folders it could reach
	Result   script.Result     `json:",omitzero"`  // without its Files, which follow from Touches
	Touches  []disk.Touch      `json:",omitempty"` // all that it learnt from files, and did to them
	States   repl.Fingerprints `json:",omitempty"` // of the variables that it can have changed, as it left them
	Random   host.Position     // of the session's random stream before it
	Draws    uint64            `json:",omitempty"` // from that stream
	Took     time.Duration     `json:",omitempty"`
	LeftOut  string            `json:",omitempty"` // why it must not run again, such as "it was interrupted"
	NoEffect bool              `json:",omitempty"` // whether it is left out, and nothing later can depend on it

	Interpreted []string `json:"-"` // why hot functions were not compiled
}

// RandomAfter is where the entry left the session's random stream.
func (r Record) RandomAfter() host.Position {
	return host.Position{Seed: r.Random.Seed, Drawn: r.Random.Drawn + r.Draws}
}

// Settings are what entries depend on, beside each other.
type Settings struct {
	Seed    int
	Allow   []string `json:",omitempty"`
	Sources []string `json:",omitempty"` // folders from which source may be imported
	Build   string   `json:",omitempty"` // of cogpad, since another may lay the same values out in another way
}

// Find returns where the record with an ID is, or would be, in records that are in order.
func Find(records []Record, id int) (int, bool) {
	return slices.BinarySearchFunc(records, id, func(r Record, id int) int { return r.ID - id })
}
