// Package journal keeps a session's entries on disk as they run, so that the
// work outlives the process.
package journal

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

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
		j.append(line{Settings: &settings})
	}
}

// Put adds a record, or replaces the one with its ID.
func (j *Journal) Put(record Record) { j.append(line{Put: &record}) }

// Drop removes a record.
func (j *Journal) Drop(id int) { j.append(line{Drop: id}) }

// MarkSaved notes that the records so far are safe in a file.
func (j *Journal) MarkSaved() { j.append(line{Saved: true}) }

// Err is the failure that stopped the journal, if any. The session can go on without it.
func (j *Journal) Err() error {
	if j == nil {
		return nil
	}
	return j.err
}

func (j *Journal) append(l line) {
	if j == nil || j.err != nil {
		return
	}
	if j.file == nil {
		if j.err = j.create(); j.err != nil {
			return
		}
	}
	j.err = l.write(j.file)
}

func (j *Journal) create() error {
	if err := os.MkdirAll(j.folder, 0o700); err != nil {
		return err
	}
	j.path = filepath.Join(j.folder, fmt.Sprintf("%s%d-%d%s", prefix(j.project), time.Now().UnixNano(), os.Getpid(),
		unfinished))
	// NFS locks only a file open for writing.
	j.lock = flock.New(j.path+lockSuffix, flock.SetFlag(os.O_CREATE|os.O_RDWR))
	// Where the file system has no locks, a journal is still better than none.
	j.lock.TryLock()
	file, err := os.OpenFile(j.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	j.file = file
	return errors.Join(writeHeading(file), line{Settings: &j.settings}.write(file))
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
