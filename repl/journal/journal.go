// Package journal keeps a session's entries on disk as they run, so that the
// work outlives the process.
package journal

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"cogpad/repl"
	"cogpad/repl/script"
	"cogpad/stdlib/host"
)

const format = 1

// A Record is an entry that compiled, and what came of it.
type Record struct {
	ID       int // counts from 1, in the order entered
	Entry    repl.Entry
	Comments string        `json:",omitempty"` // typed above it
	Folders  int           `json:",omitempty"` // how many allowed folders it could reach
	Result   script.Result `json:",omitzero"`
	Reads    []host.Read   `json:",omitempty"`
	Draws    uint64        `json:",omitempty"` // from the session's random stream
	Took     time.Duration `json:",omitempty"`
	LeftOut  string        `json:",omitempty"` // why it must not run again, such as "it was interrupted"
}

// Settings are what entries depend on, beside each other.
type Settings struct {
	Seed  int
	Allow []string `json:",omitempty"`
}

// An event is one line of a journal. The first holds only Format.
type event struct {
	Format   int       `json:",omitempty"`
	Settings *Settings `json:",omitempty"`
	Put      *Record   `json:",omitempty"` // replaces any record with its ID
	Drop     int       `json:",omitempty"`
	Saved    bool      `json:",omitempty"`
}

// A Journal is the file of one running session. It is made at the first record.
// A nil Journal keeps nothing.
type Journal struct {
	folder   string
	project  string
	settings Settings
	path     string
	file     *os.File
	lock     *flock.Flock
	err      error
}

// New returns a journal in folder, for a session whose current folder is project.
func New(folder, project string) *Journal { return &Journal{folder: folder, project: project} }

// Set notes the session's settings.
func (j *Journal) Set(settings Settings) {
	if j == nil {
		return
	}
	if j.settings = settings; j.file != nil {
		j.append(event{Settings: &settings})
	}
}

// Put adds a record, or replaces the one with its ID.
func (j *Journal) Put(record Record) { j.append(event{Put: &record}) }

// Drop removes a record.
func (j *Journal) Drop(id int) { j.append(event{Drop: id}) }

// MarkSaved notes that the records so far are safe in a file.
func (j *Journal) MarkSaved() { j.append(event{Saved: true}) }

// Err is the failure that stopped the journal, if any. The session can go on without it.
func (j *Journal) Err() error {
	if j == nil {
		return nil
	}
	return j.err
}

func (j *Journal) append(e event) {
	if j == nil || j.err != nil {
		return
	}
	if j.file == nil {
		if j.err = j.create(); j.err != nil {
			return
		}
	}
	j.err = json.NewEncoder(j.file).Encode(e)
}

func (j *Journal) create() error {
	if err := os.MkdirAll(j.folder, 0o700); err != nil {
		return err
	}
	j.path = filepath.Join(j.folder, fmt.Sprintf("%s%d-%d%s", prefix(j.project), time.Now().UnixNano(), os.Getpid(), unfinished))
	j.lock = flock.New(j.path + lockSuffix)
	j.lock.TryLock() // where the file system has no locks, a journal is still better than none
	file, err := os.OpenFile(j.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	j.file = file
	encoder := json.NewEncoder(file)
	return errors.Join(encoder.Encode(event{Format: format}), encoder.Encode(event{Settings: &j.settings}))
}

// Finish ends the file. It can still be restored, but is not offered. A further record starts a new one.
func (j *Journal) Finish() { j.end(Past.Dismiss) }

// Discard deletes the file.
func (j *Journal) Discard() { j.end(Past.Delete) }

func (j *Journal) end(dispose func(Past)) {
	if j == nil || j.file == nil {
		return
	}
	j.file.Close()
	j.lock.Unlock()
	dispose(Past{path: j.path})
	j.file, j.path = nil, ""
}

// read returns the content of a journal. A line cut short by a crash ends it.
func read(path string) (Past, error) {
	file, err := os.Open(path)
	if err != nil {
		return Past{}, err
	}
	defer file.Close()
	decoder := json.NewDecoder(file)
	var first event
	if err := decoder.Decode(&first); err != nil || first.Format != format {
		return Past{}, fmt.Errorf("%s is not a journal of format %d", path, format)
	}
	past := Past{path: path}
	for {
		var e event
		if decoder.Decode(&e) != nil {
			return past, nil
		}
		switch {
		case e.Settings != nil:
			past.Settings = *e.Settings
		case e.Put != nil:
			if i, found := Find(past.Records, e.Put.ID); found {
				past.Records[i] = *e.Put
			} else {
				past.Records = slices.Insert(past.Records, i, *e.Put)
			}
			past.Saved = false
		case e.Saved:
			past.Saved = true
		default:
			if i, found := Find(past.Records, e.Drop); found {
				past.Records = slices.Delete(past.Records, i, i+1)
			}
		}
	}
}

// Find returns where the record with an ID is, or would be, in records that are in order.
func Find(records []Record, id int) (int, bool) {
	return slices.BinarySearchFunc(records, id, func(r Record, id int) int { return r.ID - id })
}
