package disk

import (
	"encoding/json"
	"strings"
)

// A Touch is one thing that a session learnt from the file system, or did to it. What it learns of its own writes is
// no Touch, since that follows from the script.
type Touch struct {
	Kind Kind
	Path string // as the script named it, with forward slashes; relative if it is in the current folder
	Hash string `json:",omitempty"` // what was found or written, as Kind says
	Gist string `json:",omitempty"` // for Read, the Hash without carriage returns, if there are any
	From string `json:",omitempty"` // for Kept
	Size int64  `json:",omitempty"` // for Kept
}

// A Kind says what sort of Touch one is.
type Kind string

// What a session learns.
const (
	Read    Kind = "read"    // a file's content; Hash is its SHA-256
	Missing Kind = "missing" // that nothing has the name
	Found   Kind = "found"   // that something has; Hash is "file" or "folder"
	Sized   Kind = "sized"   // a file's size, which is in Hash
	Dated   Kind = "dated"   // when a file was last changed, which is in Hash
	Listed  Kind = "listed"  // a folder's names; Hash sums them up
	Matched Kind = "matched" // the names that match the pattern in Path, likewise
)

// What a session does. Made, Kept and Removed come at the first change to a path, and say what was there before.
const (
	Made    Kind = "made"    // there was nothing
	Kept    Kind = "kept"    // there was what the first Size bytes of From now hold
	Removed Kind = "removed" // there was a "file" or "folder", as Hash says
	Writing Kind = "writing" // the file is open; Hash sums up all that was written, or is "" at an entry's first write
	Wrote   Kind = "wrote"   // the file is finished; Hash sums up what was written, but for rounding errors
)

// IsInput reports whether the session learnt t, and did not do it.
func (t Touch) IsInput() bool {
	switch t.Kind {
	case Made, Kept, Removed, Writing, Wrote:
		return false
	}
	return true
}

// UnmarshalJSON also reads format 1 of journals and sweep folders, which has no Kind and marks a pattern in its Hash.
func (t *Touch) UnmarshalJSON(text []byte) error {
	type plain Touch
	err := json.Unmarshal(text, (*plain)(t))
	if t.Kind == "" {
		t.Kind = Read
		if hash, isPattern := strings.CutPrefix(t.Hash, "names:"); isPattern {
			t.Kind, t.Hash = Matched, hash
		}
	}
	return err
}

// Inputs gathers what was learnt at several times, to notice a disagreement. The zero value is ready.
type Inputs struct {
	known map[topic]Touch
	all   []Touch
}

// A topic is a question to the file system.
type topic struct {
	kind Kind
	path string
}

// Contradicts reports whether t cannot be true of the same files as the inputs so far.
func (in *Inputs) Contradicts(t Touch) bool {
	if known, ok := in.known[topic{t.Kind, t.Path}]; ok {
		return known.Hash != t.Hash
	}
	rivals := []Kind{Missing}
	if t.Kind == Missing {
		rivals = []Kind{Read, Found, Sized, Dated, Listed}
	}
	for _, kind := range rivals {
		if _, ok := in.known[topic{kind, t.Path}]; ok {
			return true
		}
	}
	return false
}

// Add keeps t if it is an input that answers a new question, and reports whether it did.
func (in *Inputs) Add(t Touch) bool {
	if _, known := in.known[topic{t.Kind, t.Path}]; known || !t.IsInput() {
		return false
	}
	if in.known == nil {
		in.known = map[topic]Touch{}
	}
	in.known[topic{t.Kind, t.Path}], in.all = t, append(in.all, t)
	return true
}

// All returns the inputs in the order in which they were added.
func (in *Inputs) All() []Touch { return in.all }

// Change words the news that an input no longer holds, as in "raw.csv has changed".
func (t Touch) Change() string {
	switch t.Kind {
	case Missing:
		return t.Path + " has appeared"
	case Listed:
		return "the folder " + t.Path + " holds other files"
	case Matched:
		return "other files match " + t.Path
	}
	return t.Path + " has changed"
}
