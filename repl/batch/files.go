package batch

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"cogpad/repl/journal"
	"cogpad/repl/script"
	"cogpad/stdlib/disk"
)

// digestLength is how much of a hash a saved file keeps.
const digestLength = 16

// results returns the records' results as a saved file holds them. Of a file that stayed open it keeps only the last
// digest, since where a buffer is flushed depends on the lengths of numbers.
func results(records []journal.Record) []script.Result {
	all := make([]script.Result, len(records))
	writtenLater := map[string]bool{}
	for i, record := range slices.Backward(records) {
		if record.LeftOut != "" {
			continue
		}
		all[i] = record.Result
		all[i].Files = filesOf(slices.DeleteFunc(slices.Clone(record.Touches), func(t disk.Touch) bool {
			return t.Kind == disk.Writing && writtenLater[t.Path]
		}))
		for _, t := range record.Touches {
			writtenLater[t.Path] = writtenLater[t.Path] || t.Kind == disk.Writing || t.Kind == disk.Wrote
		}
	}
	return all
}

// filesOf spells an entry's touches, a line for each, in an order that does not depend on goroutines.
// It leaves out dates, which differ between copies of the same data, and whatever another line implies.
func filesOf(touches []disk.Touch) string {
	type key struct {
		path string
		kind disk.Kind
	}
	chosen := map[key]disk.Touch{}
	for _, t := range touches {
		if _, known := chosen[key{t.Path, t.Kind}]; !known || t.Kind == disk.Wrote || t.Kind == disk.Writing {
			chosen[key{t.Path, t.Kind}] = t
		}
	}
	has := func(t disk.Touch, kinds ...disk.Kind) bool {
		return slices.ContainsFunc(kinds, func(kind disk.Kind) bool { return chosen[key{t.Path, kind}].Kind == kind })
	}
	var lines []string
	for _, t := range chosen {
		words := []string{string(t.Kind), quoted(t.Path), fmt.Sprintf("%.*s", digestLength, cmp.Or(t.Gist, t.Hash))}
		switch {
		case t.Kind == disk.Dated,
			t.Kind == disk.Found && has(t, disk.Read, disk.Listed, disk.Sized),
			t.Kind == disk.Sized && has(t, disk.Read),
			t.Kind == disk.Writing && (t.Hash == "" || has(t, disk.Wrote)),
			t.Kind == disk.Made && has(t, disk.Wrote):
			continue
		case t.Kind == disk.Wrote && has(t, disk.Made):
			words[0] = string(disk.Made)
		case t.Kind == disk.Kept:
			words = append(words[:2], strconv.FormatInt(t.Size, 10), quoted(t.From))
		}
		lines = append(lines, strings.TrimSpace(strings.Join(words, " ")))
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

func quoted(name string) string {
	if text := strconv.Quote(name); text[1:len(text)-1] != name || strings.Contains(name, " ") {
		return text
	}
	return name
}

var word = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\S+`)

// parseFiles reads what filesOf wrote.
func parseFiles(lines string) (touches []disk.Touch) {
	for line := range strings.Lines(lines) {
		var words [4]string
		for i, text := range word.FindAllString(line, len(words)) {
			if unquoted, err := strconv.Unquote(text); err == nil && text[0] == '"' {
				text = unquoted
			}
			words[i] = text
		}
		t := disk.Touch{Kind: disk.Kind(words[0]), Path: words[1], Hash: words[2]}
		if t.Kind == disk.Kept {
			t.Size, _ = strconv.ParseInt(words[2], 10, 64)
			t.Hash, t.From = "", words[3]
		}
		touches = append(touches, t)
	}
	return touches
}

// sameFiles reports whether an entry has learnt and written what it is recorded to have.
func sameFiles(recorded, now string) bool {
	before := claims(recorded)
	after := slices.DeleteFunc(claims(now), func(t disk.Touch) bool {
		return t.Kind == disk.Writing && !slices.ContainsFunc(before, func(b disk.Touch) bool {
			return b.Path == t.Path && b.Kind == t.Kind
		})
	})
	return slices.Equal(before, after)
}

// claims are the touches that a saved file vouches for. The others only say what its writes replaced, which differs
// between a first run and a second.
func claims(lines string) (touches []disk.Touch) {
	for _, t := range parseFiles(lines) {
		switch {
		case t.Kind == disk.Kept, t.Kind == disk.Removed, t.Kind == disk.Made && t.Hash == "":
			continue
		case t.Kind == disk.Made:
			t.Kind = disk.Wrote
		case t.Kind == disk.Read && path.Ext(t.Path) == ".go":
			t.Path = path.Base(t.Path) // imports count from the script, wherever it is run from
		}
		touches = append(touches, t)
	}
	slices.SortFunc(touches, func(a, b disk.Touch) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Hash, b.Hash))
	})
	return touches
}
