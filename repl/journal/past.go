package journal

import (
	"crypto/sha256"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	unfinished = ".journal"
	finished   = ".finished"
	lockSuffix = ".lock"

	keepFor      = 30 * 24 * time.Hour
	keepFinished = 10 // for each project
)

// A Past is the journal of a session that is over.
type Past struct {
	Settings Settings
	Records  []Record
	Ended    time.Time // of its last change
	Saved    bool      // whether nothing was entered after the last save
	Damaged  int       // how many lines could not be read
	path     string
}

// Path is where the journal is.
func (p Past) Path() string { return p.path }

// Unfinished reports whether the session was cut off, and has not been dismissed since.
func (p Past) Unfinished() bool { return filepath.Ext(p.path) == unfinished }

// Dismiss stops the session from counting as unfinished.
func (p Past) Dismiss() {
	if p.Unfinished() {
		os.Rename(p.path, strings.TrimSuffix(p.path, unfinished)+finished)
		os.Remove(p.path + lockSuffix)
	}
}

// Delete removes the session's journal.
func (p Past) Delete() {
	os.Remove(p.path)
	os.Remove(p.path + lockSuffix)
}

func prefix(project string) string { return fmt.Sprintf("%.8x-", sha256.Sum256([]byte(project))) }

// ended lists the journals that no running session holds, newest first, without reading them.
func (j *Journal) ended(prefix string) []Past {
	entries, _ := os.ReadDir(j.folder)
	var all []Past
	for _, entry := range entries {
		past := Past{path: filepath.Join(j.folder, entry.Name())}
		if !strings.HasPrefix(entry.Name(), prefix) || !past.Unfinished() && filepath.Ext(past.path) != finished {
			continue
		}
		info, err := entry.Info()
		if err != nil || past.path == j.path || past.Unfinished() && running(past.path) {
			continue
		}
		past.Ended = info.ModTime()
		all = append(all, past)
	}
	slices.Reverse(all) // names break ties between coarse times
	slices.SortStableFunc(all, func(a, b Past) int { return b.Ended.Compare(a.Ended) })
	return all
}

func running(path string) bool {
	lock := flock.New(path + lockSuffix)
	defer lock.Unlock()
	free, err := lock.TryRLock()
	return err == nil && !free
}

// Earlier yields this project's sessions that are over and hold records: the
// unfinished ones first, and otherwise the newest first.
func (j *Journal) Earlier() iter.Seq[Past] {
	return func(yield func(Past) bool) {
		if j == nil {
			return
		}
		listed := j.ended(prefix(j.project))
		for _, wanted := range []bool{true, false} {
			for _, file := range listed {
				if file.Unfinished() != wanted {
					continue
				}
				past, err := read(file.path)
				if past.Ended = file.Ended; err == nil && (len(past.Records) > 0 || past.Damaged > 0) && !yield(past) {
					return
				}
			}
		}
	}
}

// Prune deletes journals of any project that are a month old, and all but the
// newest few finished ones of each.
func (j *Journal) Prune() {
	if j == nil {
		return
	}
	kept := map[string]int{}
	for _, past := range j.ended("") {
		project, _, _ := strings.Cut(filepath.Base(past.path), "-")
		if !past.Unfinished() {
			kept[project]++
		}
		if time.Since(past.Ended) > keepFor || !past.Unfinished() && kept[project] > keepFinished {
			past.Delete()
		}
	}
}
