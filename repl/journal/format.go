package journal

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"regexp"
	"slices"

	"cogpad/stdlib/disk"
	"cogpad/stdlib/host"
)

// A journal is a heading that gives its format, and then lines of JSON. In format 2 each starts with its CRC-32 and a
// space, so that damage cannot pass for another entry.
const format = 2

// A line has one field set.
type line struct {
	Settings *Settings `json:",omitempty"`
	Put      *Record   `json:",omitempty"` // replaces any record with its ID
	Drop     int       `json:",omitempty"`
	Saved    bool      `json:",omitempty"`
}

type heading struct{ Format int }

func writeHeading(w io.Writer) error { return json.NewEncoder(w).Encode(heading{format}) }

func (l line) write(w io.Writer) error {
	text, err := json.Marshal(l)
	if err == nil {
		_, err = fmt.Fprintf(w, "%08x %s\n", crc32.ChecksumIEEE(text), text)
	}
	return err
}

// lineStart also finds a line whose predecessor has lost its end. Inside a JSON string the quote would be escaped.
var lineStart = regexp.MustCompile(`[0-9a-f]{8} \{"`)

// read returns the content of a journal, but for its damaged lines. A last line that a crash cut short is no damage.
func read(path string) (Past, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return Past{}, err
	}
	past := Past{path: path}
	first, rest, _ := bytes.Cut(text, []byte("\n"))
	var h heading
	if json.Unmarshal(first, &h) != nil || h.Format < 1 {
		if h.Format, rest = 1, text; lineStart.Match(text) {
			h.Format = 2
		}
	}
	if h.Format > format {
		return Past{}, fmt.Errorf("%s is a journal of format %d, and this cogpad reads formats up to %d", path,
			h.Format, format)
	}
	decode, hasSettings := decodeChecked, false
	if h.Format == 1 {
		decode = decodeFormatOne
	}
	for text := range bytes.Lines(rest) {
		lines, whole := decode(bytes.TrimSuffix(text, []byte("\n")))
		if !whole && bytes.HasSuffix(text, []byte("\n")) {
			past.Damaged++
		}
		for _, l := range lines {
			past.apply(l)
			hasSettings = hasSettings || l.Settings != nil
		}
	}
	switch {
	case h.Format == 1:
		past.placeDraws()
	case !hasSettings && len(past.Records) > 0:
		past.Settings.Seed = past.Records[0].Random.Seed
	}
	return past, nil
}

func decodeChecked(text []byte) (lines []line, whole bool) {
	starts := lineStart.FindAllIndex(text, -1)
	whole = len(starts) > 0 && starts[0][0] == 0
	for _, start := range starts {
		var raw json.RawMessage
		var l line
		sum, body := text[start[0]:start[0]+8], text[start[0]+9:]
		if json.NewDecoder(bytes.NewReader(body)).Decode(&raw) != nil ||
			fmt.Sprintf("%08x", crc32.ChecksumIEEE(raw)) != string(sum) || json.Unmarshal(raw, &l) != nil {
			whole = false
			continue
		}
		lines, whole = append(lines, l), whole && (len(raw) == len(body) || len(starts) > 1)
	}
	return lines, whole
}

// decodeFormatOne moves a record's Reads to its Touches.
func decodeFormatOne(text []byte) (lines []line, whole bool) {
	var l line
	var old struct{ Put struct{ Reads []disk.Touch } }
	if json.Unmarshal(text, &l) != nil || json.Unmarshal(text, &old) != nil {
		return nil, false
	}
	if l.Put != nil {
		l.Put.Touches = old.Put.Reads
	}
	return []line{l}, true
}

// placeDraws works out where each record began in the random stream, of which format 1 holds only the draws.
func (p *Past) placeDraws() {
	at := host.Position{Seed: p.Settings.Seed}
	for i := range p.Records {
		p.Records[i].Random = at
		at = p.Records[i].RandomAfter()
	}
}

func (p *Past) apply(l line) {
	switch {
	case l.Settings != nil:
		p.Settings = *l.Settings
	case l.Put != nil:
		if i, found := Find(p.Records, l.Put.ID); found {
			p.Records[i] = *l.Put
		} else {
			p.Records = slices.Insert(p.Records, i, *l.Put)
		}
		p.Saved = false
	case l.Saved:
		p.Saved = true
	default:
		if i, found := Find(p.Records, l.Drop); found {
			p.Records = slices.Delete(p.Records, i, i+1)
		}
	}
}
